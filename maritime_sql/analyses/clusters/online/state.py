"""The state of an online run: a DuckDB file that changes in one transaction a run."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, literal
from maritime_sql.errors import OptionError, StepError, StorageError
from maritime_sql.options.base import flag_of
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.units import duration_s, length_m

STATE_VERSION = 1
CATALOG = "clusters_state"

_FIX = "epoch_s BIGINT, lon DOUBLE, lat DOUBLE"
_GROUP = "kind VARCHAR, members VARCHAR[], start_step BIGINT"
_TABLES = {
    "about": "state_version INTEGER, settings VARCHAR, progress VARCHAR",
    "waiting": f"vessel_id VARCHAR, {_FIX}, sog DOUBLE",
    "tracks": f"shared_id VARCHAR, track_no INTEGER, vessel_id VARCHAR, {_FIX}, in_port BOOLEAN, "
    "is_from_port BOOLEAN, start_s BIGINT, n_positions BIGINT",
    "trips": "vessel_id VARCHAR, start_s BIGINT, end_s BIGINT, class VARCHAR",
    "removed": "reason VARCHAR, vessel_id VARCHAR, ts TIMESTAMP, lon DOUBLE, lat DOUBLE",
    "trail": "vessel_id VARCHAR, step BIGINT, x DOUBLE, y DOUBLE, z DOUBLE",
    "live": f"{_GROUP}, is_announced BOOLEAN",
    "ended": f"{_GROUP}, end_step BIGINT, distance_m DOUBLE, mean_speed_kn DOUBLE, lon DOUBLE, lat DOUBLE, "
    "path STRUCT(step BIGINT, lon DOUBLE, lat DOUBLE)[], is_open BOOLEAN",
    "outbox": "event_no BIGINT, line VARCHAR",
    "flushed": "fact VARCHAR, step BIGINT",
}

_AS_GIVEN = ("kind", "min_size", "min_speed", "aligned", "clean", "max_speed", "paper", "bbox")
_LENGTHS = ("distance", "port_radius")
_DURATIONS = ("min_duration", "step", "max_gap", "trip_gap", "look_ahead", "lateness")


@dataclass
class Progress:
    newest_s: int | None = None
    settled_step: int | None = None
    """The last step that no accepted row can change."""
    is_clock_proven: bool = False
    ids_are_mmsi: bool = True
    events: int = 0


class State:
    def __init__(self, runner: DuckRunner, path: Path, progress: Progress) -> None:
        self._runner, self.path, self.progress = runner, path, progress

    def commit(self, statements: Sequence[str]) -> None:
        """Apply the statements and store `progress`, all or nothing."""
        note = f"UPDATE {CATALOG}.about SET progress = {literal(json.dumps(asdict(self.progress)))}"
        try:
            for statement in ("BEGIN", *statements, note, "COMMIT"):
                self._runner.execute(statement)
        except BaseException as error:
            with suppress(duckdb.Error):
                self._runner.connection.rollback()
            if isinstance(error, StepError):
                raise StorageError(f"--state: cannot write to {self.path}: {error.cause}") from error
            raise


def replacing(table: str, rows: str) -> list[str]:
    return [f"DELETE FROM {CATALOG}.{table}", *adding(table, rows)]


def adding(table: str, rows: str) -> list[str]:
    return [f"INSERT INTO {CATALOG}.{table} SELECT * FROM {rows}"]


def sent_marker(path: Path) -> Path:
    return path.with_name(f"{path.name}.sent")


@contextmanager
def opened_state(runner: DuckRunner, options: ClustersOptions) -> Iterator[State]:
    """Attach the state, which is made if there is none. Without `--state` it lasts as long as the run."""
    settings = _settings(runner, options)
    with ExitStack() as stack:
        if options.state:
            path = Path(options.state)
        else:
            folder = tempfile.TemporaryDirectory(prefix="maritime-sql-state-", dir=options.temp_dir)
            path = Path(stack.enter_context(folder)) / "state.duckdb"
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            _create(runner, path, settings)
        with _attached(runner, path):
            yield State(runner, path, _checked_progress(runner, path, settings))


def _settings(runner: DuckRunner, options: ClustersOptions) -> dict[str, object]:
    """Everything that shapes the groups, in units, so that 1h and 60min are the same."""
    return {
        **{name: getattr(options, name) for name in _AS_GIVEN},
        **{name: f"{length_m(getattr(options, name)):.10g}m" for name in _LENGTHS},
        **{name: f"{duration_s(getattr(options, name))}s" for name in _DURATIONS},
        "ports": runner.row("clusters/online/ports_digest")[0],
    }


def _create(runner: DuckRunner, path: Path, settings: Mapping[str, object]) -> None:
    """The file appears under its name only once it is whole."""
    if not path.parent.is_dir():
        raise StorageError(f"--state: there is no folder {path.parent}.")
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with _attached(runner, draft):
            State(runner, path, Progress()).commit(
                [
                    *(f"CREATE TABLE {CATALOG}.{table} ({columns})" for table, columns in _TABLES.items()),
                    *adding("about", f"(VALUES ({STATE_VERSION}, {literal(json.dumps(settings))}, ''))"),
                ]
            )
        # What a killed run left beside a state that has since been deleted is not this state's.
        for leftover in (sent_marker(path), path.with_name(f"{path.name}.wal")):
            leftover.unlink(missing_ok=True)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _attached(runner: DuckRunner, path: Path) -> Iterator[None]:
    try:
        runner.execute(f"ATTACH {literal(path.absolute())} AS {CATALOG} (TYPE duckdb)")
    except StepError as error:
        if "lock" in error.cause.lower() or isinstance(error.__cause__, duckdb.ResourceInUseException):
            raise StorageError(
                f"--state: {path} is in use. Wait for the other run, or name another file."
            ) from error
        raise StorageError(
            f"--state: cannot open {path} as a state of `clusters` ({error.cause}). Name another file."
        ) from error
    try:
        yield
    finally:
        runner.execute(f"DETACH {CATALOG}")


def _checked_progress(runner: DuckRunner, path: Path, settings: Mapping[str, object]) -> Progress:
    def about(columns: str) -> tuple[str, ...]:
        return runner.row(Step("clusters/online/about", f"SELECT {columns} FROM {CATALOG}.about"))

    try:
        version = int(about("state_version")[0])
    except StepError as error:
        raise StorageError(f"--state: {path} is not a state of `clusters`. Name another file.") from error
    if version != STATE_VERSION:
        raise StorageError(
            f"--state: {path} has version {version}, and this maritime-sql reads version {STATE_VERSION}. "
            "Use the maritime-sql that made it, or start a new state."
        )
    made_with, progress = map(json.loads, about("settings, progress"))
    differences = [
        "other ports" if name == "ports" else f"{flag_of(name)} {made_with[name]} (now {value})"
        for name, value in settings.items()
        if made_with[name] != value
    ]
    if differences:
        raise OptionError(
            f"--state: {path} was made with {', '.join(differences)}. "
            "Give the same options, or start a new state."
        )
    return Progress(**progress)
