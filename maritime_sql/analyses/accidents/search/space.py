"""The rules that can be written, and how often each holds.

An antibody's left side is a row of genes, one per attribute. A gene is 0 if the attribute is absent, and
otherwise the number of one of its frequent items.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.bitmaps import WORDS_AT_ONCE, Bitmaps
from maritime_sql.analyses.accidents.items import Item


def present(antibodies: Array) -> tuple[Array, Array]:
    """The row and column of every gene that is present. Several times faster than `np.nonzero`."""
    places = np.flatnonzero(antibodies != 0)
    rows = places // max(antibodies.shape[1], 1)
    return rows, places - rows * antibodies.shape[1]


def distinct(*numbers: Array) -> Array:
    """The sorted union. Several times faster than `np.unique`, which hashes."""
    ordered = np.sort(np.concatenate(numbers))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


@dataclass
class Space:
    labels: Sequence[str]
    """The items, by number. Those that can be on the left come first."""
    bitmaps: Array
    records_per_bit: Array
    """For each word of a bitmap."""
    gene_of: Array
    """For each left item."""
    rights: Array
    """The numbers of the items that can be on the right."""
    clashes: Array
    """Item by item: true where two may not be in one rule."""
    records: int
    min_count: int

    def __post_init__(self) -> None:
        self.alleles = np.bincount(self.gene_of)
        self.first_item = np.cumsum(self.alleles) - self.alleles
        self.allele_of = (np.arange(len(self.gene_of)) - self.first_item[self.gene_of] + 1).astype(np.uint8)
        self.right_counts = np.array(
            [self.records_in(self.bitmaps[right]) for right in self.rights], np.int64
        )
        # A right side that fills whole words, as a severity does, needs no pass of its own.
        filled, rights = np.bitwise_or.reduce(self.bitmaps), self.bitmaps[self.rights]
        self._partial = np.flatnonzero(((rights != 0) & (rights != filled)).any(axis=1))
        word_weights = np.vstack([self.records_per_bit, self.records_per_bit * (rights != 0)]).T
        self._word_weights = np.ascontiguousarray(
            word_weights, np.float32 if self.records < 2**24 else np.float64
        )
        self._clashing_rights = self.clashes[:, self.rights] | (
            np.arange(len(self.labels))[:, None] == self.rights
        )

    @property
    def genes(self) -> int:
        return len(self.alleles)

    def records_in(self, bitmap: Array) -> int:
        return int(np.bitwise_count(bitmap) @ self.records_per_bit)

    def items(self, antibodies: Array) -> tuple[Array, Array]:
        """The row and the item of every gene that is present, row by row."""
        rows, genes = present(antibodies)
        return rows, self.first_item[genes] + antibodies[rows, genes] - 1

    def by_size(self, antibodies: Array) -> list[tuple[Array, Array]]:
        """For each size of left side, ascending: the rows of that size, and a matrix of their items."""
        rows, items = self.items(antibodies)
        sizes = np.bincount(rows)
        starts = np.cumsum(sizes) - sizes
        groups = {size: np.flatnonzero(sizes == size) for size in np.flatnonzero(np.bincount(sizes)) if size}
        return [(group, items[starts[group, None] + np.arange(size)]) for size, group in groups.items()]

    def count(self, antibodies: Array) -> tuple[Array, Array]:
        """The records that hold each left side, and those with each right side too (0 if they clash)."""
        counts = np.zeros((len(antibodies), 1 + len(self.rights)), np.int64)
        batch = max(WORDS_AT_ONCE // len(self._word_weights), 1)
        for rows, items in self.by_size(antibodies):
            for start in range(0, len(rows), batch):
                counts[rows[start : start + batch]] = self._count_batch(items[start : start + batch])
            counts[rows, 1:] *= ~self._clashing_rights[items].any(axis=1)
        return counts[:, 0], counts[:, 1:]

    def _count_batch(self, items: Array) -> Array:
        weights = self._word_weights
        held = self.bitmaps[items[:, 0]]
        for column in items[:, 1:].T:
            held &= self.bitmaps[column]
        counts: Array = np.bitwise_count(held).astype(weights.dtype) @ weights
        for at in self._partial:
            both = np.bitwise_count(held & self.bitmaps[self.rights[at]])
            counts[:, 1 + at] = both.astype(weights.dtype) @ weights[:, 0]
        return counts

    @cached_property
    def _bit_positions(self) -> tuple[Array, Array, Array]:
        """The word and bit of each record with a left item, and the running total of records."""
        filled = np.bitwise_or.reduce(self.bitmaps[: len(self.gene_of)])
        words, bits = present((filled[:, None] >> np.arange(64, dtype=np.uint64)) & 1)
        return words, bits, np.cumsum(self.records_per_bit[words])

    def sample_records(self, number: int, rng: np.random.Generator) -> Array:
        """The genes of records drawn at random, among those that hold a left item."""
        left_bitmaps = self.bitmaps[: len(self.gene_of)]
        words, bits, totals = self._bit_positions
        positions = np.searchsorted(totals, rng.integers(totals[-1], size=number), "right")
        items, rows = np.nonzero((left_bitmaps[:, words[positions]] >> bits[positions].astype(np.uint64)) & 1)
        records = np.zeros((number, self.genes), np.uint8)
        records[rows, self.gene_of[items]] = self.allele_of[items]
        return records


def prepare_space(
    bitmaps: Bitmaps,
    items: Sequence[Item],
    targets: Sequence[str],
    exclusive_pairs: Iterable[tuple[str, ...]],
    records: int,
    min_count: int,
) -> Space:
    """`items` are the frequent items, in the order of the bitmaps."""
    attributes = Counter((item.kind, item.attribute) for item in items)
    attribute_of = np.repeat(np.arange(len(attributes)), list(attributes.values()))
    clashes = attribute_of[:, None] == attribute_of
    np.fill_diagonal(clashes, False)
    number = {label: at for at, label in enumerate(bitmaps.labels)}
    for cause, grade in exclusive_pairs:
        if cause in number and grade in number:
            clashes[number[cause], number[grade]] = clashes[number[grade], number[cause]] = True
    return Space(
        bitmaps.labels,
        bitmaps.bits,
        bitmaps.records_per_bit,
        gene_of=attribute_of[: sum(item.kind != "severity" for item in items)],
        rights=np.array([number[label] for label in targets if label in number], np.int64),
        clashes=clashes,
        records=records,
        min_count=min_count,
    )
