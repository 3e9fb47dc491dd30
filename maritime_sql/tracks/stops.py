"""Stops: the stretches in which a ship lies still."""

from typing import TYPE_CHECKING

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.units import KNOT_M_PER_S

if TYPE_CHECKING:
    from maritime_sql.tracks.prepare import Tracks

STILL_KN = 0.5
MIN_STOP_S = 600
CHECKPOINT_S = 60
SILENCE_S = 1800
"""A stop that only a longer silence makes long enough is not known to be one until the ship reappears."""

STILLNESS = {
    "still_m_per_s": STILL_KN * KNOT_M_PER_S,
    "reappears_m": 500.0,
    "scatter_m": 100.0,
    "headway_m": 200.0,
    "checkpoint_s": CHECKPOINT_S,
    "silence_s": SILENCE_S,
}


def find_stops(runner: Runner, tracks: "Tracks", min_stop_s: int = MIN_STOP_S) -> Table:
    """One row per stop: `track_no, start_s, end_s, lon, lat, n_positions, first_fix_no, last_fix_no`."""

    def compute() -> dict[str, Table]:
        return runner.run("tracks/stops", "stops", fixes=tracks.fixes, min_stop_s=min_stop_s, **STILLNESS)

    return runner.reuse("stops", [tracks.fixes], min_stop_s, compute).stops
