"""The short list: rules that chance does not explain, and that each tell something new."""

from collections import defaultdict

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.space import Space
from maritime_sql.engine.tables import Table

SIGNIFICANCE = 0.05
_LEAST_IMPROVEMENT = 1.25


def pick_key_rules(candidates: Table, space: Space) -> list[int]:
    """Go from short rules to long. Take a rule if it has one item on the left, if most of its accidents are
    new to the list, or if it is clearly more confident than the key rules that it extends.

    Factors and causes each explain the accidents in their own terms, so a rule with both must add to both.
    """
    number = {label: at for at, label in enumerate(space.labels)}
    covered: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros_like(space.bitmaps[0]))
    taken: dict[str, list[tuple[set[str], float]]] = defaultdict(list)
    key_rules = []
    for rule_id, level, left, right, count, confidence, confidence_low in candidates.rows():
        held = np.bitwise_and.reduce(space.bitmaps[[number[item] for item in (*left, right)]])
        extended = [shorter for items, shorter in taken[right] if items.issubset(left)]
        if extended:
            is_key = level != "cross" and confidence_low >= _LEAST_IMPROVEMENT * max(extended)
        else:
            is_mostly_new = 2 * space.records_in(held & ~covered[level, right]) > count
            is_key = is_mostly_new or (len(left) == 1 and level != "cross")
        if is_key:
            key_rules.append(rule_id)
            taken[right].append((set(left), confidence))
            covered[level, right] |= held
            covered["cross", right] |= held
    return key_rules
