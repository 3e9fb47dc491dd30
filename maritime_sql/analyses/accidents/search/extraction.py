"""Extracts the rules from memory, without the redundant ones."""

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import distinct, present

_SHORT = 4
"""A left side this short has so few subsets that judging it is always cheap."""


def extract_rules(memory: Memory, config: SearchConfig) -> tuple[Array, Array]:
    """The entry and right side of each rule.

    To judge a rule, the subsets of its left side are counted too, and any short rule among them is kept.
    Past the budget, only short rules are judged.
    """
    space = memory.space
    singles = np.zeros((len(space.gene_of), space.genes), np.uint8)
    singles[np.arange(len(singles)), space.gene_of] = space.allele_of
    memory.meet(singles)
    may_be_long = len(memory.entries)
    if config.keep_redundant:
        entries, rights = np.nonzero(memory.entries["passes"])
        return entries, rights
    while True:
        known = len(memory.entries)
        is_rule = memory.entries["passes"] & (memory.entries["confidence"] > _best_shorter(memory))
        is_rule[may_be_long:] &= (
            np.count_nonzero(memory.entries["genes"][may_be_long:], axis=1, keepdims=True) <= _SHORT
        )
        entries, rights = np.nonzero(is_rule)
        # One size of subsets at a time, since most long rules are beaten at the first.
        shorter = distinct(entries)
        while len(shorter) and len(memory.entries) == known:
            shorter = _count_subsets(memory, shorter)
        if len(memory.entries) == known:
            return entries, rights
        if len(memory.entries) > config.max_results:
            may_be_long = 0


def _best_shorter(memory: Memory) -> Array:
    """For each entry and right side, the highest confidence among the known subsets of its left side."""
    own = memory.entries["confidence"].copy()
    best = np.zeros_like(own)
    for rows, items in memory.space.by_size(memory.entries["genes"]):
        for subsets in memory.find(memory.entries["key"][rows] - memory.item_keys[items.T]):
            supersets, subsets = rows[subsets >= 0], subsets[subsets >= 0]
            best[supersets] = np.maximum(best[supersets], np.maximum(own[subsets], best[subsets]))
    return best


def _count_subsets(memory: Memory, entries: Array) -> Array:
    """Count every left side of one item less, and return their entries."""
    antibodies = memory.entries["genes"][entries]
    rows, genes = present(antibodies)
    subsets = antibodies[rows]
    subsets[np.arange(len(rows)), genes] = 0
    found = memory.meet(subsets)
    return distinct(found[found >= 0])
