"""Keeps the outputs of costly stages in the store, so that a later run need not compute them again.

An entry is found by the fingerprint of its input rows and settings, so reuse never changes a result.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Tables
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import fingerprint_of
from maritime_sql.errors import BudgetError, StorageError
from maritime_sql.results.database import (
    PRIVATE_SCHEMA,
    STATE,
    errors_named,
    private_table,
    relations_in,
    sql_name,
    stored_bytes,
    transaction,
)
from maritime_sql.results.datasets import LOADED_TABLES
from maritime_sql.results.record import utc_now
from maritime_sql.results.store import Store
from maritime_sql.results.stores import Stores
from maritime_sql.results.views import views_in

_INDEX = f"{PRIVATE_SCHEMA}.cache"
_TIMES_THE_LOADED_DATA = 4
_LEAST_LIMIT_BYTES = 100_000_000


class Entry(NamedTuple):
    """A row of the cache's index."""

    name: str
    fingerprint: str
    outputs: str
    """The names of its tables, as JSON."""
    digests: str
    """Those of the loaded tables that it was made from, as JSON."""
    last_used_ts: datetime

    def tables(self) -> dict[str, str]:
        """The `schema.table` of each output, named by the fingerprint that `Runner.reuse` gives it."""
        return {
            output: private_table(output, str(fingerprint_of((), self.fingerprint, output)))
            for output in json.loads(self.outputs)
        }


class StoreCache:
    """Only runs that read loaded data use it, and only a store that they write to gains entries."""

    def __init__(self, runner: DuckRunner, stores: Stores) -> None:
        self._runner = runner
        self._stores = stores
        self._entries: dict[Store, dict[str, Entry]] = {}
        self._made: list[tuple[Entry, Tables]] = []
        self._reused: dict[str, str] = {}

    def get(self, name: str, fingerprint: str) -> Tables | None:
        for entry, tables in self._made:
            if entry.fingerprint == fingerprint:
                return tables
        source = self._stores.read_from
        for store in (source, *self._stores.destinations[:1]) if source else ():
            catalog = store.cache_catalog(is_made=False)
            if catalog and (found := self._entries_of(store).get(fingerprint)):
                self._reused[fingerprint] = name
                return {
                    output: self._runner.query(
                        f"cache/{output}", f"SELECT * FROM {sql_name(catalog, table)}", portable=False
                    )
                    for output, table in found.tables().items()
                }
        return None

    def put(self, name: str, fingerprint: str, tables: Tables) -> None:
        if self._stores.read_from and self._stores.destinations:
            digests = json.dumps({table: digest for table, digest in self._stores.digests.items() if digest})
            self._made.append(
                (Entry(name, fingerprint, json.dumps(list(tables)), digests, utc_now()), tables)
            )

    def finish(self) -> list[str]:
        """Store what the run made, and drop what is out of date or past the limit. Returns sentences."""
        sentences = []
        if self._reused:
            names = ", ".join(dict.fromkeys(name.replace("_", " ") for name in self._reused.values()))
            sentences.append(f"Reused from the store's cache: {names}.")
        for store in self._stores.destinations[:1]:
            try:
                self._save(store)
            except (StorageError, BudgetError) as error:
                sentences.append(f"The results are stored, but the cache could not be updated. {error}")
        self._made.clear()
        return sentences

    def _entries_of(self, store: Store) -> dict[str, Entry]:
        if store not in self._entries:
            self._entries[store] = {entry.fingerprint: entry for entry in entries_in(store)}
        return self._entries[store]

    def _save(self, store: Store) -> None:
        made = self._made if self._made and limit_bytes(store) else []
        catalog = store.cache_catalog(is_made=bool(made))
        if catalog is None:
            return
        stored = list(self._entries_of(store).values())
        source = self._stores.read_from or store
        kept = [
            entry._replace(last_used_ts=utc_now()) if entry.fingerprint in self._reused else entry
            for entry in stored
            if _is_current(entry, source)
        ]
        if kept != stored or made or _unused_tables(store, catalog, kept):
            with transaction(self._runner, store):
                _keep_only(store, catalog, [*kept, *(entry for entry, _ in made)])
                for entry, tables in made:
                    for output, name in entry.tables().items():
                        self._runner.execute(
                            f"CREATE TABLE IF NOT EXISTS {sql_name(catalog, name)} "
                            f"AS SELECT * FROM {tables[output]}"
                        )
        if made:
            with errors_named(store):  # Rows have no size until they have left the log.
                self._runner.execute(f"CHECKPOINT {identifier(catalog)}")
            trim(store, limit_bytes(store))


