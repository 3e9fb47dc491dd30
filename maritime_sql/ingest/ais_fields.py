"""SQL for each field of an AIS row, from the columns that a layout names."""

import re
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.ingest import values
from maritime_sql.ingest.ais_layouts import DETAILS, Layout, reference
from maritime_sql.ingest.names import match
from maritime_sql.ingest.part import Part
from maritime_sql.ingest.times import SAMPLE_ROWS, DayOrder, Times, time_sql
from maritime_sql.options.ais import AisOptions

NULLS = {
    "ts": "CAST(NULL AS TIMESTAMP)",
    **dict.fromkeys(("lon", "lat", "sog", "cog", "heading"), "CAST(NULL AS DOUBLE)"),
    **dict.fromkeys(DETAILS, "CAST(NULL AS VARCHAR)"),
}
"""The fields beside the ship, and the SQL for one that the input lacks."""

_UNITS_PER_KNOT = {"knots": 1.0, "tenths": 10.0, "km/h": 1.852, "m/s": 1852 / 3600}
_UNITS_IN_HEADERS = {"x ?10": "tenths", r"km/?h|kph": "km/h", r"m/s|mps": "m/s"}
_UNKNOWN = (*values.MISSING, "unknown", "undefined", "not available", "0", "0.0")
_POINT = r"(?i)^\s*(?:SRID=\d+;)?POINT ?Z? ?\(\s*(\S+)\s+([^\s)]+)"


class Fields(NamedTuple):
    sql: dict[str, str]
    """For the fields of NULLS that the input has."""
    day_order: DayOrder | None
    notes: list[str]


def field_sql(
    runner: Runner, part: Part, layout: Layout, options: AisOptions, day_order: DayOrder | None
) -> Fields:
    typed = {field: (identifier(column), part.columns[column]) for field, column in layout.columns.items()}
    sql, notes = {}, []
    if "ts" in typed:
        times = _times(runner, part, layout, options, layout.day_order or day_order)
        sql["ts"], day_order = times.sql, times.day_order
        notes += [times.note] if times.note else []
    for axis, field in enumerate(("lon", "lat")):
        if "geometry" in typed:
            sql[field] = _from_point(*typed["geometry"], axis)
        elif field in typed:
            sql[field] = _degrees(*typed[field])
    if "sog" in typed:
        speed = values.any_number(*typed["sog"])
        unit = options.speed_unit or _speed_unit(runner, part, layout, speed)
        if unit != "knots":
            speed = f"{speed} / {literal(_UNITS_PER_KNOT[unit])}"
            notes.append(f"Speeds were in {'tenths of a knot' if unit == 'tenths' else unit}.")
        sql["sog"] = speed
    for field in typed.keys() & {"cog", "heading"}:
        sql[field] = values.any_number(*typed[field])
    for field in typed.keys() & DETAILS:
        column, kind = typed[field]
        sql[field] = column if kind == "VARCHAR" else f"CAST({column} AS VARCHAR)"
    return Fields(sql, day_order, notes)


def available(fields: dict[str, str], layout: Layout) -> dict[str, str]:
    """The fields with AIS's "not available" values (speed 102.3, course 360, heading 511) as NULL."""
    fields = dict(fields)
    if "cog" in fields and layout.negative_course_deg:
        course = fields["cog"]
        fields["cog"] = (
            f"CASE WHEN {course} < 0 THEN round({course} + {layout.negative_course_deg}, 1) ELSE {course} END"
        )
    for field, limit in (("sog", 102.25), ("cog", 360), ("heading", 360)):
        if value := fields.get(field):
            fields[field] = f"CASE WHEN {value} >= 0 AND {value} < {limit} THEN {value} END"
    return fields


def ship_number(sql: str, kind: str, *, is_mmsi: bool) -> str:
    """The id as a BIGINT, where that loses nothing."""
    if values.is_integer(kind):
        return f"try_cast({sql} AS BIGINT)"
    if values.is_numeric(kind):
        return f"CASE WHEN {sql} = floor({sql}) THEN try_cast({sql} AS BIGINT) END"
    sql = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
    number, tidy = f"try_cast({sql} AS BIGINT)", values.id_text(sql, "VARCHAR")
    if is_mmsi:
        # A spreadsheet may show an MMSI as 219,000,001.
        grouped = literal(r"^(\d{1,3})\D(\d{3})\D(\d{3})$")
        tidy = rf"regexp_replace({tidy}, {grouped}, '\1\2\3')"
    is_usual = f"strlen({sql}) = 9 AND NOT contains({sql}, '.') AND {sql} >= '1'"
    digits = r"\d{1,18}|\d\.\d{8}[eE]\+?0?8" if is_mmsi else r"0|[1-9]\d{0,17}"
    return (
        f"coalesce(CASE WHEN {is_usual} THEN {number} END, "
        f"CASE WHEN CAST({number} AS VARCHAR) = {sql} THEN {number} "
        f"WHEN regexp_full_match({tidy}, '{digits}') THEN try_cast({tidy} AS BIGINT) END)"
    )


