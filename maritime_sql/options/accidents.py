"""Options of `load accidents` and `accidents`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from maritime_sql.errors import OptionError
from maritime_sql.options.base import FilePath, inherited, option, within
from maritime_sql.options.mining import MiningOptions
from maritime_sql.options.reading import ReadingOptions

_PAPER = {"min_support": 0.2, "min_confidence": 0.8, "min_lift": 0.0, "runs": 10, "level": "factor"}


@dataclass(kw_only=True, eq=False, repr=False)
class LoadAccidentsOptions(ReadingOptions):
    """Load accidents with their causes and severity.

    Causes may be 0/1 columns, columns of names, a list in a cell, or one a row. Rows with one id are one
    accident; --column accident=NAME picks the id.
    """

    EXAMPLE = "load accidents reports.csv --causes cause1,cause2 --severity 'deaths > 0' --db safety.duckdb"

    causes: Sequence[str] = option(
        (), "The cause columns; by default those named like a cause, else the 0/1 columns.", "COLUMN,..."
    )
    separator: str | None = option(
        None, "What divides causes in a cell, or 'none'; found in the data by default.", "TEXT"
    )
    severity: str | None = option(
        None, "A column or SQL expression with up to four levels, or 'none'. Higher is worse.", "SQL"
    )
    severity_order: Sequence[str] = option((), "A text severity's values, mildest first.", "VALUE,...")


@dataclass(kw_only=True, eq=False, repr=False)
class AccidentsOptions(LoadAccidentsOptions):
    """Find the causes and underlying factors that go with the worst accidents.

    Weights turn each accident's causes into factor levels. An immune genetic algorithm searches for rules,
    and exact search completes them where that fits --max-results.
    """

    EXAMPLE = "accidents reports.csv --causes cause1,cause2 --severity 'deaths > 0' --out results"

    weights: FilePath | None = option(
        None,
        "A table of cause, factor, weight; or brm, hfacs or none. By default, a shipped one that fits.",
        "FILE",
    )
    bits: int = option(2, "Bits of a factor's level: 2 gives levels 0 to 3.", "N", within(1, 4))
    level: Literal["factor", "cause", "both"] = option("both", "What rules are made of.")
    target: Sequence[str] = option(
        (), "The right side: severity, a factor, a cause or an item like severity=3. Can be repeated.", "NAME"
    )
    min_support: float | None = inherited(MiningOptions, "min_support", None)
    min_count: int | None = inherited(MiningOptions, "min_count", 30)
    min_confidence: float = inherited(MiningOptions, "min_confidence", 0.0)
    min_lift: float = inherited(MiningOptions, "min_lift", 1.5)
    max_size: int | None = option(None, "The most items in a rule, both sides together.", "N", within(2))
    keep_redundant: bool = inherited(MiningOptions, "keep_redundant", False)
    max_results: int = inherited(MiningOptions, "max_results", 1_000_000)
    method: Literal["both", "iga", "exact"] = option("both", "The genetic search, exact search, or both.")
    seed: int = option(0, "The same seed repeats a run.", "N", within(0))
    runs: int = option(1, "Independent searches, whose rules are pooled.", "N", within(1, 1000))
    population: int = option(200, "Antibodies in a generation.", "N", within(2, 2000))
    generations: int = option(500, "The most generations of a search.", "N", within(1, 1_000_000))
    patience: int = option(20, "Stop after this many generations with no new rule.", "N", within(1))
    crossover_rate: float = option(0.3, "The share of offspring with two parents.", "SHARE", within(0, 1))
    mutation_rate: float = option(0.9, "The share of offspring that mutate.", "SHARE", within(0, 1))
    affinity_threshold: float = option(0.7, "Antibodies above this are alike.", "AFFINITY", within(0, 1))
    correction: float = option(2.0, "k in fitness * exp(-k * concentration).", "K", within(0, 100))
    perturbations: int = option(
        100, "Reweightings that test the ranking's stability.", "N", within(0, 10_000)
    )
    weight_noise: float = option(
        0.5, "The most that one of them changes a weight by.", "SHARE", within(0, 0.99)
    )
    paper: bool = option(False, "The paper's settings: support 0.2, confidence 0.8, ten runs, factors only.")

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        implied: dict[str, Any] = dict(_PAPER) if given.get("paper") else {}
        if given.get("min_count") is not None:
            return implied | {"min_support": None}
        has_support = (implied | dict(given)).get("min_support") is not None
        return implied | ({"min_count": None} if has_support else {})

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.min_support is None) == (self.min_count is None):
            raise OptionError("Give one of --min-support and --min-count.")
