"""`--sweep`: the number of groups at many thresholds."""

from itertools import product

import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.clusters import Sweep

_THRESHOLDS = ("min_size", "min_duration_s", "link_distance_m")


def sweep_tables(runner: Runner, measured: Table, config: GroupConfig, sweep: Sweep) -> Outputs:
    """Give `sweep`, with every combination, and `sweep_curves`, in which one threshold varies at a time."""
    own = dict(zip(_THRESHOLDS, (config.min_size, config.min_duration_s, config.distance_m), strict=True))
    grid = [(None, dict(zip(_THRESHOLDS, values, strict=True))) for values in product(*sweep)]
    curves = [
        (name, own | {name: value})
        for name, values in zip(_THRESHOLDS, sweep, strict=True)
        for value in values
    ]
    distance_nos = {distance_m: number for number, distance_m in enumerate(config.distances_m)}
    settings = [
        {"kind": kind, "varied": varied, "distance_no": distance_nos[each["link_distance_m"]], **each}
        for kind in config.kinds
        for varied, each in (*grid, *curves)
    ]
    return runner.run(
        "clusters/statistics",
        "sweep",
        "sweep_curves",
        measured=measured,
        settings=runner.from_arrow("settings", pyarrow.Table.from_pylist(settings)),
        min_speed_kn=config.min_speed_kn,
    )
