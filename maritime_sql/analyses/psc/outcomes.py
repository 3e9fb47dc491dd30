"""Tells lists of detentions from full inspections, which decides what the data can say about detention."""

from collections.abc import Collection, Mapping
from typing import Any

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.results.caveats import Caveat

# A few percent of inspections end in detention, so this many in a row are no accident.
_SHORTEST_DETENTION_LIST = 3
# Nor are this many without any. Then the detentions of the same inspections were put in files of their own.
_FEWEST_RELEASES_FOR_SPLIT = 300


def from_detention_list(
    runner: Runner, descriptions: Table, has_repeats: bool, dated_by_detention: Collection[str] = ()
) -> str:
    """SQL for whether a description's file lists detentions only. It is NULL for a file with no outcomes."""
    origins = runner.output(
        "psc/inspections", "outcomes_by_origin", descriptions=descriptions, has_repeats=has_repeats
    ).rows()
    is_list = {
        origin: detentions == inspections
        and (inspections >= _SHORTEST_DETENTION_LIST or origin in dated_by_detention)
        for origin, inspections, detentions in origins
    }
    others = [(inspections, detentions) for origin, inspections, detentions in origins if not is_list[origin]]
    released, detained = sum(row[0] for row in others), sum(row[1] for row in others)
    is_split_by_outcome = released >= _FEWEST_RELEASES_FOR_SPLIT and not detained and not dated_by_detention
    if is_split_by_outcome or not any(is_list.values()):
        return "FALSE"
    return f"meaning_of(_origin, {literal(list(is_list))}, {literal(list(is_list.values()))})"


def caveats_of(totals: Mapping[str, Any]) -> list[Caveat]:
    """What limits the results, given the totals of the stage `psc/inspections`."""
    listed, detentions = totals["listed_detentions"], totals["full_detentions"]
    if listed and totals["inspections"] > listed + detentions:
        return ["mixed_detention_list"]
    return ["detained_only"] if listed or 0 < detentions == totals["full_with_outcome"] else []
