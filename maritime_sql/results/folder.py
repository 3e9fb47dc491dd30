"""The store in a folder of Parquet files.

A run writes its files aside, then a list of the renames that put them in place. That list is its commit: if
the run is killed among the renames, readers follow the list, and the next writer finishes it.
"""

import glob
import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.errors import StepError, StorageError, option_name
from maritime_sql.results.attaching import DatabaseInUseError, attach, rewrite_compactly
from maritime_sql.results.dictionary import is_described
from maritime_sql.results.files import os_errors_named, written_whole
from maritime_sql.results.locks import locked, wait_for_writer
from maritime_sql.results.record import FORMAT_VERSION, RUNS
from maritime_sql.results.store import Change, State, Store

_RUNS_FILE = "runs.parquet"
_STATE_FILE = ".store/state.json"
CACHE_FILE = ".store/cache.duckdb"
_MOVES = "moves.json"
"""For each path below the folder, the staged file that takes its place, or null to remove it."""


class FolderStore(Store):
    path: Path

    def __init__(self, runner: DuckRunner, path: Path, *, is_writable: bool) -> None:
        super().__init__(runner, path)
        self._folder = path.absolute()
        self._is_writable = is_writable
        self._cache_catalog: str | None = None

    @cached_property
    def files(self) -> dict[str, Path]:
        """The file of each `schema.table`."""
        # Unlike Path.glob, this passes over hidden folders.
        found = glob.glob("*/*.parquet", root_dir=self._folder) + glob.glob(_RUNS_FILE, root_dir=self._folder)  # noqa: PTH207
        files = {_name_of(relative): self._folder / relative for relative in sorted(found)}
        for stage in _committed_stages(self._folder):
            for relative, staged in json.loads((stage / _MOVES).read_text()).items():
                if staged is None:
                    files.pop(_name_of(relative), None)
                elif relative != _STATE_FILE and (stage / staged).exists():
                    files[_name_of(relative)] = stage / staged
        return files

    @cached_property
    def sources(self) -> dict[str, str]:
        return {
            name: f"read_parquet({literal(_pattern(path))}, hive_partitioning = false)"
            for name, path in self.files.items()
        }

    def forget_tables(self) -> None:
        for name in ("files", "sources"):
            vars(self).pop(name, None)

    @cached_property
    def state(self) -> State:
        with suppress(OSError, ValueError):
            state: State = json.loads((self._folder / _STATE_FILE).read_text())
            return state
        return {}

    def stamp(self, name: str) -> object:
        return _stamp_of(self.files[name]) if name in self.files else None

    def columns(self, name: str) -> dict[str, str]:
        with self._read_errors_named():
            return self.runner.query(name, f"SELECT * FROM {self.sources[name]}", portable=False).columns()

    def marks(self, names: Sequence[str]) -> dict[str, str]:
        """The id of the run that wrote each of these tables, if one did. A newer format is refused."""
        patterns = [_pattern(self.files[name]) for name in names]
        with self._read_errors_named():
            rows = self.runner.output("results/catalog", "file_marks", files=patterns).rows()
        self.check_format(max((version or 0 for _, _, version in rows), default=0))
        run_of_file = {Path(file): run_id for file, run_id, version in rows if version}
        return {name: run_of_file[self.files[name]] for name in names if self.files[name] in run_of_file}

    def is_marked(self, name: str) -> bool:
        return bool(self.marks([name]))

    def columns_of_version_0_1(self, name: str) -> set[str]:
        return set(filter(partial(is_described, name), self.columns(name)))

    def file_of(self, name: str) -> Path | None:
        return self.files.get(name)

    def size_bytes(self, names: Sequence[str]) -> int:
        return sum(self.files[name].stat().st_size for name in names)

    def refuse_a_mix(self) -> None:
        """The files that one run wrote must all be from that run still, or all from one later run."""
        marks = self.marks(list(self.files))
        last_writer = {name: (run.run_id, run.command) for name, run in self.last_writers().items()}
        found = defaultdict(set)
        for name in last_writer.keys() & marks.keys():
            found[last_writer[name]].add(marks[name])
        for (_, command), run_ids in found.items():
            if len(run_ids) > 1:
                raise StorageError(
                    f"{self} holds tables from different runs of `{command}` ({', '.join(sorted(run_ids))}). "
                    f"Wait if it is running now; otherwise run it again."
                )

    def cache_catalog(self, *, is_made: bool) -> str | None:
        """A cache that is damaged, or that another run has open, is done without."""
        path = self._folder / CACHE_FILE
        if self._cache_catalog is None and (is_made or path.exists()):
            try:
                if is_made:
                    path.parent.mkdir(exist_ok=True)
                self._cache_catalog = attach(
                    self.runner, path, "READ_WRITE" if self._is_writable else "READ_ONLY"
                )
            except (StorageError, OSError) as error:
                if self._is_writable and not isinstance(error, DatabaseInUseError):
                    self.remove_cache()
        return self._cache_catalog

    def close(self) -> None:
        if catalog := self._cache_catalog:
            self._cache_catalog = None
            with suppress(StepError, StorageError):
                self.runner.execute(f"DETACH {catalog}")

    def remove_cache(self) -> None:
        self.close()
        for name in (CACHE_FILE, f"{CACHE_FILE}.wal"):
            with suppress(OSError):
                (self._folder / name).unlink()

    def shrink(self, *, keeps_cache: bool) -> int:
        path, catalog = self._folder / CACHE_FILE, self.cache_catalog(is_made=False)
        if catalog and keeps_cache:
            return rewrite_compactly(self.runner, catalog, path)
        size_bytes = path.stat().st_size if catalog else 0
        self.remove_cache()
        return size_bytes

    def save_state(self) -> None:
        with written_whole(self._folder / _STATE_FILE) as draft:
            draft.write_text(json.dumps(self.state))

    @contextmanager
    def _staged(self, changes: Sequence[Change], run_id: str) -> Iterator[None]:
        stage = self._folder / f".staging-{run_id}"
        moves: dict[str, str | None] = {}
        try:
            with os_errors_named(self.path):
                stage.mkdir(parents=True)
                for number, change in enumerate(changes):
                    # Staged files have no `.parquet` ending, so that a reader's glob never matches one.
                    moves[_relative_path(change.name)] = str(number) if change.rows else None
                    if change.rows:
                        self._write(change, stage / str(number), change.run_id or run_id)
                if any(self.state.values()) or (self._folder / _STATE_FILE).exists():
                    moves[_STATE_FILE] = "state"
                    (stage / "state").write_text(json.dumps(self.state))
                for relative in filter(moves.get, moves):
                    (self._folder / relative).parent.mkdir(exist_ok=True)
                (stage / "draft").write_text(json.dumps(moves))
            yield
            with os_errors_named(self.path):
                (stage / "draft").replace(stage / _MOVES)
        except BaseException:
            shutil.rmtree(stage, ignore_errors=True)
            raise
        _finish(stage)

    def _write(self, change: Change, path: Path, run_id: str) -> None:
        rows = f"SELECT * FROM {change.rows}"
        if change.is_appended and change.name in self.sources:
            rows = f"SELECT * FROM {self.sources[change.name]} UNION ALL BY NAME {rows}"
        # DuckDB marks a column as required where it can prove that none is NULL, so schemas would vary.
        rows = f"SELECT CASE WHEN current_query() IS NOT NULL THEN COLUMNS(*) END FROM ({rows})"
        metadata = f"{{run_id: {literal(run_id)}, format_version: '{FORMAT_VERSION}'}}"
        try:
            self.runner.execute(f"COPY ({rows}) TO {literal(path)} (FORMAT parquet, KV_METADATA {metadata})")
        except StepError as error:
            raise StorageError(f"Cannot write to {self}: {error.cause}") from error
        if digest := self.state.get("digests", {}).get(change.name):
            digest["stamp"] = _stamp_of(path)

    @contextmanager
    def _read_errors_named(self) -> Iterator[None]:
        try:
            yield
        except StepError as error:
            raise StorageError(f"Cannot read the results in {self}: {error.cause}") from error


