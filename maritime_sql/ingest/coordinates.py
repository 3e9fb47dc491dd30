"""Finds a longitude and a latitude, and reads them as their headers and neighbouring columns say."""

import re
from typing import NamedTuple

from maritime_sql.engine.steps import literal
from maritime_sql.ingest import checks, values
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Field, Resolved
from maritime_sql.ingest.names import snake_case

_NOT_AVAILABLE_DEG = 181


class _Axis(NamedTuple):
    field: str
    headers: tuple[str, ...]
    """The short headers come last, since x and y may be metres on a projected map."""
    word: str
    """A pattern for its name within a longer header."""
    sides: str
    """The letters of the positive and the negative hemisphere."""
    negative_word: str


_AXES = (
    _Axis(
        "lon", ("longitude", "long", "lng", "经度", "x", "xcoord"), "(lon|long|lng|longitude)", "EW", "west"
    ),
    _Axis("lat", ("latitude", "纬度", "y", "ycoord"), "(lat|latitude)", "NS", "south"),
)
_SCALES = {
    r"(^|_)rad(ians?)?$": ("radians", 57.29577951308232),
    r"(_|_1)e_?7$": ("ten-millionths of a degree", 1e-7),
}


def _are_degrees(column: Column) -> str | None:
    is_plain = 2 * len(column.numbers) > len(column.values)
    read = column.numbers if is_plain else column.parsed("parse_degrees")
    factor = _scale(column)[1]
    fitting = sum(isinstance(each, float) and abs(each * factor) <= 2 * _NOT_AVAILABLE_DEG for each in read)
    return None if 2 * fitting >= len(read) else checks.not_like(column, "degrees")


def _are_points(column: Column) -> str | None:
    is_typed = column.kind.startswith(("GEOMETRY", "BLOB", "STRUCT"))
    if is_typed or column.is_mostly(r'(?is)(SRID=\d+;)?POINT.*|.*"Point".*') or _is_latitude_first(column):
        return None
    return checks.not_like(column, "points")


def _is_latitude_first(column: Column) -> bool:
    """Whether each value is a latitude and a longitude, as their letters or the header say."""
    if re.match("lat.*l(on|ng)", snake_case(column.name)):
        return column.is_mostly(r".*\d.*[\s,;/].*\d.*")
    return column.is_mostly(r"\d.*[NS][\s,;/]*\d.*[EW]")


def _axis_fields(axis: _Axis) -> list[Field]:
    qualifier = (
        r"(deg|degrees?|dd|dec|decimal(_degrees)?|wgs_?84|rad|radians|e_?7|[nsew]|north|south|east|west)"
    )
    headers: list[str | re.Pattern[str]] = [
        *axis.headers[:-2],
        re.compile(rf"^{axis.word}_{qualifier}$"),
        *axis.headers[-2:],
    ]
    positive, negative = map(str.lower, axis.sides)
    side = rf"^{axis.word}_?(hem|dir|sign|ref|side|card|quad)|(^|_){positive}_?(or_)?{negative}(_|$)"
    return [
        Field(axis.field, headers, _are_degrees, pattern=rf"^(?!lat.*l(on|ng))(.*_)?{axis.word}$"),
        Field(
            f"{axis.field}_minutes",
            [re.compile(rf"^{axis.word}_?(m|min|mins|minutes?)$")],
            checks.numbers(-60, 60),
        ),
        Field(
            f"{axis.field}_seconds",
            [re.compile(rf"^{axis.word}_?(s|sec|secs|seconds?)$")],
            checks.numbers(-60, 60),
        ),
        Field(
            f"{axis.field}_hemisphere",
            [re.compile(side)],
            checks.matching(rf"(?i)[{axis.sides}](orth|outh|ast|est)?", " or ".join(axis.sides)),
        ),
    ]


_GEOMETRY = Field(
    "geometry",
    [
        "geom",
        "wkt",
        "the_geom",
        "shape",
        "position",
        "point",
        "location",
        "coordinates",
        re.compile("^lat.*l(on|ng)"),
    ],
    _are_points,
)
FIELDS = {field.name: field for field in (*_axis_fields(_AXES[0]), *_axis_fields(_AXES[1]), _GEOMETRY)}


