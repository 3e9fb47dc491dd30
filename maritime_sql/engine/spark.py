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

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Values
from maritime_sql.engine.spark_scan import scanned
from maritime_sql.engine.spark_tables import SparkTables
from maritime_sql.engine.steps import Step, literal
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
        self._on_driver: set[str] = set()
        """Spark's tables and views that DuckDB can read too."""
        self._copies: dict[str, tuple[DataFrame, int]] = {}
        """Spark's copies of DuckDB's tables and views."""

    def distribute(self, name: str) -> None:
        if name not in self._spark:
            frame = scanned(self._spark.session, name, self._local_views)
            self._spark.keep(name, *(self._sent(name) if frame is None else (frame, frame.count())))
            self._on_driver.add(name)

    def gather(self, tables: Sequence[Table]) -> None:
        """Bring the results to DuckDB as views of files, and leave Spark."""
        for table in tables:
            self._receive(table.name)
        self._spark = SparkTables(self._spark.session, self._sent)

    def map_groups(
        self,
        table: Table,
        keys: Sequence[str],
        function: Callable[[pyarrow.Table], pyarrow.Table],
        schema: pyarrow.Schema,
    ) -> pyarrow.Table:
        """Call `function`, on the executors, with the rows of each key."""
        from pyspark.sql.pandas.types import from_arrow_schema

        # Spark reads the type hints, which a `partial` does not have.
        def call(rows: pyarrow.Table) -> pyarrow.Table:
            return function(rows)

        with self._frame(_all_of(table.name), {}) as frame:
            return frame.groupBy(*keys).applyInArrow(call, from_arrow_schema(schema)).toArrow()

    def interrupt(self) -> None:
        super().interrupt()
        self._spark.session.interruptAll()

    def create_table(self, name: str, step: Step, values: Values) -> int:
        if not self._runs_on_spark(step):
            return super().create_table(name, step, values)
        with self._frame(step, values, f"CREATE TEMP TABLE {name} AS") as frame:
            return self._spark.compute(name, frame)

    def create_view(self, name: str, step: Step, values: Values) -> None:
        if self._runs_on_spark(step):
            with self._running(step, values, f"CREATE TEMP VIEW {name} AS", is_run=False):
                self._spark.define(name, step, values)
        else:
            self._local_views[name] = step, values
            super().create_view(name, step, values)

    def drop(self, name: str) -> None:
        self._spark.forget(name)
        self._copies.pop(name, None)
        super().drop(name)

    def column_types(self, name: str) -> dict[str, str]:
        if name not in self._spark:
            return super().column_types(name)
        frame = self._spark.frame(_all_of(name), {})
        return {column: _TYPE_NAMES.get(kind, kind.upper()) for column, kind in frame.dtypes}

    def fetch_rows(self, step: Step, values: Values) -> tuple[list[str], list[tuple[Any, ...]]]:
        if not self._runs_on_spark(step):
            return super().fetch_rows(step, values)
        with self._frame(step, values) as frame:
            return frame.columns, list(map(tuple, frame.collect()))

    def fetch_arrow(self, step: Step, values: Values) -> pyarrow.Table:
        if not self._runs_on_spark(step):
            return super().fetch_arrow(step, values)
        with self._frame(step, values) as frame:
            return frame.toArrow()

    def fetch_batches(self, step: Step, values: Values) -> Iterator[pyarrow.RecordBatch]:
        if self._runs_on_spark(step):
            step, values = self._written(step, values), {}
        return super().fetch_batches(step, values)

    def _runs_on_spark(self, step: Step) -> bool:
        """If it does not, DuckDB is first given what the step reads from Spark."""
        if step.is_portable:
            return bool(self._spark.read_by(step))
        for name in self._spark.read_by(step):
            self._receive(name)
        return False

    @contextmanager
    def _frame(self, step: Step, values: Values, statement: str = "") -> Iterator[DataFrame]:
        """A step's rows on Spark, whose own pages and logs show each job under the step's name."""
        context = self._spark.session.sparkContext
        callers = context.getLocalProperty("spark.job.description")
        context.setJobDescription(step.name)
        try:
            with self._running(step, values, statement):
                yield self._spark.frame(step, values)
        finally:
            context.setJobDescription(callers)  # type: ignore[arg-type]

    def _plan(self, step: Step, values: Values) -> str:
        if not self._runs_on_spark(step):
            return super()._plan(step, values)
        with redirect_stdout(StringIO()) as plan:
            self._spark.frame(step, values).explain()
        return plan.getvalue()

    def _translate(self, error: Exception, step: Step) -> BaseException:
        if isinstance(error, PySparkException | Py4JError):
            lines = [line for line in str(error).strip().splitlines() if not line.startswith("\tat ")]
            return StepError(step.name, step.sql, " ".join(lines[:2])[:1000])
        return super()._translate(error, step)

    def _new_place(self) -> Path:
        self._crossings += 1
        return self.scratch.path / f"exchange-{self._crossings}"

    def _sent(self, name: str) -> tuple[DataFrame, int]:
        if name not in self._copies:
            place = self._new_place()
            copy = f"COPY (SELECT * FROM {name}) TO {literal(place)} (FORMAT parquet)"
            ((n_rows,),) = self.connection.execute(copy).fetchall()
            self._copies[name] = self._spark.session.read.parquet(f"file:{place}"), n_rows
        return self._copies[name]

    def _written(self, step: Step, values: Values) -> Step:
        """A step for DuckDB with the rows of one on Spark. Part files sort in the order of their rows."""
        place = self._new_place()
        with self._frame(step, values) as frame:
            frame.write.parquet(f"file:{place}")
        files = literal(sorted(place.glob("part-*")))
        return Step(
            "spark/received", f"SELECT * FROM read_parquet({files}, hive_partitioning = false)", False
        )

    def _receive(self, name: str) -> None:
        if name in self._spark and name not in self._on_driver:
            written = self._written(_all_of(name), {})
            self.connection.execute(f"CREATE TEMP VIEW {name} AS {written.sql}")
            self._on_driver.add(name)


def _all_of(name: str) -> Step:
    return Step(f"spark/{name}", f"SELECT * FROM {name}")
