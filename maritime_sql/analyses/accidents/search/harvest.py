"""The rules in memory, less the redundant ones."""

import numpy as np

from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Array, distinct, present
from maritime_sql.options.accidents import AccidentsOptions

_SHORT = 4
"""A left side this short has so few subsets that judging it is always cheap."""


def harvest(memory: Memory, options: AccidentsOptions) -> tuple[Array, Array]:
    """The cell and right side of each rule.

    To judge a rule, the subsets of its left side are counted too, and any short rule among them is kept.
    Past the budget, only short rules are judged.
    """
    space = memory.space
    singles = np.zeros((len(space.gene_of), space.genes), np.uint8)
    singles[np.arange(len(singles)), space.gene_of] = space.allele_of
    memory.meet(singles)
    may_be_long = len(memory.cells)
    if options.keep_redundant:
        cells, rights = np.nonzero(memory.cells["passes"])
        return cells, rights
    while True:
        known = len(memory.cells)
        is_rule = memory.cells["passes"] & (memory.cells["confidence"] > _best_shorter(memory))
        is_rule[may_be_long:] &= (
            np.count_nonzero(memory.cells["genes"][may_be_long:], axis=1, keepdims=True) <= _SHORT
        )
        cells, rights = np.nonzero(is_rule)
        # One level of subsets at a time, since most long rules are beaten at the first.
        shorter = distinct(cells)
        while len(shorter) and len(memory.cells) == known:
            shorter = _count_subsets(memory, shorter)
        if len(memory.cells) == known:
            return cells, rights
        if len(memory.cells) > options.max_results:
            may_be_long = 0


def _best_shorter(memory: Memory) -> Array:
    """For each cell and right side, the highest confidence among the known subsets of its left side."""
    own = memory.cells["confidence"].copy()
    best = np.zeros_like(own)
    for rows, items in memory.space.by_size(memory.cells["genes"]):
        for subsets in memory.find(memory.cells["key"][rows] - memory.item_keys[items.T]):
            supersets, subsets = rows[subsets >= 0], subsets[subsets >= 0]
            best[supersets] = np.maximum(best[supersets], np.maximum(own[subsets], best[subsets]))
    return best


def _count_subsets(memory: Memory, cells: Array) -> Array:
    """Count every left side of one item less, and return their cells."""
    antibodies = memory.cells["genes"][cells]
    rows, genes = present(antibodies)
    subsets = antibodies[rows]
    subsets[np.arange(len(rows)), genes] = 0
    found = memory.meet(subsets)
    return distinct(found[found >= 0])
