"""Constants of the sphere for Python. The formulas for SQL are in `sql/functions/sphere.sql`."""

import math

from maritime_sql.engine.steps import Step, load_step
from maritime_sql.units import EARTH_RADIUS_M, NAUTICAL_MILE_M

KNOT_M_PER_S = NAUTICAL_MILE_M / 3600
DEGREE_M = math.radians(EARTH_RADIUS_M)


def chord_m(distance_m: float) -> float:
    """The straight line under a great-circle distance."""
    return 2 * EARTH_RADIUS_M * math.sin(min(distance_m / EARTH_RADIUS_M, math.pi) / 2)


def spherical(name: str) -> Step:
    return load_step(name)
