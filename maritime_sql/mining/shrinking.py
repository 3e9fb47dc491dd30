"""Apriori as the papers run it: each level drops transactions, and support is a share of those left."""

from fractions import Fraction

from maritime_sql.engine.tables import Table
from maritime_sql.mining.refusals import too_many_sets
from maritime_sql.mining.thresholds import as_parameters, least_count, sets_meeting
from maritime_sql.mining.transactions import Transactions
from maritime_sql.mining.tree import Level, Tree


class ShrinkingApriori:
    def __init__(
        self,
        tree: Tree,
        transactions: Transactions,
        pair_words: Table,
        excluded: Table | None,
        support: Fraction,
    ) -> None:
        self._tree = tree
        self._transactions = transactions
        self._support = support
        self._inputs = {
            "items": transactions.items,
            "bit_positions": transactions.bit_positions,
            "pair_words": pair_words,
            "excluded": excluded,
        }
        self._kept = [self._output("frequent_items", min_count=least_count(support, transactions.n_filled))]

    def search(self) -> Table:
        """Fill the tree with the kept sets and all their subsets, and return the kept ones among them."""
        tree, config = self._tree, self._tree.config
        tree.levels.append(
            Level(self._transactions.n_items, self._kept[0].count(), self._transactions.n_filled)
        )
        while len(self._kept) < config.size_limit and (unions := self._join_size()):
            size = len(self._kept) + 1
            if self._is_over_budget(unions):
                raise too_many_sets(config, f"Level {size} would join {unions:,} pairs of sets")
            if not (candidates := self._output("candidates", sets=self._kept[-1])).count():
                break
            counts, kept, left = self._count_level(candidates)
            self._kept.append(kept)
            tree.record_counts(counts, size)
            tree.levels.append(Level(candidates.count(), kept.count(), left))
            self._check_budget(self._kept)
        self._fill_tree()
        runner = tree.runner
        return self._output("kept_nodes", tree=runner.union(tree.sets), kept=runner.union(self._kept))

    def has_larger_sets(self) -> bool:
        """Whether the level after the last would keep a set. One that is too large to count is taken to."""
        if len(self._kept) < self._tree.config.size_limit or not (unions := self._join_size()):
            return False
        if self._is_over_budget(unions):
            return True
        candidates = self._output("candidates", sets=self._kept[-1])
        return candidates.count() > 0 and self._count_level(candidates)[1].count() > 0

    def _output(self, name: str, **arguments: object) -> Table:
        return self._tree.runner.output("mining/shrinking", name, **self._inputs, **arguments)

    def _join_size(self) -> int:
        return int(self._output("join_size", sets=self._kept[-1]).row()[0])

    def _is_over_budget(self, unions: int) -> bool:
        size = len(self._kept) + 1
        # Each candidate is the union of at most this many pairs of sets.
        return unions // (size * (size - 1) // 2) > self._tree.config.max_results

    def _check_budget(self, levels: list[Table]) -> None:
        if (total := sum(level.count() for level in levels)) > self._tree.config.max_results:
            raise too_many_sets(self._tree.config, f"The search reached {total:,} sets")

    def _count_level(self, candidates: Table) -> tuple[Table, Table, int]:
        """The counts of the candidates, those that are kept, and the number of transactions left."""
        config = self._tree.config
        words = self._output("words", candidates=candidates)
        (left,) = self._output(config.denominator, candidates=candidates, words=words).row()
        counts = self._output("counts", candidates=candidates, words=words)
        kept = sets_meeting(self._tree.runner, counts, least_count(self._support, left))
        if config.confident_sets:
            sides = self._count_subsets(kept, self._kept[-1])
            confidence = as_parameters("confidence", config.min_confidence or 0)
            kept = self._output("confident", sets=kept, counts=sides, **confidence)
        return counts, kept, left

    def _count_subsets(self, sets: Table, kept_below: Table) -> Table:
        """The counts of the subsets with one item less, and of the kept sets of their size."""
        return self._output("counts", candidates=self._output("sides", sets=sets, kept=kept_below))

    def _fill_tree(self) -> None:
        """Rules need the count of every left side, whether it was kept or not."""
        kept = [level for level in self._kept[1:] if level.count()]
        levels = kept[-1:]
        for below in reversed(kept[:-1]):
            levels.insert(0, self._count_subsets(levels[0], below))
            self._check_budget(levels)
        for size, sets in enumerate(levels, 2):
            self._tree.grow(self._output("tree_level", sets=sets, parents=self._tree.sets[-1], size=size))
