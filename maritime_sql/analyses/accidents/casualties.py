"""Columns of deaths, injuries and lost vessels, from which a severity follows."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from maritime_sql.analyses.accidents.cause_columns import is_named_like_a_cause
from maritime_sql.analyses.accidents.column_values import Value, count_values, holds_one_of, rows_with
from maritime_sql.engine.steps import literal
from maritime_sql.ingest.fields import Field
from maritime_sql.ingest.names import snake_case
from maritime_sql.ingest.tables import RawTable

MILDEST = "no casualty"
_MOST_VESSELS_LOST = 9
"""A larger number under the heading "loss" is an amount of money."""
_NOTHING = ("none", "nil", "zero", "-")
_COUNT_AND_WORDS = re.compile(r"\s*(?:[~>]|at least|approx\.?|about)?\s*(\d+)\s*(?:\+|[ (][^\d]*)?", re.I)


class Casualty(NamedTuple):
    severity_name: str
    field: Field
    heading: str
    """Matches the snake_case heading of any other column of this kind, such as `deaths_crew`."""


CASUALTIES = (
    Casualty(
        "fatal",
        Field("deaths", ["fatalities", "number deaths", "number of deaths", "killed", "fatal"]),
        r"(?<!non_)(?<![a-z])(deaths?|fatal(ity|ities)?|killed|died|deceased|drowned|lives_lost|loss_of_life)"
        r"(?![a-z])|^((no|num|number|total|of|persons?|people|crew|passengers?|dead|or|missing)_)*"
        r"(dead|missing)(_(persons?|people|crew|passengers?|total))?$",
    ),
    Casualty(
        "injury",
        Field("injuries", ["injured", "number injured", "number of injuries", "injury"]),
        r"injur|wounded",
    ),
    Casualty(
        "vessel lost",
        Field("loss", ["total loss", "vessel lost", "vessel a complete loss"]),
        r"(total|complete|vessel|ship|hull)_los[st]|loss_of_(the_)?(vessel|ship)|^(vessel_|ship_)?s[au]nk$",
    ),
)
"""From the worst to the mildest."""


class CasualtyColumn(NamedTuple):
    name: str
    severity_name: str
    positive: list[Value]
    zero: list[Value]
    unreadable: list[Value]


def find_casualty_columns(
    raw: RawTable, resolved: Mapping[str, str], chosen: Mapping[str, str]
) -> list[CasualtyColumn]:
    """The column that was resolved for each kind, and unless the user chose it, all others of that kind."""
    kinds = {resolved[kind.field.name]: kind for kind in CASUALTIES if kind.field.name in resolved}
    is_certain = {column: kind.field.name != "loss" or "loss" in chosen for column, kind in kinds.items()}
    for column in raw.columns:
        kind = kind_of_heading(column)
        if kind and column not in resolved.values() and kind.field.name not in chosen:
            kinds[column] = kind
    columns = [_read(name, kinds[name], values) for name, values in count_values(raw, list(kinds)).items()]
    return [
        column
        for column in columns
        if is_certain.get(column.name)
        or rows_with(column.positive + column.zero) > rows_with(column.unreadable)
    ]


def kind_of_heading(column: str) -> Casualty | None:
    """
    >>> [kind_of_heading(name).severity_name for name in ("Deaths (crew)", "NonFatalInjuries")]
    ['fatal', 'injury']
    >>> kind_of_heading("Dead reckoning error") or kind_of_heading("Cause of death")
    """
    if is_named_like_a_cause(column):
        return None
    return next((kind for kind in CASUALTIES if re.search(kind.heading, snake_case(column))), None)


def severity_sql(columns: Sequence[CasualtyColumn]) -> str:
    """The worst casualty of a row. An unreadable count makes it unknown, unless one as bad is certain."""
    branches = []
    for kind in CASUALTIES:
        own = [column for column in columns if column.severity_name == kind.severity_name]
        name = literal(kind.severity_name)
        branches += [f"WHEN {holds_one_of(column.name, column.positive)} THEN {name}" for column in own]
        branches += [f"WHEN {holds_one_of(column.name, column.unreadable)} THEN NULL" for column in own]
    branches += [f"WHEN {holds_one_of(column.name, column.zero)} THEN '{MILDEST}'" for column in columns]
    return "\n".join(["CASE", *branches, "END"])


def _read(name: str, kind: Casualty, values: list[Value]) -> CasualtyColumn:
    # Microsoft Access writes yes as -1, but among counts that number stands for unknown.
    has_counts = any((value.number or 0) > 0 for value in values)
    most = _MOST_VESSELS_LOST if kind.field.name == "loss" else float("inf")
    column = CasualtyColumn(name, kind.severity_name, [], [], [])
    for value in values:
        count = _count_in(value, is_among_counts=has_counts)
        is_readable = count is not None and 0 <= count <= most
        (column.unreadable if not is_readable else column.positive if count else column.zero).append(value)
    return column


def _count_in(value: Value, *, is_among_counts: bool) -> float | None:
    if value.number is not None and (is_among_counts or value.answer is None):
        return value.number
    if value.answer is not None:
        return value.answer
    if value.text.strip().lower() in _NOTHING:
        return 0
    worded = _COUNT_AND_WORDS.fullmatch(value.text)
    # "2 crew" says that there were casualties, but "0 crew" does not say that there were none.
    return int(worded[1]) or None if worded else None
