"""Prints or exports the rows of the user's query."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.options.query import SqlOptions
from maritime_sql.querying.exporting import export, write_rows
from maritime_sql.results.display import exact_table
from maritime_sql.units import counted

_SHOWN_AS_THEY_ARE = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "UBIGINT", "DOUBLE", "VARCHAR[]"}


@contextmanager
def held_printout() -> Iterator[Path]:
    """A file that is printed once the block has ended well, so a failure never leaves half an answer."""
    with tempfile.TemporaryDirectory() as folder:
        printout = Path(folder) / "rows"
        yield printout
        if printout.exists():
            sys.stdout.flush()
            with printout.open("rb") as rows:
                shutil.copyfileobj(rows, sys.stdout.buffer)
            sys.stdout.flush()


def write_answer(runner: DuckRunner, answer: Table, query: str, options: SqlOptions, printout: Path) -> str:
    """Export the rows or write them to the printout, and return a note for the user, which may be empty."""
    if options.export:
        return f"Wrote {counted(export(runner, answer, options.export, query), 'row')} to {options.export}."
    if options.format != "table":
        write_rows(runner, answer, printout, options.format, query)
        return ""
    columns, max_rows = answer.columns(), options.max_rows
    listed = ", ".join(
        identifier(column)
        if kind in _SHOWN_AS_THEY_ARE or kind.startswith("DECIMAL")
        else f"CAST({identifier(column)} AS VARCHAR)"
        for column, kind in columns.items()
    )
    first_rows = f"SELECT {listed} FROM {{answer}} LIMIT {min(max_rows, 2**61) + 1}"
    rows = runner.query("first_rows", first_rows, answer=answer).rows()
    if list(columns) == ["explain_key", "explain_value"]:
        lines = [plan for _, plan in rows]
    else:
        lines = exact_table(list(columns), rows[:max_rows]).lines(fit=sys.stdout.isatty())
    printout.write_text("\n".join(lines) + "\n", encoding=sys.stdout.encoding, errors="replace")
    if len(rows) > max_rows:
        return f"These are the first {counted(max_rows, 'row')}. --max-rows N or --format csv prints more."
    return ""
