"""Tracks and trips on a regular clock."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.trips import Clock
from maritime_sql.tracks.prepare import Tracks
from maritime_sql.tracks.trips import Trips, fixes_on_trips


def resample_trips(
    runner: Runner, tracks: Tracks, trips: Trips, clock: Clock, *, by_time: bool = False
) -> Table:
    """A view of `(trip_id, vessel_id, track_no, tick, lon, lat)`, in order of track and time.

    `by_time` is for finding groups: ticks then lie together by time, and equal those of a live feed.
    """
    return resample(runner, tracks.fixes, trips.trips, clock, by_time=by_time, segments=tracks.segments)


def resample_tracks(runner: Runner, tracks: Tracks, clock: Clock) -> Table:
    """A view of `(track_no, tick, lon, lat)` for whole tracks, in port too."""
    return resample(runner, tracks.fixes, None, clock, by_time=False)


def resample(
    runner: Runner,
    fixes: Table,
    trips: Table | None,
    clock: Clock,
    *,
    by_time: bool,
    segments: Table | None = None,
) -> Table:
    ticking = runner.output("trips/resample", "ticking", fixes=fixes, segments=segments, **clock._asdict())
    on_trips = trips and fixes_on_trips(runner, ticking, trips, in_order=not by_time)
    return runner.output(
        "trips/resample", "ticks", ticking=ticking, trip_fixes=on_trips, by_time=by_time, **clock._asdict()
    )
