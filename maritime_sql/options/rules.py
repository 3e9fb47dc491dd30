"""Options of `rules`."""

from dataclasses import dataclass

from maritime_sql.options.base import inherited, option
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.mining import MiningOptions
from maritime_sql.options.reading import ReadingOptions


@dataclass(kw_only=True, eq=False, repr=False)
class RulesOptions(MiningOptions, ReadingOptions, EngineOptions):
    """Find frequent sets and association rules in any table or basket file.

    A table has one (transaction, item) a row; --column transaction=NAME and --column item=NAME pick them.
    """

    EXAMPLE = "rules baskets.csv --baskets --min-support 0.1 --out results"

    baskets: bool = option(False, "One basket a line, no header: CSV if it holds a comma, else spaced.")
    min_support: float | None = inherited(MiningOptions, "min_support", 0.01)
