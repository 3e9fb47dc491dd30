"""A store: a `--db` file or an `--out` folder, with the data that was loaded and the results of runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypedDict

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StorageError
from maritime_sql.results.record import FORMAT_VERSION, RUNS, Run


class Splice(NamedTuple):
    """A change to a few rows of a large table."""

    marks: Table
    """A key and, if the condition has them, lower bounds."""
    condition: str
    """SQL on `stored` and `marks`. A stored row that meets it with any mark is removed."""
    added: Table

    def kept_rows(self, stored: str, marks: str) -> str:
        return f"SELECT stored.* FROM {stored} AS stored ANTI JOIN {marks} AS marks ON {self.condition}"


class Change(NamedTuple):
    """What a run does to one table."""

    name: str
    """As `schema.table`."""
    rows: Table | None
    """None removes the table."""
    is_appended: bool = False
    run_id: str | None = None
    """The run that made the rows, if they are copied from another store."""
    splice: Splice | None = None
    """A cheaper way for a database to arrive at the same rows."""
    definition: str | None = None
    """A query that gives the same rows, for a database to keep as a view."""


class Digest(TypedDict):
    """What `digest_of` gave for a table."""

    value: str
    stamp: object
    """How the table's file stood when this was true. Any other program that writes to it changes that."""


class State(TypedDict, total=False):
    """What a store notes for itself. All of it may be lost without harm."""

    digests: dict[str, Digest]
    cache_limit_bytes: int


