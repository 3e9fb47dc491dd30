"""Quantities as users type them: `500m`, `1nmi`, `15min`, `2h`."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

EARTH_RADIUS_M = 6_371_008.8
NAUTICAL_MILE_M = 1852
KNOT_M_PER_S = NAUTICAL_MILE_M / 3600
DEGREE_M = math.radians(EARTH_RADIUS_M)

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


def chord_m(distance_m: float) -> float:
    """The straight line under a great-circle distance."""
    return 2 * EARTH_RADIUS_M * math.sin(min(distance_m / EARTH_RADIUS_M, math.pi) / 2)


def duration_text(seconds: float) -> str:
    """A duration for a sentence, in its two largest units.

    >>> [duration_text(seconds) for seconds in (45, 600, 6600, 86_400, 200_000)]
    ['45 s', '10 min', '1 h 50 min', '24 h', '2 d 7 h']
    """
    whole_s = round(seconds)
    if whole_s >= 2 * 86_400:
        parts = {"d": whole_s // 86_400, "h": whole_s % 86_400 // 3600}
    elif whole_s >= 3600:
        parts = {"h": whole_s // 3600, "min": whole_s % 3600 // 60}
    else:
        parts = {"min": whole_s // 60, "s": whole_s % 60}
    return " ".join(f"{amount:,} {unit}" for unit, amount in parts.items() if amount) or "0 s"


def length_text(metres: float) -> str:
    """
    >>> [length_text(metres) for metres in (500, 1500, 37_040, 123_456)]
    ['500 m', '1.5 km', '20 nmi', '123.5 km']
    """
    if metres and metres % NAUTICAL_MILE_M == 0:
        return f"{metres / NAUTICAL_MILE_M:,g} nmi"
    return f"{round(metres, 1):g} m" if metres < 1000 else f"{round(metres / 1000, 1):,g} km"


def listed(names: Sequence[str], conjunction: str = "and", most: int = 8) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"], "or"), listed(["a", "b", "c", "d"], most=2)
    ('a', 'a, b or c', 'a, b and 2 more')
    """
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
