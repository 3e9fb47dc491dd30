"""The runner, through which an analysis uses an engine."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from maritime_sql.engine.progress import Progress
from maritime_sql.engine.stages import load_stage
from maritime_sql.engine.steps import Step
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
    """Runs stages and generated SQL, and gives a handle of each table that they make."""

    def __init__(self, options: RunOptions, percent_done: Callable[[], float]) -> None:
        self.options = options
        self.inputs: list[dict[str, object]] = []
        """What was read, for the run record."""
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
        n_rows = self.create_table(name, query.bound(), query.values)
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

    def distribute(self, name: str) -> None:  # noqa: B027
        """From here on, the work on this table or view is worth spreading over a cluster, if there is one."""

    def gather(self, tables: Sequence[Table]) -> None:
        """The analysis is over, so make these tables readable by name on this machine."""
        for table in tables:
            table.create()

    @contextmanager
    def small_tables_in_parallel(self) -> Iterator[None]:
        """For steps that do much work on few rows."""
        yield

    # What an engine provides. Only this class and `Table` call these.

    @abstractmethod
    def create_table(self, name: str, step: Step, values: Values) -> int:
        """Store a step's rows, and return their number."""

    @abstractmethod
    def create_view(self, name: str, step: Step, values: Values) -> None: ...

    @abstractmethod
    def register(self, name: str, rows: "pyarrow.Table") -> None: ...

    @abstractmethod
    def drop(self, name: str) -> None: ...

    @abstractmethod
    def column_types(self, name: str) -> dict[str, str]: ...

    @abstractmethod
    def fetch_rows(self, step: Step, values: Values) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the columns, and the rows."""

    @abstractmethod
    def fetch_arrow(self, step: Step, values: Values) -> "pyarrow.Table": ...

    @abstractmethod
    def fetch_batches(self, step: Step, values: Values) -> "Iterator[pyarrow.RecordBatch]": ...
