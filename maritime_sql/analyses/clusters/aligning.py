"""Makes `aligned(ship, step, lon, lat)`: every ship on one clock."""

from math import gcd

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import spherical
from maritime_sql.errors import InputError
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks.trips import view_steps


def align_trips(runner: Runner, options: ClustersOptions) -> None:
    runner.table("clusters/timed_fixes")
    view_steps(runner, options, "timed_fixes")
    runner.view("clusters/from_trips", "aligned", step_s=options.step_s, max_gap_s=options.max_gap_s)


def take_as_aligned(runner: Runner, options: ClustersOptions, *, is_clock_proven: bool = False) -> bool:
    """Refuse `positions` unless they are on the clock. Return whether they show that no coarser one fits."""
    step_s = options.step_s
    off_clock, has_repeats, has_neighbours = runner.row(spherical("clusters/clock_faults"), step_s=step_s)
    if off_clock:
        raise InputError(
            f"--aligned: the time {off_clock} is not on the {options.step} clock. Give the data's own "
            "--step, or leave out --aligned to have the positions resampled."
        )
    if has_repeats:
        vessel_id, time = runner.row(spherical("clusters/first_repeat"))
        raise InputError(
            f"--aligned: ship {vessel_id} has more than one position at {time}. Remove the repeats, or leave "
            "out --aligned to have the positions cleaned."
        )
    runner.view(spherical("clusters/on_the_clock"), "aligned", step_s=step_s)
    if has_neighbours or is_clock_proven:
        return True
    gaps = dict(runner.rows("clusters/time_gaps"))
    clock_s = gcd(*gaps)
    if clock_s > step_s and sum(gaps.values()) >= 2:
        clock = f"{clock_s // 60}min" if clock_s % 60 == 0 else f"{clock_s}s"
        raise InputError(
            f"--aligned: all times are on a {clock} clock, so every group would end at the next "
            f"{options.step} step, which has no data. Give --step {clock}."
        )
    return clock_s == step_s
