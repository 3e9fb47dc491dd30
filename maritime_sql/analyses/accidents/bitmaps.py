"""Bitmaps of items, on which NumPy counts many rules at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.arrays import Array, arrays_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

WORDS_AT_ONCE = 1 << 15
"""Keeps the bitmaps of a batch of rules in the processor's cache."""


class RuleCounts(NamedTuple):
    """Each has a row for each rule and a column for each block."""

    both: Array
    left: Array
    right: Array


class Bitmaps(NamedTuple):
    labels: Sequence[str]
    bits: Array
    """A row for each item, and a column for each word."""
    records_per_bit: Array
    """For each word."""
    blocks: Array
    """For each word."""

    def count_rules(self, rules: pyarrow.Table) -> RuleCounts:
        """Count rules, given by their `antecedent` and `consequent`, in each block."""
        _, first_words = np.unique(self.blocks, return_index=True)
        lefts, rights = (self._item_numbers(rules[side]) for side in ("antecedent", "consequent"))
        counts = np.zeros((3, len(rules), len(first_words)), np.int64)
        batch = max(WORDS_AT_ONCE // max(len(self.blocks), 1), 1)
        for start in range(0, len(rules), batch):
            rows = slice(start, start + batch)
            left, right = (np.bitwise_and.reduce(self.bits[side[rows]], axis=1) for side in (lefts, rights))
            by_word = np.bitwise_count([left & right, left, right]) * self.records_per_bit
            counts[:, rows] = np.add.reduceat(by_word, first_words, axis=2)
        return RuleCounts(*counts)

    def _item_numbers(self, sides: pyarrow.ChunkedArray) -> Array:
        """A row for each side of a rule. A short side repeats its last item, which changes no count."""
        lists = sides.combine_chunks()
        items = lists.flatten().dictionary_encode()
        number_of = {label: number for number, label in enumerate(self.labels)}
        numbers = np.array([number_of[label] for label in items.dictionary.to_pylist()], np.int64)
        sizes = np.diff(lists.offsets.to_numpy())
        places = np.minimum(np.arange(sizes.max(initial=1)), sizes[:, None] - 1)
        found: Array = numbers[items.indices.to_numpy()][(np.cumsum(sizes) - sizes)[:, None] + places]
        return found


def fetch_bitmaps(runner: Runner, blocks: Table, pattern_items: Table, labels: Sequence[str]) -> Bitmaps:
    """`blocks` has the columns `pattern`, `block` and `records`."""
    packed = runner.run("accidents/bitmaps", blocks=blocks, pattern_items=pattern_items, labels=list(labels))
    block_of_word, records_per_bit = arrays_of(packed.words)
    item_no, word, word_bits = arrays_of(packed.item_words)
    bits = np.zeros((len(labels), len(records_per_bit)), np.uint64)
    bits[item_no, word] = word_bits
    return Bitmaps(labels, bits, records_per_bit, block_of_word)


def blocks_by_severity(runner: Runner, patterns: Table) -> Table:
    sql = "SELECT pattern, coalesce(severity, 0) AS block, records FROM {patterns}"
    return runner.query("blocks", sql, patterns=patterns)
