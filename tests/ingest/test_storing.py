"""Appending, and what a failed load leaves behind."""

import gzip
import io
import random
import resource
import signal
import subprocess
import sys

import duckdb
import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql
from maritime_sql import InputError, OptionError


def rows(*days):
    lines = [f"{ship},2024-02-{day:02},10.25,55,N{ship}\n" for day in days for ship in (1, 2, 2)]
    return "mmsi,ts,lon,lat,name\n" + "".join(lines) + "3,2024-02-01,181,91,\n"


def stored(place):
    """Every row of the tables of `ais`."""
    kind, path = next(iter(place.items()))
    with duckdb.connect(path if kind == "db" else ":memory:") as connection:
        names = {
            name: f"ais.{name}" if kind == "db" else f"read_parquet($${path}/ais/{name}.parquet$$)"
            for name in ("positions", "vessels", "rejects")
        }
        return {
            name: connection.sql(f"FROM {table} ORDER BY ALL").fetchall() for name, table in names.items()
        }


@pytest.fixture(params=["db", "out"])
def place(request, tmp_path):
    return {request.param: tmp_path / "new folder's" / "store"}


@pytest.mark.slow
def test_loads_add_up_and_a_second_one_changes_nothing(place, write):
    first = write(rows(1, 2), "a.csv")
    maritime_sql.load_ais(first, **place).close()
    before = stored(place)
    assert len(before["positions"]) == 6
    with maritime_sql.load_ais(write(gzip.compress(first.read_bytes()), "renamed.gz"), **place) as result:
        assert "Added 0 positions to the 6 stored; 6 were there already." in result.summary
    assert stored(place) == before
    with maritime_sql.load_ais(write(rows(2, 3), "b.csv"), **place) as result:
        assert result.positions.select("day(ts)").fetchall() == [(3,)] * 3
    assert [len(each) for each in stored(place).values()] == [9, 3, 1]
    assert [(ship[5].day, ship[6].day) for ship in stored(place)["vessels"]] == [(1, 3), (1, 3), (1, 1)]
    maritime_sql.load_ais(first, replace=True, **place).close()
    assert stored(place) == before


def test_copies_in_one_call_count_once(write, tmp_path, positions):
    for name, content in {
        "a.csv": rows(1),
        "a (1).csv": rows(1),
        "a.gz": gzip.compress(rows(1).encode()),
    }.items():
        write(content, f"in/{name}")
    assert len(positions([tmp_path / "in", tmp_path / "in/a.csv"])) == 3


def test_a_database_and_a_folder_that_differ(write, tmp_path):
    maritime_sql.load_ais(write(rows(1)), db=tmp_path / "a.duckdb").close()
    with pytest.raises(OptionError, match="one of them at a time"):
        maritime_sql.load_ais(write(rows(1)), db=tmp_path / "a.duckdb", out=tmp_path / "out")


def parquet_bytes():
    sink = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"mmsi": [1]}), sink)
    return sink.getvalue()


TRUNCATED = {
    "csv": rows(5, 6).encode()[:-10],
    "gz": gzip.compress(rows(5, 6).encode())[:-12],
    "zst": pyarrow.compress(rows(5, 6).encode(), "zstd", True)[:-9],
    "parquet": parquet_bytes()[:-20],
    "zip": b"PK\x03\x04" + bytes(40),
    "json": b'{"mmsi": 1, "ts": 1706788800, "lon": 1, "lat": 2}\n{"mmsi": 1, "ts": 17',
}


@pytest.mark.parametrize("ending", TRUNCATED)
def test_a_truncated_file_changes_nothing(ending, write, tmp_path):
    place = {"db": tmp_path / "a.duckdb"}
    maritime_sql.load_ais(write(rows(1)), **place).close()
    before = stored(place)
    with pytest.raises(InputError, match=r"cut\..*(truncated|Malformed)"):
        maritime_sql.load_ais([write(rows(4), "b.csv"), write(TRUNCATED[ending], f"cut.{ending}")], **place)
    assert stored(place) == before


@pytest.fixture
def large(tmp_path):
    path = tmp_path / "large.parquet"
    columns = "range % 999 AS mmsi, 1700000000 + range AS ts, random() AS lon, random() AS lat"
    duckdb.sql(f"SELECT {columns} FROM range(400000)").to_parquet(str(path))
    return path


def load_in_a_process(source, place, before="", **popen):
    ((kind, path),) = place.items()
    script = f"{before}\nfrom maritime_sql.commands.app import main; main()"
    command = [sys.executable, "-c", script, "load", "ais", source, f"--{kind}", path]
    return subprocess.run(command, capture_output=True, text=True, **popen)


