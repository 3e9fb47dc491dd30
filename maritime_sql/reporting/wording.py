"""Pieces of sentences."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from maritime_sql.units import listed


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


def percent(share: float) -> str:
    """
    >>> percent(0.456), percent(0.0456), percent(0.998), percent(0.0002)
    ('46%', '4.6%', '99.8%', '0.02%')
    """
    if 0 < share < 0.1:
        return f"{share * 100:.2g}%"
    return f"{min(share, 0.999):.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def only_top(shown: int, total: int, nouns: str, table: str) -> str:
    """Says so where rows are left out."""
    return (
        f"Only {shown:,} of {total:,} {nouns} are shown; the table {table} has them all."
        if shown < total
        else ""
    )


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def rule_label(rule: Mapping[str, Any], name: Callable[[str], str]) -> str:
    """
    >>> rule_label({"antecedent": ["a", "b"], "consequent": ["c"]}, str.upper)
    'If A and B, then C'
    """
    left, right = (listed(list(map(name, rule[side]))) for side in ("antecedent", "consequent"))
    return f"If {left}, then {right}"
