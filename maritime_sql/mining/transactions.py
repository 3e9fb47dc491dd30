"""Transactions, in the form that every search starts from: counted items and the bitmaps of pairs."""

from functools import cached_property

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table

INDEX_TABLES = ("items", "shared", "totals")
_KEPT_FROM_COUNT = 5
"""A store keeps the bitmaps of items and pairs that occur this often, which serve every higher threshold."""


class Transactions:
    def __init__(
        self, runner: Runner, baskets: Table, indexed: Outputs, total: int | None, is_kept: bool
    ) -> None:
        """`indexed` has the `INDEX_TABLES` that `sql/mining/transactions.sql` made of `baskets`."""
        self._runner = runner
        self.baskets = baskets
        self.items = indexed["items"]
        """`item, label, count, code`, where codes run from the rarest."""
        self.shared = indexed.shared
        """`basket, code` for the transactions that hold two or more items."""
        totals = indexed.totals.record()
        self.n_filled: int = totals["filled"]
        """The transactions that hold anything."""
        self.total = self.n_filled if total is None else total
        self.n_items: int = totals["items"]
        self.n_entries: int = totals["entries"]
        """The sum of the items' counts."""
        self.highest_count: int = totals["highest_count"]
        self.is_kept = is_kept
        """Whether a store keeps these tables for later runs."""

    @cached_property
    def bit_positions(self) -> Table:
        """The rows of `shared` with `bit_no`. A run that finds its bitmaps in the store needs none."""
        return self._runner.output("mining/transactions", "bit_positions", shared=self.shared)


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
    return Transactions(runner, baskets, indexed, total, is_kept)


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
    inputs = [transactions.items, transactions.shared]
    return runner.reuse("pair_bitmaps", inputs, (item_count, pair_count), compute)
