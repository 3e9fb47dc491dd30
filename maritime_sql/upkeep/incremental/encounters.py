"""Brings the results of `encounters` up to date."""

from collections.abc import Mapping
from typing import Any

from maritime_sql.engine.tables import Table
from maritime_sql.units import duration_s
from maritime_sql.upkeep.incremental.by_time import TimeWindow

_EVIDENCE_S = 26 * 3600
"""An encounter is explained by the day before and after it, and goes on through short bursts of speed."""


class EncountersWindow(TimeWindow):
    TABLES = frozenset({"encounters", "rejects"})

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        ticks_s = 2 * (self.look_ahead_s + self.clock.max_gap_s + self.clock.step_s)
        joining_s = duration_s(self.options.merge_gap) + duration_s(self.options.min_duration)
        reach_s = ticks_s + max(_EVIDENCE_S, 2 * joining_s)
        self.reach_back("encounters", settling_s=reach_s, context_s=reach_s)

    def followed_back(self, table: str) -> Table:
        """Encounters are found in whole tracks, so no earlier trip, stop or call matters."""
        return self.starting_from(super().followed_back(table), self.from_ts)

    def _completed(self, tables: Mapping[str, Table]) -> Mapping[str, Table]:
        fresh = tables["encounters"]
        self.lower_cut(fresh)
        return self.runner.run(
            "upkeep/encounters",
            stored=self.stored("encounters"),
            fresh=fresh,
            vessels=self.stored("trips.vessels"),
            **self.numbers("encounters", fresh),
        )
