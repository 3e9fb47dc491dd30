"""Real Spark gives DuckDB's rows."""

import os
from importlib.util import find_spec

import duckdb
import pytest

import maritime_sql
from maritime_sql.samples import NEW_YORK_AIS, SYNTHETIC_INSPECTIONS
from tests.spark.conftest import QUICK_JVM, needs_spark

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    """Two real days, with a repeated row, a spike, an unreadable row, and a second ship on one MMSI."""
    path = tmp_path_factory.mktemp("spark") / "harbour.parquet"
    query = """
        WITH days AS (FROM read_parquet($source) WHERE ts >= '2020-12-02' AND ts < '2020-12-04'),
        one AS (FROM days WHERE mmsi = (SELECT min(mmsi) FROM days) ORDER BY ts)
        FROM days
        UNION ALL (FROM one LIMIT 1)
        UNION ALL (SELECT * REPLACE (91.0 AS lat) FROM one LIMIT 1)
        UNION ALL (SELECT * REPLACE (ts + to_seconds(1) AS ts, lat + 0.3 AS lat) FROM one LIMIT 1 OFFSET 5)
        UNION ALL (SELECT * REPLACE (ts + to_seconds(2) AS ts, lon + 60 AS lon) FROM one LIMIT 40 OFFSET 20)
    """
    duckdb.sql(query, params={"source": str(NEW_YORK_AIS)}).to_parquet(str(path))
    return path


def leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for part in value for leaf in ["[", *leaves(part)]]
    return leaves(list(value.values())) if isinstance(value, dict) else [value]


def assert_same_rows(on_spark, on_duckdb, table):
    """The JVM's sines and logarithms differ from C's in the last digits."""
    assert (on_spark.columns, on_spark.types) == (on_duckdb.columns, on_duckdb.types), table
    found, expected = (relation.order("ALL").fetchall() for relation in (on_spark, on_duckdb))
    assert len(found) == len(expected), table
    for row, expected_row in zip(found, expected, strict=True):
        for value, wanted in zip(leaves(row), leaves(expected_row), strict=True):
            is_close = isinstance(wanted, float) and abs(value - wanted) <= 1e-7 * max(abs(wanted), 1)
            assert is_close or value == wanted, (table, row, expected_row)


def assert_same(function, source, spark, main_table, **options):
    expected = function(source, **options)
    jobs_before = len(spark.sparkContext.statusTracker().getJobIdsForGroup(function.__name__))
    spark.sparkContext.setJobGroup(function.__name__, "")
    found = function(source, spark=spark, **options)
    assert len(spark.sparkContext.statusTracker().getJobIdsForGroup(function.__name__)) > jobs_before + 10
    assert expected[main_table].fetchall()
    assert list(found) == list(expected)
    assert found.summary == expected.summary
    for table in expected:
        assert_same_rows(found[table], expected[table], table)
    assert [len(rows.fetchall()) for _, rows in found.previews()] == [
        len(rows.fetchall()) for _, rows in expected.previews()
    ]
    return found


@needs_spark
def test_trips(spark, harbour):
    assert_same(maritime_sql.trips, harbour, spark, "trips")


@needs_spark
@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 15, "cell": "400m", "window_by_type": "passenger=90min", "list_transactions": True},
        {"paper": True, "denominator": "containing", "max_size": 3, "details": False, "clean": False},
    ],
    ids=["defaults", "paper"],
)
def test_cooccur(spark, harbour, options):
    assert_same(maritime_sql.cooccur, harbour, spark, "itemsets", **options)


@needs_spark
def test_encounters(spark, harbour):
    assert_same(maritime_sql.encounters, harbour, spark, "encounters", ports="none", min_duration="1h")


@needs_spark
def test_events(spark, harbour):
    options = {"ports": "none", "at_sea": "0", "min_gap": "1h", "loiter_distance": "0"}
    zones = "POLYGON((-74.06 40.59, -74.02 40.59, -74.02 40.7, -74.06 40.7, -74.06 40.59))"
    assert_same(maritime_sql.events, harbour, spark, "gaps", zones=zones, **options)


@needs_spark
def test_clusters_joins_a_group_that_spans_three_shards(spark, harbour, monkeypatch):
    from maritime_sql.analyses.clusters import on_spark

    monkeypatch.setattr(on_spark, "SHARD_POINTS", 1)
    found = assert_same(maritime_sql.clusters, harbour, spark, "groups", ports="none", min_speed=0)
    ((longest_min,),) = found.groups.aggregate("max(date_diff('minute', start_ts, end_ts))").fetchall()
    assert longest_min > 3 * on_spark.SHORTEST_SHARD_OVERLAPS * 15


@needs_spark
def test_psc_rules(spark):
    options = {"level": "both", "attribute": "ship_type", "max_size": 3}
    assert_same(maritime_sql.psc_rules, SYNTHETIC_INSPECTIONS, spark, "rules", **options)


@needs_spark
def test_rules_keeps_text_as_text_and_leaves_the_callers_session_alone(spark, tmp_path):
    (tmp_path / "baskets.csv").write_text("a'b,c\\,${x}\n" * 3 + "a'b,c\\\nc\\,船\n")
    spark.range(3).createOrReplaceTempView("items")
    options = {"baskets": True, "min_count": 1, "itemsets": "closed", "max_consequent": 2, "target": "c\\"}
    assert_same(maritime_sql.rules, tmp_path / "baskets.csv", spark, "rules", **options)
    assert spark.table("items").count() == 3


@needs_spark
def test_real_executors_from_parquet_to_parquet(cli, harbour, tmp_path):
    (tmp_path / "exchange").mkdir()
    job = ["clusters", harbour, "--ports", "none", "--end", "2020-12-02 14:00"]
    cli(*job, "--out", "duckdb")
    cli(
        *job,
        "--out",
        "spark",
        "--engine",
        "spark",
        "--master",
        "local-cluster[2,1,1024]",
        "--temp-dir",
        "exchange",
        env={"JAVA_TOOL_OPTIONS": QUICK_JVM},
    )
    found, expected = (
        duckdb.read_parquet(f"{tmp_path}/{out}/clusters/groups.parquet") for out in ("spark", "duckdb")
    )
    assert expected.fetchall()
    assert_same_rows(found, expected, "groups")
    assert not list((tmp_path / "exchange").glob("maritime-sql-*"))


@pytest.mark.skipif(not find_spec("pyspark"), reason="needs the extra `spark`")
def test_a_missing_java_is_explained(cli, tmp_path):
    done = cli(
        "cooccur", NEW_YORK_AIS, "--engine", "spark", env={"JAVA_HOME": "", "PATH": os.devnull}, code=2
    )
    assert "Java 17" in done.stderr


def test_a_missing_extra_is_explained(cli, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['pyspark'] = None\n")
    done = cli("cooccur", NEW_YORK_AIS, "--engine", "spark", env={"PYTHONPATH": str(tmp_path)}, code=2)
    assert "[spark]" in done.stderr
