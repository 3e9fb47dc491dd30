"""Formulas on the sphere, written once. SQL files call them by name, and `spherical` spells them out.

DuckDB macros would do the same, but other engines have none.
"""

import math
import re
from functools import cache

from maritime_sql.engine.steps import Step, load_step
from maritime_sql.units import EARTH_RADIUS_M, NAUTICAL_MILE_M

KNOT_M_PER_S = NAUTICAL_MILE_M / 3600
DEGREE_M = math.radians(EARTH_RADIUS_M)

_RADIUS = f"{EARTH_RADIUS_M}e0"
FORMULAS = {
    # (lon, lat, lon, lat). The last factor keeps antipodes in range; `least` would turn NULL into 1.
    "great_circle_m": (
        f"(2 * {_RADIUS} * asin(sqrt(haversine({{0}}, {{1}}, {{2}}, {{3}}) * 0.999999999999999e0)))"
    ),
    "haversine": (
        "(square(sin(radians({3} - {1}) / 2))"
        " + cos(radians({1})) * cos(radians({3})) * square(sin(radians({2} - {0}) / 2)))"
    ),
    # (lon, lat) to metres from the Earth's centre, where neither 180 degrees nor a pole is special.
    "earth_x": f"({_RADIUS} * cos(radians({{1}})) * cos(radians({{0}})))",
    "earth_y": f"({_RADIUS} * cos(radians({{1}})) * sin(radians({{0}})))",
    "earth_z": f"({_RADIUS} * sin(radians({{0}})))",
    # (x, y, z), of any length, back to degrees.
    "earth_lon": "degrees(atan2({1}, {0}))",
    "earth_lat": "degrees(atan2({2}, sqrt(square({0}) + square({1}))))",
    # (alias, alias) of two tables that have x, y and z.
    "chord_m2": "(square({0}.x - {1}.x) + square({0}.y - {1}.y) + square({0}.z - {1}.z))",
    "arc_m": f"(2 * {_RADIUS} * asin(sqrt({{0}}) / (2 * {_RADIUS}) * 0.999999999999999e0))",
    # (number, squared chord) as one integer that sorts by millimetres, then by number; and its parts.
    "ranking_key": "({0} + 16777216 * CAST(floor(1000 * sqrt({1})) AS BIGINT))",
    "ranked_no": "CAST({0} & 16777215 AS INTEGER)",
    "ranked_chord_m": "(({0} >> 24) / 1e3)",
    # A longitude, or a difference of two, from -180 to 180.
    "wrapped_deg": "(CASE WHEN {0} > 180 THEN {0} - 360 WHEN {0} < -180 THEN {0} + 360 ELSE {0} END)",
    # (ship_no, step) as one key, which joins faster than two.
    "ship_step": "(CAST({0} AS BIGINT) * 549755813888 + {1})",
    "square": "(({0}) * ({0}))",
    # Seconds since the epoch, to a TIMESTAMP in UTC.
    "utc_time": "make_timestamp(CAST({0} AS BIGINT) * 1000000)",
    # Whole division that rounds down on every engine, also below zero.
    "floor_div": "CAST(floor(({0}) / ({1})) AS BIGINT)",
}
_CALL = re.compile(rf"\b({'|'.join(FORMULAS)})\(")


def chord_m(distance_m: float) -> float:
    """The straight line under a great-circle distance."""
    return 2 * EARTH_RADIUS_M * math.sin(min(distance_m / EARTH_RADIUS_M, math.pi) / 2)


@cache
def spherical(name: str) -> Step:
    """The step in `sql/<name>.sql`, with its formulas spelt out."""
    return Step(name, spelt_out(load_step(name).sql))


def spelt_out(sql: str) -> str:
    """
    >>> spelt_out("SELECT square(a - least(b, c))")
    'SELECT ((a - least(b, c)) * (a - least(b, c)))'
    """
    while call := _CALL.search(sql):
        arguments, depth, start = [], 1, call.end()
        for end in range(start, len(sql)):
            depth += (sql[end] == "(") - (sql[end] == ")")
            if depth == 0 or (depth == 1 and sql[end] == ","):
                arguments.append(sql[start:end].strip())
                start = end + 1
            if depth == 0:
                break
        sql = sql[: call.start()] + FORMULAS[call[1]].format(*arguments) + sql[start:]
    return sql
