"""The runner on Spark. A table is a checkpoint, which cuts the lineage behind it."""

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as spark_functions

from maritime_sql.engine import spark_dialect
from maritime_sql.engine.runner import Runner, Values
from maritime_sql.engine.steps import Step, literal
from maritime_sql.errors import StepError
from maritime_sql.options.run import RunOptions

if TYPE_CHECKING:
    import pyarrow

_BROADCAST_ROWS = 200_000
_TYPE_NAMES = {"string": "VARCHAR", "int": "INTEGER", "timestamp_ntz": "TIMESTAMP"}


class SparkRunner(Runner):
    def __init__(self, options: RunOptions, session: SparkSession) -> None:
        super().__init__(options, lambda: 0)
        self.session = session
        self._parts: dict[str, list[tuple[DataFrame, int]]] = {}
        """Each table's checkpoints, and their rows."""
        self.views: dict[str, tuple[Step, Values]] = {}

    def frame(self, step: Step, values: Values) -> DataFrame:
        """A step's rows, not yet computed."""
        query = spark_dialect.parse(step.with_parameters_as(lambda name: literal(values[name])))
        # DuckDB looks up what a view reads each time that it is used. Spark does so once.
        for name in spark_dialect.tables_read(query) & self.views.keys():
            self.frame(*self.views[name]).createOrReplaceTempView(name)
        return self.session.sql(spark_dialect.to_spark(query))

    def keep(self, name: str, frame: DataFrame, *, appended: bool = False) -> int:
        """Compute a frame as the table `name`, and return its rows."""
        counter = Observation()
        checkpoint = frame.observe(counter, spark_functions.count("*").alias("rows")).localCheckpoint()
        # Spark drops the counter together with a plan that it knows to be empty.
        rows = int(counter.get.get("rows") or checkpoint.count())
        checkpoint = self._without_estimates(checkpoint)
        parts = self._parts[name] = [*(self._parts[name] if appended else ()), (checkpoint, rows)]
        self.views.pop(name, None)
        table = reduce(DataFrame.union, (part for part, _ in parts))
        if self.count(name) <= _BROADCAST_ROWS:
            table = table.hint("broadcast")
        table.createOrReplaceTempView(name)
        return rows

    def _without_estimates(self, frame: DataFrame) -> DataFrame:
        """A checkpoint inherits its plan's size estimate. Each self-join squares that, until planning stalls."""
        rows, schema = frame._jdf.queryExecution().toRdd(), frame._jdf.schema()
        return DataFrame(
            self.session._jsparkSession.internalCreateDataFrame(rows, schema, False), self.session
        )

    def count(self, name: str) -> int:
        return sum(rows for _, rows in self._parts[name]) if name in self._parts else super().count(name)

    def register(self, name: str, rows: "pyarrow.Table") -> None:
        self.keep(name, self.session.createDataFrame(rows))

    def columns(self, name: str) -> dict[str, str]:
        frame = self.frame(Step(name, f"SELECT * FROM {name}"), {})
        return {column: _TYPE_NAMES.get(kind, kind.upper()) for column, kind in frame.dtypes}

    def drop(self, *names: str) -> None:
        for name in names:
            self._parts.pop(name, None)
            self.views.pop(name, None)
            self.session.catalog.dropTempView(name)

    def _create_table(self, step: Step, name: str, values: Values) -> int:
        return self.keep(name, self.frame(step, values))

    def _create_view(self, step: Step, name: str, values: Values) -> None:
        self._parts.pop(name, None)
        self.views[name] = step, values

    def _append(self, step: Step, name: str, values: Values) -> int:
        return self.keep(name, self.frame(step, values), appended=True)

    def _rows(self, step: Step, values: Values) -> list[tuple[Any, ...]]:
        return list(map(tuple, self.frame(step, values).collect()))

    def _arrow(self, step: Step, values: Values) -> "pyarrow.Table":
        return self.frame(step, values).toArrow()

    def _batches(self, step: Step, values: Values) -> "Iterator[pyarrow.RecordBatch]":
        yield from self._arrow(step, values).to_batches()

    def _plan(self, step: Step, values: Values) -> str:
        return str(self.frame(step, values)._jdf.queryExecution().executedPlan().toString())

    def _translate(self, error: Exception, step: Step) -> BaseException:
        if isinstance(error, PySparkException):
            return StepError(step.name, step.sql, str(error).strip().partition("\n")[0])
        return error
