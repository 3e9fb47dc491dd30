"""Immune memory: every left side that was counted, so that none is counted twice and no rule is lost."""

import numpy as np

from maritime_sql.analyses.accidents.search.immunity import fitness
from maritime_sql.analyses.accidents.search.index import UNSEEN, Index
from maritime_sql.analyses.accidents.search.space import Array, Space
from maritime_sql.mining.thresholds import exact
from maritime_sql.options.accidents import AccidentsOptions

RARE = -1
"""What `find` gives for a left side that is frequent with no right side."""


class Memory:
    """A left side that is frequent with some right side is a cell: a row of `cells`, whose fields are

    `genes`, `key`, `left` and `joint` (counts), `passes` (for each right side), `right` (the fittest right
    side), its `fitness`, and `bred` (generations spent as a parent).
    """

    def __init__(self, space: Space, options: AccidentsOptions) -> None:
        self.space = space
        self.max_left = (options.max_size or space.genes + 1) - 1
        self.evaluations = 0
        self.rules_met = 0
        # A left side's key is the sum of its items' keys, so a subset's key is one subtraction away.
        self.item_keys = np.random.default_rng(0).integers(2**64, size=len(space.gene_of), dtype=np.uint64)
        self._index = Index()
        rights = len(space.rights)
        fields = [("genes", "u1", (space.genes,)), ("key", "u8"), ("left", "i8"), ("joint", "i4", (rights,))]
        fields += [("passes", "?", (rights,)), ("right", "i4"), ("fitness", "f8"), ("bred", "i4")]
        self._store = np.zeros(1024, np.dtype(fields, align=True))
        self.cells = self._store[:0]
        self._least_confidences = [
            max(exact(options.min_confidence), exact(options.min_lift) * int(count) / space.records)
            for count in space.right_counts
        ]
        self._rough_confidences = np.array([float(min(each, 2)) for each in self._least_confidences])

    def find(self, keys: Array) -> Array:
        """The cell of each key, or UNSEEN or RARE."""
        return self._index.find(keys)

    def meet(self, antibodies: Array, *, screen: bool = True) -> Array:
        """Count those that are new, and return the cell of each.

        `screen` is negative selection: one that extends a rare left side must be rare, and is not counted.
        """
        keys, is_legal = np.zeros(len(antibodies), np.uint64), np.zeros(len(antibodies), np.bool_)
        for rows, items in self.space.by_size(antibodies):
            keys[rows] = self.item_keys[items].sum(axis=1)
            if items.shape[1] > self.max_left:
                continue
            is_new = self.find(keys[rows]) == UNSEEN
            rows, items = rows[is_new], items[is_new]
            first, second = np.triu_indices(items.shape[1], 1)
            is_legal[rows] = ~self.space.clashes[items[:, first], items[:, second]].any(axis=1)
            if screen:
                is_legal[rows] &= (self.find(keys[rows, None] - self.item_keys[items]) != RARE).all(axis=1)
                self._index.add(*_rare(keys[rows[~is_legal[rows]]]))
        new_keys, firsts = np.unique(keys[is_legal], return_index=True)
        self._learn(antibodies[is_legal][firsts], new_keys)
        return self.find(keys)

    def _learn(self, antibodies: Array, keys: Array) -> None:
        left, joint = self.space.count(antibodies)
        self.evaluations += len(antibodies)
        is_cell = joint.max(axis=1) >= self.space.min_count
        start, end = len(self.cells), len(self.cells) + int(is_cell.sum())
        self._index.add(keys, np.where(is_cell, start + np.cumsum(is_cell) - 1, RARE))
        if end > len(self._store):
            self._store = np.concatenate([self.cells, np.zeros(2 * end - start, self._store.dtype)])
        self.cells, new = self._store[:end], self._store[start:end]
        left, joint = left[is_cell], joint[is_cell]
        confidence = joint / left[:, None]
        fit = fitness(joint, confidence, self.space.min_count, self._rough_confidences)
        new["genes"], new["key"], new["left"], new["joint"] = antibodies[is_cell], keys[is_cell], left, joint
        new["right"], new["fitness"] = fit.argmax(axis=1), fit.max(axis=1)
        passes = (joint >= self.space.min_count) & (confidence >= self._rough_confidences)
        # Rounding keeps order, so only a tie can be wrong.
        for row, right in zip(*np.nonzero(passes & (confidence == self._rough_confidences)), strict=True):
            passes[row, right] = int(joint[row, right]) >= self._least_confidences[right] * int(left[row])
        new["passes"] = passes
        self.rules_met += int(passes.sum())


def _rare(keys: Array) -> tuple[Array, Array]:
    distinct = np.unique(keys)
    return distinct, np.full(len(distinct), RARE)
