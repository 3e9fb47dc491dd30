"""From links at every step to the few moments at which they change."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maritime_sql.analyses.clusters.tracker.arrays import Integers
from maritime_sql.analyses.clusters.tracker.terms import BLOCK_STEPS, Change, Star

_SHIPS_AT_ONCE = 256


class Runs(NamedTuple):
    """Ships a and b are linked from `start` up to, but not at, `stop`."""

    a: Integers
    b: Integers
    start: Integers
    stop: Integers

    def where(self, rows: NDArray[np.bool_] | Integers) -> "Runs":
        return Runs(*(column[rows] for column in self))


def runs_of(a: Integers, b: Integers, block_start: Integers, bits: Integers) -> Runs:
    """Join the set bits of each pair's blocks into runs of steps."""
    pairs = a << 32 | b
    edges = bits.view(np.uint64)
    edges = edges ^ (edges << np.uint64(1))
    found_pairs, found_steps = [pairs[:0]], [block_start[:0]]
    for _ in range(BLOCK_STEPS + 1):
        if not len(edges):
            break
        rest = edges & (edges - np.uint64(1))
        found_pairs.append(pairs)
        found_steps.append(block_start + np.bitwise_count((edges ^ rest) - np.uint64(1)))
        more = np.flatnonzero(rest)
        edges, pairs, block_start = rest[more], pairs[more], block_start[more]
    pairs, steps = np.concatenate(found_pairs), np.concatenate(found_steps)
    order = _order_by(pairs, steps)
    pairs, steps = pairs[order], steps[order]
    # A run that stops where the next one starts goes on.
    seams = np.flatnonzero((pairs[1:] == pairs[:-1]) & (steps[1:] == steps[:-1]))
    kept = np.ones(len(pairs), np.bool_)
    kept[seams] = kept[seams + 1] = False
    pairs, steps = pairs[kept][::2], steps[kept]
    return Runs(pairs >> 32, pairs & 0xFFFFFFFF, steps[::2], steps[1::2])


def separate_fleets(runs: Runs, min_size: int) -> Iterator[tuple[Integers, Runs]]:
    """Split the runs among fleets that never meet, so that sets of ships stay short integers.

    Yields a fleet's ships, ascending, and its runs with each ship replaced by its place in that list.
    """
    ships, ends = np.unique(np.concatenate([runs.a, runs.b]), return_inverse=True)
    a, b = np.split(ends, 2)
    component = _components(len(ships), a, b)
    sizes = np.bincount(component)
    sizes[sizes < min_size] = 0
    fleet = np.where(sizes, (np.cumsum(sizes) - sizes) // _SHIPS_AT_ONCE, -1)[component]
    fleet_of_run, place = fleet[a], np.zeros(len(ships), np.int64)
    by_fleet = np.argsort(fleet_of_run)
    for first, stop in pairwise(_borders(fleet_of_run[by_fleet])):
        rows = by_fleet[first:stop]
        if (number := fleet_of_run[rows[0]]) >= 0:
            own = np.flatnonzero(fleet == number)
            place[own] = np.arange(len(own))
            yield ships[own], Runs(place[a[rows]], place[b[rows]], runs.start[rows], runs.stop[rows])


def changes_of(runs: Runs) -> list[Change]:
    """The steps at which links come or go, in order."""
    lost, gained = _stars(runs, runs.stop), _stars(runs, runs.start)
    return [(step, lost.get(step, []), gained.get(step, [])) for step in sorted(lost.keys() | gained.keys())]


def _stars(runs: Runs, steps: Integers) -> dict[int, list[Star]]:
    """Give each link to whichever of its ships has more changes at that step: mostly, one comes or goes."""
    ship_count = int(runs.b.max()) + 1
    keys = np.concatenate([steps * ship_count + runs.a, steps * ship_count + runs.b])
    _, key_no, changes = np.unique(keys, return_inverse=True, return_counts=True)
    changes_a, changes_b = np.split(changes[key_no], 2)
    to_a = changes_a >= changes_b
    keys = steps * ship_count + np.where(to_a, runs.a, runs.b)
    order = np.argsort(keys)
    keys, others = keys[order], np.where(to_a, runs.b, runs.a)[order].tolist()
    borders = _borders(keys)
    star_steps, centres = np.divmod(keys[borders[:-1]], ship_count)
    stars: dict[int, list[Star]] = {}
    for step, centre, (first, stop) in zip(
        star_steps.tolist(), centres.tolist(), pairwise(borders), strict=True
    ):
        stars.setdefault(step, []).append((centre, others[first:stop]))
    return stars


def _components(count: int, a: Integers, b: Integers) -> Integers:
    """The lowest node of each node's component."""
    lowest = np.arange(count)
    while len(a):
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while ((above := lowest[lowest]) != lowest).any():
            lowest = above
        a, b = lowest[a], lowest[b]
        a, b = a[a != b], b[a != b]
    return lowest


def _order_by(pairs: Integers, steps: Integers) -> Integers:
    """Sorting one combined key is several times as fast as `lexsort`."""
    if not len(pairs):
        return pairs
    _, pair_no = np.unique(pairs, return_inverse=True)
    steps = steps - steps.min()
    return np.argsort(pair_no * (steps.max() + 1) + steps)


def _borders(ordered: Integers) -> list[int]:
    """Where each stretch of equal values starts, and the end of the last."""
    if not len(ordered):
        return []
    return [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist(), len(ordered)]
