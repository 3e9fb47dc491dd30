"""Options that every command has."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from maritime_sql.options.base import FilePath, Options, option, positive, within
from maritime_sql.units import size_bytes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(kw_only=True, eq=False, repr=False)
class RunOptions(Options):
    out: FilePath | None = option(None, "Write DIR/<schema>/<table>.parquet.", "DIR")
    db: FilePath | None = option(
        None, "Store the tables in this DuckDB file, and read loaded data from it.", "FILE"
    )
    show_sql: bool = option(False, "Print each SQL step, ready to paste into a DuckDB shell.")
    explain: bool = option(False, "Print each step's plan, rows and time.")
    threads: int | None = option(None, "Threads to use; all cores by default.", "N", within(1, 1024))
    memory_limit: str | None = option(
        None, "Spill to disk past this much memory, such as 2GB.", "SIZE", positive(size_bytes)
    )
    temp_dir: FilePath | None = option(
        None, "Where to spill; the system's temporary folder by default.", "DIR"
    )

    connection: "DuckDBPyConnection | None" = None
    """Work in this connection's database, and return relations on it."""
    progress: bool = False
    """Show the running step on standard error."""
