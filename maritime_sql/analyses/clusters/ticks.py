"""Chooses the ticks that groups are sought in."""

from math import gcd
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name

ALIGNED_STEP_S = 60


class Aligned(NamedTuple):
    ticks: Table
    step_s: int
    is_step_proven: bool
    """Whether the times show that no longer step fits them."""


def without_gear(runner: Runner, ticks: Table, vessels: Table) -> tuple[Table, int]:
    """The ticks of everything but fishing gear, and the number of tracks that are left out."""
    chosen = runner.run("clusters/ticks", "gear", "ship_ticks", all_ticks=ticks, vessels=vessels)
    return chosen.ship_ticks if chosen.gear.count() else ticks, chosen.gear.count()


def aligned_ticks(
    runner: Runner, fixes: Table, vessels: Table, given_step_s: int | None, *, is_step_proven: bool = False
) -> Aligned:
    """Take fixes that are on the clock already as ticks, and refuse any others."""
    step_s = given_step_s or ALIGNED_STEP_S
    stage = runner.run(
        "clusters/ticks",
        "ticks",
        "faults",
        "first_repeat",
        "time_gaps",
        fixes=fixes,
        vessels=vessels,
        step_s=step_s,
    )
    off_clock_ts, has_repeats, has_consecutive_ticks = stage.faults.row()
    aligned = option_name("aligned")
    if off_clock_ts:
        raise InputError(
            f"{aligned}: the time {off_clock_ts} is not on the {_written(step_s)} clock. Give the data's own "
            f"{option_name('step')}, or leave out {aligned} to have the positions resampled."
        )
    if has_repeats:
        vessel_id, time = stage.first_repeat.row()
        raise InputError(
            f"{aligned}: ship {vessel_id} has more than one position at {time}. Remove the repeats, or leave "
            f"out {aligned} to have the positions cleaned."
        )
    if has_consecutive_ticks or is_step_proven:
        return Aligned(stage.ticks, step_s, True)
    gaps = dict(stage.time_gaps.rows())
    clock_s = gcd(*gaps)
    if clock_s > step_s and sum(gaps.values()) >= 2:
        if given_step_s is None:
            return aligned_ticks(runner, fixes, vessels, clock_s, is_step_proven=True)
        raise InputError(
            f"{aligned}: all times are on a {_written(clock_s)} clock, so every group would end at the next "
            f"{_written(step_s)} tick, which has no data. Give {option_name('step', _written(clock_s))}."
        )
    return Aligned(stage.ticks, step_s, clock_s == step_s)


def _written(seconds: int) -> str:
    return f"{seconds // 60}min" if seconds % 60 == 0 else f"{seconds}s"
