"""Spilling to disk changes no row and leaves no file, and a window reads only its own row groups."""

import gc
import subprocess
import sys

import duckdb
import pyarrow.parquet
import pytest

from maritime_sql import MaritimeError, StorageError, trips
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.run import RunOptions
from maritime_sql.results.result import Findings
from maritime_sql.results.run import run

LARGE = "SELECT range AS n, hash(range) AS a, hash(-range) AS b FROM range(5_000_000)"


def spilling(runner, _source, _options):
    large = runner.query("large", LARGE).materialize()
    spilled = [path for path in runner.scratch.path.rglob("*") if path.is_file()]
    assert spilled
    return Findings("test", {"large": large}, [])


def test_a_relation_keeps_its_spilled_rows_until_it_goes(tmp_path):
    relation = run(spilling, None, RunOptions(memory_limit="60MB", threads=1, temp_dir=tmp_path)).large
    totals = "count(*), bit_xor(a), bit_xor(b)"
    assert relation.aggregate(totals).fetchall() == duckdb.sql(LARGE).aggregate(totals).fetchall()
    del relation
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_a_full_spill_disk_is_explained_and_emptied(tmp_path):
    def on_a_small_disk(runner, source, options):
        runner.execute("SET max_temp_directory_size = '5MB'")
        return spilling(runner, source, options)

    with pytest.raises(StorageError, match=r"disk is full.*temp_dir"):
        run(on_a_small_disk, None, RunOptions(memory_limit="60MB", threads=1, temp_dir=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_killed_runs_folder_goes_with_the_next_run_and_a_live_ones_stays(tmp_path):
    live = DuckRunner(RunOptions(temp_dir=tmp_path))
    script = "import os, sys, maritime_sql.engine.scratch as s; f = s.ScratchFolder(sys.argv[1]); os._exit(9)"
    subprocess.run([sys.executable, "-c", script, tmp_path])
    assert len(list(tmp_path.iterdir())) == 2
    DuckRunner(RunOptions(temp_dir=tmp_path)).close()
    assert list(tmp_path.iterdir()) == [live.scratch.path]


@pytest.mark.parametrize("window", [{"end": "2024-01-02"}, {"bbox": "9,49,11.5,51"}], ids=["time", "place"])
@pytest.mark.slow
def test_a_window_never_reads_the_row_groups_outside_it(tmp_path, window):
    """The last of three days is destroyed, so reading it would fail."""
    path = tmp_path / "days.parquet"
    rows = duckdb.sql("""
        SELECT 219000001 AS mmsi, TIMESTAMP '2024-01-01' + to_seconds(10 * range) AS ts,
            10 + range / 8640 + range // 8640 AS lon, 50e0 AS lat
        FROM range(3 * 8640)
    """).to_arrow_table()
    pyarrow.parquet.write_table(rows, path, row_group_size=8640)
    expected = trips(rows, **window).trips.fetchall()
    last_day = pyarrow.parquet.read_metadata(path).row_group(2)
    with path.open("r+b") as file:
        for column in map(last_day.column, range(4)):
            file.seek(column.dictionary_page_offset)
            file.write(b"\xff" * column.total_compressed_size)
    assert trips(path, **window).trips.fetchall() == expected != []
    with pytest.raises(MaritimeError):
        trips(path)
