"""Run either search or both, and pool and measure their rules."""

from maritime_sql.analyses.accidents.exact import add_exact_rules
from maritime_sql.analyses.accidents.items import Question
from maritime_sql.engine.runner import Runner
from maritime_sql.errors import BudgetError
from maritime_sql.mining.measures import measure_rules
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.units import counted


def find_rules(runner: Runner, options: AccidentsOptions, question: Question) -> list[str]:
    """Make `rules`, `rule_items` and `generations`, and return sentences for the summary."""
    from maritime_sql.analyses.accidents.key_rules import pick_key_rules
    from maritime_sql.analyses.accidents.search.space import prepare_space
    from maritime_sql.analyses.accidents.search.tables import run_searches

    space = prepare_space(runner, question)
    evaluations = run_searches(runner, space, options)
    advice = ["Lower --min-count, --min-confidence or --min-lift to get some."]
    is_complete = options.method != "iga"
    if is_complete:
        try:
            advice = add_exact_rules(runner, options, question) or advice
        except BudgetError:
            if options.method == "exact":
                raise
            is_complete = False
    runner.table("accidents/pooled_rules", "counted_rules", transactions=question.records)
    measure_rules(runner, question.records, len(question.items))
    runner.table("accidents/rules", "accident_rules", key_rules=pick_key_rules(runner, space, options.bits))
    runner.alias("accident_rules", "rules")

    rules, searched, key_rules = runner.row("accidents/rule_totals")
    thresholds = (
        f"count {question.min_count:,}, confidence {options.min_confidence:g} and lift {options.min_lift:g}"
    )
    summary = [f"Found {counted(rules, 'rule')} at {thresholds}; {key_rules:,} are key rules."]
    if options.method != "exact":
        rest = (
            "exact search confirms that there is no other"
            if rules == searched
            else "exact search added the rest"
        )
        if not is_complete:
            rest = "there may be more" + (
                ", as exact search passed its budget" if options.method == "both" else ""
            )
        summary.append(
            f"The genetic search found {searched:,} in {counted(evaluations, 'evaluation')}; {rest}."
        )
    return summary + ([] if rules else advice)
