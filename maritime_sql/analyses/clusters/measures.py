"""How far each group sailed, and along what path."""

import numpy as np
import pyarrow

from maritime_sql.engine.runner import Runner
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks.sphere import KNOT_M_PER_S, spherical
from maritime_sql.units import duration_s, length_m

_MOST_LEGS = 48
_NEVER = 2**62


def measure_groups(
    runner: Runner, options: ClustersOptions, found: pyarrow.Table, open_step: int = _NEVER
) -> None:
    """With `odometers` and `trail(ship_no, step, x, y, z)`, make `travelled` of all groups found, and
    `measured` of those that the run asks for."""
    measure_travel(runner, options, found)
    distance_m = length_m(options.distance)
    runner.view(
        "clusters/wanted",
        level=options.distances_m.index(distance_m),
        min_size=options.min_size,
        min_duration_s=duration_s(options.min_duration),
        min_speed_kn=options.min_speed,
    )
    runner.view(spherical("clusters/waypoints"), most_legs=_MOST_LEGS, distance_m=distance_m)
    runner.table("clusters/measured", open_step=open_step)


def measure_travel(runner: Runner, options: ClustersOptions, found: pyarrow.Table) -> None:
    runner.register(
        "found", found.append_column("group_no", pyarrow.array(np.arange(len(found), dtype=np.int32)))
    )
    runner.table("clusters/travelled", step_s=options.step_s, knot_m_per_s=KNOT_M_PER_S)
    runner.drop("found")
