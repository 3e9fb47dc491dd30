"""Ranks the items that a ship is likely to have, by the lifts of the rules from what is known about it.

An item's odds are its base rate times the smoothed lift of each clue, raised to the clue's weight. The
weights are under 1 because clues overlap. They were fitted to Tokyo MOU detentions outside the fifth that
`--evaluate` holds out by default.
"""

from collections.abc import Sequence
from typing import NamedTuple

from maritime_sql.analyses.psc.spellings import ais_types
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table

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


class Training(NamedTuple):
    """The past inspections to learn from."""

    size: int
    deficiencies: Table
    profile_clues: Table
    digits: int
    """5 if the items are codes, and 2 if they are categories."""


def learn(runner: Runner, training: Training, question_clues: Table) -> Outputs:
    """`base_rates`, and the `clue_rules` from every clue of the questions."""
    return runner.run(
        "psc/suggestions",
        "base_rates",
        "clue_rules",
        deficiencies=training.deficiencies,
        profile_clues=training.profile_clues,
        question_clues=question_clues,
        inspections=training.size,
        digits=training.digits,
        smoothing=_PRIOR_INSPECTIONS,
        ship_types=list(ais_types()),
        ais_types=list(ais_types().values()),
    )


def rank(
    runner: Runner,
    learnt: Outputs,
    questions: int,
    question_clues: Table,
    top: int,
    kinds: Sequence[str] = ALL_CLUES,
) -> Outputs:
    """`weighted_clues` of these kinds, and the `ranked` items of the questions, which are numbered from 1."""
    known = {"question_clues": question_clues, **learnt}
    weighted = runner.output("psc/suggestions", "weighted_clues", kinds=["", *kinds], **known, **_WEIGHTS)
    parts = [
        runner.output(
            "psc/suggestions",
            "ranked",
            weighted_clues=weighted,
            first=first,
            last=min(first + _QUESTIONS_AT_ONCE - 1, questions),
            top=min(top, learnt.base_rates.count() or 1),
            **known,
        )
        for first in range(1, questions + 1, _QUESTIONS_AT_ONCE)
    ]
    return Outputs(weighted_clues=weighted, ranked=runner.union(parts))
