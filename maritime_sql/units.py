"""Quantities as users type them: `500m`, `1nmi`, `15min`, `2h`."""

import re
from fractions import Fraction

EARTH_RADIUS_M = 6_371_008.8
NAUTICAL_MILE_M = 1852

_METRES = {"m": 1, "km": 1000, "nmi": NAUTICAL_MILE_M, "nm": NAUTICAL_MILE_M}
_SECONDS = {"s": 1, "sec": 1, "min": 60, "h": 3600, "hr": 3600, "d": 86_400}
_BYTES = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12, "kib": 2**10, "mib": 2**20, "gib": 2**30}


def _amount(text: str, factors: dict[str, int], examples: str) -> Fraction:
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*([a-z]*)\s*", str(text).lower())
    if match and match[2] in factors:
        return Fraction(match[1]) * factors[match[2]]
    if match and not match[2] and Fraction(match[1]) == 0:
        return Fraction(0)
    raise ValueError(f"{text!r} is not a number with a unit, such as {examples}")


def length_m(text: str) -> float:
    """
    >>> length_m("1nmi"), length_m("0.5 km")
    (1852.0, 500.0)
    """
    return float(_amount(text, _METRES, "500m, 2km or 1nmi"))


def duration_s(text: str) -> int:
    """
    >>> duration_s("1.5h")
    5400
    """
    seconds = _amount(text, _SECONDS, "30s, 15min, 2h or 1d")
    if seconds.denominator != 1:
        raise ValueError(f"{text!r} is not a whole number of seconds")
    return int(seconds)


def size_bytes(text: str) -> int:
    """
    >>> size_bytes("2GB")
    2000000000
    """
    return int(_amount(text, _BYTES, "500MB or 2GB"))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "ship"), counted(1200, "ship")
    ('1 ship', '1,200 ships')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
