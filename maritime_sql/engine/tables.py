"""Handles of a run's tables. A table is freed when its last handle goes."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from maritime_sql import __version__
from maritime_sql.engine.steps import Step

if TYPE_CHECKING:
    import pyarrow

    from maritime_sql.engine.runner import Runner


class Query(NamedTuple):
    """A step with everything that it needs to run."""

    step: Step
    values: Mapping[str, object]
    sources: Mapping[str, "Table"]

    def bound(self) -> Step:
        """The step with the SQL name of each source in place of its placeholder."""
        return self.step.with_tables({name: table.name for name, table in self.sources.items()})


class Table:
    """Stored rows, or a view, which runs wherever it is read. Only a runner makes these."""

    def __init__(
        self,
        runner: "Runner",
        name: str,
        origin: str,
        *,
        fingerprint: str | None = None,
        view: Query | None = None,
        n_rows: int | None = None,
        is_owned: bool = True,
    ) -> None:
        self._runner = runner
        self._name = name
        self._view = view
        self._exists = view is None
        self._n_rows = n_rows
        self._is_owned = is_owned
        self.origin = origin
        """The step that made it, as `folder/stage.step`."""
        self.fingerprint = fingerprint
        """Tables with the same fingerprint hold the same rows, in any run. None if that cannot be known."""

    @property
    def name(self) -> str:
        """Its name in SQL."""
        self.create()
        return self._name

    def create(self) -> None:
        """A view is only defined in the engine once something needs its name."""
        if self._view and not self._exists:
            self._runner.create_view(self._name, self._view.bound(), self._view.values)
            self._exists = True

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Table {self.origin}>"

    def __del__(self) -> None:
        # Another statement may be running now, so the runner drops the table before its next one.
        if self._exists and self._is_owned:
            self._runner.unused_names.append(self._name)

    def count(self) -> int:
        if self._n_rows is None:
            counting = Step(self.origin, f"SELECT count(*) FROM {self.name}")
            self._n_rows = int(self._runner.fetch_rows(counting, {})[1][0][0])
        return self._n_rows

    def columns(self) -> dict[str, str]:
        """The name and SQL type of each column."""
        return self._runner.column_types(self.name)

    def rows(self) -> list[tuple[Any, ...]]:
        return self._runner.fetch_rows(*self._reading())[1]

    def row(self) -> tuple[Any, ...]:
        return self.rows()[0]

    def records(self) -> list[dict[str, Any]]:
        """The rows, each by column name."""
        names, rows = self._runner.fetch_rows(*self._reading())
        return [dict(zip(names, row, strict=True)) for row in rows]

    def record(self) -> dict[str, Any]:
        return self.records()[0]

    def arrow(self) -> "pyarrow.Table":
        return self._runner.fetch_arrow(*self._reading())

    def batches(self) -> "Iterator[pyarrow.RecordBatch]":
        """Stream the rows. No other step may run until the last batch is read."""
        yield from self._runner.fetch_batches(*self._reading())

    def materialize(self) -> "Table":
        """A table that stores the rows of this view."""
        return self._runner.materialize(self._view, self.fingerprint) if self._view else self

    def distribute(self) -> "Table":
        """From here on, work on these rows is worth spreading over a cluster, if the engine has one."""
        self._runner.distribute(self.name)
        return self

    def _reading(self) -> tuple[Step, Mapping[str, object]]:
        if self._view:
            return self._view.bound(), self._view.values
        return Step(self.origin, f"SELECT * FROM {self._name}"), {}


class Outputs(dict[str, Table]):
    """The outputs of a stage, by key or as attributes."""

    def __getattr__(self, name: str) -> Table:
        if name not in self:
            raise AttributeError(f"There is no output {name!r} among {', '.join(self)}.")
        return self[name]


def fingerprint_of(tables: Sequence[Table], *settings: object) -> str | None:
    """The fingerprint of rows that follow from these tables and settings alone."""
    fingerprints = [table.fingerprint for table in tables]
    if None in fingerprints:
        return None
    described = repr((__version__, fingerprints, [_file_stamp(setting) for setting in settings]))
    return hashlib.blake2b(described.encode(), digest_size=16).hexdigest()


def _file_stamp(setting: object) -> object:
    if not isinstance(setting, Path):
        return setting
    status = setting.stat()
    return str(setting), status.st_size, status.st_mtime_ns
