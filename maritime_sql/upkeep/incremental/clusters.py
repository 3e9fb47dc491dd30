"""Brings the results of `clusters` up to date."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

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
            raise NeedsEverythingError("--aligned, --sweep and a --max-gap of hours need them")
        cleaning = options.cleaning.with_interval(self.interval_s)
        lasting_s = duration_s(options.min_duration) + options.min_link_s + 2 * self.clock.step_s
        ticks_s = 2 * delay_s(cleaning, options.trip_config(self.interval_s))
        self.reach_back("groups", settling_s=ticks_s + lasting_s, context_s=lasting_s)
        self.from_ts = min(self.from_ts, self.settled_ts - _SLOW_GROUP)

    def _completed(self, tables: Mapping[str, Table]) -> Mapping[str, Table]:
        runner = self.runner
        self.lower_cut(runner.output(_STAGE, "spans", measured=tables["measured"], step_s=self.clock.step_s))
        made = runner.run(
            _STAGE,
            *("trips", "groups", "group_members", "first_replaced", "added_paths"),
            stored_trips=self.stored("trips.trips"),
            tracks=tables["vessels"],
            stored_groups=self.stored("groups"),
            fresh_groups=tables["groups"],
            fresh_paths=tables["group_paths"],
            **self.numbers("groups", tables["groups"]),
        )
        paths = Splice(
            made.pop("first_replaced"), "stored.group_id >= marks.group_id", made.pop("added_paths")
        )
        return made | {"group_paths": self.spliced("group_paths", paths)}

    def finished(self, findings: Findings) -> Findings:
        """The sample is the furthest trip of all time. If that is not a recent one, it is the stored one."""
        fresh = findings.tables["sample_trip"]
        assert isinstance(fresh, Table)
        made = self.runner.run(
            _STAGE,
            *("kept_sample", "samples"),
            stored_sample=self.stored("sample_trip"),
            fresh_sample=fresh,
            stored_trips=self.stored("trips.trips"),
            cuts=self.cuts,
        )
        samples = made.samples.record()
        if not samples["is_fresh_whole"]:
            if not samples["is_stored_still_chosen"]:
                raise NeedsEverythingError("an earlier trip has become the sample trip")
            findings.tables = {**findings.tables, "sample_trip": made.kept_sample}
        return super().finished(findings)