def ship_text(sql: str, kind: str, *, is_mmsi: bool) -> str:
    """An id that is no number. An MMSI that a spreadsheet cut to 2.19E+08 names no ship."""
    tidy = values.id_text(sql, kind)
    return (
        rf"CASE WHEN NOT regexp_full_match({tidy}, '\d[.,]\d*[eE]\+?\d+') THEN {tidy} END"
        if is_mmsi
        else tidy
    )


def vessel_id(number: str, *, is_mmsi: bool) -> str:
    text = f"CAST({number} AS VARCHAR)"
    return (
        f"CASE WHEN {number} BETWEEN 0 AND 99999999 THEN lpad({text}, 9, '0') ELSE {text} END"
        if is_mmsi
        else text
    )


def tidy_details() -> dict[str, str]:
    """SQL for each detail in one spelling, from the column of its name."""

    def known(column: str) -> str:
        bare = f"trim(rtrim(trim(replace({column}, chr(160), ' ')), '@'))"
        return f"CASE WHEN NOT {values.is_one_of(bare, _UNKNOWN)} THEN {bare} END"

    code = "try_cast(replace(ship_type, ',', '.') AS DOUBLE)"
    names = " ".join(
        f"WHEN {code} BETWEEN {row['first_code']} AND {row['last_code']} THEN {literal(row['ship_type'])}"
        for row in reference("ais_ship_types")
    )
    return {
        "name": known("name"),
        "imo": r"nullif(regexp_extract(upper(imo), '^\s*(?:IMO)?\s*0*([1-9]\d{5,})(?:[.,]0+)?\s*$', 1), '')",
        "call_sign": known("call_sign"),
        "ship_type": f"CASE {names} WHEN {code} >= 1 THEN 'Other' ELSE {known('ship_type')} END",
    }


def _times(
    runner: Runner, part: Part, layout: Layout, options: AisOptions, day_order: DayOrder | None
) -> Times:
    column = layout.columns["ts"]
    sql, kind = identifier(column), part.columns[column]
    date = match(part.columns, ["date", "date_utc", "day"])
    if date and date != column and kind in ("VARCHAR", "TIME"):
        is_clock = rf"SELECT regexp_matches(CAST({sql} AS VARCHAR), '^\s*\d\d?:\d\d') FROM {part.scan}"
        if runner.rows(Step("ingest/is_clock", f"{is_clock} WHERE {sql} IS NOT NULL LIMIT 1")) == [(True,)]:
            day = f"replace(CAST({identifier(date)} AS VARCHAR), ' 00:00:00', '')"
            sql, kind = f"({day} || ' ' || CAST({sql} AS VARCHAR))", "VARCHAR"
    return time_sql(runner, part.scan, sql, kind, options, f"the column {column} of {part.label}", day_order)


def _degrees(sql: str, kind: str) -> str:
    """Decimal degrees, also from `74.5 W` and `74°30'15"W`."""
    if kind != "VARCHAR":
        return values.any_number(sql, kind)
    amount = r"(\d+(?:\.\d+)?)"
    minutes = rf"""(?:{amount}['\x{{2032}} ]?\s*(?:{amount}["\x{{2033}}]?)?)?"""
    pattern = literal(rf"^\s*(-?){amount}(?:[° ]\s*{minutes})?\s*([NSEW]?)\s*$")
    found = f"regexp_extract(replace({sql}, ',', '.'), {pattern}, ['minus', 'd', 'm', 's', 'side'])"
    size = "try_cast(_p.d AS DOUBLE) + CAST('0' || _p.m AS DOUBLE) / 60 + CAST('0' || _p.s AS DOUBLE) / 3600"
    sign = "CASE WHEN _p.minus = '-' OR _p.side IN ('S', 'W') THEN -1 ELSE 1 END"
    spelt = f"list_transform([{found}], lambda _p: {sign} * ({size}))[1]"
    return values.first_of(sql, values.any_number(sql, kind), spelt)


def _from_point(sql: str, kind: str, axis: int) -> str:
    if kind == "VARCHAR":
        return f"try_cast(regexp_extract({sql}, {literal(_POINT)}, {axis + 1}) AS DOUBLE)"
    if kind.startswith("STRUCT"):
        return f"CAST(struct_extract({sql}, '{'xy'[axis]}') AS DOUBLE)"
    point = f"try(st_geomfromwkb({sql}))" if kind == "BLOB" else sql
    return f"try(vertex_extract({point}, '{'xy'[axis]}'))"


def _speed_unit(runner: Runner, part: Part, layout: Layout, speed: str) -> str:
    """The header's unit, or the layout's. Speeds with decimals have been converted from tenths already."""
    for pattern, unit in _UNITS_IN_HEADERS.items():
        if re.search(pattern, layout.columns["sog"].lower()):
            return unit
    if layout.speed_unit is None:
        return "knots"
    sample = f"SELECT {speed} AS speed FROM {part.scan} LIMIT {50 * SAMPLE_ROWS}"
    (has_decimals,) = runner.row(Step("ingest/speeds", f"SELECT bool_or(speed % 1 > 0) FROM ({sample})"))
    return "knots" if has_decimals else layout.speed_unit
