"""The store in a DuckDB file: a run's changes are one transaction."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import duckdb

from maritime_sql import __version__
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StepError, StorageError
from maritime_sql.results.attaching import DatabaseInUseError, attach, rewrite_compactly
from maritime_sql.results.dictionary import comment_on, comments_of, is_described
from maritime_sql.results.files import drafts_of, os_errors_named, written_whole
from maritime_sql.results.installing import install
from maritime_sql.results.locks import locked, wait_for_writer
from maritime_sql.results.store import Change, State, Store

PRIVATE_SCHEMA = "_store"
"""Holds the store's state and its cache."""

# Most BI drivers embed DuckDB 1.x, which cannot open the newest storage format.
_STORAGE_VERSION = "v1.0.0"
# What suits AIS positions in that format. Naming it saves DuckDB from trying every method on every row group.
_PACKING = {"VARCHAR": "dictionary", "TIMESTAMP": "bitpacking", "DOUBLE": "alp"}
STATE = f"{PRIVATE_SCHEMA}.state"


class Relation(NamedTuple):
    kind: str
    """TABLE or VIEW."""
    comment: str | None


class DatabaseStore(Store):
    def __init__(self, runner: DuckRunner, catalog: str, path: Path | None, stamp: int | None = None) -> None:
        """Without the `stamp` of its file, nothing is assumed about who else has written to it."""
        super().__init__(runner, path)
        self.is_callers = False
        self.catalog = catalog
        self._stamp = stamp or time.time_ns()
        self.sealed_stamp: int | None = None
        """The time that the file is to be given once it is closed, if the stored digests name one."""

    @cached_property
    def relations(self) -> dict[str, Relation]:
        return relations_in(self.runner, self.catalog)

    @property
    def sources(self) -> dict[str, str]:
        public = (name for name in self.relations if not name.startswith(f"{PRIVATE_SCHEMA}."))
        return {name: self.sql_name(name) for name in public}

    def sql_name(self, name: str) -> str:
        return sql_name(self.catalog, name)

    def close(self) -> None:
        # What is committed is safe in the log, even if the disk is too full to merge it into the file.
        if not self.is_callers:
            with suppress(StepError, StorageError):
                self.runner.execute(f"DETACH {self.catalog}")

    def shrink(self, *, keeps_cache: bool) -> int:
        if self.is_callers or self.path is None:
            return 0
        self.save_state()
        return rewrite_compactly(self.runner, self.catalog, self.path)

    def columns(self, name: str) -> dict[str, str]:
        return self.runner.existing(self.sql_name(name)).columns()

    def forget_tables(self) -> None:
        vars(self).pop("relations", None)

    @cached_property
    def state(self) -> State:
        query = self.runner.query(
            "results/state", f"SELECT state FROM {self.sql_name(STATE)}", portable=False
        )
        rows = query.rows() if STATE in self.relations else []
        state: State = json.loads(rows[0][0]) if rows else {}
        return state

    def stamp(self, name: str) -> object:
        return self._stamp

    def is_marked(self, name: str) -> bool:
        comment = self.relations[name].comment
        is_recorded = any(name in run.tables for run in self.runs)
        return bool(comment) and (is_recorded or comment == comments_of(name).get("_"))

    def columns_of_version_0_1(self, name: str) -> set[str]:
        schema, table = name.split(".", 1)
        described = self.runner.output(
            "results/catalog", "described_columns", catalog=self.catalog, schema=schema, table=table
        )
        return {column for (column,) in described.rows() if is_described(name, column)}

    def file_of(self, name: str) -> None:
        return None

    def size_bytes(self, names: Sequence[str]) -> int:
        return stored_bytes(self.runner, self.catalog, names)

    def cache_catalog(self, *, is_made: bool) -> str:
        return self.catalog

    @contextmanager
    def _staged(self, changes: Sequence[Change], run_id: str) -> Iterator[None]:
        with transaction(self.runner, self):
            for schema in dict.fromkeys(change.name.partition(".")[0] for change in changes if change.rows):
                self.runner.execute(f"CREATE SCHEMA IF NOT EXISTS {self.sql_name(schema)}")
            reshaped = {change.name for change in changes if self._apply(change)}
            # Macros and views depend only on which tables and columns there are.
            are_older = any(not run.provenance or run.version != __version__ for run in self.runs[-1:])
            if reshaped or are_older:
                install(self.runner, self.catalog, reshaped, are_older=are_older)
            self.save_state()
            yield

    def save_state(self) -> None:
        # Whole microseconds survive on more file systems.
        stamp = time.time_ns() // 1000 * 1000
        for digest in self.state.get("digests", {}).values():
            if digest["stamp"] == self._stamp:
                digest["stamp"] = stamp
        self._stamp = self.sealed_stamp = stamp
        if self.state.get("digests") or "cache_limit_bytes" in self.state or STATE in self.relations:
            self.runner.execute(
                f"CREATE SCHEMA IF NOT EXISTS {self.sql_name(PRIVATE_SCHEMA)};\n"
                f"CREATE OR REPLACE TABLE {self.sql_name(STATE)} AS "
                f"SELECT {literal(json.dumps(self.state))} AS state"
            )

    def _apply(self, change: Change) -> bool:
        """Make the change and describe the table. Returns whether it has other columns than before."""
        before = self.columns(change.name) if change.name in self.relations else {}
        self._write(change)
        after = self.runner.existing(self.sql_name(change.name)).columns() if change.rows else {}
        if after and not (change.is_appended and after == before):
            added = [column for column in after if not (change.is_appended and column in before)]
            comment_on(
                self.runner, "VIEW" if change.definition else "TABLE", self.catalog, change.name, added
            )
        return after != before and not change.name.startswith(f"{PRIVATE_SCHEMA}.")

    def _write(self, change: Change) -> None:
        target, stored = self.sql_name(change.name), self.relations.get(change.name)
        if stored and stored.kind == "TABLE" and (splice := change.splice):
            self.runner.execute(
                f"DELETE FROM {target} AS stored USING {splice.marks} AS marks WHERE {splice.condition};\n"
                f"INSERT INTO {target} BY NAME SELECT * FROM {splice.added}"
            )
            return
        if stored and not change.is_appended:
            self.runner.execute(f"DROP {stored.kind} {target}")
        if change.definition:
            self.runner.execute(f"CREATE VIEW {target} AS {change.definition}")
        if change.rows is None or change.definition:
            return
        is_positions = change.name == "ais.positions"
        if stored and change.is_appended:
            present = self.columns(change.name)
            for column, kind in change.rows.columns().items():
                if column not in present:
                    self.runner.execute(f"ALTER TABLE {target} ADD COLUMN {identifier(column)} {kind}")
        elif is_positions:
            self.runner.execute(f"CREATE TABLE {target} ({self._packed_columns(change.rows)})")
        else:
            self.runner.execute(f"CREATE TABLE {target} AS SELECT * FROM {change.rows}")
            return
        # Keeping the order of rows leaves part-filled row groups, which the checkpoint would write again.
        self.runner.execute(
            f"SET SESSION preserve_insertion_order = {literal(not is_positions)};\n"
            f"INSERT INTO {target} BY NAME SELECT * FROM {change.rows};\n"
            "SET SESSION preserve_insertion_order = TRUE"
        )

    def _packed_columns(self, rows: Table) -> str:
        (version,) = self.runner.output("results/catalog", "storage_version", catalog=self.catalog).row()
        packing = _PACKING if (version or "").startswith(_STORAGE_VERSION) else {}
        return ", ".join(
            f"{identifier(column)} {kind}"
            + (f" USING COMPRESSION {packing[kind]}" if kind in packing else "")
            for column, kind in rows.columns().items()
        )


