"""Reads stored results back: each table of an `--out` folder or a `--db` file as `schema.table`."""

import glob
import json
from collections import defaultdict
from pathlib import Path

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError, OptionError, StepError, StorageError
from maritime_sql.options.base import FilePath
from maritime_sql.results.database import list_stored
from maritime_sql.results.record import FORMAT_VERSION

# Not the file's own name: in `psc.duckdb`, that would make `psc.rules` ambiguous.
_CATALOG = "maritime"


def open_results(
    runner: DuckRunner, out: FilePath | None, db: FilePath | None, *, writable: bool = False
) -> set[str]:
    """Make `runs` and each stored `schema.table` readable under that name, and return those names.

    Given both places, this reads the database; given neither, the caller's connection. Only a `writable`
    database can be changed.
    """
    if runner.options.connection is not None:
        if out or db:
            raise OptionError("With a connection, results are read from its database. Leave out db and out.")
    elif db:
        _open_database(runner, Path(db), writable)
    elif out:
        _open_folder(runner, Path(out))
    list_stored(runner, runner.row(Step("results/catalog", "SELECT current_database()"))[0])
    return {name.removeprefix("main.") for name in runner.stored}


def close_database(runner: DuckRunner) -> None:
    """Let go of the file, since any reader blocks a writer. The runner keeps its own tables."""
    runner.execute(f"USE memory; DETACH {_CATALOG}")


def _open_database(runner: DuckRunner, path: Path, writable: bool) -> None:
    if not path.is_file():
        hint = " For a folder of results, use --out." if path.is_dir() else ""
        raise InputError(f"--db: there is no file {path}.{hint}")
    access = "READ_WRITE" if writable else "READ_ONLY"
    try:
        runner.execute(f"ATTACH {literal(path.absolute())} AS {_CATALOG} (TYPE duckdb, {access})")
    except StepError as error:
        if "lock" in error.cause.lower() or isinstance(error.__cause__, duckdb.ResourceInUseException):
            raise StorageError(f"Another program has {path} open. Close it there and run again.") from error
        raise StorageError(f"Cannot open {path} as a DuckDB database: {error.cause}") from error
    runner.execute(f"USE {_CATALOG}")


def _open_folder(runner: DuckRunner, folder: Path) -> None:
    if not folder.is_dir():
        hint = " For a database file, use --db." if folder.is_file() else ""
        raise InputError(f"--out: there is no folder {folder}.{hint}")
    # Unlike Path.glob, this passes over hidden folders, such as the one that a running job stages in.
    found = map(Path, sorted(glob.glob("*/*.parquet", root_dir=folder)))  # noqa: PTH207
    files = {(path.parent.name, path.stem): folder.absolute() / path for path in found}
    if (folder / "runs.parquet").exists():
        files["main", "runs"] = folder.absolute() / "runs.parquet"
    if not files:
        raise InputError(f"--out: {folder} holds no results. Run an analysis with --out {folder} first.")
    try:
        for schema in dict.fromkeys(schema for schema, _ in files):
            runner.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}")
        for (schema, table), path in files.items():
            rows = f"SELECT * FROM read_parquet({literal(_pattern(path))}, hive_partitioning = false)"
            runner.execute(f"CREATE VIEW {identifier(schema)}.{identifier(table)} AS {rows}")
        stamps = runner.rows("results/file_stamps", files=[_pattern(path) for path in files.values()])
    except StepError as error:
        raise StorageError(f"Cannot read the results in {folder}: {error.cause}") from error
    newest = max((version or 0 for _, _, version in stamps), default=0)
    if newest > FORMAT_VERSION:
        raise StorageError(
            f"{folder} has format version {newest}, and this maritime-sql reads up to {FORMAT_VERSION}. "
            "Upgrade maritime-sql."
        )
    if ("main", "runs") in files:
        _refuse_a_mix(runner, folder, {Path(file): run_id for file, run_id, _ in stamps})


def _pattern(path: Path) -> str:
    """DuckDB reads every path as a glob. A table may also be a folder of parts."""
    return glob.escape(str(path)) + ("/*.parquet" if path.is_dir() else "")


def _refuse_a_mix(runner: DuckRunner, folder: Path, run_of_file: dict[Path, str]) -> None:
    """The files that one run wrote must all be from that run still, or all from one later run."""
    last_run = {}
    for run_id, command, schema, tables in runner.rows("results/run_tables"):
        for table in json.loads(tables):
            last_run[folder.absolute() / schema / f"{table}.parquet"] = (run_id, command)
    found = defaultdict(set)
    for path in last_run.keys() & run_of_file.keys():
        found[last_run[path]].add(run_of_file[path])
    for (_, command), run_ids in found.items():
        if len(run_ids) > 1:
            raise StorageError(
                f"{folder} holds tables from different runs of `{command}` ({', '.join(sorted(run_ids))}). "
                f"Wait if it is running now; otherwise run it again."
            )
