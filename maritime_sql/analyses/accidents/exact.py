"""Exact search, by the shared rule engine."""

from maritime_sql.analyses.accidents.items import Question
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import BudgetError
from maritime_sql.mining import mine
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.options.mining import MiningOptions

_FOUND = Step(
    "accidents/exact_rules",
    "SELECT antecedent, consequent, count, antecedent_count, consequent_count, 'exact' FROM counted_rules",
)


def add_exact_rules(runner: Runner, options: AccidentsOptions, question: Question) -> list[str]:
    """Add to `found_rules`. Returns the engine's advice where it finds no rule."""
    runner.view("accidents/basket_items", targets=question.targets or [""])
    mining = MiningOptions(
        min_support=options.min_support,
        min_count=options.min_count,
        min_confidence=options.min_confidence,
        min_lift=options.min_lift,
        max_size=options.max_size,
        target=question.targets,
        keep_redundant=options.keep_redundant,
        max_results=options.max_results,
    )
    try:
        mined = mine(runner, mining, question.records, exclusive_pairs=True)
    except BudgetError as error:
        raise BudgetError(
            f"Exact search does not fit --max-results {options.max_results:,}, or the memory. "
            "Raise --min-count, set --max-size, or use --method iga."
        ) from error
    runner.append(_FOUND, "found_rules")
    return mined.summary[1:]
