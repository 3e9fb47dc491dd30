"""Transactions, in the form that every search starts from: counted items and the bitmaps of pairs."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table

INDEX_TABLES = ("items", "shared", "bit_positions", "totals")
_KEPT_FROM_COUNT = 5
"""A store keeps the bitmaps of items and pairs that occur this often, which serve every higher threshold."""


class Transactions(NamedTuple):
    baskets: Table
    """The rows as they were given."""
    items: Table
    """`item, label, count, code`, where codes run from the rarest."""
    shared: Table
    """`basket, code` for the transactions that hold two or more items."""
    bit_positions: Table
    """The same rows with `bit_no`."""
    total: int
    n_filled: int
    """The transactions that hold anything."""
    n_items: int
    n_entries: int
    """The sum of the items' counts."""
    highest_count: int
    is_kept: bool
    """Whether a store keeps these tables for later runs."""

    @staticmethod
    def of(baskets: Table, indexed: Outputs, total: int | None = None, *, is_kept: bool) -> "Transactions":
        """`indexed` has the `INDEX_TABLES` that `sql/mining/transactions.sql` made of `baskets`."""
        filled, items, entries, highest_count = indexed.totals.row()
        return Transactions(
            baskets=baskets,
            items=indexed["items"],
            shared=indexed.shared,
            bit_positions=indexed.bit_positions,
            total=filled if total is None else total,
            n_filled=filled,
            n_items=items,
            n_entries=entries,
            highest_count=highest_count,
            is_kept=is_kept,
        )


def count_items(
    runner: Runner,
    baskets: Table,
    total: int | None = None,
    labels: Table | None = None,
    *,
    keep: bool = False,
) -> Transactions:
    """Prepare `baskets(basket, item)`. Mining is fastest where similar baskets have close keys.

    - `total` includes the empty transactions. None means that there are none.
    - `labels(item, label)` has the text of items that are numbers.
    - `keep` asks the store, if there is one, to keep the costly tables for runs at other thresholds.
    """

    def compute() -> Outputs:
        return runner.run("mining/transactions", *INDEX_TABLES, baskets=baskets.distribute(), labels=labels)

    inputs = [baskets, labels] if labels else [baskets]
    is_kept = keep and runner.cache is not None and all(table.fingerprint for table in inputs)
    indexed = runner.reuse("transactions", inputs, None, compute) if is_kept else compute()
    return Transactions.of(baskets, indexed, total, is_kept=is_kept)


def pair_bitmaps(runner: Runner, transactions: Transactions, item_count: int, pair_count: int) -> Outputs:
    """`pair_words` and `pair_counts` for the pairs that reach `pair_count`, of items that reach theirs.

    Both may hold more than that.
    """
    if transactions.is_kept:
        item_count, pair_count = min(item_count, _KEPT_FROM_COUNT), min(pair_count, _KEPT_FROM_COUNT)

    def compute() -> Outputs:
        rare_items = runner.output(
            "mining/apriori", "rare_items", items=transactions.items, min_count=item_count
        )
        (n_rare,) = rare_items.row()
        n_frequent = transactions.n_items - n_rare
        inputs = {
            "shared": transactions.shared,
            "bit_positions": transactions.bit_positions,
            "rare_items": n_rare,
            "frequent_items": n_frequent,
        }
        sparsity = runner.output("mining/transactions", "sparsity", **inputs)
        # Dense data shows without a scan, as a shared row is part of at least half a pair.
        may_be_sparse = pair_count > 1 and n_frequent**2 > transactions.shared.count()
        is_sparse = may_be_sparse and sparsity.row()[0]
        wanted = ("pair_words", "pair_counts")
        return runner.run("mining/transactions", *wanted, **inputs, is_sparse=is_sparse, min_count=pair_count)

    if not transactions.is_kept:
        return compute()
    inputs = [transactions.items, transactions.bit_positions]
    return runner.reuse("pair_bitmaps", inputs, (item_count, pair_count), compute)
