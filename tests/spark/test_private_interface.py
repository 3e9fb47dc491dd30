import pytest

from tests.spark.conftest import needs_spark

pytestmark = [needs_spark, pytest.mark.slow]


def test_a_checkpoint_loses_its_size_estimate_and_keeps_its_rows(spark):
    from maritime_sql.engine.spark_estimates import without_size_estimate

    def estimate(frame):
        return int(str(frame._jdf.queryExecution().optimizedPlan().stats().sizeInBytes()))

    numbers = spark.range(3).rdd.toDF()
    joined = numbers.join(numbers, "id").localCheckpoint()
    plain = without_size_estimate(joined)
    assert estimate(plain) < 2**63 < estimate(joined)
    assert sorted(plain.collect()) == [(0,), (1,), (2,)]