@pytest.mark.slow
def test_a_full_disk_changes_nothing(place, large, write):
    maritime_sql.load_ais(write(rows(1)), **place).close()
    before = stored(place)
    done = load_in_a_process(
        large, place, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000,) * 2)
    )
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1, done.stderr
    assert stored(place) == before


KILL_BEFORE_THE_LAST_WRITE = """
import os
from maritime_sql.engine.duck import DuckRunner
execute = DuckRunner.execute
DuckRunner.execute = lambda self, sql: os.kill(os.getpid(), 9) if "this_run" in sql else execute(self, sql)
"""


@pytest.mark.slow
def test_a_killed_load_changes_nothing(place, large, write):
    maritime_sql.load_ais(write(rows(1)), **place).close()
    before = stored(place)
    assert load_in_a_process(large, place, KILL_BEFORE_THE_LAST_WRITE).returncode == -signal.SIGKILL
    assert stored(place) == before
    maritime_sql.load_ais(large, **place).close()
    assert len(stored(place)["positions"]) == 400_003


def test_a_database_that_another_program_holds(cli, write, tmp_path):
    with duckdb.connect(tmp_path / "held.duckdb"):
        complaint = cli("load", "ais", write(rows(1)), "--db", "held.duckdb", code=2).stderr
    assert "Another program has held.duckdb open" in complaint and len(complaint.splitlines()) == 1


@pytest.mark.slow
def test_an_analysis_reads_what_was_loaded(tmp_path, write):
    lines = [
        f"{ship},2024-02-01 {hour:02}:00,10.25,55,N{ship}\n" for hour in range(12) for ship in (1, 219000002)
    ]
    path, database = write("mmsi,ts,lon,lat,name\n" + "".join(lines)), tmp_path / "a.duckdb"
    maritime_sql.load_ais(path, db=database).close()
    for source in ({"db": database}, {}):
        with maritime_sql.cooccur(
            None if source else path, min_speed=0, end="2024-02-01T11:00", **source
        ) as result:
            assert result.itemsets.select("items, count").fetchall() == [(["000000001", "219000002"], 11)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_overlapping_files_load_in_one_call_as_in_several(seed, write, tmp_path):
    rng = random.Random(seed)
    lines = [
        f"{rng.randrange(3)},2024-02-01 10:{n // 2:02},{rng.choice([10, 11, 200])},55\n" for n in range(80)
    ]
    starts = [rng.randrange(60) for _ in range(4)]
    paths = [
        write("mmsi,ts,lon,lat\n" + "".join(lines[at : at + 25]), f"{n}.csv") for n, at in enumerate(starts)
    ]
    maritime_sql.load_ais(paths, db=tmp_path / "one", max_rejects=1).close()
    for path in paths:
        maritime_sql.load_ais(path, db=tmp_path / "several", max_rejects=1).close()
    assert stored({"db": tmp_path / "one"}) == stored({"db": tmp_path / "several"})


@pytest.mark.slow
def test_a_corrected_file_is_reported_and_can_be_applied(place, write):
    content = "mmsi,ts,lon,lat,sog,name\n" + "".join(
        f"1,2024-02-01 10:0{n},10.{n},55,7.5,ANA\n" for n in range(4)
    )
    maritime_sql.load_ais([write(content), write(rows(5), "other.csv")], **place).close()
    corrected = write(
        content.replace("10.1,", "10.15,").replace("10.2,55,7.5", "10.2,55,8.5").replace("ANA", "ANNA")
    )
    with maritime_sql.load_ais(corrected, **place) as result:
        assert any(
            "For 2 rows" in line and "update=True" in line and "replace=True" in line
            for line in result.summary
        )
    maritime_sql.load_ais(corrected, update=True, **place).close()
    after = stored(place)
    assert [row[2:5:2] for row in after["positions"][:4]] == [
        (10, 7.5),
        (10.15, 7.5),
        (10.2, 8.5),
        (10.3, 7.5),
    ]
    assert len(after["positions"]) == 7
    assert [row[1] for row in after["vessels"]] == ["ANNA", "N1", "N2", None]


@pytest.mark.slow
def test_a_later_load_may_bring_more_columns_or_fewer(place, write):
    for day, header, extra in ((1, "", ""), (2, ",status", ",5"), (3, "", "")):
        maritime_sql.load_ais(
            write(f"mmsi,ts,lon,lat{header}\n1,2024-02-0{day},10,55{extra}\n"), **place
        ).close()
    assert [row[-1] for row in stored(place)["positions"]] == [None, "moored", None]
