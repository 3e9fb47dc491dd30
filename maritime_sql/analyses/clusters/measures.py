"""How far each group sailed, and along what path."""

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.tracker.arrays import to_arrow, to_numpy
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.units import KNOT_M_PER_S

BATCH_GROUPS = 25_000
"""The tracker gives groups roughly in time order, so a batch needs the points of only a part of the time."""
_MOST_LEGS = 48


def measure_groups(runner: Runner, found: pyarrow.Table, points: Table, config: GroupConfig) -> Outputs:
    """Give `measured`, and `paths` for the kept groups. A group's `group_no` is its row in `found`."""
    numbered = found.append_column("group_no", to_arrow(np.arange(len(found), dtype=np.int32)))
    batches = [
        _measure_batch(runner, numbered.slice(first, BATCH_GROUPS), points, config)
        for first in range(0, len(found) or 1, BATCH_GROUPS)
    ]
    return Outputs({name: runner.union([batch[name] for batch in batches]) for name in batches[0]})


def _measure_batch(runner: Runner, groups: pyarrow.Table, points: Table, config: GroupConfig) -> Outputs:
    starts, ends = to_numpy(groups["start_tick"]), to_numpy(groups["end_tick"])
    return runner.run(
        "clusters/measure",
        *("measured", "paths"),
        found=runner.from_arrow("found", groups),
        points=points,
        first_tick=int(starts.min()) if len(groups) else 0,
        last_tick=int(ends.max()) if len(groups) else 0,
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
