"""Which ships sailed together, and which do so habitually. No threshold of the miner plays a part here."""

import math
from typing import NamedTuple

from maritime_sql.analyses.cooccur.config import SailingConfig
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.trips import Clock
from maritime_sql.tracks.close_pairs import close_pairs, place_tracks
from maritime_sql.tracks.prepare import Tracks
from maritime_sql.tracks.resampling import resample_tracks
from maritime_sql.tracks.selection import Selector
from maritime_sql.units import KNOT_M_PER_S

_UNDER_WAY_KN = 2
"""Slower ships that are close are having an encounter, or lie at anchor."""
_FASTEST_KN = 100
_LEGS_IN_DURATION = 2
_SHORTEST_GAP_S = 600
_FIXES_IN_GAP = 3
_HABIT_DAYS = 3
_HABIT_SHARE = 0.2
"""Habitual partners sailed together on so many days, and for this share of each one's time under way."""


class Sailing(NamedTuple):
    sailing: Table
    """For each two ships, a bitmap of the legs that they sailed together."""
    fleets: Table
    step_s: int
    """The length of a leg."""


def find_sailing(runner: Runner, tracks: Tracks, selector: Selector, config: SailingConfig) -> Sailing:
    step_s = max(math.ceil(config.min_duration_s / _LEGS_IN_DURATION), tracks.interval_s)
    max_gap_s = max(_SHORTEST_GAP_S, _FIXES_IN_GAP * tracks.interval_s)
    passages = runner.output("cooccur/sailing", "passages", fixes=tracks.fixes, under_way_kn=_UNDER_WAY_KN)
    ticks = resample_tracks(
        runner, tracks._replace(fixes=passages), Clock(step_s, max_gap_s, _FASTEST_KN * KNOT_M_PER_S)
    )
    limits = {
        "step_s": step_s,
        "least_leg_m": _UNDER_WAY_KN * KNOT_M_PER_S * step_s,
        "least_legs": math.ceil(config.min_duration_s / step_s),
        "distance_m": config.distance_m,
        "least_days": _HABIT_DAYS,
        "least_share": _HABIT_SHARE,
    }
    legs = selector.fixes(runner.output("cooccur/sailing", "legs", ticks=ticks, **limits))

    def compute() -> dict[str, Table]:
        chosen = legs.materialize()
        pairs = close_pairs(runner, place_tracks(runner, chosen), config.distance_m)
        found = runner.run(
            "cooccur/sailing", "sailing", "under_way", chosen_legs=chosen, close_pairs=pairs, **limits
        )
        return {
            "sailing": found.sailing,
            **runner.run("cooccur/fleets", vessels=tracks.vessels, **found, **limits),
        }

    kept = runner.reuse("sailing", [legs, tracks.vessels], limits, compute)
    return Sailing(kept.sailing, kept.fleets, step_s)
