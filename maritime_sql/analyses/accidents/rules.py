"""Finds rules by the genetic search, exact search or both, and tests them against chance."""

from typing import Any, NamedTuple

from maritime_sql.analyses.accidents.bitmaps import blocks_by_severity, fetch_bitmaps
from maritime_sql.analyses.accidents.coding import Coding
from maritime_sql.analyses.accidents.items import find_targets, list_items
from maritime_sql.analyses.accidents.key_rules import SIGNIFICANCE, pick_key_rules
from maritime_sql.analyses.accidents.patterns import Census, Patterns
from maritime_sql.analyses.accidents.search import tables as genetic
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.space import prepare_space
from maritime_sql.analyses.accidents.shuffling import compare_with_shuffles
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import BudgetError, option_name
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.measures import measure
from maritime_sql.mining.miner import Mined, mine
from maritime_sql.mining.transactions import count_items

_MOST_EXPLAINED = 200
"""Beside the key rules, so many rules with a factor are given their main causes."""
_AS_FOUND = """SELECT antecedent, consequent, count, antecedent_count, consequent_count, 'exact' AS found_by
FROM {rules}"""


class Rules(NamedTuple):
    rules: Table
    rule_items: Table
    generations: Table
    top_rules: Table
    tested: Table
    labels: list[str]
    """The items that are frequent enough to be in a rule."""
    facts: dict[str, Any]


def find_rules(
    runner: Runner,
    census: Census,
    patterns: Patterns,
    coding: Coding,
    coded: Outputs,
    config: SearchConfig,
) -> Rules:
    """`coded` has the outputs of the stage `accidents/coding`."""
    items = list_items(coded["items"])
    targets = find_targets(items, census, config.target)
    frequent = [item for item in items if item.records >= config.min_count]
    labels = [item.label for item in frequent]
    blocks = blocks_by_severity(runner, patterns.patterns)
    bitmaps = fetch_bitmaps(runner, blocks, coded.pattern_items, labels)
    space = prepare_space(
        bitmaps, frequent, targets, coded.exclusive_pairs.rows(), census.mined, config.min_count
    )

    searched = genetic.run_searches(runner, space, config)
    found, exact = [searched.rules], None
    if config.method != "iga":
        listed = coding.run(runner, patterns, "transactions", **coded, targets=targets)
        exact = _search_exactly(runner, listed.transactions, coded.exclusive_pairs, targets, census, config)
    if exact:
        found.append(runner.query("exact_rules", _AS_FOUND, rules=exact.tables["rules"]))

    known = {**coded, **patterns._asdict(), "severities": census.severity_table}
    counted = runner.output(
        "accidents/rules",
        "counted_rules",
        **known,
        found_rules=runner.union(found),
        transactions=census.mined,
    )
    measured = measure(runner, counted, transactions=census.mined, items=len(items))
    known |= {"measured": measured.measured, "engine_rules": measured.rules}
    coded_rules = runner.output("accidents/rules", "coded_rules", **known).arrow()
    shuffle_tests, shuffles = compare_with_shuffles(
        runner, coded_rules, patterns, coding, labels, census.mined, config.seed
    )
    tested, candidates = runner.run(
        "accidents/rules",
        "tested",
        "key_candidates",
        **known,
        shuffle_tests=shuffle_tests,
        significance=SIGNIFICANCE,
        min_lift=config.min_lift,
        least_high_grade=(coding.top_grade + 1) // 2,
    ).values()
    listed = runner.run(
        "accidents/rules",
        "rules",
        "totals",
        "top_rules",
        **known,
        tested=tested,
        key_rules=pick_key_rules(candidates, space),
        most_explained=_MOST_EXPLAINED,
    )
    facts = listed.totals.record() | {
        "min_count": config.min_count,
        "min_confidence": config.min_confidence,
        "min_lift": config.min_lift,
        "method": config.method,
        "evaluations": searched.evaluations,
        "exact_search": exact.facts if exact else None,
        "shuffles": shuffles,
    }
    rule_items = runner.output("mining/measures", "rule_items", rules=listed.rules)
    return Rules(listed.rules, rule_items, searched.generations, listed.top_rules, tested, labels, facts)


def _search_exactly(
    runner: Runner,
    rows: Table,
    exclusive_pairs: Table,
    targets: list[str],
    census: Census,
    config: SearchConfig,
) -> Mined | None:
    """The rule engine's result, or None if it is too large and the genetic search has answered already."""
    mining = MiningConfig(
        min_count=config.min_count,
        min_confidence=config.min_confidence,
        min_lift=config.min_lift,
        max_size=config.max_size,
        target=tuple(targets),
        keep_redundant=config.keep_redundant,
        max_results=config.max_results,
    )
    try:
        transactions = count_items(runner, rows, total=census.mined)
        return mine(runner, transactions, mining, exclusive_pairs=exclusive_pairs)
    except BudgetError as error:
        if config.method != "exact":
            return None
        raise BudgetError(
            f"Exact search needs more than {option_name('max_results', config.max_results)} allows, or more "
            f"memory. Raise {option_name('min_count')}, set {option_name('max_size')}, or use "
            f"{option_name('method', 'iga')}."
        ) from error
