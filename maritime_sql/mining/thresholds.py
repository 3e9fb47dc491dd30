"""Thresholds as exact fractions, so that 7 of 25 meets 0.28."""

import math
from fractions import Fraction

WILSON_Z = 1.959963984540054
"""Standard deviations on each side of a 95% interval."""


def exact(threshold: float | Fraction) -> Fraction:
    """The fraction that a float stands for.

    >>> exact(0.28), exact(5 / 6)
    (Fraction(7, 25), Fraction(5, 6))
    """
    if isinstance(threshold, float):
        simple = Fraction(threshold).limit_denominator(10**9)
        threshold = simple if float(simple) == threshold else Fraction(repr(threshold))
    # Products of this with two counts must fit SQL's 38 digits.
    return Fraction(threshold).limit_denominator(10**17)


def least_count(support: float | Fraction, transactions: int) -> int:
    """The smallest count that meets a support. A set that occurs nowhere never does.

    >>> least_count(0.28, 25)
    7
    """
    return max(1, math.ceil((support if isinstance(support, Fraction) else exact(support)) * transactions))


def as_parameters(name: str, threshold: float | Fraction) -> dict[str, int]:
    """`$<name>_over` and `$<name>_under`, for a step that cross-multiplies."""
    fraction = exact(threshold)
    return {f"{name}_over": fraction.numerator, f"{name}_under": fraction.denominator}


def rounded_down(value: float) -> str:
    """A threshold to suggest: short, and still met by the value.

    >>> rounded_down(0.06789), rounded_down(0.28)
    ('0.067', '0.28')
    """
    scale = Fraction(10) ** (1 - math.floor(math.log10(value)))
    return f"{float(math.floor(exact(value) * scale) / scale):g}"
