"""Frequent sets by Spark MLlib's FPGrowth: rules_mllib.py ROWS.parquet OUT MIN_COUNT

ROWS has the columns transaction and item. Spark has the settings of a local `--engine spark`.
"""

import sys

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import functions

from maritime_sql.engine.spark_session import open_session
from maritime_sql.options.engine import EngineOptions

source, out, min_count = *sys.argv[1:3], int(sys.argv[3])
rows = open_session(EngineOptions()).read.parquet(source)
baskets = rows.groupBy("transaction").agg(functions.collect_set("item").alias("items")).cache()
model = FPGrowth(minSupport=(min_count - 0.5) / baskets.count()).fit(baskets)
model.freqItemsets.withColumnRenamed("freq", "count").write.parquet(out, mode="overwrite")
