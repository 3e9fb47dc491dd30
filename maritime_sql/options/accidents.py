"""Options of `load accidents` and `accidents`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, inherited, option, within
from maritime_sql.options.mining import MiningOptions
from maritime_sql.options.reading import ReadingOptions
from maritime_sql.options.run import LoadOptions

_PAPER = {"min_support": 0.2, "min_confidence": 0.8, "min_lift": 0.0, "runs": 10, "level": "factor"}


@dataclass(kw_only=True, eq=False, repr=False)
class AccidentFileOptions(ReadingOptions):
    causes: Sequence[str] = option(
        (),
        "The columns that hold causes. By default, those named like a cause, or else the 0/1 columns.",
        "COLUMN,...",
    )
    separator: str | None = option(
        None,
        "What separates several causes in one field, or 'none'. By default it is found in the data.",
        "TEXT",
    )
    severity: str | None = option(
        None, "A column or SQL expression with up to four values, where higher is worse; or 'none'.", "SQL"
    )
    severity_order: Sequence[str] = option(
        (), "The values of a severity that is text, the mildest first.", "VALUE,..."
    )


@dataclass(kw_only=True, eq=False, repr=False)
class LoadAccidentsOptions(AccidentFileOptions, LoadOptions):
    """Load accidents with their causes, their severity and their other columns.

    The causes may be 0/1 columns, columns of names, a list in one field, or one cause per row. Rows with
    the same id are one accident, and --column accident=NAME says which column is the id.
    """

    EXAMPLE = "load accidents reports.csv --causes cause1,cause2 --severity 'deaths > 0' --db safety.duckdb"

    as_new: bool = option(
        False, "Add a file without ids even if it looks like an edited copy of one that was loaded before."
    )


@dataclass(kw_only=True, eq=False, repr=False)
class AccidentsOptions(AccidentFileOptions):
    """Find the causes and underlying factors that go with the worst accidents.

    Weights turn each accident's causes into a grade for each factor, and the factors are ranked at each
    severity. An immune genetic algorithm searches for rules, and exact search completes them if that fits
    --max-results. The key rules are those that beat chance.
    """

    EXAMPLE = "accidents reports.csv --causes cause1,cause2 --severity 'deaths > 0' --out results"

    weights: FilePath | None = option(
        None,
        "A table of cause, factor and weight, or a matrix of causes by factors. brm and "
        "hfacs are the shipped "
        "tables, and none mines the causes themselves. By default, a shipped table is used if it fits.",
        "FILE",
    )
    estimate_weights: FilePath | None = option(
        None, "Estimate the weights from a sample of accidents that has both causes and factors.", "FILE"
    )
    by: str | None = option(
        None, "Show each rule within each value of this column, and mark the rules that vanish.", "COLUMN"
    )
    compare_ranking: Sequence[str] = option(
        (),
        "Compare the ranking with yours: factors with the most important first, or a file of "
        "factor and rank.",
        "FACTOR,...|FILE",
    )
    bits: int = option(2, "The bits of a factor's grade; 2 gives the grades 0 to 3.", "N", within(1, 4))
    level: Literal["factor", "cause", "both"] = option("both", "What the rules are made of.")
    target: Sequence[str] = option(
        (),
        "The right side of the rules: severity, a factor, a cause, or an item such as "
        "severity=3. Can be repeated.",
        "NAME",
    )
    min_support: float | None = inherited(MiningOptions, "min_support", None)
    min_count: int | None = inherited(MiningOptions, "min_count", 30)
    min_confidence: float = inherited(MiningOptions, "min_confidence", 0.0)
    min_lift: float = inherited(MiningOptions, "min_lift", 1.5)
    max_size: int | None = option(None, "The most items in a rule, on both sides together.", "N", within(2))
    keep_redundant: bool = inherited(MiningOptions, "keep_redundant", False)
    max_results: int = inherited(MiningOptions, "max_results", 1_000_000)
    method: Literal["both", "iga", "exact"] = option(
        "both", "Use the immune genetic algorithm (iga), exact search, or both."
    )
    seed: int = option(0, "The seed of the random numbers. The same seed repeats a run.", "N", within(0))
    runs: int = option(1, "The number of genetic searches, whose rules are pooled.", "N", within(1, 1000))
    population: int = option(
        200, "The number of candidate rules (antibodies) in a generation.", "N", within(2, 2000)
    )
    generations: int = option(500, "The most generations in a search.", "N", within(1, 1_000_000))
    patience: int = option(20, "Stop a search after this many generations with no new rule.", "N", within(1))
    crossover_rate: float = option(
        0.3, "The share of offspring that have two parents.", "SHARE", within(0, 1)
    )
    mutation_rate: float = option(0.9, "The share of offspring that mutate.", "SHARE", within(0, 1))
    affinity_threshold: float = option(
        0.7, "Antibodies count as alike if their affinity is above this.", "AFFINITY", within(0, 1)
    )
    correction: float = option(
        2.0,
        "How strongly similar antibodies are held back: k in fitness * exp(-k * concentration).",
        "K",
        within(0, 100),
    )
    perturbations: int = option(
        100,
        "How often to resample the accidents and vary the weights, which gives the ranking its intervals.",
        "N",
        within(0, 10_000),
    )
    weight_noise: float = option(
        0.5,
        "The most by which a weight is varied. With 0, the intervals show sampling error alone.",
        "SHARE",
        within(0, 0.99),
    )
    paper: bool = option(
        False,
        "Use the accident paper's settings: support 0.2, confidence 0.8, ten searches and factors only.",
    )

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
            raise OptionError(f"Give one of {option_name('min_support')} and {option_name('min_count')}.")
        if self.weights and self.estimate_weights:
            raise OptionError(
                f"Give {option_name('weights')} or {option_name('estimate_weights')}, not both."
            )
