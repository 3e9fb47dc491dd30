"""The runner: what an analysis may ask of an engine."""

import re
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from maritime_sql.engine.progress import Progress
from maritime_sql.engine.stages import load_stage
from maritime_sql.engine.steps import Step, identifier, literal, load_step
from maritime_sql.engine.tables import Outputs, Query, Table, fingerprint_of
from maritime_sql.options.run import RunOptions

if TYPE_CHECKING:
    import pyarrow

Values = Mapping[str, object]
Tables = Mapping[str, Table]

_READS_A_FILE = re.compile(r"\b(read_\w+|parquet_\w+|glob)\(")


class Cache(Protocol):
    """Keeps tables from one run to the next, under the fingerprint of what they were made from."""

    def get(self, name: str, fingerprint: str) -> Tables | None: ...

    def put(self, name: str, fingerprint: str, tables: Tables) -> None: ...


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
        self.cache: Cache | None = None
        self.unused_names: list[str] = []
        """Tables whose last handle has gone."""
        self._serial_numbers = count(1)

    def run(self, stage_name: str, /, *wanted: str, **arguments: object) -> Outputs:
        """Run `sql/<stage_name>.sql` for the wanted outputs, or for all.

        The arguments are its input tables, its parameters, and any of its outputs that are known already.
        """
        stage = load_stage(stage_name)
        outputs = wanted or stage.outputs
        steps = stage.plan(outputs, arguments)
        tables = {name: table for name, table in arguments.items() if isinstance(table, Table)}
        for position, step in enumerate(steps):
            tables[step.name] = self._view_of(step.step, step.reads, tables, arguments)
            if not step.is_view:
                tables[step.name] = tables[step.name].materialize()
            still_needed = set(outputs).union(*(later.reads for later in steps[position + 1 :]))
            tables = {name: table for name, table in tables.items() if name in still_needed}
        return Outputs({name: tables[name] for name in outputs if name in tables})

    def output(self, stage_name: str, name: str, /, **arguments: object) -> Table:
        """One output of a stage."""
        return self.run(stage_name, name, **arguments)[name]

    def query(self, name: str, sql: str, /, *, portable: bool = True, **arguments: object) -> Table:
        """A view of generated SQL, with the placeholders of a stage's step."""
        step = Step(name, sql, portable)
        tables = {name: table for name, table in arguments.items() if isinstance(table, Table)}
        view = self._view_of(step, step.tables(), tables, arguments)
        if not step.tables():  # It may name anything.
            view.fingerprint = None
        return view

    def union(self, tables: Sequence[Table]) -> Table:
        """A view of all the rows of tables that have the same columns."""
        if len(tables) == 1:
            return tables[0]
        parts = {f"part_{number}": table for number, table in enumerate(tables)}
        sql = "\nUNION ALL\n".join(f"SELECT * FROM {{{name}}}" for name in parts)
        return self.query("union", sql, portable=True, **parts)

    def from_arrow(self, name: str, rows: "pyarrow.Table") -> Table:
        """Rows that Python made."""
        table = Table(self, self._new_name(name), f"Python: {name}", n_rows=rows.num_rows)
        self.register(table.name, rows)
        return table

    def existing(self, sql_name: str, fingerprint: str | None = None) -> Table:
        """A handle of a table that the run does not own, such as a stored one."""
        return Table(self, sql_name, sql_name, fingerprint=fingerprint, is_owned=False)

    def reuse(
        self, name: str, inputs: Sequence[Table], config: object, compute: Callable[[], Tables]
    ) -> Outputs:
        """What `compute` gives, taken from the cache if an earlier run had the same inputs and config.

        `compute` may depend on nothing else, and the `repr` of the config must show all of it.
        """
        fingerprint = fingerprint_of(inputs, name, config)
        if fingerprint is None:
            return Outputs(compute())
        tables = self.cache.get(name, fingerprint) if self.cache else None
        if tables is None:
            tables = compute()
            if self.cache:
                self.cache.put(name, fingerprint, tables)
        for output, table in tables.items():
            if all(table is not given for given in inputs):
                table.fingerprint = fingerprint_of((), fingerprint, output)
        return Outputs(tables)

    def materialize(self, query: Query, fingerprint: str | None) -> Table:
        name = self._new_name(query.step.name)
        n_rows = self.table(query.bound(), name, **query.values)
        return Table(self, name, query.step.name, fingerprint=fingerprint, n_rows=n_rows)

    def _view_of(self, step: Step, reads: frozenset[str], tables: Tables, arguments: Values) -> Table:
        try:
            sources, values = {name: tables[name] for name in sorted(reads)}, step.used(arguments)
        except KeyError as missing:
            raise TypeError(f"Step {step.name} needs the argument {missing}.") from None
        # A file has a fingerprint only if it is given as a Path, whose size and time can be looked up.
        paths = [value for value in values.values() if isinstance(value, Path)]
        is_known = bool(paths) or not _READS_A_FILE.search(step.sql)
        fingerprint = fingerprint_of(list(sources.values()), step.sql, *values.values()) if is_known else None
        values = {name: str(value) if isinstance(value, Path) else value for name, value in values.items()}
        view = Query(step, values, sources)
        return Table(self, self._new_name(step.name), step.name, fingerprint=fingerprint, view=view)

    def _new_name(self, step_name: str) -> str:
        last_word = re.findall(r"[A-Za-z_]\w*", step_name, re.ASCII)[-1]
        return f"{last_word}_t{next(self._serial_numbers)}"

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

    def records(self, step: Step, /, **values: object) -> list[dict[str, Any]]:
        with self._running(step, values) as used:
            return self._records(step, used)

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
    def _records(self, step: Step, values: Values) -> list[dict[str, Any]]: ...

    @abstractmethod
    def _prepare(self, step: Step) -> Step:
        """Do what must come before a step, and return it as `--show-sql` prints it."""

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
        while self.unused_names:
            self.drop(self.unused_names.pop())
        shown = self._prepare(step)
        if self.options.show_sql:
            query = shown.with_parameters_as(lambda name: literal(used[name]))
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
