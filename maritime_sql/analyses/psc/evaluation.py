"""Measures suggestions on held-out inspections, against always suggesting the commonest items."""

from collections.abc import Collection
from typing import Any, NamedTuple

from maritime_sql.analyses.psc import ranking
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import InputError, option_name

_TOPS = (1, 3, 5, 10)


class EvaluationConfig(NamedTuple):
    top: int
    max_cases: int
    seed: int


def evaluate(
    runner: Runner,
    inspections: Table,
    whole: ranking.Training,
    profile: Collection[str],
    config: EvaluationConfig,
) -> tuple[Outputs, dict[str, Any]]:
    """`evaluation` and its `printed` form, and their facts."""
    (last_day,) = runner.output("psc/evaluation", "split_date", inspections=inspections).row()
    cases = runner.run(
        "psc/evaluation",
        *("training", "training_deficiencies", "training_clues", "questions", "question_clues"),
        inspections=inspections,
        deficiencies=whole.deficiencies,
        profile_clues=whole.profile_clues,
        digits=whole.digits,
        last_day=last_day,
        seed=config.seed,
        max_cases=config.max_cases,
    )
    if not (cases.questions.count() and cases.training.count()):
        raise InputError(
            f"{option_name('evaluate', True)} needs more inspections. It holds out a fifth of them, and "
            "hides one finding of each that has two or more."
        )
    training = ranking.Training(
        cases.training.count(), cases.training_deficiencies, cases.training_clues, whole.digits
    )
    learnt = ranking.learn(runner, training, cases.question_clues)

    methods: dict[str, tuple[str, ...]] = {"commonest": ()}
    if profile:
        methods["deficiencies only"] = ("found",)
    if "port" in profile and len(profile) > 1:
        methods["without port"] = ranking.ALL_BUT_PORT
    methods["suggest"] = ranking.ALL_CLUES
    tops, hits = sorted({*_TOPS, config.top}), []
    for method, kinds in methods.items():
        ranked = ranking.rank(
            runner, learnt, cases.questions.count(), cases.question_clues, tops[-1], kinds
        ).ranked
        hits.append(
            runner.output(
                "psc/evaluation", "hits", questions=cases.questions, ranked=ranked, method=method, tops=tops
            )
        )
    found = runner.run(
        "psc/evaluation", "evaluation", "printed", hits=runner.union(hits), methods=list(methods)
    )
    rates = {row["method"]: row["hit_rate"] for row in found.evaluation.records() if row["top"] == config.top}
    return found, {
        "learnt_from": training.size,
        "cases": cases.questions.count(),
        "held_out_after": last_day and str(last_day),
        "hit_rate": rates["suggest"],
        "commonest_hit_rate": rates["commonest"],
        **config._asdict(),
    }
