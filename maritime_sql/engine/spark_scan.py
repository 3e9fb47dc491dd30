"""Lets the executors read Parquet input themselves, where the views over it are plain enough to translate."""

from collections.abc import Mapping

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from sqlglot import exp

from maritime_sql.engine import spark_dialect
from maritime_sql.engine.runner import Values
from maritime_sql.engine.steps import Step

# Parsing text is where engines differ, so that stays with DuckDB.
_PLAIN = (exp.And, exp.Array, exp.Case, exp.Cast, exp.Floor, exp.If, exp.IsNan, exp.Or, exp.ReadParquet)
_SOURCE = "scanned"


def scanned(session: SparkSession, name: str, views: Mapping[str, tuple[Step, Values]]) -> DataFrame | None:
    """The rows of a chain of filters and renamings that ends in `read_parquet`; otherwise None."""
    query = spark_dialect.parse(*views[name]) if name in views else None
    tables = list(query.find_all(exp.Table)) if query else []
    if not query or len(tables) != 1 or not all(map(_is_plain, query.find_all(exp.Func))):
        return None
    (table,) = tables
    try:
        if isinstance(table.this, exp.ReadParquet):
            source = _files(session, table.this)
        else:
            source = scanned(session, table.name, views)
        if source is None:
            return None
        source.createOrReplaceTempView(_SOURCE)
        table.set("this", exp.to_identifier(_SOURCE))
        return session.sql(spark_dialect.to_spark(query))
    except AnalysisException:  # Such as a column of nanoseconds, which Spark cannot read.
        return None


def _is_plain(call: exp.Func) -> bool:
    return type(call) in _PLAIN or (isinstance(call, exp.Anonymous) and call.name.lower() == "epoch")


def _files(session: SparkSession, call: exp.ReadParquet) -> DataFrame | None:
    paths = [path.name for path in call.expressions[0].find_all(exp.Literal)]
    # Spark would take such a name for a pattern or a scheme, and skips one that starts with a dot or line.
    if any(set(path) & set("*?[]{}\\:%") or path.rpartition("/")[2][0] in "._" for path in paths):
        return None
    return session.read.parquet(*(f"file:{path}" for path in paths))
