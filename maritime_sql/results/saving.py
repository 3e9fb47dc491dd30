"""Turns a run's findings into changes of its stores."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.datasets import AIS
from maritime_sql.results.ownership import check_keeps_tables, harmless_changes
from maritime_sql.results.record import AddedRows, Run
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Change, Store, digest_of
from maritime_sql.results.stores import Stores
from maritime_sql.results.tracks import are_tracks_due, track_change
from maritime_sql.results.views import with_views

Changes = Mapping[Store, list[Change]]


def changes_of(runner: Runner, stores: Stores, findings: Findings) -> Changes:
    appended = () if getattr(runner.options, "replace", False) else findings.appended
    changes = list(stores.other_changes)
    for table, rows in findings.tables.items():
        name, rows = f"{findings.schema}.{table}", rows if isinstance(rows, Table) else None
        changes.append(Change(name, rows, table in appended, splice=stores.splices.get(name)))
        if rows and stores.is_adding and table in appended and name == AIS.tables[0]:
            _note_added_positions(runner, stores, rows)
    has_tracks = are_tracks_due(stores)
    return {
        store: with_views(stores, store, changes + (track_change(stores, store) if has_tracks else []))
        for store in stores.destinations
    }


def stage_changes(stack: ExitStack, changes: Changes, run: Run) -> None:
    """Write the tables and the record aside. They take effect when the stack ends well."""
    named = [each["path"] for each in run.inputs if "path" in each]
    inputs = {Path(path) for path in (*named, *run.provenance["files"]["paths"])}
    if not (run.is_load or run.provenance["store"]):
        for store, its_changes in changes.items():
            check_keeps_tables(
                store, its_changes, [name for name, read in run.provenance["digests"].items() if read]
            )
    harmless = {store: harmless_changes(store, its_changes, inputs) for store, its_changes in changes.items()}
    # The database commits first: that may fail, while the folder only has files to rename.
    for store in reversed(harmless):
        stack.enter_context(store.staged(harmless[store], [run]))


def _note_added_positions(runner: Runner, stores: Stores, rows: Table) -> None:
    (first_ts,) = runner.query("first_added", "SELECT min(ts) FROM {added}", added=rows).row()
    if first_ts:
        stores.noted["added_positions"] = AddedRows(
            digest=digest_of(rows, runner), first_ts=first_ts.isoformat()
        )
