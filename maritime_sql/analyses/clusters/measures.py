"""How far each group sailed, and along what path."""

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.tracker.arrays import to_arrow
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import KNOT_M_PER_S, spherical
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.units import duration_s, length_m

_MOST_LEGS = 48
_NEVER = 2**62


def measure_groups(
    runner: Runner,
    options: ClustersOptions,
    found: pyarrow.Table,
    name: str = "measured",
    open_step: int = _NEVER,
) -> None:
    """Make `travelled` of all groups found, and the table `name` of those that the run asks for.

    Needs `history(ship_no, step, x, y, z)`. A group's `group_no` is its row in `found`.
    """
    runner.register("found", found.append_column("group_no", to_arrow(np.arange(len(found), dtype=np.int32))))
    runner.table("clusters/trail")
    runner.view(spherical("clusters/step_hops"))
    runner.table(spherical("clusters/travelled"), step_s=options.step_s, knot_m_per_s=KNOT_M_PER_S)
    runner.drop("found")
    distance_m = length_m(options.distance)
    runner.view(
        "clusters/wanted",
        level=options.distances_m.index(distance_m),
        min_size=options.min_size,
        min_duration_s=duration_s(options.min_duration),
        min_speed_kn=options.min_speed,
    )
    runner.view(spherical("clusters/waypoints"), most_legs=_MOST_LEGS, distance_m=distance_m)
    runner.table("clusters/measured", name, open_step=open_step)
    runner.drop("trail")
