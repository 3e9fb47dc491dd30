"""Opens a store for the user's SQL and for the report, with each table under the name `schema.table`."""

from collections.abc import Collection
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier
from maritime_sql.errors import InputError, OptionError, StepError, StorageError, option_name
from maritime_sql.options.base import FilePath
from maritime_sql.results.database import database_of_connection, database_to_read
from maritime_sql.results.folder import folder_to_read
from maritime_sql.results.store import Store

_CATALOG = "maritime"


def open_store(
    runner: DuckRunner, out: FilePath | None, db: FilePath | None, *, writable: bool = False
) -> Store:
    """The store that `--from` names, else `db`, else `out`, else the database of the connection.

    Only a `writable` database can be changed.
    """
    out_name = "out"
    if origin := runner.options.from_:
        if writable:
            raise OptionError(f"{option_name('from_')} never changes a store. Use {option_name('db')}.")
        if not Path(origin).exists():
            raise InputError(f"{option_name('from_')}: there is no file or folder {origin}.")
        out_name, out, db = ("from_", origin, None) if Path(origin).is_dir() else ("", None, origin)
    if runner.options.connection is not None and (out or db):
        raise OptionError(
            "With a connection, results are read from its database. Leave out db, out and from_."
        )
    store: Store
    if db:
        store = _open_database(runner, Path(db), writable)
    elif out:
        store = _open_folder(runner, Path(out), option_name(out_name))
    else:
        store = database_of_connection(runner)
    store.runs  # noqa: B018  Reading them refuses a newer format.
    return store


def close_database(runner: DuckRunner) -> None:
    """Let go of the file, if there is one, since any reader blocks a writer. The runner keeps its tables."""
    if runner.options.connection is None:
        runner.execute(f"USE memory; DETACH DATABASE IF EXISTS {_CATALOG}")


def _open_database(runner: DuckRunner, path: Path, writable: bool) -> Store:
    if not path.is_file():
        hint = f" For a folder of results, use {option_name('out')}." if path.is_dir() else ""
        raise InputError(f"{option_name('db')}: there is no file {path}.{hint}")
    store = database_to_read(runner, path, catalog=_CATALOG, is_writable=writable)
    runner.execute(f"USE {_CATALOG}")
    return store


def _open_folder(runner: DuckRunner, folder: Path, option: str) -> Store:
    if not folder.is_dir():
        hint = f" For a database file, use {option_name('db')}." if folder.is_file() else ""
        raise InputError(f"{option}: there is no folder {folder}.{hint}")
    store = folder_to_read(runner, folder)
    if not store.sources:
        raise InputError(
            f"{option}: {folder} holds no results. "
            f"Run an analysis with {option_name('out', str(folder))} first."
        )
    name_tables(runner, store, store.sources)
    store.refuse_a_mix()
    return store


def name_tables(runner: DuckRunner, store: Store, names: Collection[str]) -> None:
    """Make a view of each of these tables, so that SQL finds it as `schema.table`."""
    try:
        for schema in dict.fromkeys(name.partition(".")[0] for name in names):
            runner.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}")
        for name in names:
            view = ".".join(map(identifier, name.split(".", 1)))
            runner.execute(f"CREATE VIEW {view} AS FROM {store.sources[name]}")
    except StepError as error:
        raise StorageError(f"Cannot read the results in {store}: {error.cause}") from error
