"""Douglas-Peucker simplification with the synchronised distance, so that a thinned track keeps its timing.

A fix's error is its distance from where the ship would have been at that time, had it sailed steadily between
the fixes that are kept. So the ends of a stop survive, which a test of shape alone would lose.
"""

import numpy as np
from numpy.typing import NDArray

from maritime_sql.reporting.maps.frame import Numbers
from maritime_sql.units import DEGREE_M

_LONGEST_STRETCH = 256
"""Every so many fixes, one is kept. This bounds the depth of the search on a ferry's repeating track."""


def errors_if_dropped_m(
    epoch_s: NDArray[np.int64], lon: Numbers, lat: Numbers, is_fixed: NDArray[np.bool_], least_m: float
) -> Numbers:
    """For each fix, the tolerance below which it is kept: infinite if it `is_fixed`, and 0 under `least_m`.

    The first and last fix of each track must be fixed.
    """
    errors_m = np.where(is_fixed, np.inf, 0)
    errors_m[::_LONGEST_STRETCH] = np.inf
    ends = np.flatnonzero(errors_m)
    left, right, parent_m = ends[:-1], ends[1:], errors_m[ends[1:]]
    while (has_inside := right - left > 1).any():
        left, right, parent_m = left[has_inside], right[has_inside], parent_m[has_inside]
        worst, worst_m = _worst_fixes(epoch_s, lon, lat, left, right)
        is_split = worst_m >= least_m
        # A fix is never kept without the one that made its stretch.
        worst, worst_m = worst[is_split], np.minimum(worst_m, parent_m)[is_split]
        errors_m[worst] = worst_m
        left, right = np.concatenate([left[is_split], worst]), np.concatenate([worst, right[is_split]])
        parent_m = np.tile(worst_m, 2)
    return errors_m


def _worst_fixes(
    epoch_s: NDArray[np.int64], lon: Numbers, lat: Numbers, left: NDArray[np.intp], right: NDArray[np.intp]
) -> tuple[NDArray[np.intp], Numbers]:
    """The fix with the largest error strictly inside each stretch, and that error."""
    counts = right - left - 1
    offsets = np.cumsum(counts) - counts
    inside = np.arange(counts.sum()) + np.repeat(left + 1 - offsets, counts)
    share = (epoch_s[inside] - np.repeat(epoch_s[left], counts)) / np.repeat(
        epoch_s[right] - epoch_s[left], counts
    )
    east, north = (
        degrees[inside]
        - np.repeat(degrees[left], counts)
        - share * np.repeat(degrees[right] - degrees[left], counts)
        for degrees in (lon, lat)
    )
    squares = np.square(east * np.repeat(np.cos(np.radians(lat[left])), counts)) + np.square(north)
    largest = np.maximum.reduceat(squares, offsets)
    ties = np.flatnonzero(squares == np.repeat(largest, counts))
    return inside[ties[np.searchsorted(ties, offsets)]], np.sqrt(largest) * DEGREE_M
