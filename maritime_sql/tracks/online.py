"""Cleaning, trips and resampling for a live feed, with the stages of a batch run.

Each run takes the new positions and the tables that the run before it carried over. Whatever is more than
`delay_s` older than the newest position is final, and equals what a batch run gives.
"""

from collections.abc import Mapping
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.cleaning import CleaningConfig
from maritime_sql.options.trips import TripConfig
from maritime_sql.tracks.cleaning import (
    BEFORE_ANY_TIME_S,
    Earlier,
    clean_positions,
    fixes_of,
    last_seen_in,
    last_seen_table,
    link,
    number_stations,
    piece_s,
    sort_positions,
)
from maritime_sql.tracks.resampling import resample
from maritime_sql.tracks.stops import CHECKPOINT_S, SILENCE_S, STILLNESS
from maritime_sql.tracks.trips import split_at_calls

CARRIED = ("waiting", "tracks", "recent_fixes", "ships", "last_seen", "progress")
"""The tables that one run hands to the next. A state of the first release has only the first two."""


class Increment(NamedTuple):
    vessels: Table
    """One row per track that any run has seen. The track numbers hold for this run only."""
    trips: Table
    """The trips that were not final before, with `is_final`."""
    ticks: Table
    """The ticks after `earlier_s`. Those up to `settled_s` are final."""
    removed: Table
    """`reason, vessel_id, ts, lon, lat, is_final` of the removed positions that were not final before."""
    carried: dict[str, Table]


def delay_s(cleaning: CleaningConfig, config: TripConfig) -> int:
    """How far past a tick the feed must be complete for that tick to be final."""
    to_see_a_trip_s = 2 * config.clock.max_gap_s
    to_see_a_stop_s = config.min_stop_s + SILENCE_S + 2 * CHECKPOINT_S if config.min_stop_s else 0
    return max(to_see_a_trip_s + to_see_a_stop_s, piece_s(cleaning)) + cleaning.is_on * cleaning.look_ahead_s


def advance(
    runner: Runner,
    positions: Table,
    carried: Mapping[str, Table],
    ports: Table,
    cleaning: CleaningConfig,
    config: TripConfig,
    *,
    ids_are_mmsi: bool,
    earlier_s: int,
    settled_s: int,
    newest_s: int,
    vessels: Table | None = None,
) -> Increment:
    """Take in `positions(vessel_id, epoch_s, lon, lat, sog)`, and what their `vessels` said of themselves.

    Everything up to `earlier_s` was final already, and everything up to `settled_s` will be.
    """
    state = {name: carried.get(name) for name in CARRIED}
    cleaned_s = _cleaned_s(carried, earlier_s)
    next_cleaned_s = max(cleaned_s, (settled_s // piece_s(cleaning) + 1) * piece_s(cleaning))
    known = runner.run(
        "tracks/resume", "positions", "known_tracks", "known_ships", arrived=positions, heard=vessels, **state
    )
    stations = number_stations(runner, known.known_ships, ids_are_mmsi=ids_are_mmsi, clean=cleaning.is_on)
    seen = runner.output("tracks/resume", "seen", stations=stations, clean=cleaning.is_on, **known, **state)
    sorted_fixes = sort_positions(runner, known.positions, stations, clean=cleaning.is_on, is_lean=False)
    earlier = Earlier(last_seen_in(seen), cleaned_s, next_cleaned_s)
    cleaned = clean_positions(
        runner, known.positions, known.positions.count(), stations, sorted_fixes, cleaning, earlier
    )

    tracks = {"vessels": cleaned.vessels, "cleaned_s": cleaned_s, **known, **state}
    ordered = runner.output("tracks/resume", "ordered", linked=cleaned.linked, **tracks)
    fixes = fixes_of(runner, link(runner, ordered, "linked").linked)
    stays = runner.output("tracks/resume", "earlier_stays", fixes=fixes, **tracks)
    stops = checkpoints = None
    if config.min_stop_s:
        checkpoints, stops = runner.run(
            "tracks/stops", "checkpoints", "stops", fixes=fixes, min_stop_s=config.min_stop_s, **STILLNESS
        ).values()
        stops = runner.output("tracks/resume", "continued_stops", stops=stops, earlier_stays=stays)
    split = split_at_calls(runner, fixes, cleaned.vessels, ports, stops, config, newest_s, stays)

    made = runner.run(
        "tracks/carry",
        sorted=sorted_fixes,
        ordered=cleaned.ordered,
        stations=stations,
        known_ships=known.known_ships,
        seen=last_seen_table(runner, cleaned.last_seen),
        removed=cleaned.removed,
        fixes=fixes,
        vessels=cleaned.vessels,
        checkpoints=checkpoints,
        stops=stops,
        stretches=split.stretches,
        trips=split.trips,
        earlier_stays=stays,
        ticks=resample(runner, fixes, split.trips, config.clock, by_time=True),
        cleaned_s=cleaned_s,
        next_cleaned_s=next_cleaned_s,
        earlier_s=earlier_s,
        settled_s=settled_s,
        min_stop_s=config.min_stop_s,
        step_s=config.clock.step_s,
    )
    to_carry = {name: made[name] for name in CARRIED}
    return Increment(cleaned.vessels, made.new_trips, made.new_ticks, made.new_removed, to_carry)


def _cleaned_s(carried: Mapping[str, Table], earlier_s: int) -> int:
    """The time before which the earlier runs have cleaned the positions for good."""
    if "progress" in carried:
        return int(carried["progress"].row()[0])
    return earlier_s + 1 if "tracks" in carried else BEFORE_ANY_TIME_S