@contextmanager
def folder_to_write(runner: DuckRunner, path: Path) -> Iterator[FolderStore]:
    """The folder, made if anything is written to it. Other runs wait until the block ends."""
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise StorageError(f"{option_name('out')}: {nearest} is a file. Name a folder.")
    with folder_locked(path):
        for stage in _committed_stages(path):
            _finish(stage)
        for abandoned in path.glob(".staging-????????T??????-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        store = FolderStore(runner, path, is_writable=True)
        try:
            yield store
        finally:
            store.close()


def folder_to_read(runner: DuckRunner, path: Path) -> FolderStore:
    if _committed_stages(path):
        wait_for_writer(path / _RUNS_FILE)
    return FolderStore(runner, path, is_writable=False)


@contextmanager
def folder_locked(path: Path) -> Iterator[None]:
    with locked(path / _RUNS_FILE):
        yield


def _committed_stages(folder: Path) -> list[Path]:
    return [moves.parent for moves in sorted(folder.glob(f".staging-*/{_MOVES}"))]


def _finish(stage: Path) -> None:
    with os_errors_named(stage.parent):
        for relative, staged in json.loads((stage / _MOVES).read_text()).items():
            if staged is None:
                (stage.parent / relative).unlink(missing_ok=True)
            elif (stage / staged).exists():
                (stage / staged).replace(stage.parent / relative)
        shutil.rmtree(stage)


def _relative_path(name: str) -> str:
    return _RUNS_FILE if name == RUNS else f"{name.replace('.', '/', 1)}.parquet"


def _name_of(relative: str) -> str:
    path = Path(relative)
    return f"{path.parent.name or 'main'}.{path.stem}"


def _pattern(path: Path) -> str:
    """DuckDB reads every path as a glob. A table may also be a folder of parts."""
    return glob.escape(str(path)) + ("/*.parquet" if path.is_dir() else "")


def _stamp_of(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
