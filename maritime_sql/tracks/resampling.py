"""Tracks and trips on a regular clock."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.trips import Clock
from maritime_sql.tracks.prepare import Tracks
from maritime_sql.tracks.trips import BLOCK_FIXES, Trips


def resample_trips(
    runner: Runner, tracks: Tracks, trips: Trips, clock: Clock, *, by_time: bool = False
) -> Table:
    """A view of `(trip_id, vessel_id, track_no, tick, lon, lat)`, in order of track and time.

    `by_time` is for finding groups: ticks then lie together by time, and are those that a live feed gives too.
    """
    return resample(runner, tracks.fixes, trips.blocks, clock, by_time=by_time, segments=tracks.segments)


def resample_tracks(runner: Runner, tracks: Tracks, clock: Clock) -> Table:
    """A view of `(track_no, tick, lon, lat)` for whole tracks, in port too."""
    return resample(runner, tracks.fixes, None, clock, by_time=False)


def resample(
    runner: Runner,
    fixes: Table,
    trip_blocks: Table | None,
    clock: Clock,
    *,
    by_time: bool,
    segments: Table | None = None,
) -> Table:
    return runner.output(
        "trips/resample",
        "ticks",
        fixes=fixes,
        segments=segments,
        trip_blocks=trip_blocks,
        of_trips=trip_blocks is not None,
        by_time=by_time,
        block_fixes=BLOCK_FIXES,
        **clock._asdict(),
    )
