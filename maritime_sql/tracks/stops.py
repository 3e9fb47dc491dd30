"""Stops: the stretches in which a ship lies still."""

from itertools import pairwise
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

_FIXES_IN_SHARE = 1_500_000
_MOST_SHARES = 8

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
        values = {"min_stop_s": min_stop_s, **STILLNESS}
        marks = [
            runner.output("tracks/stops", "marks", fixes=share, **values) for share in _shares(runner, tracks)
        ]
        return runner.run("tracks/stops", "stops", marks=runner.union(marks), **values)

    return runner.reuse("stops", [tracks.fixes], min_stop_s, compute).stops


def _shares(runner: Runner, tracks: "Tracks") -> list[Table]:
    """The fixes, divided among views of whole tracks."""
    n_tracks = tracks.vessels.count()
    n_shares = min(tracks.facts["fixes"] // _FIXES_IN_SHARE, _MOST_SHARES)
    if n_shares < 2:
        return [tracks.fixes]
    return [
        runner.output(
            "tracks/stops", "some_tracks", fixes=tracks.fixes, first_track_no=after + 1, last_track_no=last
        )
        for after, last in pairwise(n_tracks * share // n_shares for share in range(n_shares + 1))
    ]