class Store(ABC):
    def __init__(self, runner: DuckRunner, path: Path | None) -> None:
        self.runner = runner
        self.path = path
        """None for the database of the caller's connection."""

    def __str__(self) -> str:
        return str(self.path or "the connection's database")

    @property
    @abstractmethod
    def sources(self) -> dict[str, str]:
        """What to put after FROM for each `schema.table`, be it the package's or the user's."""

    @property
    def tables(self) -> set[str]:
        """The names under which the user's SQL reads them."""
        return {name.removeprefix("main.") for name in self.sources}

    @cached_property
    def runs(self) -> list[Run]:
        """Oldest first. A table of the user's that is named `runs` holds none."""
        if not self.has_own_runs():
            return []
        rows = self.runner.existing(self.sources[RUNS]).records()
        self.check_format(max((row["format_version"] or 0 for row in rows), default=0))
        return sorted(map(Run.from_row, rows), key=lambda run: (run.finished_ts, run.run_id))

    def has_own_runs(self) -> bool:
        return RUNS in self.sources and {"run_id", "table_names", "format_version"} <= set(self.columns(RUNS))

    def check_format(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{self} has format version {version}, and this maritime-sql reads up to {FORMAT_VERSION}. "
                "Upgrade maritime-sql."
            )

    def standing_runs(self) -> list[Run]:
        """The runs whose rows are still here: each analysis's last, and each load since a `--replace`."""
        standing: list[Run] = []
        for run in self.runs:
            if not run.is_load or run.parameters.get("replace") or run.command == "load ports":
                standing = [earlier for earlier in standing if earlier.command != run.command]
            standing.append(run)
        return standing

    def last_writers(self) -> dict[str, Run]:
        """The run that last wrote each `schema.table`. The table may have been removed since."""
        return {name: run for run in self.runs for name in run.tables}

    def columns(self, name: str) -> dict[str, str]:
        """The name and SQL type of each column, with those that the user has added."""
        return self.runner.existing(self.sources[name]).columns()

    def own_columns(self, name: str) -> dict[str, str]:
        """The columns that the package made. Those of a table that no run wrote count as such."""
        columns = self.columns(name)
        writers = [run for run in self.runs if name in run.tables]
        own = {column for run in writers for column in run.provenance.get("columns", {}).get(name, ())}
        if not all(run.provenance for run in writers):
            own |= self.columns_of_version_0_1(name)
        return {column: kind for column, kind in columns.items() if column in own or not writers}

    def read(self, name: str) -> Table:
        """A view of a table, without the user's columns."""
        columns = ", ".join(map(identifier, self.own_columns(name))) or "*"
        return self.runner.query(name, f"SELECT {columns} FROM {self.sources[name]}", portable=False)

    def count(self, name: str) -> int:
        return self.runner.existing(self.sources[name]).count()

    def digest(self, name: str, *, is_exact: bool = True) -> str:
        """Equal for tables that hold the same rows. Those are hashed only if they may have changed.

        Unless it `is_exact`, another program is taken to have changed them only if their number differs.
        """
        known = self.state.setdefault("digests", {})
        digest = known.get(name)
        if not digest or (
            digest["stamp"] != self.stamp(name)
            and (is_exact or _parts(digest["value"])[0] != self.count(name))
        ):
            digest = known[name] = Digest(
                value=digest_of(self.read(name), self.runner), stamp=self.stamp(name)
            )
        return digest["value"]

    def has_digest(self, name: str, digest: str, *, is_exact: bool) -> bool:
        """Another number of rows settles it without any hashing."""
        is_known = name in self.state.get("digests", {})
        if not is_known and self.count(name) != _parts(digest)[0]:
            return False
        return self.digest(name, is_exact=is_exact) == digest

    @contextmanager
    def staged(self, changes: Sequence[Change], runs: Sequence[Run]) -> Iterator[None]:
        """Make the changes and record the runs, all or none: they take effect if the block ends well."""
        for change in changes:
            self._follow_digest(change)
        if runs:
            records = self.runner.query("results/this_run", "\nUNION ALL\n".join(map(Run.as_query, runs)))
            changes = [*changes, Change(RUNS, records, is_appended=True)]
        with self._staged(changes, (runs or self.runs)[-1].run_id):
            yield
        self.runs.extend(runs)
        self.forget_tables()

    def _follow_digest(self, change: Change) -> None:
        """Added rows add to a digest. That of a replaced table is computed when a run next needs it."""
        known = self.state.setdefault("digests", {})
        before, stamp = known.pop(change.name, None), self.stamp(change.name)
        is_extended = change.is_appended and before and before["stamp"] == stamp
        if is_extended and before and change.rows and change.rows.columns() == self.own_columns(change.name):
            value = added_up([before["value"], digest_of(change.rows, self.runner)])
            known[change.name] = Digest(value=value, stamp=stamp)

    @property
    @abstractmethod
    def state(self) -> State:
        """Changes to it are stored with the next write."""

    @abstractmethod
    def stamp(self, name: str) -> object:
        """A JSON value that is sure to differ once another program has changed the table."""

    @abstractmethod
    def is_marked(self, name: str) -> bool:
        """Whether the table bears the mark that the package puts on what it writes."""

    @abstractmethod
    def columns_of_version_0_1(self, name: str) -> set[str]:
        """The package's columns, in a table written by the version that did not record them."""

    @abstractmethod
    def file_of(self, name: str) -> Path | None:
        """The file that a change to this table would replace, if any."""

    @abstractmethod
    def size_bytes(self, names: Sequence[str]) -> int:
        """The space that these tables take."""

    @abstractmethod
    def cache_catalog(self, *, is_made: bool) -> str | None:
        """The attached database that holds the cache. Unless `is_made`, None if there is none yet."""

    @abstractmethod
    def shrink(self, *, keeps_cache: bool) -> int:
        """Give the space of dropped tables back to the disk, close the store, and return the bytes saved."""

    @abstractmethod
    def save_state(self) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Let go of the files that are open, since any reader of a database blocks a writer."""

    @abstractmethod
    def forget_tables(self) -> None:
        """Look up the tables afresh the next time."""

    @abstractmethod
    def _staged(self, changes: Sequence[Change], run_id: str) -> AbstractContextManager[None]: ...


def digest_of(table: Table, runner: Runner) -> str:
    """The number of its rows and the sum of their hashes. Neither depends on their order."""
    columns = ", ".join(map(identifier, sorted(table.columns())))
    sums = f"SELECT count(*), coalesce(sum(hash({columns})), 0) FROM {{hashed}}"
    return "{}:{}".format(*runner.query("results/digest", sums, portable=False, hashed=table).row())


def added_up(digests: Iterable[str]) -> str:
    """The digest of all the rows of several tables.

    >>> added_up(["2:50", "1:7"])
    '3:57'
    """
    return "{}:{}".format(*map(sum, zip(*map(_parts, digests), strict=True)))


def _parts(digest: str) -> list[int]:
    return list(map(int, digest.split(":")))
