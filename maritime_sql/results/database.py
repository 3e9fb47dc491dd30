"""Results as tables of the DuckDB file under `--db`: a run is one transaction."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import StepError, StorageError
from maritime_sql.results.furnishing import furnish
from maritime_sql.results.record import FORMAT_VERSION
from maritime_sql.results.result import Findings

# Most BI drivers embed DuckDB 1.x, which cannot open the newest storage format.
_STORAGE_VERSION = "v1.0.0"
# What suits AIS positions. Naming it saves DuckDB from trying every method on every row group.
_PACKING = {"VARCHAR": "dictionary", "TIMESTAMP": "bitpacking", "DOUBLE": "alp"}


@contextmanager
def opened_database(runner: DuckRunner, path: Path) -> Iterator[str]:
    """Attach the file, list its tables in `runner.stored`, and yield its catalog's SQL name."""
    attached = Step("results/attached", "SELECT database_name, path FROM duckdb_databases()")
    for catalog, location in runner.rows(attached) if runner.options.connection else ():
        if location and path.exists() and path.samefile(location):
            list_stored(runner, catalog)
            yield identifier(catalog)
            return
    # A new file appears under its name only once it is whole.
    catalog, is_new = f"store_{os.urandom(4).hex()}", not path.exists()
    working = path.with_name(f".{path.name}.{catalog}") if is_new else path
    try:
        _attach(runner, working, catalog, is_new)
        try:
            list_stored(runner, catalog)
            yield catalog
        finally:
            runner.execute(f"DETACH {catalog}")
        if is_new:
            working.replace(path)
    finally:
        if is_new:
            with suppress(OSError):
                working.unlink(missing_ok=True)
                working.with_name(f"{working.name}.wal").unlink(missing_ok=True)


def list_stored(runner: DuckRunner, catalog: str) -> None:
    for schema, table in runner.rows("results/stored_tables", catalog=catalog):
        runner.stored[f"{schema}.{table}"] = ".".join(map(identifier, (catalog, schema, table)))
    runs = runner.stored.get("main.runs")
    if runs and "format_version" in runner.columns(runs):
        (newest,) = runner.row(Step("results/format_version", f"SELECT max(format_version) FROM {runs}"))
        if (newest or 0) > FORMAT_VERSION:
            raise StorageError(
                f"The database has format version {newest}, and this maritime-sql reads up to "
                f"{FORMAT_VERSION}. Upgrade maritime-sql."
            )


def store(runner: DuckRunner, findings: Findings, catalog: str) -> None:
    schema = f"{catalog}.{identifier(findings.schema)}"
    runner.execute("BEGIN")
    try:
        runner.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        for table, name in findings.tables.items():
            target = f"{schema}.{identifier(table)}"
            if name is None:
                runner.execute(f"DROP TABLE IF EXISTS {target}")
            elif table in findings.appended:
                _append(runner, name, target, is_track=(findings.schema, table) == ("ais", "positions"))
            else:
                runner.execute(f"CREATE OR REPLACE TABLE {target} AS SELECT * FROM {name}")
        _append(runner, "this_run", f"{catalog}.main.runs")
        furnish(runner, findings, catalog)
        runner.execute("COMMIT")
    except BaseException as error:
        with suppress(duckdb.Error):
            runner.connection.rollback()
        if isinstance(error, StepError):
            raise StorageError(f"Cannot write to {runner.options.db}: {error.cause}") from error
        raise


def _append(runner: DuckRunner, name: str, target: str, *, is_track: bool = False) -> None:
    columns = ", ".join(
        f"{identifier(column)} {kind}" + (f" USING COMPRESSION {_PACKING[kind]}" if is_track else "")
        for column, kind in runner.columns(name).items()
    )
    runner.execute(f"CREATE TABLE IF NOT EXISTS {target} ({columns})")
    # Keeping the order of rows leaves part-filled row groups, which the checkpoint would write again.
    runner.execute(f"SET SESSION preserve_insertion_order = {literal(not is_track)}")
    runner.execute(f"INSERT INTO {target} BY NAME SELECT * FROM {name}")
    runner.execute("RESET SESSION preserve_insertion_order")


def _attach(runner: DuckRunner, path: Path, catalog: str, is_new: bool) -> None:
    settings = "TYPE duckdb" + (f", STORAGE_VERSION {literal(_STORAGE_VERSION)}" if is_new else "")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot make the folder of {runner.options.db}: {error.strerror}.") from error
    try:
        runner.execute(f"ATTACH {literal(path.absolute())} AS {catalog} ({settings})")
    except StepError as error:
        if "lock" in error.cause.lower() or isinstance(error.__cause__, duckdb.ResourceInUseException):
            raise StorageError(f"Another program has {path} open. Close it there and run again.") from error
        raise StorageError(f"Cannot open {runner.options.db} as a DuckDB database: {error.cause}") from error
