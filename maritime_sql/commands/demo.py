"""Runs `demo`, and prints the main finding of each analysis."""

import shlex
import textwrap
from typing import Any

import maritime_sql
from maritime_sql.options.demo import DemoOptions

_WIDTH = 100
_OPENING = "Analysing a real week of AIS in New York Harbor, and synthetic inspections and accidents."


def run(_source: object, given: dict[str, Any], quiet: bool) -> None:
    options = DemoOptions.from_given(given)
    if not quiet:
        print(_OPENING, flush=True)
    written = maritime_sql.demo(out=options.out, db=options.db)
    if quiet:
        return
    for title, findings in written.findings.items():
        print(
            f"\n{title}",
            textwrap.fill(" ".join(findings[:2]), _WIDTH, initial_indent="  ", subsequent_indent="  "),
            sep="\n",
        )
    store = shlex.quote(str(options.out))
    print(
        f"\nOpen {written.path} in a browser to explore the results. To go on from here:",
        f'  maritime-sql vessel "OWLS HEAD" --from {store}',
        f'  maritime-sql sql "FROM encounters.encounters LIMIT 5" --from {store}',
        sep="\n",
    )
