"""The units of speeds, courses and lengths, from what the input says and from what its positions imply."""

import re
from collections.abc import Iterable, Mapping

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.ais_layouts import Layout
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Resolved
from maritime_sql.ingest.names import snake_case

_TENTHS_OF_A_KNOT, _TENTHS_OF_A_DEGREE = "tenths of a knot", "tenths of a degree"
_PER_STANDARD_UNIT = {
    "knots": 1.0,
    _TENTHS_OF_A_KNOT: 10.0,
    "km/h": 1.852,
    "m/s": 1852 / 3600,
    "cm/s": 185200 / 3600,
    "hundredths of a knot": 100.0,
    "mph": 1852 / 1609.344,
    "degrees": 1.0,
    _TENTHS_OF_A_DEGREE: 10.0,
    "radians": 0.017453292519943295,
    "metres": 1.0,
    "decimetres": 10.0,
    "centimetres": 100.0,
    "feet": 1 / 0.3048,
}
"""How many of a unit make one knot, degree or metre."""

_TENTHS = r"x_?10(_|$)|tenth|(^|_)(0_1|1_10)(_|$)|deci"
_SPEEDS = {
    rf"({_TENTHS})(?!mal)": _TENTHS_OF_A_KNOT,
    r"x_?100(_|$)|hundredth": "hundredths of a knot",
    r"km_?(per_)?[htu]|kph|kmph|公里": "km/h",
    r"(^|_)cm_?s(_|$)": "cm/s",
    r"(^|_)(m_?s|mps|m_per_s|met(er|re)s_per_second)(_|$)": "m/s",
    r"mph": "mph",
    r"(^|_)(kn|kt|kts|knots?)(_|$)": "knots",
}
_ANGLES = {rf"({_TENTHS})(?!mal)": _TENTHS_OF_A_DEGREE, r"(^|_)rad(ians?)?$": "radians"}
_LENGTHS = {
    rf"({_TENTHS})(?!mal)|(^|_)dm$": "decimetres",
    r"(^|_)cm$": "centimetres",
    r"(^|_)(ft|feet)$": "feet",
}
_DEEPEST_DRAUGHT_M = 25.5
"""The most that AIS can report."""
_JUDGED_ROWS = 200_000
_STAGE = "ingest/ais_units"


def find_units(
    runner: Runner,
    fixes: Table,
    found: Resolved,
    layout: Layout,
    speed_unit: str | None,
    *,
    is_sampled: bool = True,
) -> dict[str, str]:
    """The unit of each field. Unless `is_sampled`, the columns' samples may be of other rows than `fixes`."""

    def may_be_tenths(column: Column) -> bool:
        return column.are_whole or not column.values or not is_sampled

    units = {}
    for field in ("cog", "heading"):
        if column := found.column(field):
            stated = _stated(column, _ANGLES)
            is_tenths = not stated and field == "cog" and may_be_tenths(column) and _are_tenths(runner, fixes)
            units[field] = stated or (_TENTHS_OF_A_DEGREE if is_tenths else "degrees")
    for field in ("draught", "length"):
        if column := found.column(field):
            units[field] = _length_unit(column, is_draught=field == "draught")
    if (column := found.column("sog")) and not found.get("speed_unit"):
        unit = speed_unit or _stated(column, _SPEEDS)
        if not speed_unit and unit in (None, "knots") and may_be_tenths(column):
            is_raw = (layout.speed_unit == "tenths" and is_sampled) or units.get("cog") == _TENTHS_OF_A_DEGREE
            unit = _implied_speed_unit(runner, fixes, unit or (_TENTHS_OF_A_KNOT if is_raw else "knots"))
        units["sog"] = _TENTHS_OF_A_KNOT if unit == "tenths" else unit or "knots"
    return units


def files_with_whole_speeds(runner: Runner, parsed: Table) -> list[int]:
    """Among files that are read together, those that alone have no decimals, so their units may differ."""
    by_file = runner.output(_STAGE, "by_file", parsed=parsed).rows()
    whole = [file_no for file_no, are_whole in by_file if are_whole]
    return whole if len(whole) < len(by_file) else []


def converted(fields: Iterable[str], units: Mapping[str, str], layout: Layout) -> dict[str, str]:
    """SQL for the fields in knots, degrees and metres."""
    factors = {field: _PER_STANDARD_UNIT[unit] for field, unit in units.items()}
    sql = {
        field: field if factors.get(field, 1) == 1 else f"{field} / {literal(factors[field])}"
        for field in fields
    }
    if "cog" in sql and layout.negative_course_deg:
        sql["cog"] = f"unsigned_course({sql['cog']}, {layout.negative_course_deg})"
    return sql


def speed_per_knot_sql(units: Column, label: str) -> str:
    """For a column that gives the unit of each row's speed."""
    named = {written: _unit_in(written, _SPEEDS) for written in units.distinct_values()}
    for written in (written for written, unit in named.items() if unit is None):
        raise InputError(
            f"The column {units.name} of {label} gives the unknown unit {written[:40]!r}. "
            f"Name the unit of the speeds with {option_name('speed_unit')}."
        )
    cases = [
        f"WHEN {literal(written)} THEN {literal(_PER_STANDARD_UNIT[str(unit)])}"
        for written, unit in named.items()
    ]
    return f"CASE {units.text_sql} {' '.join(cases)} ELSE 1 END" if cases else "1"


def _length_unit(column: Column, *, is_draught: bool) -> str:
    """AIS sends a draught in decimetres, and some providers leave it so."""
    deep = sum(number > _DEEPEST_DRAUGHT_M for number in column.numbers)
    is_raw = is_draught and column.are_whole and 2 * deep > sum(number > 0 for number in column.numbers)
    return _stated(column, _LENGTHS) or ("decimetres" if is_raw else "metres")


def _are_tenths(runner: Runner, fixes: Table) -> bool:
    """Whether the courses are tenths of a degree, as AIS sends them."""
    if not runner.output(_STAGE, "large_course", fixes=fixes).rows():
        return False
    return bool(runner.output(_STAGE, "courses", fixes=fixes).row()[0])


def _implied_speed_unit(runner: Runner, fixes: Table, presumed: str) -> str:
    """Knots or tenths, whichever agrees with the positions. `presumed` holds if they cannot tell."""
    every = 1 + fixes.count() // _JUDGED_ROWS
    has_decimals, ratio, is_too_fast = runner.output(_STAGE, "speeds", fixes=fixes, every=every).row()
    if has_decimals or (ratio is not None and ratio < 4):
        return "knots"
    return _TENTHS_OF_A_KNOT if is_too_fast or (ratio is not None and 6 <= ratio <= 16) else presumed


def _stated(column: Column, units: Mapping[str, str]) -> str | None:
    """The unit that the header names, or else that follows the values."""
    after_value = (
        re.sub(r"^[-+\d.,\s]+", "", column.judged[0]) if column.judged and not column.numbers else ""
    )
    return _unit_in(column.name, units) or _unit_in(after_value, units)


def _unit_in(text: str, units: Mapping[str, str]) -> str | None:
    words = snake_case(text.replace("*", " x").replace("\u00d7", " x"))
    return next((unit for pattern, unit in units.items() if re.search(pattern, words)), None)