@contextmanager
def database_to_write(runner: DuckRunner, path: Path) -> Iterator[DatabaseStore]:
    """The file, made if it is missing. Other runs wait until the block ends."""
    with ExitStack() as stack:
        stack.enter_context(locked(path))
        if store := _callers_own(runner, path):
            yield store
            return
        if path.exists():
            stamp, catalog = _stamp_of(path), attach(runner, path)
        else:
            _remove_leftovers(path)
            stamp, draft = None, stack.enter_context(written_whole(path))
            catalog = attach(runner, draft, f"STORAGE_VERSION {literal(_STORAGE_VERSION)}", is_shown=False)
        store = DatabaseStore(runner, catalog, path, stamp)
        try:
            yield store
            if not path.exists():  # The log of a draft would not follow it to its new name.
                with errors_named(store):
                    runner.execute(f"CHECKPOINT {catalog}")
        finally:
            store.close()
    if store.sealed_stamp:
        with suppress(OSError):
            os.utime(path, ns=(store.sealed_stamp, store.sealed_stamp))


def database_to_read(
    runner: DuckRunner, path: Path, *, catalog: str | None = None, is_writable: bool = False
) -> DatabaseStore:
    """The file, attached until the connection closes or `DETACH`. It waits for a run that is writing."""
    if store := _callers_own(runner, path):
        return store
    access = "READ_WRITE" if is_writable else "READ_ONLY"
    try:
        catalog = attach(runner, path, access, catalog=catalog)
    except DatabaseInUseError:
        wait_for_writer(path)
        catalog = attach(runner, path, access, catalog=catalog)
    return DatabaseStore(runner, catalog, path, _stamp_of(path))


