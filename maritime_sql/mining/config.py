"""What the rule engine is asked to find."""

from typing import NamedTuple

from maritime_sql.options.mining import Denominator, ItemsetKind, MiningOptions

UNLIMITED = 2**31 - 1


class MiningConfig(NamedTuple):
    """The first fields are those of `MiningOptions`, which explains them.

    With no support or no confidence threshold, the co-occurrence paper's rule takes it from the data.
    """

    min_support: float | None = None
    min_count: int | None = None
    min_confidence: float | None = MiningOptions.min_confidence
    min_lift: float = MiningOptions.min_lift
    max_size: int | None = None
    itemsets: ItemsetKind = MiningOptions.itemsets
    target: tuple[str, ...] = ()
    max_consequent: int = MiningOptions.max_consequent
    keep_redundant: bool = False
    rules: bool = True
    denominator: Denominator = MiningOptions.denominator
    max_results: int = MiningOptions.max_results
    list_transactions: bool = False
    min_size: int = 1
    """The fewest items in a listed set."""
    confident_sets: bool = False
    """Under a shrinking denominator, a set also needs one confident rule, as in DQCPEA."""
    count_candidates: bool = False
    """Also record the counts and confidences of the candidates that miss the thresholds."""

    @staticmethod
    def of(options: MiningOptions) -> "MiningConfig":
        given = {name: getattr(options, name) for name in MiningConfig._fields if hasattr(options, name)}
        return MiningConfig(**given)._replace(target=tuple(options.target))

    @property
    def size_limit(self) -> int:
        return min(self.max_size or UNLIMITED, UNLIMITED)
