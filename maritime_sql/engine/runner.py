"""The runner: what an analysis may ask of an engine."""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from maritime_sql.engine.progress import Progress
from maritime_sql.engine.steps import Step, identifier, literal, load_step
from maritime_sql.options.run import RunOptions

if TYPE_CHECKING:
    import pyarrow

Values = Mapping[str, object]


class Runner(ABC):
    """Runs named steps in a private namespace, where each step sees the earlier ones by table name.

    A step is a `Step`, or the path of a file below `sql/`. Keywords are its parameters.
    """

    def __init__(self, options: RunOptions, percent_done: Callable[[], float]) -> None:
        self.options = options
        self.inputs: list[dict[str, object]] = []
        """What was read, for the run record."""
        self.stored: dict[str, str] = {}
        """The SQL name of each `schema.table` that the database held when the run began."""
        self.progress = Progress(percent_done if options.progress else None)

    def table(self, step: Step | str, name: str | None = None, /, **values: object) -> int:
        """Keep a step's rows as a table, in place of any of that name, and return their number."""
        step = as_step(step)
        name = name or step.table_name
        with self._running(step, values, f"CREATE OR REPLACE TEMP TABLE {identifier(name)} AS") as used:
            return self._create_table(step, name, used)

    def view(self, step: Step | str, name: str | None = None, /, **values: object) -> None:
        """Name a step without running it."""
        step = as_step(step)
        name = name or step.table_name
        with self._running(step, values, f"CREATE OR REPLACE TEMP VIEW {identifier(name)} AS") as used:
            self._create_view(step, name, used)

    def alias(self, existing: str, name: str) -> None:
        self.view(Step(name, f"SELECT * FROM {existing}"))

    def append(self, step: Step | str, name: str, /, **values: object) -> int:
        """Add a step's rows to a table that `table` made, and return their number."""
        step = as_step(step)
        with self._running(step, values, f"INSERT INTO {identifier(name)}") as used:
            return self._append(step, name, used)

    def rows(self, step: Step | str, /, **values: object) -> list[tuple[Any, ...]]:
        step = as_step(step)
        with self._running(step, values) as used:
            return self._rows(step, used)

    def row(self, step: Step | str, /, **values: object) -> tuple[Any, ...]:
        return self.rows(step, **values)[0]

    def count(self, name: str) -> int:
        return int(self.row(Step(f"count/{name}", f"SELECT count(*) FROM {name}"))[0])

    def arrow(self, step: Step | str, /, **values: object) -> "pyarrow.Table":
        step = as_step(step)
        with self._running(step, values) as used:
            return self._arrow(step, used)

    def batches(self, step: Step | str, /, **values: object) -> "Iterator[pyarrow.RecordBatch]":
        """Stream a step's rows. No other step may run until the last batch is read."""
        step = as_step(step)
        with self._running(step, values) as used:
            yield from self._batches(step, used)

    def distribute(self, name: str) -> None:  # noqa: B027
        """From here on, the work on this table or view is worth spreading over a cluster, if there is one."""

    def gather(self, names: Sequence[str], previews: Sequence[Step | str]) -> None:  # noqa: B027
        """The analysis is over: make its results, and what its previews read, local."""

    @contextmanager
    def small_tables_in_parallel(self) -> Iterator[None]:
        """For steps that do much work on few rows."""
        yield

    @abstractmethod
    def register(self, name: str, rows: "pyarrow.Table") -> None:
        """Give rows that Python made a table name."""

    @abstractmethod
    def columns(self, name: str) -> dict[str, str]:
        """The name and SQL type of each column."""

    @abstractmethod
    def drop(self, *names: str) -> None:
        """Free tables or views that no later step needs."""

    @abstractmethod
    def _create_table(self, step: Step, name: str, values: Values) -> int: ...

    @abstractmethod
    def _create_view(self, step: Step, name: str, values: Values) -> None: ...

    @abstractmethod
    def _append(self, step: Step, name: str, values: Values) -> int: ...

    @abstractmethod
    def _rows(self, step: Step, values: Values) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _arrow(self, step: Step, values: Values) -> "pyarrow.Table": ...

    @abstractmethod
    def _batches(self, step: Step, values: Values) -> "Iterator[pyarrow.RecordBatch]": ...

    @abstractmethod
    def _plan(self, step: Step, values: Values) -> str: ...

    @abstractmethod
    def _translate(self, error: Exception, step: Step) -> BaseException:
        """The package's own exception for one of the engine's."""

    def _show(self, sql: str) -> None:
        if self.options.show_sql:
            self.progress.clear()
            print(f"{sql};\n", flush=True)

    @contextmanager
    def _running(self, step: Step, values: Values, statement: str = "") -> Iterator[Values]:
        used = step.used(values)
        if self.options.show_sql:
            query = step.with_parameters_as(lambda name: literal(used[name]))
            self._show("\n".join(filter(None, [f"-- {step.name}", statement, query])))
        self.progress.step = step.name
        try:
            plan = self._plan(step, used) if self.options.explain and "VIEW" not in statement else None
            started_s = time.perf_counter()
            yield used
        except Exception as error:
            translated = self._translate(error, step)
            if translated is error:
                raise
            raise translated from error
        if plan is not None:
            self.progress.clear()
            print(f"-- {step.name}: {time.perf_counter() - started_s:.3f} s\n{plan}", file=sys.stderr)


def as_step(step: Step | str) -> Step:
    return load_step(step) if isinstance(step, str) else step
