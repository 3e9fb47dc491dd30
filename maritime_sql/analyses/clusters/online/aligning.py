"""Cleaning, trips and resampling for the rows that are not final yet.

The steps are those of a batch run. Each track starts from its last final fix and the stay that it was in.
"""

from maritime_sql.analyses.clusters.aligning import align_trips, take_as_aligned
from maritime_sql.analyses.clusters.online.state import Progress, adding, replacing
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import spherical
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks.cleaning import clean, keep_everything
from maritime_sql.tracks.trips import split_trips
from maritime_sql.units import duration_s


def delay_s(options: ClustersOptions) -> int:
    """A step is final once the newest time is more than this past it."""
    if options.aligned:
        return duration_s(options.lateness)
    look_ahead_s = options.cleaning.with_interval(60).look_ahead_s if options.clean else 0
    return duration_s(options.lateness) + look_ahead_s + 2 * options.max_gap_s


def align_unsettled(
    runner: Runner, options: ClustersOptions, progress: Progress, earlier_s: int, settled_s: int
) -> list[str]:
    """From `raw_positions` and `raw_ships`, make `aligned`, `ships`, `recent_trips` and `recent_removed`.

    Everything up to `earlier_s` was final already. Returns the statements that make the state so up to
    `settled_s`.
    """
    if options.clean and not options.aligned:
        runner.table("clusters/online/earlier_tracks")
        clean(runner, options, ids_are_mmsi=progress.ids_are_mmsi, settled_s=earlier_s)
        runner.table(
            spherical("clusters/online/recent_removed"), earlier_settled_s=earlier_s, settled_s=settled_s
        )
        look_ahead_s = options.cleaning.with_interval(60).look_ahead_s
        runner.table(
            "clusters/online/waiting_to_clean", "next_waiting", settled_s=settled_s, look_ahead_s=look_ahead_s
        )
    else:
        keep_everything(runner, need_speed=False)
        runner.view("clusters/online/single_tracks", "track_keys")
        runner.table("clusters/online/waiting", "next_waiting", settled_s=settled_s)
    if options.aligned:
        progress.is_clock_proven = take_as_aligned(runner, options, is_clock_proven=progress.is_clock_proven)
        return replacing("waiting", "next_waiting")
    runner.table("clusters/online/earlier_runs")
    runner.view("clusters/online/positions", settled_s=earlier_s)
    split_trips(runner, options, is_continued=True)
    align_trips(runner, options)
    runner.table("clusters/online/next_tracks", settled_s=settled_s)
    runner.table("clusters/online/recent_trips", settled_s=settled_s)
    return [
        *replacing("waiting", "next_waiting"),
        *replacing("tracks", "next_tracks"),
        *adding("trips", "(SELECT * EXCLUDE (is_final) FROM recent_trips WHERE is_final)"),
        *adding("removed", "(SELECT * EXCLUDE (is_final) FROM recent_removed WHERE is_final)"),
    ]
