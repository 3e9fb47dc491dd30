"""Chooses the groups for a top list, which would otherwise be filled by variants of a few sets of ships."""

from collections.abc import Iterable, Sequence

MOST_LISTED = 50
MOST_EXAMINED = 20_000


def without_variants(groups: Iterable[tuple[int, Sequence[str]]]) -> list[int]:
    """The ids of the groups, best first, that are no variant of a better one that is listed.

    Two groups are variants if they share more than half of the ships of the smaller one.

    >>> without_variants([(7, "abcd"), (3, "abce"), (5, "abxy"), (9, "xyz")])
    [7, 5]
    """
    listed: dict[int, set[str]] = {}
    for group_id, members in groups:
        ships = set(members)
        if all(2 * len(ships & others) <= min(len(ships), len(others)) for others in listed.values()):
            listed[group_id] = ships
            if len(listed) == MOST_LISTED:
                break
    return list(listed)
