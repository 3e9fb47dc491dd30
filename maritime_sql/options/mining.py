"""Options of the rule engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import Options, option, within

ItemsetKind = Literal["all", "closed", "maximal"]
Denominator = Literal["fixed", "touching", "containing"]


@dataclass(kw_only=True, eq=False, repr=False)
class MiningOptions(Options):
    min_support: float | None = option(
        None, "The least share of transactions that must hold a set.", "SHARE", within(0, 1)
    )
    min_count: int | None = option(
        None, "The least number of transactions that must hold a set, in place of a share.", "N", within(1)
    )
    min_confidence: float | None = option(
        0.5,
        "Of the transactions with a rule's left side, the least share that must have its right side too.",
        "SHARE",
        within(0, 1),
    )
    min_lift: float = option(
        0.0, "The least lift of a rule. Chance alone gives a lift of 1.", "RATIO", within(0)
    )
    max_size: int | None = option(None, "The most items in a set or rule.", "N", within(1))
    itemsets: ItemsetKind = option(
        "all",
        "Which frequent sets to list. A closed set has no larger set with the same count, and a maximal set "
        "has no larger set that is frequent.",
    )
    target: Sequence[str] = option(
        (), "Keep only rules with this item on the right. Can be repeated.", "ITEM"
    )
    max_consequent: int = option(1, "The most items on the right of a rule.", "N", within(1))
    keep_redundant: bool = option(False, "Keep a rule even if a shorter left side is at least as confident.")
    rules: bool = option(True, "Find rules as well as sets.")
    denominator: Denominator = option(
        "fixed",
        "What support is a share of: all transactions (fixed), or, as in the papers, those that hold part of "
        "a candidate (touching) or all of one (containing).",
    )
    max_results: int = option(5_000_000, "Refuse a run with more sets or rules than this.", "N", within(1))
    list_transactions: bool = option(False, "Also list the transactions behind each set and rule.")

    @classmethod
    def from_given(cls, given: Mapping[str, Any]) -> Any:
        """One support threshold replaces the other's default."""
        named = [name for name in ("min_support", "min_count") if given.get(name) is not None]
        if len(named) == 2:
            raise OptionError(f"Give {option_name('min_support')} or {option_name('min_count')}, not both.")
        unset = dict.fromkeys(("min_support", "min_count") if named else ())
        return super().from_given({**unset, **given})

    def __post_init__(self) -> None:
        super().__post_init__()
        denominator = option_name("denominator", self.denominator)
        if self.denominator != "fixed" and self.itemsets != "all":
            raise OptionError(f"{denominator} needs {option_name('itemsets', 'all')}.")
        if self.denominator != "fixed" and self.min_count is not None:
            raise OptionError(f"{denominator} needs {option_name('min_support')} in place of a count.")
