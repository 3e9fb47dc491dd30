"""The recent fixes that an analysis reads again, and what the three analyses have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any, ClassVar, Self

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Splice, Store
from maritime_sql.results.stores import stores_of
from maritime_sql.tracks.stops import MIN_STOP_S
from maritime_sql.tracks.transmitters import MAX_TRANSMITTERS
from maritime_sql.tracks.trips import APPROACH_S, CALL_SILENCE_S
from maritime_sql.units import duration_s

_LARGEST_SHARE = 0.6
"""A window with more of the fixes than this saves too little."""
_HORIZON = timedelta(days=28)
"""Most ships need no fix from longer ago than this. It affects only the speed."""
_SETTLING_HOURS = 4
"""A run of two fixes becomes a trip with its third, and a short pause becomes a stop."""
_WARMING_HOURS = 16
"""Whether a ship lies still is judged by its ten fixes before."""


class NeedsEverythingError(Exception):
    """Only a run on all the fixes is sure to be right. Its argument says why, as a clause."""


class WindowTooShortError(Exception):
    """The window has been made longer, and the analysis must run again."""


class Window(ABC):
    TABLES: ClassVar[frozenset[str]]
    """The results that are known to be whole after `completed`. Any other calls for a full run."""

    positions: Table
    cuts: Table

    def __init__(
        self, runner: DuckRunner, store: Store, earlier: Run, options: Any, changed_ts: datetime
    ) -> None:
        self.runner, self.store, self.earlier, self.options = runner, store, earlier, options
        self.changed_ts = changed_ts
        trips_run = store.last_writers()["trips.trips"]
        self.interval_s = earlier.provenance["choices"].get("reporting_interval_s")
        # With another --min-stop, the stored stops are not those that harbours are found from.
        if not self.interval_s or duration_s(trips_run.parameters["min_stop"]) not in (0, MIN_STOP_S):
            raise NeedsEverythingError("the stored stops are not of the length that harbours are found from")
        self.clock = options.clock(self.interval_s)
        self.look_ahead_s: int = options.cleaning.with_interval(self.interval_s).look_ahead_s
        self.from_ts = changed_ts - timedelta(seconds=2 * self.look_ahead_s)
        """From this time on, the window gives the fixes and trips of a full run."""
        self._doubtful_ids: list[str] = []
        self._recent_facts: set[str] = set()

    def stored(self, table: str) -> Table:
        """By `schema.table`, or a table of this analysis by its name alone."""
        name = table if "." in table else f"{self.earlier.schema}.{table}"
        if name not in self.store.sources:
            raise NeedsEverythingError(f"the store lacks {name}")
        return self.store.read(name)

    def followed_back(self, table: str) -> Table:
        """The stored trips, stops or port calls that the window must hold whole if they reach into it."""
        return self.stored(f"trips.{table}")

    def opened(self) -> Self:
        silence_s = max(CALL_SILENCE_S, self.clock.max_gap_s + 1)
        run_stage = partial(
            self.runner.run,
            "upkeep/window",
            positions=self.stored("ais.positions"),
            hulls=self.stored("ais.vessels"),
            vessels=self.stored("trips.vessels"),
            trips=self.followed_back("trips"),
            stops=self.followed_back("stops"),
            rejects=self.stored("trips.rejects"),
            calls=self.followed_back("port_calls"),
            from_ts=self.from_ts,
            # A ship that fell silent in port makes a call once the data has gone on long enough.
            active_ts=self.from_ts - timedelta(seconds=silence_s),
            horizon_ts=self.from_ts - _HORIZON,
            doubtful_ids=self._doubtful_ids,
            settling_hours=_SETTLING_HOURS,
            warming_hours=_WARMING_HOURS,
            warming_s=2 * self.look_ahead_s,
            approach_s=APPROACH_S,
            most_tracks=MAX_TRANSMITTERS,
        )
        made = run_stage("cuts", "starts", "beyond_horizon", "has_odd_ids", far_ids=None)
        if far_ids := [vessel_id for (vessel_id,) in made.beyond_horizon.rows()]:
            made |= run_stage("cuts", "starts", far_ids=far_ids)
        made |= run_stage("recent_positions", starts=made.starts, far_ids=far_ids)
        if made.recent_positions.count() > _LARGEST_SHARE * self.store.count("ais.positions"):
            raise NeedsEverythingError("the new ones bear on most of the others")
        if made.has_odd_ids.row()[0]:
            raise NeedsEverythingError("a loaded id ends in # and a number, as a second ship's does")
        self.positions, self.cuts = made.recent_positions, made.cuts
        self.positions.fingerprint = None  # Nothing that is made from a window is worth keeping.
        return self

    def all_stops(self, stops: Table, vessels: Table) -> Table:
        return self.runner.output(
            "upkeep/trips",
            "all_stops",
            stored_stops=self.stored("trips.stops"),
            found_stops=stops,
            tracks=vessels,
            cuts=self.cuts,
        )

    def completed(self, tables: Mapping[str, Table], facts: Iterable[str]) -> Mapping[str, Table]:
        self._recent_facts = set(facts)
        if tracks := stores_of(self.runner).tracks:
            shared = self.runner.output(
                "upkeep/trips", "new_shared_ids", tracks=tracks.vessels, cuts=self.cuts
            )
            self.read_whole(vessel_id for (vessel_id,) in shared.rows())
        return {**tables, **self._completed(tables)}

    @abstractmethod
    def _completed(self, tables: Mapping[str, Table]) -> Mapping[str, Table]:
        """The tables that change."""

    def finished(self, findings: Findings) -> Findings:
        """The findings with all their rejects, and without the figures that are of the window alone."""
        if not self._recent_facts or {name for name, rows in findings.tables.items() if rows} - self.TABLES:
            raise NeedsEverythingError("its options ask for tables about all of the time")
        fresh = findings.tables["rejects"]
        added = self.runner.output(
            "upkeep/fixes", "recent_rejects", stored=self.stored("rejects"), fresh=fresh, cuts=self.cuts
        )
        findings.tables = {**findings.tables, "rejects": self.spliced("rejects", self.after_cuts(added))}
        # What is the same as before is a setting, or a count that the recent fixes do not change.
        findings.facts = {
            name: value
            for name, value in findings.facts.items()
            if name not in self._recent_facts or value == self.earlier.facts.get(name)
        }
        findings.summary = [
            f"Brought the results of {self.earlier.finished_ts:%Y-%m-%d %H:%M} UTC up to date with the "
            f"positions from {self.changed_ts:%Y-%m-%d %H:%M} UTC on. "
            f"There are {self.store.count('ais.positions'):,} in all.",
            findings.conclusion,
        ]
        return findings

    def read_whole(self, vessel_ids: Iterable[str]) -> None:
        """If there are any such ids, try again with all of their fixes."""
        if listed := list(vessel_ids):
            self._doubtful_ids += listed
            raise WindowTooShortError

    def after_cuts(self, added: Table) -> Splice:
        """For a table of fixes: these rows take the place of each ship's rows from its cut on."""
        marks = self.runner.query("marks", "SELECT vessel_id, cut_ts FROM {cuts}", cuts=self.cuts)
        return Splice(marks, "stored.vessel_id = marks.vessel_id AND stored.ts >= marks.cut_ts", added)

    def spliced(self, table: str, splice: Splice) -> Table:
        """A view of a large table after a splice. A database then changes only the rows concerned."""
        name = table if "." in table else f"{self.earlier.schema}.{table}"
        stores_of(self.runner).splices[name] = splice
        sql = f"{splice.kept_rows('{stored}', '{marks}')}\nUNION ALL\nSELECT * FROM {{added}}"
        return self.runner.query(
            table, sql, stored=self.stored(table), marks=splice.marks, added=splice.added
        )

    def with_row_id(self, table: Table, id_column: str) -> Table:
        renamed = f"SELECT * RENAME ({identifier(id_column)} AS row_id) FROM {{numbered}}"
        return self.runner.query("with_row_id", renamed, portable=False, numbered=table)
