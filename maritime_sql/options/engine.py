"""Options of the commands that also run on Spark."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import option
from maritime_sql.options.run import RunOptions

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass(kw_only=True, eq=False, repr=False)
class EngineOptions(RunOptions):
    engine: Literal["duckdb", "spark"] = option("duckdb", "The engine that runs the SQL steps.")
    master: str | None = option(None, "The Spark cluster to run on. By default, this machine.", "URL")

    spark: "SparkSession | None" = None
    """Run on this session's cluster."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.spark is not None:
            self.engine = "spark"
        if self.master and (self.engine != "spark" or self.spark is not None):
            raise OptionError(
                f"{option_name('master')} needs {option_name('engine', 'spark')}, and no session of your own."
            )
