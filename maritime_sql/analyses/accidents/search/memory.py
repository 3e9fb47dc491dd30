"""Immune memory: every left side that was counted, so that none is counted twice and no rule is lost."""

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.immunity import fitness
from maritime_sql.analyses.accidents.search.index import UNSEEN, Index
from maritime_sql.analyses.accidents.search.space import Space
from maritime_sql.mining.thresholds import least_confidence, meets

RARE = -1
"""What `find` gives for a left side that is frequent with no right side."""
_GAIN = 1.5
"""To be fit, one more item should multiply the confidence by this much."""


class Memory:
    """A left side that is frequent with some right side is an entry: a row of `entries`, whose fields are

    `genes`, `key` and the count `left`; for each right side the count `joint`, `confidence` and `passes`;
    and the fittest right side, `right`, with its `fitness`.
    """

    def __init__(self, space: Space, config: SearchConfig) -> None:
        self.space = space
        self.max_left = (config.max_size or space.genes + 1) - 1
        self.evaluations = 0
        self.rules_met = 0
        # A left side's key is the sum of its items' keys, so a subset's key is one subtraction away.
        self.item_keys = np.random.default_rng(0).integers(2**64, size=len(space.gene_of), dtype=np.uint64)
        self._index = Index()
        rights = len(space.rights)
        fields = [("genes", "u1", (space.genes,)), ("key", "u8"), ("left", "i8"), ("joint", "i4", (rights,))]
        fields += [("confidence", "f8", (rights,))]
        fields += [("passes", "?", (rights,)), ("right", "i4"), ("fitness", "f8")]
        self._store = np.zeros(1024, np.dtype(fields, align=True))
        self.entries = self._store[:0]
        self._least_confidences = [
            least_confidence(config.min_confidence, config.min_lift, int(count), space.records)
            for count in space.right_counts
        ]
        self._rough_confidences = np.array(
            [2.0 if each > 2 else float(each) for each in self._least_confidences]
        )

    def find(self, keys: Array) -> Array:
        """The entry of each key, or UNSEEN or RARE."""
        return self._index.find(keys)

    def meet(self, antibodies: Array, *, screen: bool = True) -> Array:
        """Count those that are new, and return the entry of each.

        `screen` is negative selection: one that extends a rare left side must be rare, and is not counted.
        """
        keys = np.zeros(len(antibodies), np.uint64)
        rows, items = self.space.items(antibodies)
        np.add.at(keys, rows, self.item_keys[items])
        found = self.find(keys)
        unseen = np.flatnonzero((found == UNSEEN) & (keys != 0))
        new = unseen[np.unique(keys[unseen], return_index=True)[1]]
        is_viable = np.zeros(len(new), np.bool_)
        shorter = np.zeros((len(new), len(self.space.rights)))
        for rows, items in self.space.by_size(antibodies[new]):
            if items.shape[1] <= self.max_left:
                is_viable[rows] = ~self.space.clashes[items[:, :, None], items[:, None, :]].any(axis=(1, 2))
            subsets = self.find(keys[new[rows]] - self.item_keys[items.T])
            shorter[rows] = (self._store["confidence"][subsets] * (subsets >= 0)[..., None]).max(axis=0)
            if screen:
                is_viable[rows] &= (subsets != RARE).all(axis=0)
        entries = np.full(len(new), RARE)
        entries[is_viable] = self._learn(antibodies[new[is_viable]], keys[new[is_viable]], shorter[is_viable])
        self._index.add(keys[new], entries)
        found[unseen] = self.find(keys[unseen])
        return found

    def _learn(self, antibodies: Array, keys: Array, shorter: Array) -> Array:
        """`shorter` is the best confidence known for a left side of one item less."""
        left, joint = self.space.count(antibodies)
        self.evaluations += len(antibodies)
        is_frequent = joint.max(axis=1) >= self.space.min_count
        start, end = len(self.entries), len(self.entries) + int(is_frequent.sum())
        if end > len(self._store):
            self._store = np.concatenate([self.entries, np.zeros(2 * end - start, self._store.dtype)])
        self.entries, new = self._store[:end], self._store[start:end]
        left, joint = left[is_frequent], joint[is_frequent]
        confidence = joint / left[:, None]
        # Otherwise the thousands of ways to lengthen one strong rule would crowd out every other.
        bar = np.maximum(self._rough_confidences, _GAIN * shorter[is_frequent])
        fit = fitness(joint, confidence, self.space.min_count, bar)
        new["genes"], new["key"], new["left"], new["joint"] = (
            antibodies[is_frequent],
            keys[is_frequent],
            left,
            joint,
        )
        new["right"], new["fitness"] = fit.argmax(axis=1), fit.max(axis=1)
        passes = (joint >= self.space.min_count) & meets(joint, left, self._least_confidences)
        new["confidence"], new["passes"] = confidence, passes
        self.rules_met += int(passes.sum())
        return np.where(is_frequent, start + np.cumsum(is_frequent) - 1, RARE)
