"""Gaps and loitering, from cleaned tracks."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.tracks.coast import shore_distances
from maritime_sql.tracks.ports import nearest_ports
from maritime_sql.tracks.prepare import Tracks

_SHORTEST_DROPOUT_S = 600
_INTERVALS_IN_DROPOUT = 6
_STEADY_BEFORE_S = 7200
"""A ship that was not heard steadily for this long was probably fading out of range."""
_PASSAGE_KN = 5
"""Only ships at least this fast show where reception ends, since slower ones may be working on the spot."""


class LoiteringConfig(NamedTuple):
    min_duration_s: int
    max_speed_kn: float
    shore_distance_m: float
    port_distance_m: float
    max_gap_s: int
    """A longer silence ends a stretch, since the ship may have sailed off and come back."""


def find_gaps(runner: Runner, tracks: Tracks, ports: Table, min_gap_s: int, at_sea_m: float) -> Table:
    dropout_s = max(_SHORTEST_DROPOUT_S, _INTERVALS_IN_DROPOUT * tracks.interval_s)
    limits = {"min_gap_s": min_gap_s, "dropout_s": dropout_s}
    silences = runner.output("events/gaps", "silences", fixes=tracks.fixes, **limits)
    return runner.output(
        "events/gaps",
        "gaps",
        silences=silences,
        has_silences=silences.count(),
        fixes=tracks.fixes,
        vessels=tracks.vessels,
        nearest_ports=nearest_ports(runner, silences, ports),
        shore_distances=shore_distances(runner, silences, at_sea_m),
        at_sea_m=at_sea_m,
        min_steady_s=_STEADY_BEFORE_S,
        passage_kn=_PASSAGE_KN,
        **limits,
    )


def find_loitering(
    runner: Runner, tracks: Tracks, ports: Table, config: LoiteringConfig
) -> tuple[Table, int]:
    """The loitering, and how many slow stretches there were at any distance from shore."""
    stretches = runner.output("events/loitering", "slow_stretches", fixes=tracks.fixes, **config._asdict())
    by_the_shore = shore_distances(runner, stretches, config.shore_distance_m)
    offshore = runner.output(
        "events/loitering",
        "offshore",
        slow_stretches=stretches,
        shore_distances=by_the_shore,
        shore_m=config.shore_distance_m,
    )
    loitering = runner.output(
        "events/loitering",
        "loitering",
        offshore=offshore,
        vessels=tracks.vessels,
        nearest_ports=nearest_ports(runner, offshore, ports),
        port_distance_m=config.port_distance_m,
    )
    return loitering, stretches.count()
