"""From links at every tick to the few moments at which they change."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maritime_sql.analyses.clusters.tracker.arrays import Integers
from maritime_sql.analyses.clusters.tracker.common import BLOCK_TICKS, Change, Star

_BATCH_SHIPS = 256


class Spans(NamedTuple):
    """Ships a and b are linked from `start` up to, but not at, `stop`."""

    a: Integers
    b: Integers
    start: Integers
    stop: Integers

    def where(self, rows: NDArray[np.bool_] | Integers) -> "Spans":
        return Spans(*(column[rows] for column in self))


def spans_of(a: Integers, b: Integers, block_start: Integers, bits: Integers) -> Spans:
    """Join the set bits of each pair's blocks into spans of ticks."""
    pairs = a << 32 | b
    edges = bits.view(np.uint64)
    edges = edges ^ (edges << np.uint64(1))
    found_pairs, found_ticks = [pairs[:0]], [block_start[:0]]
    for _ in range(BLOCK_TICKS + 1):
        if not len(edges):
            break
        rest = edges & (edges - np.uint64(1))
        found_pairs.append(pairs)
        found_ticks.append(block_start + np.bitwise_count((edges ^ rest) - np.uint64(1)))
        more = np.flatnonzero(rest)
        edges, pairs, block_start = rest[more], pairs[more], block_start[more]
    pairs, ticks = np.concatenate(found_pairs), np.concatenate(found_ticks)
    order = _order_by(pairs, ticks)
    pairs, ticks = pairs[order], ticks[order]
    # A span that stops where the next one starts goes on.
    seams = np.flatnonzero((pairs[1:] == pairs[:-1]) & (ticks[1:] == ticks[:-1]))
    kept = np.ones(len(pairs), np.bool_)
    kept[seams] = kept[seams + 1] = False
    pairs, ticks = pairs[kept][::2], ticks[kept]
    return Spans(pairs >> 32, pairs & 0xFFFFFFFF, ticks[::2], ticks[1::2])


def independent_batches(spans: Spans, min_size: int) -> Iterator[tuple[Integers, Spans]]:
    """Split the spans among batches of ships that never meet, so that each set of ships is a short integer.

    Yields each batch's ships, ascending, and its spans with each ship replaced by its place in that list.
    """
    ships, ends = np.unique(np.concatenate([spans.a, spans.b]), return_inverse=True)
    a, b = np.split(ends, 2)
    component = _components(len(ships), a, b)
    sizes = np.bincount(component)
    sizes[sizes < min_size] = 0
    batch = np.where(sizes, (np.cumsum(sizes) - sizes) // _BATCH_SHIPS, -1)[component]
    batch_of_span, place = batch[a], np.zeros(len(ships), np.int64)
    by_batch = np.argsort(batch_of_span)
    for first, stop in pairwise(_borders(batch_of_span[by_batch])):
        rows = by_batch[first:stop]
        if (number := batch_of_span[rows[0]]) >= 0:
            own = np.flatnonzero(batch == number)
            place[own] = np.arange(len(own))
            yield ships[own], Spans(place[a[rows]], place[b[rows]], spans.start[rows], spans.stop[rows])


def changes_of(spans: Spans) -> list[Change]:
    """The ticks at which links come or go, in order."""
    lost, gained = _stars(spans, spans.stop), _stars(spans, spans.start)
    return [(tick, lost.get(tick, []), gained.get(tick, [])) for tick in sorted(lost.keys() | gained.keys())]


def _stars(spans: Spans, ticks: Integers) -> dict[int, list[Star]]:
    """The links that change at each tick, as stars.

    Usually one ship arrives or leaves, so a link belongs to whichever of its ships has more changes then.
    """
    ship_count = int(spans.b.max()) + 1
    keys = np.concatenate([ticks * ship_count + spans.a, ticks * ship_count + spans.b])
    _, key_no, changes = np.unique(keys, return_inverse=True, return_counts=True)
    changes_a, changes_b = np.split(changes[key_no], 2)
    to_a = changes_a >= changes_b
    keys = ticks * ship_count + np.where(to_a, spans.a, spans.b)
    order = np.argsort(keys)
    keys, others = keys[order], np.where(to_a, spans.b, spans.a)[order].tolist()
    borders = _borders(keys)
    star_ticks, centres = np.divmod(keys[borders[:-1]], ship_count)
    stars: dict[int, list[Star]] = {}
    for tick, centre, (first, stop) in zip(
        star_ticks.tolist(), centres.tolist(), pairwise(borders), strict=True
    ):
        stars.setdefault(tick, []).append((centre, others[first:stop]))
    return stars


def _components(count: int, a: Integers, b: Integers) -> Integers:
    """The lowest node of each node's connected component, by hooking and pointer jumping."""
    lowest = np.arange(count)
    while len(a):
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while ((above := lowest[lowest]) != lowest).any():
            lowest = above
        a, b = lowest[a], lowest[b]
        a, b = a[a != b], b[a != b]
    return lowest


def _order_by(pairs: Integers, ticks: Integers) -> Integers:
    """The order by pair and tick. Sorting one combined key is several times as fast as `lexsort`."""
    if not len(pairs):
        return pairs
    _, pair_no = np.unique(pairs, return_inverse=True)
    ticks = ticks - ticks.min()
    return np.argsort(pair_no * (ticks.max() + 1) + ticks)


def _borders(ordered: Integers) -> list[int]:
    """Where each stretch of equal values starts, and the end of the last."""
    if not len(ordered):
        return []
    return [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist(), len(ordered)]
