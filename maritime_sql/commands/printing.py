"""Prints a run's summary and top rows."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from maritime_sql.results.result import Result


def print_result(result: "Result", given: Mapping[str, Any], *, can_store: bool = True) -> None:
    """A command that only reads passes False for `can_store`, and nothing is then said about its tables."""
    lines = result.lines()
    places = [f"{given['out']}/{result.schema}/"] if "out" in given else []
    places += [f"{given['db']} (schema {result.schema})"] if "db" in given else []
    if can_store and places:
        lines += ["", f"Wrote {', '.join(result)} to {' and '.join(places)}."]
    elif can_store:
        lines += ["", "Nothing was stored. To keep the full tables, add --out DIR or --db FILE."]
    # With --show-sql, standard output is a script that can be piped into DuckDB.
    print("\n".join(lines), file=sys.stderr if given.get("show_sql") else sys.stdout)
