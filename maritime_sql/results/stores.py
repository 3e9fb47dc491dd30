"""The stores of one run: where it reads loaded data, and where its results go."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, OptionError, StorageError, option_name
from maritime_sql.results.caveats import Caveat
from maritime_sql.results.database import (
    DatabaseStore,
    database_of_connection,
    database_to_read,
    database_to_write,
)
from maritime_sql.results.folder import FolderStore, folder_to_read, folder_to_write
from maritime_sql.results.record import Provenance, new_run_id, utc_now
from maritime_sql.results.store import Change, Splice, Store


class OfferedTracks(NamedTuple):
    rows: Table
    """As `ais.tracks` shows them."""
    linked: Table
    vessels: Table
    cleaning: str


class OfferedView(NamedTuple):
    """The inputs and parameters of an output of `sql/results/views.sql`."""

    tables: Mapping[str, Table]
    values: Mapping[str, object]


class RecentFixes(Protocol):
    """The part of the loaded AIS that a refresh reads. `maritime_sql.results.recent` explains the methods."""

    positions: Table

    def all_stops(self, stops: Table, vessels: Table) -> Table: ...

    def completed(self, tables: Mapping[str, Table], facts: Iterable[str]) -> Mapping[str, Table]: ...


@dataclass
class Stores:
    started_ts: datetime = field(default_factory=utc_now)
    sources: list[Store] = field(default_factory=list)
    """Where loaded data is looked for, in order."""
    destinations: list[Store] = field(default_factory=list)
    """The database comes before the folder."""
    read_from: Store | None = None
    """The source in which the run found loaded data."""
    has_read_ais: bool = False
    digests: dict[str, str | None] = field(default_factory=dict)
    """Of each stored table that the run read, or None if it looked for the table in vain."""
    caveats: list[Caveat] = field(default_factory=list)
    """Those of the data that it read."""
    choices: dict[str, Any] = field(default_factory=dict)
    tracks: OfferedTracks | None = None
    views: dict[str, OfferedView] = field(default_factory=dict)
    """For each `schema.table` that a database may keep as a view."""
    window: RecentFixes | None = None
    splices: dict[str, Splice] = field(default_factory=dict)
    """For each `schema.table` of which a refresh changes only a part."""
    noted: Provenance = field(default_factory=lambda: Provenance())
    """What the run adds to its record."""
    is_adding: bool = False
    """Whether a load has read the tables that it adds to."""
    other_changes: list[Change] = field(default_factory=list)
    """What is stored with the run's results, outside their schema."""

    def __post_init__(self) -> None:
        self.run_id = new_run_id(self.started_ts)


_of_runner: dict[Runner, Stores] = {}


def stores_of(runner: Runner) -> Stores:
    """A runner that is not within `opened_stores` has none."""
    return _of_runner.get(runner) or Stores()


@contextmanager
def opened_stores(runner: DuckRunner) -> Iterator[Stores]:
    """Open the stores that the options name. Other runs that write to them wait until the block ends."""
    options, stores = runner.options, Stores()
    with ExitStack() as stack:
        runner.progress.step = "waiting for another run that is using the store"
        if options.from_:
            stores.sources.append(stack.enter_context(_unchanged_store(runner, Path(options.from_))))
        if options.db:
            stores.destinations.append(stack.enter_context(database_to_write(runner, Path(options.db))))
        if options.out:
            stores.destinations.append(stack.enter_context(folder_to_write(runner, Path(options.out))))
        if not options.from_:
            stores.sources += stores.destinations
            if options.connection is not None and not options.db:
                stores.sources.append(database_of_connection(runner))
        _of_runner[runner] = stores
        stack.callback(_of_runner.pop, runner)
        yield stores


def check_exists(path: Path) -> None:
    if not path.exists():
        raise InputError(
            f"There is no store at {path}. Name a database or a folder that a run has written to."
        )


def store_to_read(runner: DuckRunner, path: Path) -> DatabaseStore | FolderStore:
    check_exists(path)
    return folder_to_read(runner, path) if path.is_dir() else database_to_read(runner, path)


@contextmanager
def _unchanged_store(runner: DuckRunner, path: Path) -> Iterator[Store]:
    for name in ("db", "out"):
        other = getattr(runner.options, name)
        if other and Path(other).resolve() == path.resolve():
            raise OptionError(
                f"{option_name('from_')} never changes {path}, but {option_name(name)} writes to it. "
                f"To keep the results there, give {option_name(name)} alone."
            )
    store = store_to_read(runner, path)
    try:
        yield store
    finally:
        store.close()


def check_unchanged(stores: Stores) -> None:
    """A folder that is only read is not locked, so a load may have replaced its files meanwhile."""
    store = stores.read_from
    if store and any(
        digest and store.state["digests"][name]["stamp"] != store.stamp(name)
        for name, digest in stores.digests.items()
        if name in store.sources and name in store.state["digests"]
    ):
        raise StorageError(f"A load changed {store} while this run was reading it. Run again.")
