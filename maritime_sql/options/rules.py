"""Options of `rules`."""

from dataclasses import dataclass

from maritime_sql.options.base import inherited, option
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.mining import MiningOptions
from maritime_sql.options.reading import ReadingOptions


@dataclass(kw_only=True, eq=False, repr=False)
class RulesOptions(MiningOptions, ReadingOptions, EngineOptions):
    """Find frequent sets and association rules in any table or basket file.

    A table has one row per item of a transaction. If the two columns are not recognised, name them with
    --column transaction=NAME and --column item=NAME.
    """

    EXAMPLE = "rules baskets.csv --baskets --min-support 0.1 --out results"

    baskets: bool = option(False, "Each line of the file is one basket, with no header. See --delimiter.")
    min_support: float | None = inherited(MiningOptions, "min_support", 0.01)
