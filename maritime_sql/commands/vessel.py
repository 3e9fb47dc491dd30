"""Runs `vessel`, which reads a store and writes nothing."""

from typing import Any

import maritime_sql
from maritime_sql.commands.printing import print_result


def run(source: object, given: dict[str, Any], quiet: bool) -> None:
    with maritime_sql.vessel(source, **given) as result:
        if not quiet:
            print_result(result, given, can_store=False)
