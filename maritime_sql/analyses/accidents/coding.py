"""Cross-level coding: from an accident's causes to a grade for each factor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.patterns import Patterns
from maritime_sql.analyses.accidents.weights import Weight
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table


@dataclass(frozen=True)
class Coding:
    """The way in which a run codes accidents, whether real, resampled or shuffled."""

    weights: Sequence[Weight]
    """In order of cause and factor."""
    has_weights: bool
    """Without weights each cause stands for a factor of its own, so that the causes can be ranked."""
    top_grade: int
    least_grade: int
    """The grade that any score above zero gets, and the lowest grade that is an item."""
    with_factors: bool
    with_causes: bool

    @classmethod
    def of_weights(cls, weights: Sequence[Weight], bits: int, level: str, *, as_in_paper: bool) -> "Coding":
        least_grade = 0 if as_in_paper else 1
        return cls(sorted(weights), True, 2**bits - 1, least_grade, level != "cause", level != "factor")

    @classmethod
    def of_causes(cls, causes: Sequence[str]) -> "Coding":
        return cls([Weight(cause, cause, 1.0) for cause in sorted(causes)], False, 1, 1, False, True)

    def run(self, runner: Runner, patterns: Patterns, *outputs: str, **arguments: object) -> Outputs:
        """Outputs of the stage `accidents/coding`."""
        return runner.run(
            "accidents/coding",
            *outputs,
            **patterns._asdict(),
            **arguments,
            has_weights=self.has_weights,
            top_grade=self.top_grade,
            least_grade=self.least_grade,
            with_factors=self.with_factors,
            with_causes=self.with_causes,
        )

    def drawn_weights(self, runner: Runner, first_draw: int = 0, multipliers: Array | None = None) -> Table:
        """The weights as given, or once for each row of multipliers."""
        multipliers = np.ones((1, len(self.weights))) if multipliers is None else multipliers
        draw, place = np.indices(multipliers.shape).reshape(2, -1)
        factors = [each.factor for each in self.weights]
        columns = {
            "draw": first_draw + draw,
            "cause": pyarrow.array([each.cause for each in self.weights], pyarrow.string()).take(place),
            "factor": pyarrow.array(factors, pyarrow.string()).take(place),
            "factor_no": np.unique(factors, return_inverse=True)[1][place],
            "labels": pyarrow.array([each.labels for each in self.weights], pyarrow.float64()).take(place),
            "weight": (multipliers * [each.weight for each in self.weights]).ravel(),
        }
        return runner.from_arrow("drawn_weights", pyarrow.table(columns))
