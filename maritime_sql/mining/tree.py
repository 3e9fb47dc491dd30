"""The tables that a search fills, level by level.

`sets` is a tree of the sets found, `level` holds the newest of them, and `links` ties each set to its subsets
of one item less. Closed sets and rules are read off these.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.errors import BudgetError

UNLIMITED = 2**31 - 1


class Level(NamedTuple):
    candidates: int
    frequent: int
    denominator: int


@dataclass
class Tree:
    runner: Runner
    max_results: int
    max_surplus: int | None
    """Drop a set that is more than this many items from a generator. None keeps all, and makes no links."""
    advice: str
    """What to change when the budget is passed."""
    levels: list[Level] = field(default_factory=list)
    size: int = 0
    held: int = 0
    _last_node: int = 0

    def plant(self) -> int:
        """Start from the table `items`, and return their number."""
        self.held = self._last_node = self.runner.table("mining/single_sets", "sets")
        if self.max_surplus is not None:
            self.runner.table("mining/single_links", "links")
        self.size = 1
        self.check_budget(0)
        return self.held

    def grow(self) -> int:
        """Make the table `counted` the next level, and return how many of its sets are kept."""
        runner = self.runner
        self.size += 1
        values = {"size": self.size, "max_surplus": self.max_surplus or UNLIMITED}
        kept = runner.table("mining/numbered_level", "level", last_node=self._last_node, **values)
        self._last_node += kept
        if self.max_surplus is not None:
            runner.table("mining/new_links", **values)
            kept = runner.table("mining/lean_level", "level", **values)
            runner.append("mining/kept_links", "links")
        runner.append("mining/level_sets", "sets", **values)
        self.held += kept
        self.check_budget(0)
        return kept

    def check_budget(self, more: int) -> None:
        if self.held + more > self.max_results:
            size = self.size + bool(more)
            raise self.refusal(f"The search reached {self.held + more:,} frequent sets at size {size}")

    def refusal(self, cause: str) -> BudgetError:
        return BudgetError(f"{cause}, past --max-results {self.max_results:,}. {self.advice}")
