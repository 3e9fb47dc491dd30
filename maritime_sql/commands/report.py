"""Runs `report`, which gives files and no tables."""

import sys
from typing import Any

import maritime_sql


def run(_source: object, given: dict[str, Any], quiet: bool) -> None:
    written = maritime_sql.report(**given)
    if not quiet:
        print("\n".join(written.summary), file=sys.stderr if given.get("show_sql") else sys.stdout)
