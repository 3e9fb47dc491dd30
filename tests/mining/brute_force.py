"""The definitions of the rule engine, read as plainly as possible."""

from fractions import Fraction
from itertools import combinations


def count(baskets, items):
    return sum(items <= basket for basket in baskets)


def subsets(items, sizes):
    return [frozenset(chosen) for size in sizes for chosen in combinations(sorted(items), size)]


def frequent_sets(baskets, min_count):
    universe = frozenset().union(*baskets)
    counts = {items: count(baskets, items) for items in subsets(universe, range(1, len(universe) + 1))}
    return {items: found for items, found in counts.items() if found >= min_count}


def of_kind(frequent, kind):
    def is_covered(items):
        return any(
            items < other and (kind == "maximal" or frequent[other] == frequent[items]) for other in frequent
        )

    return {items: found for items, found in frequent.items() if kind == "all" or not is_covered(items)}


def shrinking_sets(baskets, denominator, support, set_confidence=None, max_size=99):
    """Each kept set with its count, and each level's (candidates, kept, denominator)."""
    kept, levels, left = {}, [], list(baskets)
    candidates = set(subsets(frozenset().union(*baskets), [1]))
    while candidates and len(levels) < max_size:
        holds = (lambda c, b: c & b) if denominator == "touching" else (lambda c, b: c <= b)
        left = [basket for basket in left if any(holds(candidate, basket) for candidate in candidates)]
        level = {items: count(left, items) for items in candidates}
        level = {items: n for items, n in level.items() if n and Fraction(n, len(left)) >= support}
        if set_confidence is not None and levels:
            level = {
                items: n
                for items, n in level.items()
                if any(Fraction(n, count(baskets, items - {item})) >= set_confidence for item in items)
            }
        kept |= level
        levels.append((len(candidates), len(level), len(left)))
        candidates = {a | b for a, b in combinations(level, 2) if len(a | b) == len(a) + 1}
    return kept, levels


def rules(baskets, sets, confidence, lift=0, max_consequent=1, keep_redundant=False, target=()):
    """The count of each (left side, right side) that passes."""

    def confidence_of(left, right):
        return Fraction(count(baskets, left | right), count(baskets, left))

    found = {}
    for items, joint in sets.items():
        for right in subsets(items, range(1, min(max_consequent, len(items) - 1) + 1)):
            left = items - right
            own = confidence_of(left, right)
            if own < confidence or own * len(baskets) / count(baskets, right) < lift:
                continue
            if target and not right & set(target):
                continue
            shorter = subsets(left, range(1, len(left)))
            if keep_redundant or all(confidence_of(other, right) < own for other in shorter):
                found[left, right] = joint
    return found
