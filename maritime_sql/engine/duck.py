"""The runner on DuckDB."""

import re
import sys
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from maritime_sql.engine.functions import functions_called
from maritime_sql.engine.runner import Runner, Values
from maritime_sql.engine.scratch import ScratchFolder
from maritime_sql.engine.steps import Step, literal
from maritime_sql.errors import BudgetError, OptionError, StepError, StorageError, option_name
from maritime_sql.options.run import RunOptions

if TYPE_CHECKING:
    import pyarrow

_BATCH_ROWS = 250_000
# DuckDB's defaults that the steps rely on. A caller may have changed them for the whole database.
_ASSUMED = {
    "Calendar": "gregorian",
    "binary_as_string": False,
    "default_collation": "",
    "default_null_order": "NULLS_LAST",
    "default_order": "ASCENDING",
    "disable_timestamptz_casts": False,
    "errors_as_json": False,
    "file_search_path": "",
    "ieee_floating_point_ops": True,
    "integer_division": False,
    "preserve_identifier_case": "preserve_case",
    "preserve_insertion_order": True,
}
_PRESORTED_WINDOW = re.compile(r"\b(presorted\w* AS) \(\s*(?:PARTITION|ORDER) BY [^()]*\)")


class DuckRunner(Runner):
    """Steps are temporary objects of a connection that nothing else uses, so no caller's table is touched."""

    def __init__(self, options: RunOptions) -> None:
        self.scratch = ScratchFolder(options.temp_dir)
        self.connection = _connect(options, self.scratch.path / "spill")
        # A relation keeps its connection alive after the runner is gone, and may still need the folder.
        weakref.finalize(self.connection, lambda scratch: scratch.remove(), self.scratch)
        self._kinds: dict[str, str] = {}
        self._variables: dict[str, list[str]] = {}
        self._defined_functions: set[str] = set()
        super().__init__(options, self.connection.query_progress)
        self.execute("SET TimeZone = 'UTC'")
        self.connection.execute(
            "SET enable_progress_bar_print = false; SET python_enable_replacements = false;"
            f"SET enable_progress_bar = {literal(options.progress)}"
        )
        if options.connection is not None:
            self.execute(
                "; ".join(f"SET SESSION {name} = {literal(value)}" for name, value in _ASSUMED.items())
            )

    def execute(self, statement: str) -> None:
        """Run a statement that is not a query, and that `--show-sql` should include."""
        self._show(statement)
        try:
            self.connection.execute(statement)
        except duckdb.Error as error:
            raise self._translate(error, Step("statement", statement)) from error

    def interrupt(self) -> None:
        """Stop the running step, from any thread."""
        self.connection.interrupt()

    def close(self) -> None:
        self.connection.close()
        self.scratch.remove()

    @contextmanager
    def small_tables_in_parallel(self) -> Iterator[None]:
        # DuckDB gives a thread 122,880 rows at a time. This pragma makes it 2,048, on this connection alone.
        self.connection.execute("PRAGMA verify_parallelism")
        try:
            yield
        finally:
            self.connection.execute("PRAGMA disable_verify_parallelism")

    def define_functions(self, sql: str) -> None:
        """Define the macros of `sql/functions/` that this SQL calls."""
        for name, definition in functions_called(sql, self._defined_functions):
            self.execute(f"CREATE TEMP MACRO {name}{definition}")

    def create_table(self, name: str, step: Step, values: Values) -> int:
        statement = f"CREATE TEMP TABLE {name} AS"
        with self._running(step, values, statement) as streamed:
            ((n_rows,),) = self.connection.execute(f"{statement}\n{streamed.sql}", values).fetchall()
        self._kinds[name] = "TABLE"
        return int(n_rows)

    def create_view(self, name: str, step: Step, values: Values) -> None:
        statement = f"CREATE TEMP VIEW {name} AS"
        with self._running(step, values, statement, is_run=False) as streamed:
            # A view can hold no parameter, but it can read a variable that one was bound to.
            for parameter, value in values.items():
                self.connection.execute(f"SET VARIABLE {name}_{parameter} = ?", [value])
            query = streamed.with_parameters_as(lambda parameter: f"getvariable('{name}_{parameter}')")
            self.connection.execute(f"{statement}\n{query}")
        self._kinds[name] = "VIEW"
        self._variables[name] = [f"{name}_{parameter}" for parameter in values]

    def register(self, name: str, rows: "pyarrow.Table") -> None:
        self._show(f"-- The table {name} came from Python. It has {', '.join(rows.column_names)}")
        self.connection.register(name, rows)
        self._kinds[name] = "ARROW"

    def drop(self, name: str) -> None:
        kind = self._kinds.pop(name, None)
        if kind == "ARROW":
            self.connection.unregister(name)
        elif kind:
            self.execute(f"DROP {kind} IF EXISTS temp.{name}")
            if variables := self._variables.pop(name, None):
                self.connection.execute("; ".join(f"RESET VARIABLE {variable}" for variable in variables))

    def column_types(self, name: str) -> dict[str, str]:
        relation = self.connection.sql(f"SELECT * FROM {name}")
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def fetch_rows(self, step: Step, values: Values) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self._running(step, values) as streamed:
            result = self.connection.execute(streamed.sql, values)
            return [column[0] for column in result.description], result.fetchall()

    def fetch_arrow(self, step: Step, values: Values) -> "pyarrow.Table":
        with self._running(step, values) as streamed:
            return self.connection.sql(streamed.sql, params=values).to_arrow_table()

    def fetch_batches(self, step: Step, values: Values) -> "Iterator[pyarrow.RecordBatch]":
        with (
            self._running(step, values) as streamed,
            self.connection.sql(streamed.sql, params=values).to_arrow_reader(_BATCH_ROWS) as reader,
        ):
            yield from reader

    @contextmanager
    def _running(
        self, step: Step, values: Values, statement: str = "", *, is_run: bool = True
    ) -> Iterator[Step]:
        """Prepare for a step, and yield it as DuckDB spells it. Show it and time it if the options ask."""
        while self.unused_names:
            self.drop(self.unused_names.pop())
        self.define_functions(step.sql)
        streamed = _streamed(step)
        if self.options.show_sql:
            query = streamed.with_parameters_as(lambda name: literal(values[name]))
            self._show("\n".join(filter(None, [f"-- {step.name}", statement, query])))
        self.progress.step = step.name
        try:
            plan = self._plan(step, values) if self.options.explain and is_run else None
            started_s = time.perf_counter()
            yield streamed
        except Exception as error:
            translated = self._translate(error, step)
            if translated is error:
                raise
            raise translated from error
        if plan is not None:
            self.progress.clear()
            print(f"-- {step.name}: {time.perf_counter() - started_s:.3f} s\n{plan}", file=sys.stderr)

    def _show(self, sql: str) -> None:
        if self.options.show_sql:
            self.progress.clear()
            print(f"{sql};\n", flush=True)

    def _plan(self, step: Step, values: Values) -> str:
        return str(self.connection.execute(f"EXPLAIN {_streamed(step).sql}", values).fetchall()[0][1])

    def _translate(self, error: Exception, step: Step) -> BaseException:
        """The package's own exception for one of the engine's."""
        if isinstance(error, duckdb.InterruptException):
            return KeyboardInterrupt()
        if not isinstance(error, duckdb.Error):
            return error
        cause = str(error).partition("\n")[0]
        if "max_temp_directory_size" in str(error) or "No space left" in cause:
            return StorageError(
                f"The disk is full ({cause}). Free some space, or name another {option_name('temp_dir')}."
            )
        if isinstance(error, duckdb.OutOfMemoryException):
            return BudgetError(
                f"Step {step.name} ran out of memory. "
                f"Raise {option_name('memory_limit')}, or lower {option_name('threads')}."
            )
        return StepError(step.name, step.sql, cause)


def _streamed(step: Step) -> Step:
    """DuckDB sorts again for each window that has an order, and streams one that has none.

    A window named `presorted` promises that its table is in that order already, and that the step finds the
    borders of the partitions itself.
    """
    return step._replace(sql=_PRESORTED_WINDOW.sub(r"\1 ()", step.sql))


def _connect(options: RunOptions, spill_folder: Path) -> duckdb.DuckDBPyConnection:
    if options.connection is not None:
        if options.threads or options.memory_limit or options.temp_dir:
            raise OptionError(
                "threads, memory_limit and temp_dir are settings of the connection; set them there."
            )
        try:
            return options.connection.cursor()
        except (AttributeError, duckdb.Error) as error:
            raise OptionError("connection must be an open DuckDB connection. For a file, use db.") from error
    settings: dict[str, Any] = {
        "temp_directory": str(spill_folder),
        "autoinstall_known_extensions": False,
        "threads": options.threads,
        "memory_limit": options.memory_limit,
    }
    return duckdb.connect(config={name: value for name, value in settings.items() if value is not None})