def entries_in(store: Store) -> list[Entry]:
    """The most recently used first. One whose tables the user has dropped is left out."""
    catalog = store.cache_catalog(is_made=False)
    present = relations_in(store.runner, catalog) if catalog else {}
    if not catalog or _INDEX not in present:
        return []
    listed = f"SELECT * FROM {sql_name(catalog, _INDEX)} ORDER BY last_used_ts DESC"
    entries = [Entry(*row) for row in store.runner.query("results/cache", listed, portable=False).rows()]
    return [entry for entry in entries if present.keys() >= set(entry.tables().values())]


def measured(store: Store) -> dict[Entry, int]:
    """The size of each entry in bytes, the most recently used first."""
    catalog = store.cache_catalog(is_made=False) or ""
    return {
        entry: stored_bytes(store.runner, catalog, [*entry.tables().values()]) for entry in entries_in(store)
    }


def limit_bytes(store: Store) -> int:
    if (chosen := store.state.get("cache_limit_bytes")) is not None:
        return chosen
    loaded_bytes = store.size_bytes([name for name in LOADED_TABLES if name in store.sources])
    return max(_LEAST_LIMIT_BYTES, _TIMES_THE_LOADED_DATA * loaded_bytes)


def trim(store: Store, most_bytes: int) -> None:
    """Keep the most recently used entries that fit."""
    catalog = store.cache_catalog(is_made=False)
    if catalog is None:
        return
    entries, kept, room_bytes = measured(store), [], most_bytes
    for entry, size_bytes in entries.items():
        if most_bytes and size_bytes <= room_bytes:
            kept.append(entry)
            room_bytes -= size_bytes
    if len(kept) < len(entries) or _unused_tables(store, catalog, kept):
        with transaction(store.runner, store):
            _keep_only(store, catalog, kept)


def _is_current(entry: Entry, source: Store) -> bool:
    digests: Mapping[str, str] = json.loads(entry.digests)
    return all(
        name not in source.sources or source.has_digest(name, digest, is_exact=False)
        for name, digest in digests.items()
    )


def _unused_tables(store: Store, catalog: str, entries: Sequence[Entry]) -> set[str]:
    """The private tables that neither these entries nor the store's views need."""
    used = {STATE, _INDEX}.union(*(view["tables"].values() for view in views_in(store).values()))
    used.update(*(entry.tables().values() for entry in entries))
    return {
        name for name in relations_in(store.runner, catalog) if name.startswith(f"{PRIVATE_SCHEMA}.")
    } - used


def _keep_only(store: Store, catalog: str, entries: Sequence[Entry]) -> None:
    """Write the index anew, and drop the tables that are no longer needed."""
    index = sql_name(catalog, _INDEX)
    statements = [
        f"CREATE SCHEMA IF NOT EXISTS {sql_name(catalog, PRIVATE_SCHEMA)}",
        *(f"DROP TABLE {sql_name(catalog, name)}" for name in _unused_tables(store, catalog, entries)),
        f"CREATE OR REPLACE TABLE {index} (name VARCHAR, fingerprint VARCHAR, outputs VARCHAR, "
        "digests VARCHAR, last_used_ts TIMESTAMP)",
        *(f"INSERT INTO {index} VALUES ({', '.join(map(literal, entry))})" for entry in entries),
    ]
    store.runner.execute(";\n".join(statements))
