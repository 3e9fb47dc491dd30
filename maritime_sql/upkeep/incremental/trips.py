"""Brings the results of `trips` up to date, ship by ship."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Splice
from maritime_sql.results.stores import stores_of
from maritime_sql.results.tracks import TRACKS, ais_digests, tracks_in
from maritime_sql.upkeep.incremental.window import NeedsEverythingError, Window

_ID_COLUMNS = {"trips": "trip_id", "stops": "stop_id", "port_calls": "call_id"}
_STAGE = "upkeep/trips"


class TripsWindow(Window):
    TABLES = frozenset(
        [
            *_ID_COLUMNS,
            "positions",
            "resampled",
            "vessels",
            "ports",
            "anchorages",
            "flows",
            "classes",
            "rejects",
        ]
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # After a break in the data, the ships that were heard last before it have fallen silent.
        before = "SELECT max(ts) FROM {positions} WHERE ts < $changed_ts"
        (last_ts,) = self.runner.query(
            "last_heard", before, positions=self.stored("ais.positions"), changed_ts=self.changed_ts
        ).row()
        self.from_ts = (last_ts or self.changed_ts) - timedelta(seconds=2 * self.look_ahead_s)

    def _completed(self, tables: Mapping[str, Table]) -> Mapping[str, Table]:
        runner = self.runner
        overall = runner.run(
            _STAGE,
            *("vessels", "changes_the_past"),
            stored_vessels=self.stored("vessels"),
            fresh_vessels=tables["vessels"],
            stored_ports=self.stored("ports"),
            fresh_ports=tables["ports"],
            cuts=self.cuts,
        )
        joined = {
            name: runner.run(
                "upkeep/by_ship",
                stored=self.with_row_id(self.stored(name), id_column),
                fresh=self.with_row_id(tables[name], id_column),
                cuts=self.cuts,
            )
            for name, id_column in _ID_COLUMNS.items()
        }
        if overall.changes_the_past.row()[0]:
            raise NeedsEverythingError("the harbours, or the kind of station that an id is, have changed")
        self.read_whole({vessel_id for each in joined.values() for (vessel_id,) in each.doubtful.rows()})
        whole = {"vessels": overall.vessels}
        for name, id_column in _ID_COLUMNS.items():
            columns = (f"new_id AS {each}" if each == id_column else each for each in tables[name].columns())
            whole[name] = runner.query(
                name, f"SELECT {', '.join(columns)} FROM {{merged}}", merged=joined[name].merged
            )
        merged = joined["trips"].merged
        changed = runner.output(
            _STAGE, "changed_trips", stored_trips=self.stored("trips"), merged_trips=merged
        )
        (first_id,) = runner.output(_STAGE, "first_renumbered", merged_trips=merged).row()
        for name in ("positions", "resampled"):
            added = runner.output(
                _STAGE,
                "added_rows",
                stored_rows=self.stored(name),
                fresh_rows=tables[name],
                first_renumbered_id=first_id,
                merged_trips=merged,
            )
            whole[name] = self.spliced(name, Splice(changed, "stored.trip_id = marks.trip_id", added))
        return whole

    def finished(self, findings: Findings) -> Findings:
        findings = super().finished(findings)
        stores, stored = stores_of(self.runner), tracks_in(self.store)
        if stores.tracks is None or stored is None or stored["digests"] == ais_digests(stores.digests):
            stores.tracks = None
            return findings
        is_ours = stored["cleaning"] == stores.tracks.cleaning
        if not (is_ours and stored["digests"] == ais_digests(self.earlier.provenance["digests"])):
            raise NeedsEverythingError(f"another analysis has made {TRACKS} since")
        added = self.runner.output("upkeep/fixes", "recent", fresh=stores.tracks.rows, cuts=self.cuts)
        stores.tracks = stores.tracks._replace(rows=self.spliced(TRACKS, self.after_cuts(added)))
        return findings
