"""Options that every command has."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, Options, option, positive, within
from maritime_sql.units import size_bytes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(kw_only=True, eq=False, repr=False)
class RunOptions(Options):
    UNUSED: ClassVar[frozenset[str]] = frozenset()
    """Inherited options that mean nothing to this command, and that its command line leaves out."""

    out: FilePath | None = option(
        None, "Store the tables as Parquet files in this folder, and read loaded data from it.", "DIR"
    )
    db: FilePath | None = option(
        None, "Store the tables in this DuckDB file, and read loaded data from it.", "FILE"
    )
    from_: FilePath | None = option(None, "Read this database or folder, and leave it unchanged.", "STORE")
    cache: bool = option(True, "Reuse the work of earlier runs on loaded data, and keep this run's.")
    synthetic: bool = option(False, "The input is not real data. Results and reports then say so.")
    show_sql: bool = option(False, "Print each SQL step, ready to paste into a DuckDB shell.")
    explain: bool = option(False, "Print each step's plan, rows and time.")
    threads: int | None = option(
        None, "The number of threads. By default, one per core.", "N", within(1, 1024)
    )
    memory_limit: str | None = option(
        None,
        "Use the disk for work that needs more memory than this, such as 2GB.",
        "SIZE",
        positive(size_bytes),
    )
    temp_dir: FilePath | None = option(
        None, "The folder for that work. By default, the system's temporary folder.", "DIR"
    )

    connection: "DuckDBPyConnection | None" = None
    """Work in this connection's database, and return relations on it."""
    progress: bool = False
    """Show the running step on standard error."""
    exits_after: bool = False
    """The process will print the summary and exit, so no table need outlive the stores."""


@dataclass(kw_only=True, eq=False, repr=False)
class ReplaceOptions(RunOptions):
    """Options of every `load`."""

    UNUSED = frozenset({"from_", "cache"})

    replace: bool = option(False, "Remove everything of this kind that was loaded before, then load.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.from_:
            raise OptionError(f"A load reads files, not a store. Leave out {option_name('from_')}.")


@dataclass(kw_only=True, eq=False, repr=False)
class LoadOptions(ReplaceOptions):
    """Options of the loads that add to what is stored."""

    update: bool = option(
        False,
        "Let rows of this input take the place of the stored rows that they correct, and keep the rest.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.update and self.replace:
            raise OptionError(
                f"{option_name('update', True)} keeps earlier loads and {option_name('replace', True)} "
                "removes them. Give one of the two."
            )
