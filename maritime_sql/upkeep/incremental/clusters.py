"""Brings the results of `clusters` up to date."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from maritime_sql.analyses.clusters.finding import SAMPLE_TICKS
from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Splice
from maritime_sql.tracks.online import delay_s
from maritime_sql.tracks.trips import CALL_SILENCE_S
from maritime_sql.units import duration_s
from maritime_sql.upkeep.incremental.by_time import TimeWindow
from maritime_sql.upkeep.incremental.window import NeedsEverythingError

_STAGE = "upkeep/groups"
_SLOW_GROUP = timedelta(days=1)
"""A guess at how long a group lasts that is too slow to be stored. A longer one costs a second attempt."""


class ClustersWindow(TimeWindow):
    TABLES = frozenset(
        {"groups", "group_members", "group_paths", "top_groups", "class_shares", "sample_trip", "rejects"}
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        options = self.options
        # With so long a gap, the silence that makes a port call depends on it, and so do the trips.
        gaps_s = {self.clock.max_gap_s, self.store.last_writers()["trips.trips"].facts.get("max_gap_s", 0)}
        if options.aligned or options.swept or (len(gaps_s) > 1 and max(gaps_s) >= CALL_SILENCE_S):
            raise NeedsEverythingError("aligned positions, a sweep or interpolation across hours need them")
        cleaning = options.cleaning.with_interval(self.interval_s)
        lasting_s = duration_s(options.min_duration) + options.min_link_s + 2 * self.clock.step_s
        ticks_s = 2 * delay_s(cleaning, options.trip_config(self.interval_s))
        self.reach_back("groups", settling_s=ticks_s + lasting_s, context_s=lasting_s)
        self.from_ts = min(self.from_ts, self.settled_ts - _SLOW_GROUP)

    def followed_back(self, table: str) -> Table:
        """The start of a trip matters only to the sample, which shows its first ticks."""
        events = super().followed_back(table)
        sample = timedelta(seconds=SAMPLE_TICKS * self.clock.step_s + self.clock.max_gap_s)
        return self.starting_from(events, self.from_ts - sample) if table == "trips" else events

    def _completed(self, tables: Mapping[str, Table]) -> Mapping[str, Table]:
        runner, step_s = self.runner, self.clock.step_s
        self.lower_cut(runner.output(_STAGE, "spans", measured=tables["measured"], step_s=step_s))
        made = runner.run(
            _STAGE,
            *("trips", "merged", "numbered", "first_replaced", "added_paths"),
            stored_trips=self.stored("trips.trips"),
            stored_groups=self.stored("groups"),
            fresh_groups=tables["groups"],
            fresh_paths=tables["group_paths"],
            step_s=step_s,
            **self.numbers("groups", tables["groups"]),
        )
        self._trips = made.trips
        members = runner.run(
            "clusters/describe",
            "group_members",
            "classes",
            numbered=made.numbered,
            trips=made.trips,
            step_s=step_s,
        )
        paths = Splice(made.first_replaced, "stored.group_id >= marks.group_id", made.added_paths)
        return {
            "trips": made.trips,
            "groups": runner.output(_STAGE, "groups", merged=made.merged, classes=members.classes),
            "group_members": members.group_members,
            "group_paths": self.spliced("group_paths", paths),
        }

    def finished(self, findings: Findings) -> Findings:
        chosen = self.runner.output(
            "clusters/sample_trip",
            "chosen",
            trips=self._trips,
            step_s=self.clock.step_s,
            most_ticks=SAMPLE_TICKS,
        )
        sample = self.runner.output(
            _STAGE,
            "sample_trip",
            chosen=chosen,
            stored_sample=self.stored("sample_trip"),
            fresh_sample=findings.tables["sample_trip"],
            cuts=self.cuts,
        )
        if chosen.count() and not sample.count():
            raise NeedsEverythingError("an earlier trip has become the sample trip")
        findings.tables = {**findings.tables, "sample_trip": sample}
        return super().finished(findings)
