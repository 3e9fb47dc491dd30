"""The state of an online run: a DuckDB file that changes in one transaction for each piece of input."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StepError, StorageError, option_name
from maritime_sql.results.attaching import DatabaseInUseError, attach
from maritime_sql.results.files import written_whole
from maritime_sql.results.locks import locked

STATE_VERSION = 2
_CATALOG = "clusters_state"

_GROUP = "kind VARCHAR, members VARCHAR[], start_tick BIGINT"
_TABLES = {
    "about": "state_version INTEGER, settings VARCHAR, progress VARCHAR",
    # Accepted rows that have been neither cleaned nor searched.
    "pending": "vessel_id VARCHAR, epoch_s BIGINT, lon DOUBLE, lat DOUBLE, sog DOUBLE",
    "details": "vessel_id VARCHAR, name VARCHAR, imo VARCHAR, ship_type VARCHAR, station_type VARCHAR",
    "leaders": "vessel_id VARCHAR, epoch_s BIGINT",
    "seen": "minute BIGINT, row_hash BIGINT",
    "trips": "vessel_id VARCHAR, start_s BIGINT, end_s BIGINT, class VARCHAR",
    "removed": "reason VARCHAR, vessel_id VARCHAR, ts TIMESTAMP, lon DOUBLE, lat DOUBLE",
    "points": "vessel_id VARCHAR, tick BIGINT, x DOUBLE, y DOUBLE, z DOUBLE",
    "live": f"{_GROUP}, is_announced BOOLEAN",
    "ended": f"{_GROUP}, end_tick BIGINT, distance_m DOUBLE, mean_speed_kn DOUBLE, "
    "path STRUCT(tick BIGINT, lon DOUBLE, lat DOUBLE)[]",
    "outbox": "event_no BIGINT, line VARCHAR",
    "flushed": "event VARCHAR, tick BIGINT",
}


@dataclass
class Progress:
    feed_time_s: int | None = None
    """The latest time that two ships have reached."""
    newest_s: int | None = None
    """The latest time of any accepted row."""
    first_hour_s: int | None = None
    """The start of the first hour in which two ships reported."""
    final_tick: int | None = None
    """The last tick that no accepted row can change."""
    interval_s: int | None = None
    """The reporting interval, once enough data has shown it."""
    is_interval_measured: bool = False
    is_step_proven: bool = False
    ids_are_mmsi: bool = True
    events: int = 0
    slow_groups: int = 0
    carried: list[str] = field(default_factory=list)
    """The further tables, in which cleaning and trips carry each track from run to run."""


class State:
    """Its tables, by name. Changes to them are collected, and take effect at `commit`."""

    def __init__(self, runner: DuckRunner, path: Path, settings: dict[str, Any], progress: Progress) -> None:
        self._runner, self.path, self.settings, self.progress = runner, path, settings, progress
        self._statements: list[str] = []
        self._sources: list[Table] = []

    def __getitem__(self, name: str) -> Table:
        return self._runner.existing(f"{_CATALOG}.{name}")

    def rows_for(self, name: str, rows: Sequence[tuple[Any, ...]]) -> Table:
        """Python's rows, with the columns of one of the tables."""
        schema = self.no_rows(name).arrow().schema
        records = [dict(zip(schema.names, row, strict=True)) for row in rows]
        return self._runner.from_arrow(name, pyarrow.Table.from_pylist(records, schema))

    def no_rows(self, name: str) -> Table:
        return self._runner.query(name, "SELECT * FROM {rows} LIMIT 0", rows=self[name]).materialize()

    def add(self, name: str, rows: Table) -> None:
        self._change(f"INSERT INTO {self[name]} BY NAME SELECT * FROM {rows}", rows)

    def replace(self, name: str, rows: Table) -> None:
        rows = rows.materialize()  # A view may read a table that is replaced before it.
        self._change(f"CREATE OR REPLACE TABLE {self[name]} AS SELECT * FROM {rows}", rows)

    def delete(self, name: str, condition: str = "TRUE", *sources: Table) -> None:
        self._change(f"DELETE FROM {self[name]} WHERE {condition}", *sources)

    def commit(self) -> None:
        """Store the changes, the settings and the progress: all of them, or none."""
        about = STATE_VERSION, json.dumps(self.settings), json.dumps(asdict(self.progress))
        self.delete("about")
        self._change(f"INSERT INTO {self['about']} VALUES ({', '.join(map(literal, about))})")
        try:
            for statement in ("BEGIN", *self._statements, "COMMIT"):
                self._runner.execute(statement)
        except BaseException as error:
            with suppress(duckdb.Error):
                self._runner.connection.rollback()
            if isinstance(error, StepError):
                raise StorageError(f"Cannot write to the state {self.path}: {error.cause}") from error
            raise
        self._statements, self._sources = [], []

    def create_missing_tables(self) -> None:
        for name, columns in _TABLES.items():
            self._change(f"CREATE TABLE IF NOT EXISTS {self[name]} ({columns})")

    def drop(self, name: str) -> None:
        self._change(f"DROP TABLE {self[name]}")

    def _change(self, statement: str, *sources: Table) -> None:
        self._statements.append(statement)
        self._sources += sources


