"""Measures suggestions on held-out inspections, against always suggesting the commonest items."""

from collections.abc import Collection

from maritime_sql.analyses.psc import ranking
from maritime_sql.analyses.psc.intervals import interval_columns
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.options.psc import SuggestOptions
from maritime_sql.units import counted

_TOPS = (1, 3, 5, 10)
_EARLIER = Step("psc/learnt_from", "SELECT inspection_id FROM split WHERE NOT is_held_out")
_EVALUATION = Step(
    "psc/evaluation",
    f"SELECT *, {interval_columns('hit_rate', 'hits', 'cases')} FROM hit_rates\n"
    "ORDER BY top, list_position($methods, method)",
)


def evaluate(runner: Runner, options: SuggestOptions, profile: Collection[str]) -> list[str]:
    """Make `evaluation`, and return what it says."""
    (split_date,) = runner.row("psc/split_date")
    runner.table("psc/split", split_date=split_date, seed=options.seed)
    learnt_from = runner.table(_EARLIER)
    cases = runner.table("psc/cases", "questions", seed=options.seed, max_cases=options.max_cases)
    if not cases or not learnt_from:
        raise InputError(
            f"--evaluate needs more inspections: it holds out a fifth, and hides one {options.level} of each "
            "of those that have two or more."
        )
    runner.table("psc/case_clues", "question_clues")
    ranking.learn(runner)

    methods: dict[str, tuple[str, ...]] = {"commonest": ()}
    if profile:
        methods["deficiencies only"] = ("found",)
    if "port" in profile and len(profile) > 1:
        methods["without port"] = ranking.ALL_BUT_PORT
    methods["suggest"] = ranking.ALL_CLUES
    tops = sorted({*_TOPS, options.top})
    for method, kinds in methods.items():
        ranking.rank(runner, tops[-1], kinds)
        (runner.append if kinds else runner.table)("psc/hits", "hits", method=method, tops=tops)
    runner.view("psc/hit_rates")
    runner.table(_EVALUATION, methods=list(methods))

    rates = Step("psc/rates", "SELECT method, hit_rate FROM evaluation WHERE top = $top")
    rate = dict(runner.rows(rates, top=options.top))
    ratio = f" ({rate['suggest'] / rate['commonest']:.2f}x)" if rate["commonest"] else ""
    held_out = f"after {split_date}" if split_date else f"from a random fifth (seed {options.seed})"
    return [
        f"Learnt from {counted(learnt_from, 'inspection')}, and hid one {options.level} in each of "
        f"{cases:,} others {held_out}.",
        f"The top {options.top} held it in {rate['suggest']:.1%} of cases, against {rate['commonest']:.1%} "
        f"for the commonest not yet found{ratio}.",
    ]
