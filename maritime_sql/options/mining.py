"""Options of the rule engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from maritime_sql.errors import OptionError
from maritime_sql.options.base import Options, option, within

ItemsetKind = Literal["all", "closed", "maximal"]
Denominator = Literal["fixed", "touching", "containing"]


@dataclass(kw_only=True, eq=False, repr=False)
class MiningOptions(Options):
    min_support: float | None = option(None, "The least share of transactions.", "SHARE", within(0, 1))
    min_count: int | None = option(None, "The least number of transactions.", "N", within(1))
    min_confidence: float | None = option(0.5, "The least confidence of a rule.", "SHARE", within(0, 1))
    min_lift: float = option(0.0, "The least lift of a rule.", "RATIO", within(0))
    max_size: int | None = option(None, "The most items in a set or rule.", "N", within(1))
    itemsets: ItemsetKind = option("all", "Which frequent sets to list.")
    target: Sequence[str] = option((), "Only rules with this item on the right. Can be repeated.", "ITEM")
    max_consequent: int = option(1, "The most items on the right of a rule.", "N", within(1))
    keep_redundant: bool = option(False, "Keep rules that a shorter left side gives as confidently.")
    rules: bool = option(True, "Find rules as well as sets.")
    denominator: Denominator = option("fixed", "What support is divided by at each level.")
    max_results: int = option(5_000_000, "Refuse a run with more sets or rules than this.", "N", within(1))
    list_transactions: bool = option(False, "Also list the transactions behind each set and rule.")

    @classmethod
    def from_given(cls, given: Mapping[str, Any]) -> Any:
        """One support threshold replaces the other's default."""
        named = [name for name in ("min_support", "min_count") if given.get(name) is not None]
        if len(named) == 2:
            raise OptionError("Give --min-support or --min-count, not both.")
        unset = dict.fromkeys(("min_support", "min_count") if named else ())
        return super().from_given({**unset, **given})

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.denominator != "fixed" and self.itemsets != "all":
            raise OptionError(f"--denominator {self.denominator} needs --itemsets all.")
        if self.denominator != "fixed" and self.min_count is not None:
            raise OptionError(f"--denominator {self.denominator} needs --min-support in place of a count.")