def sent_marker(path: Path) -> Path:
    return path.with_name(f"{path.name}.sent")


@contextmanager
def opened_state(runner: DuckRunner, path: Path | None, settings: Mapping[str, Any]) -> Iterator[State]:
    """Attach the state. If there is none, make one with these settings: without a path, for this run only."""
    with ExitStack() as stack:
        if path is None:
            folder = tempfile.TemporaryDirectory(prefix="maritime-sql-state-", dir=runner.options.temp_dir)
            path = Path(stack.enter_context(folder)) / "state.duckdb"
        if not path.parent.is_dir():
            raise StorageError(f"{option_name('state')}: there is no folder {path.parent}.")
        with locked(path):
            if not path.exists() or (path.is_file() and not path.stat().st_size):
                _create(runner, path, dict(settings))
            stack.enter_context(_attached(runner, path))
        yield _read(runner, path)


def _create(runner: DuckRunner, path: Path, settings: dict[str, Any]) -> None:
    # What a killed run left beside a state that has since been deleted does not belong to this state.
    for leftover in (sent_marker(path), path.with_name(f"{path.name}.wal")):
        leftover.unlink(missing_ok=True)
    with written_whole(path) as draft, _attached(runner, draft):
        state = State(runner, path, settings, Progress())
        state.create_missing_tables()
        state.commit()


@contextmanager
def _attached(runner: DuckRunner, path: Path) -> Iterator[None]:
    try:
        attach(runner, path, catalog=_CATALOG)
    except DatabaseInUseError as error:
        raise StorageError(
            f"The state {path} is in use. Wait for the other run, or name another file."
        ) from error
    except StorageError as error:
        raise StorageError(f"{error} Name another file as {option_name('state')}.") from error
    try:
        yield
    finally:
        runner.execute(f"DETACH {_CATALOG}")


def _read(runner: DuckRunner, path: Path) -> State:
    try:
        about = runner.existing(f"{_CATALOG}.about").record()
        version = about["state_version"]
    except (StepError, LookupError) as error:
        raise StorageError(
            f"{path} is not a state of `clusters`. Name another file as {option_name('state')}."
        ) from error
    if version > STATE_VERSION:
        raise StorageError(
            f"The state {path} has version {version}, and this maritime-sql reads versions up to "
            f"{STATE_VERSION}. Use the maritime-sql that made it, or start a new state."
        )
    settings, progress = json.loads(about["settings"]), json.loads(about["progress"])
    if version == STATE_VERSION:
        return State(runner, path, settings, Progress(**progress))
    return _upgraded(runner, path, settings, progress)


def _upgraded(runner: DuckRunner, path: Path, settings: dict[str, Any], progress: dict[str, Any]) -> State:
    """A state of version 1, as one of this version. Nothing is stored until the caller commits."""
    renamed = {"settled_step": "final_tick", "is_clock_proven": "is_step_proven"}
    state = State(
        runner,
        path,
        # Then, any entry into a port's circle was a call, any link counted, and so did gear.
        settings
        | {"min_stop": "0s", "min_link": "0s", "gear": True, "max_steady_speed": settings["max_speed"]},
        Progress(**{renamed.get(name, name): value for name, value in progress.items()}),
    )
    state.progress.feed_time_s = progress["newest_s"]
    state.progress.interval_s = 60  # Its settings hold everything that would follow from the interval.
    state.progress.carried = ["waiting"] if settings["aligned"] else ["waiting", "tracks"]
    old = {f"old_{name}": state[name] for name in ("live", "ended", "flushed")}
    for name, rows in runner.run(
        "clusters/upgrade_state", waiting=state["waiting"], trail=state["trail"], **old
    ).items():
        state.replace(name, rows)
    state.drop("trail")
    state.create_missing_tables()
    return state
