"""Runs `demo`, printing each step as it ends."""

from typing import Any

import maritime_sql
from maritime_sql.commands.printing import print_result
from maritime_sql.options.demo import DemoOptions
from maritime_sql.results.result import Result


def run(_source: object, given: dict[str, Any], quiet: bool) -> None:
    options = DemoOptions.from_given(given)

    def show(title: str, result: Result) -> None:
        print(f"== {title}\n")
        print_result(result, given | {"out": options.out})
        print()

    written = maritime_sql.demo(out=options.out, db=options.db, on_result=None if quiet else show)
    if not quiet:
        print("== report\n", *written.summary, sep="\n")
