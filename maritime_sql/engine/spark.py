"""The runner on Spark.

DuckDB, on the driver, still reads the input and writes the results, so each format is handled in one place.
`distribute` hands a table to Spark, and from then on each step that reads from Spark runs there. Rows cross
in either direction as Parquet files in a folder that the executors can reach.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import pyarrow
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from maritime_sql.engine import spark_dialect
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Values, as_step
from maritime_sql.engine.spark_scan import scanned
from maritime_sql.engine.spark_tables import SparkTables
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StepError
from maritime_sql.options.run import RunOptions

_TYPE_NAMES = {"string": "VARCHAR", "int": "INTEGER", "timestamp_ntz": "TIMESTAMP"}


class SparkRunner(DuckRunner):
    def __init__(self, options: RunOptions, session: SparkSession) -> None:
        super().__init__(options)
        self._spark = SparkTables(session, self._sent)
        self._local_views: dict[str, tuple[Step, Values]] = {}
        self._crossings = 0
        self._received: set[str] = set()
        self._copies: dict[str, tuple[DataFrame, int]] = {}
        """Spark's copies of DuckDB's tables and views."""

    def distribute(self, name: str) -> None:
        if name in self._spark:
            return
        frame = scanned(self._spark.session, name, self._local_views)
        self._spark.keep(name, *(self._sent(name) if frame is None else (frame, frame.count())))

    def gather(self, names: Sequence[str], previews: Sequence[Step | str]) -> None:
        """Bring the results to DuckDB as views of files, and leave Spark."""
        for name in names:
            self._receive(name)
        for step in previews:
            self._receive_sources(as_step(step))
        self._spark = SparkTables(self._spark.session, self._sent)

    def map_groups(
        self,
        table: Table | str,
        keys: Sequence[str],
        function: Callable[[pyarrow.Table], pyarrow.Table],
        schema: pyarrow.Schema,
    ) -> pyarrow.Table:
        """Call `function`, on the executors, with the rows of each key."""
        from pyspark.sql.pandas.types import from_arrow_schema

        # Spark reads the type hints, which a `partial` does not have.
        def call(rows: pyarrow.Table) -> pyarrow.Table:
            return function(rows)

        step = _all_of(table.name) if isinstance(table, Table) else as_step(table)
        with self._running(step, {}):
            grouped = self._spark.frame(step, {}).groupBy(*keys)
            return grouped.applyInArrow(call, from_arrow_schema(schema)).toArrow()

    def interrupt(self) -> None:
        super().interrupt()
        self._spark.session.interruptAll()

    def count(self, name: str) -> int:
        rows = self._spark.rows_in(name)
        return super().count(name) if rows is None else rows

    def register(self, name: str, rows: pyarrow.Table) -> None:
        self._changes_here(name)
        super().register(name, rows)

    def columns(self, name: str) -> dict[str, str]:
        if name not in self._spark:
            return super().columns(name)
        frame = self._spark.frame(_all_of(name), {})
        return {column: _TYPE_NAMES.get(kind, kind.upper()) for column, kind in frame.dtypes}

    def drop(self, *names: str) -> None:
        for name in names:
            self._spark.forget(name)
            self._received.discard(name)
            self._copies.pop(name, None)
        super().drop(*names)

    @contextmanager
    def _running(self, step: Step, values: Values, statement: str = "") -> Iterator[Values]:
        """Spark's own pages and logs show each job under its step's name."""
        context = self._spark.session.sparkContext
        callers = context.getLocalProperty("spark.job.description")
        context.setJobDescription(step.name)
        try:
            with super()._running(step, values, statement) as used:
                yield used
        finally:
            context.setJobDescription(callers)  # type: ignore[arg-type]

    def _create_table(self, step: Step, name: str, values: Values) -> int:
        if self._spark.are_read_by(step):
            return self._spark.compute(name, self._spark.frame(step, values))
        self._changes_here(name)
        return super()._create_table(step, name, values)

    def _create_view(self, step: Step, name: str, values: Values) -> None:
        if self._spark.are_read_by(step):
            self._spark.define(name, step, values)
        else:
            self._changes_here(name)
            self._local_views[name] = step, values
            super()._create_view(step, name, values)

    def _append(self, step: Step, name: str, values: Values) -> int:
        if name in self._spark or self._spark.are_read_by(step):
            self.distribute(name)
            return self._spark.compute(name, self._spark.frame(step, values), appended=True)
        self._changes_here(name)
        return super()._append(step, name, values)

    def _rows(self, step: Step, values: Values) -> list[tuple[Any, ...]]:
        if self._spark.are_read_by(step):
            return list(map(tuple, self._spark.frame(step, values).collect()))
        return super()._rows(step, values)

    def _records(self, step: Step, values: Values) -> list[dict[str, Any]]:
        if self._spark.are_read_by(step):
            return [row.asDict() for row in self._spark.frame(step, values).collect()]
        return super()._records(step, values)

    def _prepare(self, step: Step) -> Step:
        if not step.is_portable:
            for name in self._spark.read_by(step):
                self._receive(name)
        return super()._prepare(step)

    def _arrow(self, step: Step, values: Values) -> pyarrow.Table:
        if self._spark.are_read_by(step):
            return self._spark.frame(step, values).toArrow()
        return super()._arrow(step, values)

    def _batches(self, step: Step, values: Values) -> Iterator[pyarrow.RecordBatch]:
        if self._spark.are_read_by(step):
            step, values = self._written(self._spark.frame(step, values)), {}
        return super()._batches(step, values)

    def _plan(self, step: Step, values: Values) -> str:
        if self._spark.are_read_by(step):
            with redirect_stdout(StringIO()) as plan:
                self._spark.frame(step, values).explain()
            return plan.getvalue()
        return super()._plan(step, values)

    def _translate(self, error: Exception, step: Step) -> BaseException:
        if isinstance(error, PySparkException | Py4JError):
            lines = [line for line in str(error).strip().splitlines() if not line.startswith("\tat ")]
            return StepError(step.name, step.sql, " ".join(lines[:2])[:1000])
        return super()._translate(error, step)

    def _changes_here(self, name: str) -> None:
        """DuckDB is about to make `name`. If it had one, any view may now give other rows."""
        self._spark.forget(name)
        self._local_views.pop(name, None)
        if name in self._kinds:
            self._copies = {
                other: copy
                for other, copy in self._copies.items()
                if other != name and self._kinds.get(other) == "TABLE"
            }
        self._copies.pop(name, None)

    def _new_place(self) -> Path:
        self._crossings += 1
        return self.scratch.path / f"exchange-{self._crossings}"

    def _sent(self, name: str) -> tuple[DataFrame, int]:
        if name not in self._copies:
            place = self._new_place()
            copy = f"COPY (SELECT * FROM {identifier(name)}) TO {literal(place)} (FORMAT parquet)"
            rows = self._changed(copy, {})
            self._copies[name] = self._spark.session.read.parquet(f"file:{place}"), rows
        return self._copies[name]

    def _written(self, frame: DataFrame) -> Step:
        """A step for DuckDB with the frame's rows. Part files are named in the order of their rows."""
        place = self._new_place()
        frame.write.parquet(f"file:{place}")
        files = literal(sorted(place.glob("part-*")))
        return Step("spark/received", f"SELECT * FROM read_parquet({files}, hive_partitioning = false)")

    def _receive(self, name: str) -> None:
        if name in self._spark and name not in self._received:
            with self._running(_all_of(name), {}):
                step = self._written(self._spark.frame(_all_of(name), {}))
                super()._create_view(step, name, {})
                self._received.add(name)

    def _receive_sources(self, step: Step) -> None:
        """Previews are in DuckDB's own SQL, and so are the views that only they use."""
        for name in spark_dialect.tables_read(step) - self._received:
            if name in self._spark.views:
                view, values = self._spark.views[name]
                self._receive_sources(view)
                super()._create_view(view, name, values)
            else:
                self._receive(name)


def _all_of(name: str) -> Step:
    return Step(f"spark/{name}", f"SELECT * FROM {name}")
