"""The rule engine for callers that still pass tables by name."""

from collections.abc import Mapping
from dataclasses import dataclass

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining import miner, summary
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.itemsets import find_sets
from maritime_sql.mining.transactions import count_items
from maritime_sql.options.mining import MiningOptions


@dataclass
class Mined:
    tables: dict[str, str | None]
    summary: list[str]
    transactions: int
    items: int
    itemsets: int
    rules: int
    min_count: int
    min_support: float | None
    min_confidence: float | None


def name_tables(runner: Runner, tables: Mapping[str, Table | None]) -> None:
    for name, table in tables.items():
        if table:
            runner.alias(table.name, name)
            vars(runner).setdefault("named_tables", {})[name] = table


def mine(
    runner: Runner,
    options: MiningOptions,
    transactions: int | None = None,
    *,
    exclusive_pairs: bool = False,
    left_only_items: bool = False,
    confident_sets: bool = False,
    item_labels: bool = False,
) -> Mined:
    def given(name: str, is_given: bool) -> Table | None:
        return runner.existing(name) if is_given else None

    config = MiningConfig.of(options)._replace(confident_sets=confident_sets)
    rows, labels = runner.existing("basket_items"), given("item_labels", item_labels)
    counted = count_items(runner, rows, transactions, labels)
    found = find_sets(runner, counted, config, given("exclusive_pairs", exclusive_pairs))
    mined = miner.list_results(runner, found, config, given("left_only_items", left_only_items))
    name_tables(runner, mined.tables | {"counted_rules": mined.tables["rules"]})
    facts = mined.facts
    return Mined(
        {name: name if table else None for name, table in mined.tables.items()},
        [summary.conclusion(facts), *summary.notes(facts)],
        facts["transactions"],
        facts["items"],
        facts["itemsets"],
        facts["rules"],
        facts["min_count"],
        facts["min_support"],
        facts["min_confidence"],
    )
