"""Local Spark: `rules` beside MLlib's FPGrowth, and what each stage costs beside DuckDB."""

import json
import os
import shutil
from collections import defaultdict
from functools import partial
from unittest import mock

import duckdb

from benchmarks.bench_cooccur import itemsets
from benchmarks.bench_scale import COMMANDS
from benchmarks.harness import DATA, PEERS, check_equal, ours, python, row, scaled_ais, side_by_side, timed

OUT, PEER_OUT, LOGS = DATA / "spark_out", DATA / "spark_peer", DATA / "spark_logs"


def instance_sets():
    path = DATA / "instance_sets.parquet"
    if not path.exists():
        cell = "date_trunc('hour', ts), cell_of(lon, lat)"
        query = f"SELECT DISTINCT dense_rank() OVER (ORDER BY {cell}) AS transaction, mmsi AS item"
        timed(ours("sql", f"{query} FROM '{scaled_ais(10, 4)}'", "--export", path, "--quiet"))
    return path


def beside_mllib(min_count, rounds):
    source, job = instance_sets(), f"`rules --engine spark`, 2.7 M rows, count {min_count}, sets only"
    our, peer = side_by_side(
        ours("rules", source, "--min-count", min_count, "--no-rules", "--engine", "spark", "--out", OUT),
        python(PEERS / "rules_mllib.py", source, PEER_OUT, min_count),
        rounds=rounds,
    )
    check_equal(job, itemsets(OUT / "rules/itemsets.parquet"), itemsets(PEER_OUT / "*.parquet"))
    # The JVM is not a child that the harness waits for, so its memory is not known.
    row(job, f"{our.seconds:.1f} s", "MLlib", f"{peer.seconds:.1f} s", f"{peer.seconds / our.seconds:.2f}x")


def costs_by_stage():
    """From Spark's event log: each folder of steps' seconds, bytes shuffled, and highest task memory."""
    costs, owner = defaultdict(lambda: [0.0, 0, 0]), {}
    (log,) = LOGS.iterdir()
    for event in map(json.loads, log.read_text().splitlines()):
        if event["Event"] == "SparkListenerJobStart":
            stage = (event["Properties"].get("spark.job.description") or "ingest").partition("/")[0]
            owner |= dict.fromkeys(event["Stage IDs"], stage)
        elif event["Event"] == "SparkListenerTaskEnd" and (task := event.get("Task Metrics")):
            cost = costs[owner[event["Stage ID"]]]
            cost[0] += task["Executor Run Time"] / 1e3
            cost[1] += task["Shuffle Write Metrics"]["Shuffle Bytes Written"]
            cost[2] = max(cost[2], task["Peak Execution Memory"])
    return costs


def row_counts():
    return {path.name: duckdb.read_parquet(str(path)).shape for path in OUT.glob("*/*.parquet")}


def stages(name):
    source = scaled_ais(10, 4)
    millions = len(duckdb.read_parquet(str(source))) / 1e6
    command = ours(*COMMANDS[name](4), source, "--out", OUT)
    for folder in (OUT, LOGS):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    on_duckdb, expected = timed(command), row_counts()
    logging = {"enabled": "true", "dir": LOGS, "compress": "false", "rolling.enabled": "false"}
    settings = " ".join(f"--conf spark.eventLog.{name}={value}" for name, value in logging.items())
    with mock.patch.dict(os.environ, PYSPARK_SUBMIT_ARGS=f"{settings} pyspark-shell"):
        on_spark = timed([*command, "--engine", "spark"])
    check_equal(name, row_counts(), expected)
    row(
        f"`{name}`, 6.9 M rows", f"Spark {on_spark.seconds:.0f} s", "DuckDB", f"{on_duckdb.seconds:.1f} s", ""
    )
    for stage, (task_s, shuffled, memory) in costs_by_stage().items():
        each = f"{task_s / millions:.2f} core s", f"{shuffled / 1e6 / millions:.1f} MB shuffled"
        row(f"{stage}/, a million rows", *each, f"{memory / 1e6:.0f} MB a task at most", "")


JOBS = {"mllib": partial(beside_mllib, 100, 3), "mllib-high": partial(beside_mllib, 300, 1)} | {
    name: partial(stages, name) for name in COMMANDS if name != "load"
}
