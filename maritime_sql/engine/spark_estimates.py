"""The one use of Spark's private interface. A test fails if it stops working."""

from pyspark.sql import DataFrame


def without_size_estimate(frame: DataFrame) -> DataFrame:
    """A checkpoint inherits its plan's size estimate. Each self-join squares it, until planning stalls."""
    rows, schema = frame._jdf.queryExecution().toRdd(), frame._jdf.schema()
    session = frame.sparkSession
    return DataFrame(session._jsparkSession.internalCreateDataFrame(rows, schema, False), session)
