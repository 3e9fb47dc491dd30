"""A run never replaces a file, table or column that the package did not make, nor its own input."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StorageError, option_name
from maritime_sql.results.datasets import DATASETS, LOADED_TABLES
from maritime_sql.results.record import RUNS
from maritime_sql.results.store import Change, Store

_KEYS = {f"{dataset.schema}.{table}": keys for dataset in DATASETS for table, keys in dataset.keys.items()}


def check_runs_table(store: Store) -> None:
    """Refuse a store that cannot record a run, before any work is done."""
    if RUNS in store.sources and not store.has_own_runs():
        raise _not_ours(store, RUNS)
    store.runs  # noqa: B018  Reading them refuses a newer format.


def harmless_changes(store: Store, changes: Sequence[Change], inputs: Collection[Path]) -> list[Change]:
    """The changes as this store must make them, with the user's own columns kept. Others are refused."""
    harmless = []
    for change in changes:
        if change.name in store.sources:
            if not _is_ours(store, change.name):
                if change.rows is None:
                    continue
                raise _not_ours(store, change.name)
            _check_is_no_input(store.file_of(change.name), inputs)
            if not change.is_appended:
                rows = _with_users_columns(store, change.name, change.rows)
                change = change if rows is change.rows else Change(change.name, rows, run_id=change.run_id)
        harmless.append(change)
    return harmless


def check_keeps_tables(store: Store, changes: Sequence[Change], read: Collection[str]) -> None:
    for name in (change.name for change in changes if change.name in read and not change.is_appended):
        raise StorageError(
            f"{name} in {store} is an input of this run, which would write over it. Read the store with "
            f"{option_name('from_')}, and keep the results elsewhere."
        )


def _is_ours(store: Store, name: str) -> bool:
    """A loaded table that the user has rewritten, say without some rows, is still there to be added to."""
    return store.is_marked(name) or (name in LOADED_TABLES and any(name in run.tables for run in store.runs))


def _not_ours(store: Store, name: str) -> StorageError:
    file = store.file_of(name)
    place, option = (file, "out") if file else (f"The table {name} in {store}", "db")
    return StorageError(
        f"{place} was not made by maritime-sql, and this run would write over it. "
        f"Rename it, or give another {option_name(option)}."
    )


def _check_is_no_input(file: Path | None, inputs: Collection[Path]) -> None:
    if file and any(path.exists() and os.path.samestat(path.stat(), file.stat()) for path in inputs):
        raise StorageError(
            f"{file} is an input of this run, which would write over it. Give another {option_name('out')}."
        )


def _with_users_columns(store: Store, name: str, rows: Table | None) -> Table | None:
    """Each value goes to the new row that has its row's key. If one has nowhere to go, nothing is stored."""
    own = store.own_columns(name)
    added = [column for column in store.columns(name) if column not in own]
    if not added:
        return rows
    new = rows.columns() if rows else {}
    shared = [column for column in own if column in new]
    keys = ["key"] if "key" in shared else _KEYS.get(name, shared)
    if rows and keys and not new.keys() & set(added):
        runner, listed = store.runner, ", ".join(map(identifier, added))
        has_value = " OR ".join(f"{column} IS NOT NULL" for column in map(identifier, added))
        key_list = ", ".join(map(identifier, keys))
        noted = f"SELECT DISTINCT {key_list}, {listed} FROM {store.sources[name]} WHERE {has_value}"
        notes = runner.query("results/users_values", noted, portable=False).materialize()
        same = " AND ".join(f"notes.{key} IS NOT DISTINCT FROM fresh.{key}" for key in map(identifier, keys))
        placed = f"SELECT DISTINCT {key_list} FROM {{notes}} SEMI JOIN {{fresh}} ON {same}"
        if runner.query("results/placed_values", placed, notes=notes, fresh=rows).count() == notes.count():
            joined = (
                f"SELECT fresh.* EXCLUDE (_row_no), {listed}\n"
                f"FROM (SELECT *, row_number() OVER () AS _row_no FROM {{fresh}}) AS fresh\n"
                f"LEFT JOIN {{notes}} ON {same} ORDER BY _row_no"
            )
            return runner.query(
                "results/with_users_values", joined, portable=False, notes=notes, fresh=rows
            ).materialize()
    raise StorageError(
        f"You added the column {added[0]} to {name} in {store}, and this run would lose some of its values, "
        "because their rows change. Copy them to a table of your own and drop the column, then run again."
    )
