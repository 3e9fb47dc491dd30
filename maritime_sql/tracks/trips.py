"""From tracks to port calls and trips."""

from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.trips import TripConfig
from maritime_sql.tracks.ports import Ports, ports_at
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
    facts: dict[str, Any]


def split_trips(runner: Runner, tracks: Tracks, ports: Ports, config: TripConfig) -> Trips:
    def compute() -> Outputs:
        stops = stops_of(runner, tracks, ports, config) if config.min_stop_s and ports.ports.count() else None
        stays = runner.output("trips/split", "no_earlier_stays", vessels=tracks.vessels)
        newest_s = tracks.facts["last_s"] or 0
        return split_at_calls(
            runner, tracks.fixes, tracks.vessels, ports.ports, stops, config, newest_s, stays
        )

    made = runner.reuse("trips", [tracks.fixes, tracks.vessels, ports.ports], config, compute)
    return Trips(made.trips, made.named_calls, made.totals.record())


def stops_of(runner: Runner, tracks: Tracks, ports: Ports, config: TripConfig) -> Table:
    """The stops of `--min-stop`, or the usual ones where calls do not depend on stops."""
    min_stop_s = config.min_stop_s or MIN_STOP_S
    return ports.stops if ports.stops and min_stop_s == MIN_STOP_S else find_stops(runner, tracks, min_stop_s)


def fixes_on_trips(runner: Runner, fixes: Table, trips: Table, *, in_order: bool) -> Table:
    """The rows of `fixes(track_no, fix_no, ...)` that are on trips, with `trip_id` and `vessel_id`."""
    return runner.output(
        "trips/assign",
        "trip_fixes",
        fixes=fixes,
        trips=trips,
        in_order=in_order,
        block_fixes=BLOCK_FIXES,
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
) -> Outputs:
    """`newest_s` is the end of the data, and `earlier_stays` says where online runs left each track."""
    if not ports.count():
        calls = runner.output("trips/calls", "no_calls", fixes=fixes)
    elif stops is not None:
        # With sparse data, an ordinary time between fixes is no silence.
        silence_s = max(CALL_SILENCE_S, config.clock.max_gap_s + 1)
        pauses = runner.output(
            "trips/calls", "pauses", fixes=fixes, stops=stops, silence_s=silence_s, newest_s=newest_s
        )
        at_ports = ports_at(runner, pauses, ports, config.entry_m).materialize()
        calls = runner.output("trips/calls", "calls", at_ports=at_ports, under_way_kn=_UNDER_WAY_KN)
    else:
        calls = runner.output(
            "trips/entries",
            "calls",
            near_ports=ports_at(runner, fixes, ports, config.exit_m),
            earlier_stays=earlier_stays,
            entry_m=config.entry_m,
            exit_m=config.exit_m,
        )
    return runner.run(
        "trips/split",
        *("named_calls", "stretches", "trips", "totals"),
        fixes=fixes,
        vessels=vessels,
        ports=ports,
        calls=calls,
        earlier_stays=earlier_stays,
        trip_gap_s=config.trip_gap_s,
        max_gap_s=config.clock.max_gap_s,
        max_m_per_s=config.clock.max_m_per_s,
        block_fixes=BLOCK_FIXES,
    )
