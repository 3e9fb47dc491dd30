"""A run's tables and views on Spark. A table is a checkpoint, which cuts the lineage behind it."""

import re
from collections.abc import Callable
from functools import reduce

from pyspark.sql import DataFrame, Observation, SparkSession, functions

from maritime_sql.engine import spark_dialect
from maritime_sql.engine.runner import Values
from maritime_sql.engine.spark_estimates import without_size_estimate
from maritime_sql.engine.steps import Step

_BROADCAST_ROWS = 200_000


class SparkTables:
    def __init__(self, session: SparkSession, fetch: Callable[[str], tuple[DataFrame, int]]) -> None:
        """`fetch` gives the frame and the number of rows of any other name that a step reads."""
        self.session = session
        self._fetch = fetch
        self._parts: dict[str, list[tuple[DataFrame, int]]] = {}
        self.views: dict[str, tuple[Step, Values]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._parts or name in self.views

    def are_read_by(self, step: Step) -> bool:
        """Whether Spark runs the step."""
        return step.is_portable and bool(self.read_by(step))

    def read_by(self, step: Step) -> list[str]:
        """The tables and views on Spark that a step names."""
        words = re.findall(r"\w+", step.sql) if not step.is_portable else None
        if not self._parts:
            return []
        return [name for name in words or spark_dialect.tables_read(step) if name in self]

    def rows_in(self, name: str) -> int | None:
        return sum(rows for _, rows in self._parts[name]) if name in self._parts else None

    def frame(self, step: Step, values: Values) -> DataFrame:
        """A step's rows, not yet computed."""
        # DuckDB looks up what a view reads each time that it is used. Spark does so once.
        for name in spark_dialect.tables_read(step):
            if name in self.views:
                self.frame(*self.views[name]).createOrReplaceTempView(name)
            elif name not in self._parts:
                self._publish(name, *self._fetch(name))
        return self.session.sql(spark_dialect.to_spark(spark_dialect.parse(step, values)))

    def compute(self, name: str, frame: DataFrame, *, appended: bool = False) -> int:
        """Keep a frame's rows as the table `name`, and return their number."""
        counter = Observation()
        checkpoint = frame.observe(counter, functions.count("*").alias("rows")).localCheckpoint()
        # Spark drops the counter together with a plan that it knows to be empty.
        rows = int(counter.get.get("rows") or checkpoint.count())
        self.keep(name, without_size_estimate(checkpoint), rows, appended=appended)
        return rows

    def keep(self, name: str, frame: DataFrame, rows: int, *, appended: bool = False) -> None:
        parts = self._parts[name] = [*(self._parts[name] if appended else ()), (frame, rows)]
        self.views.pop(name, None)
        self._publish(name, reduce(DataFrame.union, (part for part, _ in parts)), self.rows_in(name) or 0)

    def define(self, name: str, step: Step, values: Values) -> None:
        self.forget(name)
        self.views[name] = step, values

    def forget(self, name: str) -> None:
        self.views.pop(name, None)
        if self._parts.pop(name, None):
            self.session.catalog.dropTempView(name)

    def _publish(self, name: str, frame: DataFrame, rows: int) -> None:
        (frame.hint("broadcast") if rows <= _BROADCAST_ROWS else frame).createOrReplaceTempView(name)