def database_of_connection(runner: DuckRunner) -> DatabaseStore:
    return DatabaseStore(runner, runner.output("results/catalog", "current_place").row()[0], None)


def sql_name(catalog: str, name: str) -> str:
    """Of a schema or a `schema.table`."""
    return ".".join(map(identifier, [catalog, *name.split(".", 1)]))


def private_table(content: str, fingerprint: str) -> str:
    """The `schema.table` for rows with this fingerprint."""
    return f"{PRIVATE_SCHEMA}.{content}_{fingerprint}"


def relations_in(runner: DuckRunner, catalog: str) -> dict[str, Relation]:
    rows = runner.output("results/catalog", "relations", catalog=catalog).rows()
    return {name: Relation(kind, comment) for name, kind, comment in rows}


def stored_bytes(runner: DuckRunner, catalog: str, names: Sequence[str]) -> int:
    """The size of the blocks that hold these tables. Rows that are only in the log do not count."""
    if not names:
        return 0
    segments = " UNION ALL ".join(
        f"FROM pragma_storage_info({literal(sql_name(catalog, name))})" for name in names
    )
    listed = runner.query("results/segments", segments, portable=False)
    return int(runner.output("results/catalog", "stored_bytes", segments=listed, catalog=catalog).row()[0])


@contextmanager
def transaction(runner: DuckRunner, store: Store) -> Iterator[None]:
    runner.execute("BEGIN")
    try:
        with errors_named(store):
            yield
            runner.execute("COMMIT")
    except BaseException:
        with suppress(duckdb.Error):
            runner.connection.rollback()
        raise


@contextmanager
def errors_named(store: Store) -> Iterator[None]:
    try:
        yield
    except StepError as error:
        raise StorageError(f"Cannot write to {store}: {error.cause}") from error


def _callers_own(runner: DuckRunner, path: Path) -> DatabaseStore | None:
    """The file, if the caller's connection has it attached already."""
    if runner.options.connection is not None and path.exists():
        for catalog, location in runner.output("results/catalog", "attached").rows():
            if location and Path(location).exists() and path.samefile(location):
                store = DatabaseStore(runner, catalog, path)
                store.is_callers = True
                return store
    return None


def _stamp_of(path: Path) -> int | None:
    """A run gives the file the time that it stored with its digests, and any later write changes it."""
    return None if _log_of(path).exists() else path.stat().st_mtime_ns


def _remove_leftovers(path: Path) -> None:
    """The drafts of killed runs, and a deleted database's log, which DuckDB would apply to the new one."""
    with os_errors_named(path):
        for leftover in (*drafts_of(path), _log_of(path)):
            leftover.unlink(missing_ok=True)


def _log_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.wal")
