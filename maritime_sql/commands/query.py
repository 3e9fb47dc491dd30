"""Runs `sql`, and prints its rows. Standard output holds nothing else."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from maritime_sql.commands.printing import table_lines
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.options.query import SqlOptions
from maritime_sql.querying.exporting import export, write_rows
from maritime_sql.querying.session import ANSWER, answered
from maritime_sql.units import counted

_SHOWN_AS_THEY_ARE = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "UBIGINT", "DOUBLE", "VARCHAR[]"}


def run(source: object, given: dict[str, Any], quiet: bool) -> None:
    options = SqlOptions.from_given(given)
    with tempfile.TemporaryDirectory() as folder:
        printout, note = Path(folder) / "rows", ""
        # Nothing is printed until the query has ended well, so a failure never leaves half an answer.
        with answered(source, options) as runner:
            if options.export:
                note = f"Wrote {counted(export(runner, ANSWER, options.export), 'row')} to {options.export}."
            elif options.format == "table":
                note = _write_table(runner, printout, options.max_rows)
            else:
                write_rows(runner, ANSWER, printout, options.format)
        if printout.exists():
            with printout.open("rb") as rows:
                shutil.copyfileobj(rows, sys.stdout.buffer)
            sys.stdout.flush()
    if note and not quiet:
        print(note, file=sys.stderr)


def _write_table(runner: DuckRunner, path: Path, max_rows: int) -> str:
    columns = runner.columns(ANSWER)
    listed = ", ".join(
        identifier(column)
        if kind in _SHOWN_AS_THEY_ARE or kind.startswith("DECIMAL")
        else f"CAST({identifier(column)} AS VARCHAR)"
        for column, kind in columns.items()
    )
    rows = runner.rows(Step("answer", f"SELECT {listed} FROM {ANSWER} LIMIT {min(max_rows, 2**61) + 1}"))
    if list(columns) == ["explain_key", "explain_value"]:
        lines = [plan for _, plan in rows]
    else:
        lines = table_lines(list(columns), rows[:max_rows], digits=10, fit=sys.stdout.isatty())
    path.write_text("\n".join(lines) + "\n", encoding=sys.stdout.encoding, errors="replace")
    if len(rows) > max_rows:
        return f"These are the first {counted(max_rows, 'row')}. --max-rows N or --format csv prints more."
    return ""
