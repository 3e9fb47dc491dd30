"""The short list: rules that chance does not explain, and that each tell something new."""

from collections import defaultdict

import numpy as np

from maritime_sql.analyses.accidents.search.space import Array, Space
from maritime_sql.engine.runner import Runner

_SIGNIFICANCE = 0.05
_SHARPER = 1.25


def pick_key_rules(runner: Runner, space: Space, bits: int) -> list[int]:
    """Go from short rules to long, and take each with one item on the left, with accidents that are mostly
    new to the list, or with a clearly higher confidence than the key rules within it.

    Factors and causes each explain the accidents in their own terms. A rule across both must add to both.
    """
    number = {label: at for at, label in enumerate(space.labels)}
    covered: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros_like(space.bitmaps[0]))
    taken: dict[str, list[tuple[set[str], float]]] = defaultdict(list)
    key_rules = []
    candidates = runner.rows(
        "accidents/key_candidates", significance=_SIGNIFICANCE, high_level=2 ** (bits - 1)
    )
    for rule_id, level, left, right, count, confidence, confidence_low in candidates:
        held = np.bitwise_and.reduce(space.bitmaps[[number[item] for item in (*left, right)]])
        within = [shorter for items, shorter in taken[right] if items.issubset(left)]
        if within:
            is_key = level != "cross" and confidence_low >= _SHARPER * max(within)
        else:
            is_key = (len(left) == 1 and level != "cross") or 2 * space.records_in(
                held & ~covered[level, right]
            ) > count
        if is_key:
            key_rules.append(rule_id)
            taken[right].append((set(left), confidence))
            covered[level, right] |= held
            covered["cross", right] |= held
    return key_rules
