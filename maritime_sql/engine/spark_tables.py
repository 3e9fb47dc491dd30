"""A run's tables and views on Spark. A table is a checkpoint, which cuts the lineage behind it."""

import re
from collections.abc import Callable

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
        self._tables: set[str] = set()
        """The names that Spark knows."""
        self._views: dict[str, tuple[Step, Values]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._tables or name in self._views

    def read_by(self, step: Step) -> list[str]:
        """The tables and views on Spark that a step names. Their names are unique within a run."""
        return [word for word in dict.fromkeys(re.findall(r"\w+", step.sql)) if word in self]

    def frame(self, step: Step, values: Values) -> DataFrame:
        """A step's rows, not yet computed."""
        for name in spark_dialect.tables_read(step):
            if name in self._views:
                self.frame(*self._views.pop(name)).createOrReplaceTempView(name)
                self._tables.add(name)
            elif name not in self._tables:
                self._publish(name, *self._fetch(name))
        return self.session.sql(spark_dialect.to_spark(spark_dialect.parse(step, values)))

    def compute(self, name: str, frame: DataFrame) -> int:
        """Keep a frame's rows as the table `name`, and return their number."""
        counter = Observation()
        checkpoint = frame.observe(counter, functions.count("*").alias("rows")).localCheckpoint()
        # Spark drops the counter together with a plan that it knows to be empty.
        rows = int(counter.get.get("rows") or checkpoint.count())
        self.keep(name, without_size_estimate(checkpoint), rows)
        return rows

    def keep(self, name: str, frame: DataFrame, rows: int) -> None:
        self._tables.add(name)
        self._publish(name, frame, rows)

    def define(self, name: str, step: Step, values: Values) -> None:
        """A view is planned when it is first read."""
        self._views[name] = step, values

    def forget(self, name: str) -> None:
        if name in self:
            self._views.pop(name, None)
            self._tables.discard(name)
            self.session.catalog.dropTempView(name)

    def _publish(self, name: str, frame: DataFrame, rows: int) -> None:
        (frame.hint("broadcast") if rows <= _BROADCAST_ROWS else frame).createOrReplaceTempView(name)
