"""Spilling to disk changes no row, and leaves no file."""

import gc
import subprocess
import sys

import duckdb
import pytest

from maritime_sql import StorageError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.options.run import RunOptions
from maritime_sql.results.result import Findings
from maritime_sql.results.run import run

LARGE = Step("large", "SELECT range AS n, hash(range) AS a, hash(-range) AS b FROM range(5_000_000)")


def spilling(runner, _source, _options):
    runner.table(LARGE)
    spilled = [path for path in runner.scratch.path.rglob("*") if path.is_file()]
    assert spilled
    return Findings("test", {"large": "large"}, [])


def test_a_relation_keeps_its_spilled_rows_until_it_goes(tmp_path):
    relation = run(spilling, None, RunOptions(memory_limit="60MB", threads=1, temp_dir=tmp_path)).large
    totals = "count(*), bit_xor(a), bit_xor(b)"
    assert relation.aggregate(totals).fetchall() == duckdb.sql(LARGE.sql).aggregate(totals).fetchall()
    del relation
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_a_full_spill_disk_is_explained_and_emptied(tmp_path):
    def on_a_small_disk(runner, source, options):
        runner.execute("SET max_temp_directory_size = '5MB'")
        return spilling(runner, source, options)

    with pytest.raises(StorageError, match=r"disk is full.*--temp-dir"):
        run(on_a_small_disk, None, RunOptions(memory_limit="60MB", threads=1, temp_dir=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_killed_runs_folder_goes_with_the_next_run_and_a_live_ones_stays(tmp_path):
    live = DuckRunner(RunOptions(temp_dir=tmp_path))
    script = "import os, sys, maritime_sql.engine.scratch as s; f = s.ScratchFolder(sys.argv[1]); os._exit(9)"
    subprocess.run([sys.executable, "-c", script, tmp_path])
    assert len(list(tmp_path.iterdir())) == 2
    DuckRunner(RunOptions(temp_dir=tmp_path)).close()
    assert list(tmp_path.iterdir()) == [live.scratch.path]
