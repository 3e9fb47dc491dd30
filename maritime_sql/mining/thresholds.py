"""Thresholds as exact fractions, so that 7 of 25 meets 0.28."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SETS_MEETING = "SELECT * FROM {sets} WHERE count >= $min_count"
_RULES_MEETING = """SELECT * FROM {rules}
WHERE count >= $min_count
    AND share_at_least(count, antecedent_count, $confidence_over, $confidence_under)
    AND share_at_least(count * $transactions, antecedent_count * consequent_count, $lift_over, $lift_under)"""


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


def sets_meeting(runner: Runner, sets: Table, min_count: int) -> Table:
    return runner.query("mining/sets_meeting", _SETS_MEETING, sets=sets, min_count=min_count).materialize()


def rules_meeting(
    runner: Runner,
    rules: Table,
    transactions: int,
    min_count: int = 0,
    min_confidence: float | Fraction = 0,
    min_lift: float = 0,
) -> Table:
    """A view of the rows of `rules(count, antecedent_count, consequent_count)` that meet the thresholds."""
    return runner.query(
        "mining/rules_meeting",
        _RULES_MEETING,
        portable=True,
        rules=rules,
        transactions=transactions,
        min_count=min_count,
        **as_parameters("confidence", min_confidence),
        # No lift is higher than this, and a larger number could overflow.
        **as_parameters("lift", min(min_lift, transactions + 1)),
    )


def least_confidence(
    min_confidence: float, min_lift: float, consequent_count: int, transactions: int
) -> Fraction:
    """The confidence at which a rule with this right side meets both thresholds.

    >>> least_confidence(0.1, 2.0, 25, 100)
    Fraction(1, 2)
    """
    return max(exact(min_confidence), exact(min_lift) * consequent_count / transactions)


def meets(counts: "NDArray[Any]", totals: "NDArray[Any]", thresholds: Sequence[Fraction]) -> "NDArray[Any]":
    """Whether `counts[row, column] / totals[row]` is at least `thresholds[column]`, for counts in memory.

    >>> import numpy
    >>> meets(numpy.array([[7, 7]]), numpy.array([25]), [exact(0.28), exact(0.2800000001)]).tolist()
    [[True, False]]
    """
    import numpy as np

    shares, rounded = (
        counts / totals[:, None],
        np.array([float(min(each, Fraction(2))) for each in thresholds]),
    )
    passes: NDArray[Any] = shares >= rounded
    # Rounding keeps order, so only a tie can be wrong.
    for row, column in zip(*np.nonzero(shares == rounded), strict=True):
        passes[row, column] = int(counts[row, column]) >= thresholds[column] * int(totals[row])
    return passes


def rounded_down(value: float) -> str:
    """A threshold to suggest: short, and still met by the value.

    >>> rounded_down(0.06789), rounded_down(0.28)
    ('0.067', '0.28')
    """
    scale = Fraction(10) ** (1 - math.floor(math.log10(value)))
    return f"{float(math.floor(exact(value) * scale) / scale):g}"
