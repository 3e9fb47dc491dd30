"""Pieces of sentences."""

from collections.abc import Sequence
from datetime import datetime


def listed(names: Sequence[str], most: int = 3) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"]), listed("abcde")
    ('a', 'a, b and c', 'a, b and 3 more')
    """
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(name: str) -> str:
    return f"\u201c{name}\u201d"


def day(time: datetime) -> str:
    return f"{time.day} {time:%B %Y}"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def period(first: datetime, last: datetime) -> str:
    """
    >>> period(datetime(2020, 12, 1), datetime(2020, 12, 7))
    'from 1 to 7 December 2020'
    """
    if first.date() == last.date():
        return f"on {day(first)}"
    start = first.day if (first.year, first.month) == (last.year, last.month) else day(first)
    return f"from {start} to {day(last)}"


def lasting(seconds: float) -> str:
    """
    >>> lasting(1500), lasting(9000)
    ('25 min', '2.5 h')
    """
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def percent(share: float) -> str:
    """
    >>> percent(0.456), percent(0.0456), percent(0.998), percent(0.0002)
    ('46%', '4.6%', '99.8%', '0.02%')
    """
    if 0 < share < 0.1:
        return f"{share * 100:.2g}%"
    return f"{min(share, 0.999):.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def only_top(shown: int, total: int, nouns: str, order: str, table: str) -> str:
    """Says so where rows are left out."""
    if shown >= total:
        return ""
    return (
        f"Only the top {shown:,} of {total:,} {nouns} are shown, by {order}; the table {table} has them all."
    )


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
