"""Apriori with a fixed denominator: each level is a self-join of the bitmaps of the level before."""

import math
from collections.abc import Iterator

from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.mining import level_sql
from maritime_sql.mining.config import UNLIMITED
from maritime_sql.mining.refusals import too_many_sets
from maritime_sql.mining.thresholds import sets_meeting
from maritime_sql.mining.transactions import Transactions
from maritime_sql.mining.tree import Level, Tree

_WIDEST_WORDS = 16
_BATCH_CANDIDATES = 4_000_000
"""Bounds the memory of one join, and how far a level can overshoot the budget."""
_PROBE_CANDIDATES = 20_000
"""The batch in a search for any one frequent set, which mostly ends with the first batch."""


class Apriori:
    def __init__(
        self, tree: Tree, transactions: Transactions, pairs: Outputs, excluded: Table | None, min_count: int
    ) -> None:
        self._tree = tree
        self._runner = tree.runner
        self._transactions = transactions
        self._pair_words = pairs.pair_words
        self._pair_counts = pairs.pair_counts
        self._excluded = excluded
        self._min_count = min_count
        self._lowest_count = 1 if tree.config.count_candidates else min_count
        self._bitmaps: Table | None = None
        self._width = 1

    def search(self, max_size: int) -> None:
        """Fill the tree with the frequent sets of up to `max_size` items."""
        tree, total = self._tree, self._transactions.total
        tree.levels.append(Level(self._transactions.n_items, tree.sets[0].count(), total))
        while tree.size < max_size and (groups := self._sibling_groups()).count():
            totals = self._runner.output("mining/apriori", "candidate_totals", sibling_groups=groups)
            candidates, most_children = totals.row()
            self._refuse_certain_explosion(most_children, max_size)
            counted: list[Table] = []
            frequent: list[Table] = []
            for batch in self._count_level(groups, math.ceil(candidates / _BATCH_CANDIDATES)):
                counted.append(batch)
                frequent.append(self._frequent(batch))
                tree.check_budget(sum(each.count() for each in frequent))
            tree.record_counts(self._runner.union(counted), tree.size + 1)
            tree.levels.append(Level(candidates, tree.grow(self._runner.union(frequent)), total))

    def has_larger_sets(self) -> bool:
        """Whether the level after the last holds a frequent set."""
        if self._tree.size < self._tree.config.size_limit or not (groups := self._sibling_groups()).count():
            return False
        candidates, _ = self._runner.output("mining/apriori", "candidate_totals", sibling_groups=groups).row()
        batches = min(math.ceil(candidates / _PROBE_CANDIDATES), 16 + candidates // _BATCH_CANDIDATES)
        return any(self._frequent(batch).count() for batch in self._count_level(groups, batches))

    def _sibling_groups(self) -> Table:
        return self._runner.output("mining/apriori", "sibling_groups", newest=self._tree.sets[-1])

    def _frequent(self, counted: Table) -> Table:
        if self._lowest_count == self._min_count:
            return counted
        return sets_meeting(self._runner, counted, self._min_count)

    def _count_level(self, sibling_groups: Table, batches: int) -> Iterator[Table]:
        """The counted candidates of the next level, a batch at a time."""
        if self._tree.size == 1:
            yield self._count_pairs()
            return
        self._bitmaps = self._runner.query(
            "mining/level.bitmaps",
            (level_sql.next_bitmaps if self._bitmaps else level_sql.pair_bitmaps)(self._width),
            newest=self._tree.sets[-1],
            sibling_groups=sibling_groups,
            pair_words=self._pair_words,
            bitmaps=self._bitmaps,
        ).materialize()
        for batch in range(batches):
            yield self._runner.query(
                "mining/level.joined",
                level_sql.joined_level(self._width, self._excluded is not None),
                bitmaps=self._bitmaps,
                excluded=self._excluded,
                min_count=self._lowest_count,
                batch=batch,
                batches=batches,
            ).materialize()

    def _count_pairs(self) -> Table:
        level = self._runner.run(
            "mining/apriori",
            "pairs",
            "pair_width",
            pair_counts=self._pair_counts,
            excluded=self._excluded,
            min_count=self._lowest_count,
            n_rare=self._tree.rare_items,
        )
        self._width = min(math.ceil(level.pair_width.row()[0]), _WIDEST_WORDS)
        return level.pairs

    def _refuse_certain_explosion(self, most_children: int, max_size: int) -> None:
        """Stop now if one crowd of items alone has more subsets than the budget allows."""
        tree = self._tree

        def explodes(children: int) -> bool:
            most_added = min(children, max_size - tree.size + 1, 64)
            return sum(math.comb(children, n) for n in range(1, most_added + 1)) > tree.config.max_results

        # An exclusive pair could split the crowd.
        keeps_all = tree.max_surplus in (None, UNLIMITED) and not (self._excluded and self._excluded.count())
        if tree.size == 1 or not keeps_all or not explodes(most_children):
            return
        crowd = self._runner.output(
            "mining/apriori",
            "certain_crowd",
            newest=tree.sets[-1],
            parents=tree.sets[-2],
            items=self._transactions.items,
            min_count=self._min_count,
        )
        for children, label in crowd.rows():
            if explodes(children):
                cause = f"{label} and {children + tree.size - 2} others are frequent together"
                raise too_many_sets(tree.config, f"{cause}, and so is each of their subsets")
