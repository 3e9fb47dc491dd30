"""From transactions to itemsets and rules."""

from typing import Literal, NamedTuple, TypedDict

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.itemsets import FrequentSets, find_sets, list_sets
from maritime_sql.mining.occurrences import Occurrences
from maritime_sql.mining.transactions import Transactions

_OPTIONAL_TABLES = ("rules", "rule_items", "itemset_transactions", "rule_transactions")


class CountHint(TypedDict):
    """Why there is no set or no pair."""

    missing: Literal["item", "pair"]
    best_count: int
    denominator: int


class RuleHint(TypedDict):
    """Why there is no rule."""

    missing: Literal["rule"]
    best_confidence: float
    best_lift: float


class MiningFacts(TypedDict):
    transactions: int
    items: int
    itemsets: int
    rules: int
    kind: str
    denominator: str
    with_rules: bool
    min_count: int
    """The threshold at level 1."""
    min_support: float | None
    min_confidence: float | None
    min_lift: float
    max_size: int | None
    hid_larger_sets: bool
    hint: CountHint | RuleHint | None


class Mined(NamedTuple):
    tables: dict[str, Table | None]
    """The tables for users. None marks one that this run does not make."""
    facts: MiningFacts
    numbered: Table
    """The listed sets as nodes of the tree: `itemset_id, generator, size, count, codes`."""


def mine(
    runner: Runner,
    transactions: Transactions,
    config: MiningConfig,
    exclusive_pairs: Table | None = None,
    left_only_items: Table | None = None,
) -> Mined:
    """Find sets and rules. Both optional tables name items by their text.

    The items of a row of `exclusive_pairs(item_a, item_b)` are never in one set, and those in
    `left_only_items(item)` are never on the right of a rule.
    """
    found = find_sets(runner, transactions, config, exclusive_pairs)
    return list_results(runner, found, config, left_only_items)


def list_results(
    runner: Runner, found: FrequentSets, config: MiningConfig, left_only_items: Table | None = None
) -> Mined:
    """The second half of `mine`, for an analysis that tests the sets in between."""
    transactions = found.transactions
    listed, hid_larger_sets = list_sets(runner, found, config)
    tables: dict[str, Table | None] = {name: listed[name] for name in ("itemsets", "itemset_items", "levels")}
    tables |= dict.fromkeys(_OPTIONAL_TABLES)
    if config.count_candidates:
        tables |= {"candidate_supports": listed.candidate_supports, "candidate_confidences": None}
    facts = MiningFacts(
        transactions=transactions.total,
        items=transactions.n_items,
        itemsets=listed.numbered.count(),
        rules=0,
        kind=config.itemsets,
        denominator=config.denominator,
        with_rules=config.rules,
        min_count=found.min_count,
        min_support=None if config.min_count else float(found.support),
        min_confidence=config.min_confidence,
        min_lift=config.min_lift,
        max_size=config.max_size,
        hid_larger_sets=hid_larger_sets,
        hint=_count_hint(runner, found, config),
    )
    owners = {"numbered": listed.numbered}
    if config.rules:
        from maritime_sql.mining.measures import measure
        from maritime_sql.mining.rules import find_rules

        rules = find_rules(runner, found, listed.labels, config, left_only_items)
        measured = measure(runner, rules.counted, transactions.total, transactions.n_items)
        owners["measured"] = measured.measured
        tables |= {"rules": measured.rules, "rule_items": measured.rule_items}
        if rules.candidate_confidences:
            tables["candidate_confidences"] = rules.candidate_confidences
        facts["rules"], facts["min_confidence"] = rules.counted.count(), float(rules.min_confidence)
        if not facts["rules"] and not facts["hint"]:
            facts["hint"] = _rule_hint(rules.best_rule)
    if config.list_transactions:
        wanted = ["itemset_transactions", "rule_transactions"][: len(owners)]
        occurrences = Occurrences(runner, found, config.min_size).rows()
        tables |= runner.run("mining/occurrences", *wanted, occurrences=occurrences, **owners)
    return Mined(tables, facts, listed.numbered)


def _count_hint(runner: Runner, found: FrequentSets, config: MiningConfig) -> CountHint | None:
    first, *later = found.tree.levels
    if config.min_size == 1 and not first.frequent:
        best_count = found.transactions.highest_count
        return CountHint(missing="item", best_count=best_count, denominator=first.denominator)
    needs_pair = config.size_limit > 1 and (config.min_size > 1 or config.rules)
    if needs_pair and not (later and later[0].frequent):
        best_pair = runner.output("mining/itemsets", "best_pair", shared=found.transactions.shared)
        return CountHint(missing="pair", best_count=best_pair.row()[0], denominator=first.denominator)
    return None


def _rule_hint(best_rule: Table) -> RuleHint | None:
    confidence, lift = best_rule.row()
    return (
        None if confidence is None else RuleHint(missing="rule", best_confidence=confidence, best_lift=lift)
    )
