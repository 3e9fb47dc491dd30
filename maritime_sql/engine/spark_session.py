"""Starts Spark, or borrows the caller's, with the settings that the steps rely on."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from maritime_sql.errors import OptionError
from maritime_sql.options.engine import EngineOptions
from maritime_sql.units import size_bytes

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_SQL_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    # Like DuckDB, give NULL for an index past a list's end, and do not fail on a division by zero.
    "spark.sql.ansi.enabled": "false",
    # Spark fails on a union of self-joined checkpoints with this on, and planning is faster without it.
    "spark.sql.constraintPropagation.enabled": "false",
    # The lists that steps index inside a lambda are uncorrelated subqueries, which is the safe case.
    "spark.sql.analyzer.allowSubqueryExpressionsInLambdasOrHigherOrderFunctions": "true",
    "spark.sql.parquet.compression.codec": "snappy",
}
_LOCAL_MEMORY = "4GB"


def open_session(options: EngineOptions) -> "SparkSession":
    """A session with its own temporary views and settings."""
    session = (options.spark or _start(options)).newSession()
    for name, value in _SQL_SETTINGS.items():
        session.conf.set(name, value)
    if (session.sparkContext.master or "").startswith("local"):
        session.conf.set("spark.sql.shuffle.partitions", str(session.sparkContext.defaultParallelism))
    return session


def _start(options: EngineOptions) -> "SparkSession":
    if not find_spec("pyspark"):
        raise OptionError(
            "Spark is not installed. Install this package with its extra: pip install '.[spark]'."
        )
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(java_home, "bin")) if java_home else None):
        raise OptionError("Spark needs Java 17 or later. Install it, and put it on PATH or in JAVA_HOME.")
    from pyspark.sql import SparkSession

    master = options.master or f"local[{options.threads or '*'}]"
    settings = {
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.driver.memory": f"{size_bytes(options.memory_limit or _LOCAL_MEMORY) >> 20}m",
    }
    if options.temp_dir:
        settings["spark.local.dir"] = str(options.temp_dir)
    if master.startswith("local"):
        # A local run listens on loopback alone, and its workers use this Python.
        settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
        settings["spark.ui.enabled"] = "false"
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    return (
        SparkSession.builder.appName("maritime-sql").master(master).config(map=dict(settings)).getOrCreate()
    )
