"""The reporting interval of the data, from which several defaults follow."""

import math

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.units import KNOT_M_PER_S

_SAMPLE_ROWS = 200_000
_MOVING_KN = 2
_LONGEST_S = 86_400
_USUAL_S = 60
# Rounding to these keeps a few more rows of data from changing any default.
_ROUND_S = (2, 5, 10, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200, 10_800, 21_600, 43_200)


def reporting_interval_s(runner: Runner, fixes: Table) -> int:
    """The usual time between two of `fixes(ship_no, epoch_s, lon, lat)`, with ships numbered from 1."""
    (measured_s,) = runner.output(
        "tracks/interval",
        "reporting_interval",
        fixes=fixes,
        one_ship_in=max(1, min(fixes.count() // _SAMPLE_ROWS, 32)),
        moving_m_per_s=_MOVING_KN * KNOT_M_PER_S,
        longest_s=_LONGEST_S,
    ).row()
    return min(_ROUND_S, key=lambda round_s: abs(math.log(round_s / (measured_s or _USUAL_S))))
