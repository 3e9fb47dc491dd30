"""From tracks to port calls and trips."""

from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.trips import TripConfig
from maritime_sql.tracks.ports import Ports, ports_in_reach
from maritime_sql.tracks.prepare import Tracks
from maritime_sql.tracks.stops import MIN_STOP_S, find_stops

BLOCK_FIXES = 128
"""Fixes are joined to trips on blocks of this many, which is far faster than a join on ranges."""
CALL_SILENCE_S = 4 * 3600
APPROACH_S = 3 * 3600
"""A ship that was under way for longer between a stop and a call was not waiting at that stop."""
_UNDER_WAY_KN = 3


class Trips(NamedTuple):
    trips: Table
    calls: Table
    stretches: Table
    """Every run of fixes between calls and breaks, even one too short for a trip."""
    blocks: Table
    stops: Table | None
    facts: dict[str, Any]


def split_trips(
    runner: Runner, tracks: Tracks, ports: Ports = None, config: TripConfig = None, **old
) -> Trips:
    if ports is None:
        return old_trips.split_trips(runner, tracks, **old)
    stops = None
    if config.min_stop_s and ports.ports.count():
        is_known = ports.stops and config.min_stop_s == MIN_STOP_S
        stops = ports.stops if is_known else find_stops(runner, tracks, config.min_stop_s)
    stays = runner.output("trips/split", "no_earlier_stays", vessels=tracks.vessels)
    return split_at_calls(
        runner, tracks.fixes, tracks.vessels, ports.ports, stops, config, tracks.facts["last_s"] or 0, stays
    )


def split_at_calls(
    runner: Runner,
    fixes: Table,
    vessels: Table,
    ports: Table,
    stops: Table | None,
    config: TripConfig,
    newest_s: int,
    earlier_stays: Table,
) -> Trips:
    """`newest_s` is the end of the data, and `earlier_stays` says where online runs left each track."""
    if not ports.count():
        calls = runner.output("trips/calls", "no_calls", fixes=fixes)
    elif stops is not None:
        # With sparse data, an ordinary time between fixes is no silence.
        silence_s = max(CALL_SILENCE_S, config.clock.max_gap_s + 1)
        pauses = runner.output(
            "trips/calls", "pauses", fixes=fixes, stops=stops, silence_s=silence_s, newest_s=newest_s
        )
        at_ports = ports_in_reach(runner, pauses, ports, config.entry_m).materialize()
        calls = runner.output("trips/calls", "calls", at_ports=at_ports, under_way_kn=_UNDER_WAY_KN)
    else:
        calls = runner.output(
            "trips/entries",
            "calls",
            near_ports=ports_in_reach(runner, fixes, ports, config.exit_m),
            earlier_stays=earlier_stays,
            entry_m=config.entry_m,
            exit_m=config.exit_m,
        )
    made = runner.run(
        "trips/split",
        *("named_calls", "stretches", "trips", "trip_blocks", "totals"),
        fixes=fixes,
        vessels=vessels,
        ports=ports,
        calls=calls,
        earlier_stays=earlier_stays,
        trip_gap_s=config.trip_gap_s,
        max_m_per_s=config.clock.max_m_per_s,
        block_fixes=BLOCK_FIXES,
    )
    return Trips(made.trips, made.named_calls, made.stretches, made.trip_blocks, stops, made.totals.record())


from maritime_sql.tracks import old_trips  # noqa
from maritime_sql.tracks.old_trips import resample_tracks, view_steps  # noqa
