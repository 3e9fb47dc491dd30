"""Ranks the items that a ship is likely to have, by the lifts of the rules from what is known about it.

An item's odds are its base rate times the smoothed lift of each clue, raised to the clue's weight. The
weights are under 1 because clues overlap. They were fitted to Tokyo MOU detentions outside the fifth that
`--evaluate` holds out by default.
"""

from collections.abc import Sequence

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, load_step

_PRIOR_INSPECTIONS = 50
_WEIGHTS = {
    "found_weight": 0.75,
    "ship_weight": 0.35,
    "joint_weight": 0.5,
    "part_weight": 0.1,
    "port_weight": 0.85,
}
# A question takes a row for each item while it is scored, so this bounds the memory.
_QUESTIONS_AT_ONCE = 2000

ALL_BUT_PORT = ("found", "ship", "type or age", "type and age")
ALL_CLUES = (*ALL_BUT_PORT, "port")


def name_profile_clues(runner: Runner, values: str, name: str) -> None:
    """Make the view `name` from the table `values(inspection_id, dimension, value)`."""
    step = load_step("psc/profile_clues")
    runner.view(
        Step(
            step.name,
            f"WITH clue_values AS NOT MATERIALIZED (SELECT * FROM {values})\nSELECT * FROM (\n{step.sql}\n)",
        ),
        name,
    )


def learn(runner: Runner) -> None:
    """Count, over the inspections in `learnt_from`, the rules from the clues in `question_clues`."""
    runner.table("psc/base_rates", inspections=runner.count("learnt_from"))
    runner.table("psc/clue_rules", smoothing=_PRIOR_INSPECTIONS)


def rank(runner: Runner, top: int, kinds: Sequence[str] = ALL_CLUES) -> None:
    """Make `ranked` for `questions`, numbered from 1, by these kinds of clue."""
    runner.table("psc/weighted_clues", kinds=["", *kinds], **_WEIGHTS)
    top = min(top, runner.count("base_rates") or 1)
    for first in range(1, max(runner.count("questions"), 1) + 1, _QUESTIONS_AT_ONCE):
        keep = runner.table if first == 1 else runner.append
        keep("psc/ranked", "ranked", first=first, last=first + _QUESTIONS_AT_ONCE - 1, top=top)
