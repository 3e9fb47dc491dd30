"""From positions to port calls, trips and their places on a common clock."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import KNOT_M_PER_S, chord_m, spherical
from maritime_sql.engine.steps import Step
from maritime_sql.options.trips import ResamplingOptions, TripsOptions
from maritime_sql.tracks.old_ports import find_ports_in_reach
from maritime_sql.units import duration_s, length_m

_EXIT_RADII = 4 / 3
_ANY_SPEED_M_PER_S = 1e9


def split_trips(runner: Runner, options: TripsOptions, *, is_continued: bool = False) -> None:
    """From `positions`, `ships` and `ports`, make `runs`, `numbered_trips`, `trip_fixes` and `trip_steps`.

    If `is_continued`, the table `earlier_runs` says what stay each track's first position belongs to.
    """
    entry_m = length_m(options.port_radius)
    exit_m = entry_m if options.paper else entry_m * _EXIT_RADII
    find_ports_in_reach(runner, "positions", exit_m)
    runner.view("trips/zoned", entry_chord_m=chord_m(entry_m), exit_chord_m=chord_m(exit_m))
    step, values = _linked_fixes(options)
    runner.table(step, break_gap_s=duration_s(options.trip_gap), is_continued=is_continued, **values)
    if not is_continued:
        runner.table("trips/no_earlier_runs", "earlier_runs")
    runner.table("trips/legs", exit_m=exit_m)
    runner.table("trips/runs")
    runner.table("trips/numbered_trips")
    runner.drop("legs")
    runner.view("trips/trip_fixes")
    view_steps(runner, options, "trip_fixes")


def resample_tracks(runner: Runner, options: ResamplingOptions) -> None:
    """Make the view `trip_steps` of whole tracks, which neither ports nor a want of fixes cut short."""
    runner.view("trips/unzoned", "zoned")
    step, values = _linked_fixes(options)
    runner.view(step, break_gap_s=options.max_gap_s, is_continued=False, **values)
    runner.view("trips/track_fixes", "trip_fixes")
    view_steps(runner, options, "trip_fixes")


def _linked_fixes(options: ResamplingOptions) -> tuple[Step, dict[str, float]]:
    fixes = spherical("trips/fixes")
    # A longer sort key costs a third more, and only positions that were not cleaned can share a time.
    order = "epoch_s" if options.clean else "epoch_s, lon, lat"
    max_m_per_s = options.max_speed * KNOT_M_PER_S if options.clean else _ANY_SPEED_M_PER_S
    return Step(fixes.name, fixes.sql.replace("track_order", order)), {"max_m_per_s": max_m_per_s}


def view_steps(runner: Runner, options: ResamplingOptions, fixes: str) -> None:
    """Make the view `trip_steps` from rows of `trip_fixes`."""
    runner.alias(fixes, "resampled_fixes")
    runner.view(spherical("trips/trip_steps"), step_s=options.step_s, max_gap_s=options.max_gap_s)
