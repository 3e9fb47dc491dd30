"""Reads a piece of input, and sorts its rows into accepted and late ones."""

from typing import Any

from maritime_sql.analyses.clusters.online.state import State
from maritime_sql.analyses.clusters.summary import utc_time
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.ais import AisInput
from maritime_sql.units import counted, duration_text

_FEED_PATIENCE_MINUTES = 60
"""A feed that is mostly late is stopped once its late rows come from more minutes than this."""


class Intake:
    """Counts what became of the rows of one run."""

    def __init__(self, runner: Runner, state: State, lateness_s: int, *, is_feed: bool) -> None:
        self._runner, self._state, self._lateness_s, self._is_feed = runner, state, lateness_s, is_feed
        self.late = state.no_rows("pending")
        self.unread = runner.output("clusters/online_intake", "none_unread")
        self.n_accepted = self._n_lost = self._lost_minutes = 0

    def take(self, ais: AisInput) -> tuple[Table, Table]:
        """Move the feed time on, and return the accepted rows and the details of all ships so far."""
        state, progress = self._state, self._state.progress
        sorted_rows = self._runner.run(
            "clusters/online_intake",
            *("totals", "accepted", "late", "next_leaders", "next_details", "newly_seen"),
            positions=ais.positions,
            ships=ais.vessels.materialize(),
            details=state["details"],
            leaders=state["leaders"],
            seen=state["seen"],
            order_matters=self._is_feed and self._disorder_s(ais.positions) > self._lateness_s,
            feed_time_s=progress.feed_time_s,
            lateness_s=self._lateness_s,
        )
        if ais.rejects.count():
            self.unread = self._runner.union([self.unread, ais.rejects]).materialize()
        self.n_accepted += sorted_rows.accepted.count()
        if sorted_rows.late.count():
            self.late = self._runner.union([self.late, sorted_rows.late]).materialize()
            self._n_lost, self._lost_minutes = self._runner.output(
                "clusters/online_intake", "late_totals", all_late=self.late, seen=state["seen"]
            ).row()
        if not self._is_feed or self._lost_minutes > _FEED_PATIENCE_MINUTES:
            self.refuse_if_mostly_late()
        progress.feed_time_s, progress.newest_s, first_hour_s = sorted_rows.totals.row()
        hours_s = [hour_s for hour_s in (progress.first_hour_s, first_hour_s) if hour_s is not None]
        progress.first_hour_s = min(hours_s, default=None)
        progress.ids_are_mmsi = ais.ids_are_mmsi
        state.replace("leaders", sorted_rows.next_leaders)
        state.add("seen", sorted_rows.newly_seen)
        state.replace("details", sorted_rows.next_details)
        return sorted_rows.accepted, sorted_rows.next_details

    def refuse_if_mostly_late(self) -> None:
        """Rows that an earlier run accepted are no loss, so they do not count as late."""
        feed_time_s = self._state.progress.feed_time_s
        if feed_time_s is not None and self._n_lost > self.n_accepted + self._n_repeated():
            raise InputError(
                f"Most of the input is too late: {counted(self._n_lost, 'position')} of "
                f"{self.n_accepted + self.late.count():,} came more than {duration_text(self._lateness_s)} "
                f"behind {utc_time(feed_time_s)} UTC, which the feed had reached. "
                f"{'' if self._is_feed else 'The state is unchanged. '}Give the input to a new state in time "
                f"order or with a longer {option_name('lateness')}, or leave out the late rows with "
                f"{option_name('start')}."
            )

    def facts(self) -> dict[str, Any]:
        return {
            "accepted": self.n_accepted,
            "unread": self.unread.count() if self._is_feed else 0,
            "late": self._n_lost,
            "repeated": self._n_repeated(),
            "lateness_s": self._lateness_s,
        }

    def _disorder_s(self, positions: Table) -> int:
        return int(self._runner.output("clusters/online_intake", "disorder", positions=positions).row()[0])

    def _n_repeated(self) -> int:
        return self.late.count() - self._n_lost
