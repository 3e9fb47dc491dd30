"""Rows of one shape, from one file or several."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

import duckdb

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table, fingerprint_of
from maritime_sql.errors import InputError, StepError
from maritime_sql.ingest.files import File, partition_values

FILLER = "filler"
"""The fault of a line that is empty, or is the header again. It does not count as a row."""
WRONG_WIDTH = "wrong number of cells"
_MANY_FILES, _SMALL_BYTES = 20, 100_000


class Part(NamedTuple):
    labels: Sequence[str]
    """What the user calls each of its files."""
    columns: dict[str, str]
    """Each name and its SQL type."""
    traced: Table
    """A view of the columns and four more: `_file_no`, counted from 1; `_row`, the row's number in that file;
    `_fault`, a reason to reject the row that the format gives; and `_text`, the row as written, if known.
    """
    files: Sequence[File] = ()
    plain: Table | None = None
    """A view of the columns alone, if the rows are typed, cheap to scan, and stay after reading."""
    plain_without_nan: Table | None = None
    """A view that skips more by Parquet's statistics, and is right only where there is no NaN."""
    rows_per_file: Sequence[int] | None = None
    """As counted in the files. If given, `_row` is NULL and rows come in order from `first_row` on."""
    first_row: int = 1
    delimiter: str | None = None
    has_header: bool = True
    format_name: str | None = None
    """Set where a decoder made the columns."""

    @property
    def label(self) -> str:
        return self.labels[0] + (f" and {len(self.labels) - 1:,} more" if self.labels[1:] else "")

    def text_arguments(self) -> dict[str, object]:
        """What a stage needs to put a row's values together as its text."""
        partitions = partition_values(self.labels[0]) if self.delimiter else {}
        names = [name for name in self.columns if name not in partitions] or list(self.columns)
        return {"names": names, "delimiter": self.delimiter or ","}


def traced_view(
    runner: Runner,
    selected: str,
    scan: str,
    *,
    file_no: str = "1",
    row: str = "NULL",
    fault: str = "NULL",
    text: str = "NULL",
    **tables: Table,
) -> Table:
    """The view for `Part.traced`, from SQL for its columns and for what follows FROM."""
    sql = (
        f"SELECT\n    {selected},\n    CAST({file_no} AS INTEGER) AS _file_no,\n"
        f"    CAST({row} AS BIGINT) AS _row,\n"
        f"    CAST({fault} AS VARCHAR) AS _fault,\n    CAST({text} AS VARCHAR) AS _text\nFROM {scan}"
    )
    return runner.query("ingest/traced", sql, portable=False, **tables)


def with_fingerprint(part: Part, *settings: object) -> Part:
    """The part, known by the user's own files, since its working copies have other names in every run."""
    origins = [file.origin for file in part.files]
    if origins and all(origins):
        stamp = fingerprint_of([], *dict.fromkeys(origins), part.labels, part.columns, *settings)
        for role, table in enumerate((part.traced, part.plain, part.plain_without_nan)):
            if table:
                table.fingerprint = fingerprint_of([], stamp, role)
    return part


def partition_columns(files: Sequence[File], columns: Mapping[str, str], file_no_sql: str) -> dict[str, str]:
    """SQL for each column that the files' Hive-style folders stand for, in a scan of those files."""
    by_file = [partition_values(file.label) for file in files]
    return {
        key: f"CAST({literal([each[key] for each in by_file])}[{file_no_sql}] AS VARCHAR) AS "
        f"{identifier(key)}"
        for key in by_file[0]
        if key.lower() not in map(str.lower, columns)
    }


def are_many_and_small(files: Sequence[File]) -> bool:
    """Whether opening the files costs more than reading them."""
    return len(files) >= _MANY_FILES and sum(file.size_bytes for file in files) < _SMALL_BYTES * len(files)


def file_no(files: Sequence[File]) -> str:
    return "CAST(file_index AS INTEGER) + 1" if files[1:] else "1"


def numbered(runner: Runner, part: Part, stored: Table) -> Table:
    """A view of a stored table with one row for each of the part's, in which `_row` is filled in."""
    if part.rows_per_file is None:
        return stored
    if stored.count() != sum(part.rows_per_file):
        raise InputError(
            f"{part.label} has {sum(part.rows_per_file):,} lines of data, "
            f"but {stored.count():,} could be told "
            "apart. Check its quotes."
        )
    shifts = [part.first_row - before for before in accumulate(part.rows_per_file[:-1], initial=0)]
    return runner.output("ingest/table", "numbered", copied=stored, shifts=shifts)


@contextmanager
def reading(label: str) -> Iterator[None]:
    """Report the engine's complaint about a file as a fault of the input."""
    try:
        yield
    except (StepError, duckdb.Error) as error:
        cause = error.__cause__ if isinstance(error, StepError) else error
        if isinstance(cause, duckdb.InterruptException):
            raise
        raise InputError(f"Cannot read {label}: {str(cause).splitlines()[0]}") from error
