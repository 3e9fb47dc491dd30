"""Rules from the tree of sets: every split of a set into two sides, less the redundant and the weak."""

from fractions import Fraction
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.itemsets import FrequentSets
from maritime_sql.mining.redundancy import improving_rules
from maritime_sql.mining.refusals import too_many_rules
from maritime_sql.mining.thresholds import exact, rules_meeting

_SPLITS_PER_RESULT = 10
"""Possible rules are only rows of integers, so many more of them than of results are affordable."""


class FoundRules(NamedTuple):
    counted: Table
    """The rules, in the form that `measures.measure` takes."""
    min_confidence: Fraction
    best_rule: Table
    """A view of the highest confidence and lift of any rule, whatever the thresholds."""
    candidate_confidences: Table | None


def find_rules(
    runner: Runner, found: FrequentSets, labels: Table, config: MiningConfig, left_only_items: Table | None
) -> FoundRules:
    def output(name: str, splits: Table, **arguments: object) -> Table:
        return runner.output("mining/rules", name, splits=splits, eligible=found.eligible, **arguments)

    total = found.transactions.total
    splits = _split_sets(runner, found, config, left_only_items)
    if config.min_confidence is None:
        confidence = _mean_confidence(output("largest_confidences", splits))
    else:
        confidence = exact(config.min_confidence)
    useful = splits if config.keep_redundant else improving_rules(runner, splits, found.subsets)
    passing = rules_meeting(runner, useful, total, min_confidence=confidence, min_lift=config.min_lift)
    if splits.count() > config.max_results:
        n_rules = output("possible", passing).count()
        if n_rules > config.max_results:
            raise too_many_rules(config, f"There are {n_rules:,} rules")
    counted = output(
        "labelled",
        passing,
        sets=found.sets,
        labels=labels,
        rare_items=found.tree.rare_items,
        denominators=found.denominators,
    )
    confidences = output("candidate_confidences", splits) if config.count_candidates else None
    return FoundRules(counted, confidence, output("best_rule", useful, transactions=total), confidences)


def _split_sets(runner: Runner, found: FrequentSets, config: MiningConfig, left_only: Table | None) -> Table:
    """Put one item of each set on the right, and then move more across, one at a time."""
    arguments = {
        "sets": found.sets,
        "subsets": found.subsets,
        "items": found.transactions.items,
        "left_only_items": left_only,
        "min_count": found.min_count,
        "any_target": not config.target,
        "targets": [*config.target] or [""],
        "max_size": config.size_limit,
        "max_consequent": config.max_consequent,
        "keep_redundant": config.keep_redundant,
    }
    sides = runner.output("mining/rules", "first_sides", **arguments)
    splits = [runner.output("mining/rules", "counted", narrower=sides, **arguments)]
    for _ in range(1, min(config.max_consequent, found.tree.size - 1)):
        if (total := sum(each.count() for each in splits)) > _SPLITS_PER_RESULT * config.max_results:
            raise too_many_rules(config, f"The sets split into over {total:,} possible rules")
        sides = runner.output("mining/rules", "wider_sides", narrower=sides, **arguments)
        splits.append(runner.output("mining/rules", "counted", narrower=sides, **arguments))
    return runner.union(splits)


def _mean_confidence(largest_confidences: Table) -> Fraction:
    """The co-occurrence paper's threshold: the mean confidence among the rules of the largest sets."""
    rows = largest_confidences.rows()
    total = sum((Fraction(summed, antecedent_count) for antecedent_count, summed, _ in rows), Fraction(0))
    return total / max(sum(rules for *_, rules in rows), 1)