class Coordinates(NamedTuple):
    sql: dict[str, str]
    """For `lon` and `lat`, in degrees."""
    units: dict[str, str]
    """How each was written, where that is not decimal degrees."""


def take_coordinates(found: Resolved) -> None:
    """Find the columns of a place: two of degrees, with any that complete them, or else one of points."""
    found.take(FIELDS["lon"], FIELDS["lat"])
    for axis in _AXES:
        found.take(FIELDS[f"{axis.field}_hemisphere"])
        if found.get(f"{axis.field}_hemisphere"):
            # GPS sentences write 59 degrees 19.5 minutes as 5919.5, with the hemisphere beside it.
            found.take(FIELDS[axis.field]._replace(check=checks.numbers(0, 18_000)))
        degrees = found.column(axis.field)
        if (degrees and degrees.are_whole) or f"{axis.field}_minutes" in found.chosen:
            found.take(FIELDS[f"{axis.field}_minutes"], FIELDS[f"{axis.field}_seconds"])
    pair = [found.column(axis.field) for axis in _AXES]
    if "geometry" in found.chosen or not all(pair):
        found.take(_GEOMETRY)
    elif not any(column and (column.values or column.name in found.chosen.values()) for column in pair):
        # Both columns are empty in the sample, so a column of points is better if it is not.
        found.take(_GEOMETRY)
        if (points := found.column("geometry")) and not points.values:
            found.drop("geometry")
    if found.get("geometry"):
        found.drop(*FIELDS.keys() - {"geometry"})


def read_coordinates(found: Resolved) -> Coordinates:
    if point := found.column("geometry"):
        return Coordinates({axis.field: _of_point(point, number) for number, axis in enumerate(_AXES)}, {})
    readings = {axis.field: _degrees(found, axis) for axis in _AXES}
    return Coordinates(
        {field: sql for field, (sql, _) in readings.items()},
        {field: unit for field, (_, unit) in readings.items() if unit},
    )


def _degrees(found: Resolved, axis: _Axis) -> tuple[str, str | None]:
    column = found.table.sample[found.require(axis.field)]
    minutes, seconds, side = (
        found.column(f"{axis.field}_{part}") for part in ("minutes", "seconds", "hemisphere")
    )
    sql, (unit, factor) = values.as_double(column.sql, column.kind, "parse_degrees"), _scale(column)
    if minutes:
        parts = [values.number(each.sql, each.kind) if each else "NULL" for each in (minutes, seconds)]
        sql = f"with_minutes({column.text_sql}, {', '.join(parts)})"
    elif unit:
        sql = f"{sql} * {literal(factor)}"
    elif side and _are_packed(found):
        sql, unit = f"from_packed_minutes({sql})", "degrees and minutes"
    if side:
        return f"in_hemisphere({sql}, {side.text_sql})", unit
    words = set(snake_case(column.name).split("_"))
    is_negative = words & {axis.sides[1].lower(), axis.negative_word} and axis.sides[0].lower() not in words
    if is_negative and 2 * sum(number > 0 for number in column.numbers) > len(column.values):
        return f"-({sql})", f"degrees {axis.negative_word}"
    return sql, unit


def _are_packed(found: Resolved) -> bool:
    columns = [column for axis in _AXES if (column := found.column(axis.field))]
    return any(
        2 * sum(abs(each) > 2 * _NOT_AVAILABLE_DEG for each in column.numbers) > len(column.values)
        for column in columns
    )


def _scale(column: Column) -> tuple[str | None, float]:
    header = snake_case(column.name)
    return next((scale for pattern, scale in _SCALES.items() if re.search(pattern, header)), (None, 1.0))


def _of_point(column: Column, axis_no: int) -> str:
    if column.kind.startswith("STRUCT"):
        return f"CAST(struct_extract({column.sql}, '{'xy'[axis_no]}') AS DOUBLE)"
    if column.kind == "VARCHAR" and _is_latitude_first(column):
        return f"parse_degrees(place_half({column.sql}, {2 - axis_no}))"
    if not column.kind.startswith(("BLOB", "GEOMETRY")):
        return f"parse_point({column.text_sql}, {axis_no + 1})"
    point = f"try(st_geomfromwkb({column.sql}))" if column.kind == "BLOB" else column.sql
    return f"try(vertex_extract({point}, '{'xy'[axis_no]}'))"
