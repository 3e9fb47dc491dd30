"""The units of speeds, courses and lengths, from what the input says and from what its positions imply."""

import re
from collections.abc import Mapping

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.names import snake_case

TENTHS_OF_A_KNOT, TENTHS_OF_A_DEGREE = "tenths of a knot", "tenths of a degree"
PER_STANDARD_UNIT = {
    "knots": 1.0,
    TENTHS_OF_A_KNOT: 10.0,
    "km/h": 1.852,
    "m/s": 1852 / 3600,
    "mph": 1852 / 1609.344,
    "degrees": 1.0,
    TENTHS_OF_A_DEGREE: 10.0,
    "radians": 0.017453292519943295,
    "metres": 1.0,
    "decimetres": 10.0,
    "centimetres": 100.0,
    "feet": 1 / 0.3048,
}
"""How many of a unit make one knot, degree or metre."""

_TENTHS = r"x_?10(_|$)|tenth|(^|_)(0_1|1_10)(_|$)|deci"
_SPEEDS = {
    rf"({_TENTHS})(?!mal)": TENTHS_OF_A_KNOT,
    r"km_?(per_)?h|kph|kmph": "km/h",
    r"(^|_)(m_?s|mps|m_per_s|met(er|re)s_per_second)(_|$)": "m/s",
    r"mph": "mph",
    r"(^|_)(kn|kt|kts|knots?)(_|$)": "knots",
}
_ANGLES = {rf"({_TENTHS})(?!mal)": TENTHS_OF_A_DEGREE, r"(^|_)rad(ians?)?$": "radians"}
_LENGTHS = {
    rf"({_TENTHS})(?!mal)|(^|_)dm$": "decimetres",
    r"(^|_)cm$": "centimetres",
    r"(^|_)(ft|feet)$": "feet",
}
_DEEPEST_DRAUGHT_M = 25.5
"""The most that AIS can report."""
_JUDGED_ROWS = 200_000
_STAGE = "ingest/ais_units"


def stated_speed_unit(column: Column) -> str | None:
    return _stated(column, _SPEEDS)


def speed_per_knot_sql(units: Column, label: str) -> str:
    """For a column that gives the unit of each row's speed."""
    named = {written: _unit_in(written, _SPEEDS) for written in units.distinct_values()}
    for written in (written for written, unit in named.items() if unit is None):
        raise InputError(
            f"The column {units.name} of {label} gives the unknown unit {written[:40]!r}. "
            "Name the unit of the speeds with --speed-unit."
        )
    cases = [
        f"WHEN {literal(written)} THEN {literal(PER_STANDARD_UNIT[str(unit)])}"
        for written, unit in named.items()
    ]
    return f"CASE {units.text_sql} {' '.join(cases)} ELSE 1 END" if cases else "1"


def length_unit(column: Column, *, is_draught: bool) -> str:
    """AIS sends a draught in decimetres, and some providers leave it so."""
    deep = sum(number > _DEEPEST_DRAUGHT_M for number in column.numbers)
    is_raw = is_draught and column.are_whole and 2 * deep > sum(number > 0 for number in column.numbers)
    return _stated(column, _LENGTHS) or ("decimetres" if is_raw else "metres")


def angle_unit(runner: Runner, column: Column, fixes: Table | None) -> str:
    """AIS sends a course in tenths. `fixes` are the rows with this column as `cog`, if it is the course."""
    if stated := _stated(column, _ANGLES):
        return stated
    if fixes is None or not _may_be_tenths(column):
        return "degrees"
    (are_tenths,) = runner.output(_STAGE, "courses", fixes=fixes).row()
    return TENTHS_OF_A_DEGREE if are_tenths else "degrees"


def implied_speed_unit(runner: Runner, column: Column, fixes: Table, presumed: str) -> str:
    """Knots or tenths, whichever agrees with the distances between fixes. `presumed` holds if they cannot tell."""
    if not _may_be_tenths(column):
        return "knots"
    every = 1 + fixes.count() // _JUDGED_ROWS
    has_decimals, ratio, is_too_fast = runner.output(_STAGE, "speeds", fixes=fixes, every=every).row()
    if has_decimals or (ratio is not None and ratio < 4):
        return "knots"
    return TENTHS_OF_A_KNOT if is_too_fast or (ratio is not None and 6 <= ratio <= 16) else presumed


def _may_be_tenths(column: Column) -> bool:
    return column.are_whole or not column.values


def _stated(column: Column, units: Mapping[str, str]) -> str | None:
    """The unit that the header names, or else that follows the values."""
    after_value = (
        re.sub(r"^[-+\d.,\s]+", "", column.judged[0]) if column.judged and not column.numbers else ""
    )
    return _unit_in(column.name, units) or _unit_in(after_value, units)


def _unit_in(text: str, units: Mapping[str, str]) -> str | None:
    words = snake_case(text.replace("*", " x").replace("\u00d7", " x"))
    return next((unit for pattern, unit in units.items() if re.search(pattern, words)), None)
