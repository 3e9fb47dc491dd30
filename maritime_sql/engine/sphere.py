"""Constants of the sphere for Python. The formulas for SQL are in `sql/functions/sphere.sql`."""

import math

from maritime_sql.engine.steps import Step, load_step
from maritime_sql.units import DEGREE_M as DEGREE_M
from maritime_sql.units import EARTH_RADIUS_M
from maritime_sql.units import KNOT_M_PER_S as KNOT_M_PER_S



def chord_m(distance_m: float) -> float:
    """The straight line under a great-circle distance."""
    return 2 * EARTH_RADIUS_M * math.sin(min(distance_m / EARTH_RADIUS_M, math.pi) / 2)


def spherical(name: str) -> Step:
    return load_step(name)
