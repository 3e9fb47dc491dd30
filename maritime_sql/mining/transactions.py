"""Transactions, in the form that every search starts from: counted items and the bitmaps of pairs."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table

_KEPT_FROM_COUNT = 5
"""A store keeps the bitmaps of items and pairs that occur this often, which serve every higher threshold."""


class Transactions(NamedTuple):
    baskets: Table
    """The rows as they were given."""
    items: Table
    """`item, label, count, code`, where codes run from the rarest."""
    bit_positions: Table
    """`basket, code, bit_no` for the transactions that hold two or more items."""
    total: int
    n_filled: int
    """The transactions that hold anything."""
    n_items: int
    n_entries: int
    """The sum of the items' counts."""
    highest_count: int
    is_kept: bool
    """Whether a store keeps these tables for later runs."""


def count_items(
    runner: Runner,
    baskets: Table,
    total: int | None = None,
    labels: Table | None = None,
    *,
    is_distinct: bool = False,
    keep: bool = False,
) -> Transactions:
    """Prepare `baskets(basket, item)`. Mining is fastest where similar baskets have close keys.

    - `total` includes the empty transactions. None means that there are none.
    - `labels(item, label)` has the text of items that are numbers.
    - `is_distinct` promises that no row is repeated. Further columns then stay in `bit_positions`.
    - `keep` asks the store, if there is one, to keep the costly tables for runs at other thresholds.
    """

    def compute() -> Outputs:
        rows = (baskets.materialize() if is_distinct else baskets).distribute()
        wanted = ("items", "bit_positions", "totals")
        return runner.run(
            "mining/transactions", *wanted, baskets=rows, labels=labels, is_distinct=is_distinct
        )

    inputs = [baskets, labels] if labels else [baskets]
    is_kept = keep and runner.cache is not None and all(table.fingerprint for table in inputs)
    counted = runner.reuse("transactions", inputs, is_distinct, compute) if is_kept else compute()
    filled, items, entries, highest_count = counted.totals.row()
    total = filled if total is None else total
    return Transactions(
        baskets,
        counted["items"],
        counted.bit_positions,
        total,
        filled,
        items,
        entries,
        highest_count,
        is_kept,
    )


def count_rare_items(runner: Runner, transactions: Transactions, min_count: int) -> int:
    return int(
        runner.output("mining/apriori", "rare_items", items=transactions.items, min_count=min_count).row()[0]
    )


def pair_bitmaps(runner: Runner, transactions: Transactions, item_count: int, pair_count: int) -> Outputs:
    """`pair_words` for the items that reach `item_count`, and `pair_counts` for the pairs that reach theirs.

    Both may hold more than that.
    """
    if transactions.is_kept:
        item_count, pair_count = min(item_count, _KEPT_FROM_COUNT), min(pair_count, _KEPT_FROM_COUNT)

    def compute() -> Outputs:
        return runner.run(
            "mining/transactions",
            "pair_words",
            "pair_counts",
            bit_positions=transactions.bit_positions,
            rare_items=count_rare_items(runner, transactions, item_count),
            min_count=pair_count,
        )

    if not transactions.is_kept:
        return compute()
    inputs = [transactions.items, transactions.bit_positions]
    return runner.reuse("pair_bitmaps", inputs, (item_count, pair_count), compute)
