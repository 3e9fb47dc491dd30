"""How far each group sailed, and along what path."""

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.tracker.arrays import to_arrow
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.units import KNOT_M_PER_S

_MOST_LEGS = 48


def measure_groups(runner: Runner, found: pyarrow.Table, points: Table, config: GroupConfig) -> Outputs:
    """Give `measured`, and `paths` for the kept groups. A group's `group_no` is its row in `found`."""
    numbered = found.append_column("group_no", to_arrow(np.arange(len(found), dtype=np.int32)))
    return runner.run(
        "clusters/measure",
        *("measured", "paths"),
        found=runner.from_arrow("found", numbered),
        points=points,
        step_s=config.step_s,
        knot_m_per_s=KNOT_M_PER_S,
        link_distance_m=config.distance_m,
        most_legs=_MOST_LEGS,
        **config.own_thresholds(),
    )


def wanted_groups(runner: Runner, measured: Table, config: GroupConfig) -> Outputs:
    """Give those `wanted` by size, duration and distance, those `kept` by speed too, and `slow_totals`."""
    return runner.run(
        "clusters/measure", "wanted", "kept", "slow_totals", measured=measured, **config.own_thresholds()
    )
