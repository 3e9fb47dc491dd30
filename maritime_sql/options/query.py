"""Options of `sql`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, option, within
from maritime_sql.options.run import RunOptions

EXPORT_FORMATS = ("csv", "json", "jsonl", "geojson", "parquet", "geoparquet")
PrintFormat = Literal["table", "csv", "json", "jsonl", "geojson"]


def export_format(path: FilePath) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in EXPORT_FORMATS:
        raise ValueError(f"the name must end in one of .{', .'.join(EXPORT_FORMATS)}")
    return ending


def _check_pairs(pairs: Sequence[str]) -> None:
    for pair in pairs:
        if "=" not in pair:
            raise ValueError(f"{pair!r} is not NAME=VALUE")


@dataclass(kw_only=True, eq=False, repr=False)
class QueryOptions(RunOptions):
    """What the Python function takes."""

    UNUSED = frozenset({"synthetic", "cache"})

    out: FilePath | None = option(None, "Query this folder of results.", "DIR")
    db: FilePath | None = option(None, "Query this DuckDB file.", "FILE")
    from_: FilePath | None = option(None, "Query this store, whether it is a file or a folder.", "STORE")
    param: Sequence[str] = option(
        (), "The value of a $NAME in the query. Can be repeated.", "NAME=VALUE", _check_pairs
    )
    export: FilePath | None = option(
        None,
        f"Write the rows to a file, whose ending gives the format: {', '.join(EXPORT_FORMATS)}.",
        "FILE",
        export_format,
    )
    write: bool = option(False, "Let the statements change --db. They succeed together or not at all.")

    parameters: Mapping[str, object] | None = None
    """The value of each `$name`, of any type."""
    results: object = None
    """Query these in place of a store: a result, a list of results, or a dict of them by schema name."""

    def __post_init__(self) -> None:
        super().__post_init__()
        sources = [name for name in ("out", "db", "from_", "results") if getattr(self, name) is not None]
        sources += ["connection"] * (self.results is not None and self.connection is not None)
        if len(sources) > 1:
            raise OptionError(
                f"{' and '.join(map(option_name, sources))} each name results to query. Give only one. "
                f"To write the rows to a file, use {option_name('export')}."
            )
        if self.write and not self.db and self.connection is None:
            raise OptionError(
                f"{option_name('write', True)} needs {option_name('db')}. "
                f"To write the rows to a file, use {option_name('export')}."
            )

    @property
    def values(self) -> dict[str, object]:
        return {**dict(pair.split("=", 1) for pair in self.param), **(self.parameters or {})}


@dataclass(kw_only=True, eq=False, repr=False)
class SqlOptions(QueryOptions):
    """Run SQL over stored results, with the macros loaded, and print the last statement's rows.

    QUERY is SQL, the name of a .sql file, or - for standard input. With no QUERY, this opens a shell with
    history and completion. Statements can only read, unless --write is given. `FROM data_dictionary`
    describes every table and column.
    """

    EXAMPLE = 'sql "FROM cooccur.itemsets ORDER BY rank LIMIT 5" --out results'

    format: PrintFormat = option("table", "How to print the rows.")
    max_rows: int = option(
        200, "The most rows that a printed table shows. Other formats print them all.", "N", within(1)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.export and self.format != "table":
            raise OptionError(
                f"{option_name('export')} takes its format from the file's ending. "
                f"Leave out {option_name('format')}."
            )
