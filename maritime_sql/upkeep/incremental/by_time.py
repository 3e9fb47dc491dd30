"""For results that involve several ships: all that start from one time on are made anew."""

from datetime import datetime, timedelta
from typing import Any

from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Findings
from maritime_sql.results.stores import stores_of
from maritime_sql.upkeep.incremental.window import Window, WindowTooShortError

_GROWTH = 4


class TimeWindow(Window):
    def reach_back(self, table: str, *, settling_s: int, context_s: int) -> None:
        """A result is final `settling_s` after its end, and depends on the `context_s` before its start."""
        self.settled_ts = self.changed_ts - timedelta(seconds=settling_s)
        self._context = timedelta(seconds=context_s)
        unsettled = self.runner.output(
            "upkeep/by_time", "unsettled", stored=self.stored(table), settled_ts=self.settled_ts
        )
        self.cut_ts: datetime = min(unsettled.row()[0] or self.settled_ts, self.settled_ts)
        self.from_ts = self.cut_ts - self._context

    def starting_from(self, table: Table, first_ts: datetime) -> Table:
        later = "SELECT * FROM {events} WHERE start_ts >= $first_ts"
        return self.runner.query("starting_from", later, events=table, first_ts=first_ts)

    def lower_cut(self, found: Table) -> None:
        """Put the cut before each of `found(start_ts, end_ts)` that may still change."""
        unsettled = self.runner.output(
            "upkeep/by_time", "unsettled", stored=found, settled_ts=self.settled_ts
        )
        self.cut_ts = min(unsettled.row()[0] or self.cut_ts, self.cut_ts)
        if self.cut_ts - self._context < self.from_ts:
            self.from_ts = self.settled_ts - _GROWTH * (self.settled_ts - self.cut_ts) - self._context
            raise WindowTooShortError

    def numbers(self, table: str, fresh: Table) -> dict[str, Any]:
        """`kept` and `skipped`: how many stored and fresh results start before the cut."""
        sides = {"stored": self.stored(table), "fresh": fresh}
        return self.runner.output("upkeep/by_time", "numbers", cut_ts=self.cut_ts, **sides).record()

    def finished(self, findings: Findings) -> Findings:
        stores_of(self.runner).tracks = None  # The refresh of `trips` has stored them.
        return super().finished(findings)
