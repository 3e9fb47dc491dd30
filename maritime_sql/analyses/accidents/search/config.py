"""The settings of the search for rules."""

from collections.abc import Sequence
from typing import NamedTuple

from maritime_sql.mining.thresholds import least_count
from maritime_sql.options.accidents import AccidentsOptions


class SearchConfig(NamedTuple):
    """Each field is the option of that name."""

    target: Sequence[str]
    min_count: int
    min_confidence: float
    min_lift: float
    max_size: int | None
    keep_redundant: bool
    max_results: int
    method: str
    seed: int
    runs: int
    population: int
    generations: int
    patience: int
    crossover_rate: float
    mutation_rate: float
    affinity_threshold: float
    correction: float
    paper: bool

    @classmethod
    def of(cls, options: AccidentsOptions, records: int) -> "SearchConfig":
        config = cls(*(getattr(options, name) for name in cls._fields))
        return config._replace(min_count=options.min_count or least_count(options.min_support or 0, records))
