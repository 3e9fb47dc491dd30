"""The prefix tree that a search fills, level by level. `sql/mining/tree.sql` explains its terms."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.config import UNLIMITED, MiningConfig
from maritime_sql.mining.refusals import too_many_sets
from maritime_sql.mining.transactions import Transactions


class Level(NamedTuple):
    candidates: int
    frequent: int
    denominator: int


class Tree:
    def __init__(
        self, runner: Runner, config: MiningConfig, transactions: Transactions, min_count: int
    ) -> None:
        """Start from the frequent items."""
        self.runner = runner
        self.config = config
        self.max_surplus = _max_surplus(config)
        singles = runner.run(
            "mining/tree", "single_sets", "single_subsets", items=transactions.items, min_count=min_count
        )
        self.sets = [singles.single_sets]
        """The sets of each size."""
        self.subsets = [singles.single_subsets]
        """For each size, the links from a set to its subsets of one item less."""
        self.levels: list[Level] = []
        self.count_histograms: list[Table] = []
        self.rare_items = transactions.n_items - singles.single_sets.count()
        self._last_node = transactions.n_items
        self.check_budget(0)
        self.record_counts(transactions.items, 1)

    @property
    def size(self) -> int:
        return len(self.sets)

    def grow(self, counted: Table) -> int:
        """Add `counted(parent, sibling, code, count)` as the next level, and return how many are kept."""
        level = self.runner.run(
            "mining/tree",
            "sets",
            "subsets",
            counted=counted,
            parents=self.sets[-1],
            parent_subsets=self.subsets[-1],
            size=self.size + 1,
            last_node=self._last_node,
            max_surplus=self.max_surplus,
        )
        self._last_node += counted.count()
        self.sets.append(level.sets)
        if self.max_surplus:
            self.subsets.append(level.subsets)
        self.check_budget(0)
        return level.sets.count()

    def record_counts(self, counted: Table, size: int) -> None:
        if self.config.count_candidates:
            histogram = self.runner.output("mining/apriori", "count_histogram", counted=counted, size=size)
            self.count_histograms.append(histogram)

    def check_budget(self, more: int) -> None:
        """Refuse if the tree, with `more` sets of the next level, would be too large."""
        total = sum(level.count() for level in self.sets) + more
        if total > self.config.max_results:
            size = self.size + bool(more)
            raise too_many_sets(self.config, f"The search reached {total:,} frequent sets at size {size}")


def _max_surplus(config: MiningConfig) -> int | None:
    """How many items beyond a generator the search must go. None keeps every set, and links no subsets."""
    if config.itemsets == "all" or (config.rules and config.keep_redundant):
        return UNLIMITED if config.rules else None
    return min(config.max_consequent, UNLIMITED) if config.rules else 1
