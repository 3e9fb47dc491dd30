"""Rows of one shape, from one file or several."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError, StepError

BAD_LINE = "_bad_line"
WRONG_WIDTH = "wrong number of cells"


class Part(NamedTuple):
    label: str
    scan: str
    """What to put after FROM."""
    columns: dict[str, str]
    """Each name and its SQL type."""
    paths: tuple[Path, ...] = ()
    is_lasting: bool = False
    """It is cheap to scan, and stays after reading, so a view will do."""
    origin: tuple[str, str] | None = None
    """SQL for a row's file and number. Without it, rows come in order from `first_row` on."""
    first_row: int = 1
    trusting_scan: str | None = None
    """A scan that skips more by Parquet's statistics, and is right only where there is no NaN."""
    rows: int | None = None
    """As counted in the file itself."""
    bad_line: str | None = None
    """SQL for the text of a line that is not a row, else NULL."""
    delimiter: str | None = None
    has_header: bool = False
    format_name: str | None = None
    """Set, with `fault` and `text`, where a decoder made the columns."""
    fault: str | None = None
    """SQL for the decoder's reason to reject a row, else NULL."""
    text: str | None = None

    def row_text(self) -> str:
        """SQL for the whole row, to show in a reject."""
        if self.text:
            return self.text
        cells = ", ".join(f"coalesce(CAST({identifier(name)} AS VARCHAR), '')" for name in self.columns)
        joined = f"concat_ws({literal(self.delimiter or ',')}, {cells})"
        return f"coalesce({self.bad_line}, {joined})" if self.bad_line else joined

    def is_filler(self) -> str:
        """SQL that is true for an empty line, and for the header again where files were joined."""
        if not self.delimiter:
            return "FALSE"
        names = list(self.columns)
        cells = [identifier(name) for name in names] + [self.bad_line or "NULL"]
        is_empty = f"CASE WHEN {cells[0]} >= '!' THEN FALSE ELSE trim(concat({', '.join(cells)})) = '' END"
        if not self.has_header:
            return is_empty
        is_header = " AND ".join(
            f"coalesce({identifier(name)} IN ({literal(name)}, {literal(chr(0xFEFF) + name)}), FALSE)"
            for name in names[:3]
        )
        return f"({is_empty} OR ({is_header}))"


@contextmanager
def reading(label: str) -> Iterator[None]:
    """Report the engine's complaint about a file as a fault of the input."""
    try:
        yield
    except (StepError, duckdb.Error) as error:
        cause = error.__cause__ if isinstance(error, StepError) else error
        if isinstance(cause, duckdb.BinderException | duckdb.ParserException | duckdb.InterruptException):
            raise
        raise InputError(f"Cannot read {label}: {str(cause).splitlines()[0]}") from error


def copy_rows(runner: DuckRunner, part: Part, step: Step, name: str) -> int:
    """Keep a step that has a row for each of the part's, and check their number against the file's own."""
    with reading(part.label):
        rows = runner.table(step, name)
    if part.rows not in (None, rows):
        raise InputError(
            f"{part.label} has {part.rows:,} lines of data, but {rows:,} could be told apart. "
            "Check its quotes."
        )
    return rows
