"""A run keeps what is the user's, takes turns with other runs, and happens whole or not at all."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql
from maritime_sql import InputError, OptionError, StorageError
from maritime_sql.options.run import RunOptions
from maritime_sql.results.files import written_whole
from maritime_sql.results.result import Findings
from maritime_sql.results.run import public
from tests.conftest import ROOT
from tests.store.fleet import ask, call, contents, files_in, table


@public(RunOptions)
def made_up(runner, queries, options):
    return Findings("trips", {name: sql and runner.query(name, sql) for name, sql in queries.items()}, [])


def store(place, **queries):
    made_up(queries, **place).close()


def alter(place, name, query):
    """Give a stored table the columns of a query over `t`, as a user's tools would."""
    ((kind, path),) = place.items()
    if kind == "out":
        file = path / f"{name.replace('.', '/')}.parquet"
        t = pyarrow.parquet.read_table(file)
        marks = pyarrow.parquet.read_metadata(file).metadata
        rows = duckdb.from_arrow(t).query("t", f"SELECT *, {query} AS note FROM t").to_arrow_table()
        pyarrow.parquet.write_table(rows.replace_schema_metadata(marks), file)
    else:
        with duckdb.connect(path) as connection:
            connection.execute(f"ALTER TABLE {name} ADD COLUMN note TEXT; UPDATE {name} SET note = {query}")


def make_own(place, name):
    ((kind, path),) = place.items()
    if kind == "out":
        file = path / f"{name.removeprefix('main.').replace('.', '/')}.parquet"
        file.parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.table({"a": ["precious"]}), file)
    else:
        with duckdb.connect(path) as connection:
            connection.execute(f"CREATE SCHEMA IF NOT EXISTS {name.partition('.')[0]}")
            connection.execute(f"CREATE OR REPLACE TABLE {name} AS SELECT 'precious' AS a")


@pytest.mark.parametrize("name", ["trips.trips", "main.runs"])
@pytest.mark.parametrize("was_ours", [False, True])
def test_the_users_table_is_not_replaced(place, name, was_ours):
    if was_ours:
        store(place, trips="SELECT 'old' AS a")
    make_own(place, name)
    with pytest.raises(StorageError, match="was not made by maritime-sql"):
        store(place, other="SELECT 1", trips="SELECT 'new' AS a")
    assert ask(f"FROM {name}", place) == [("precious",)]
    assert "trips.other" not in contents(place, "trips")


def test_the_users_table_is_not_removed(place):
    make_own(place, "trips.resampled")
    store(place, trips="SELECT 1", resampled=None)
    assert ask("FROM trips.resampled", place) == [("precious",)]


@pytest.mark.slow
def test_the_users_macros_and_views_stay(tmp_path, rows):
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        connection.execute("CREATE MACRO distance_m(x) AS 3; CREATE VIEW trip_lines AS SELECT 4")
        connection.execute("COMMENT ON VIEW trip_lines IS 'Mine.'")
    call("load_ais", table(rows, 0, 1), db=tmp_path / "a.duckdb")
    call("trips", db=tmp_path / "a.duckdb")
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        assert connection.execute("SELECT distance_m(0), * FROM trip_lines").fetchall() == [(3, 4)]


@pytest.mark.slow
def test_the_users_column_follows_its_keys(place):
    store(place, trips="SELECT unnest(['a', 'b']) AS key, 1 AS n")
    alter(place, "trips.trips", "CASE WHEN key = 'a' THEN 'checked' END")
    for n in (2, 3):
        store(place, trips=f"SELECT unnest(['c', 'a']) AS key, {n} AS n")
        assert ask("FROM trips.trips", place) == [("c", n, None), ("a", n, "checked")]
    for query in ("SELECT 'c' AS key, 4 AS n", None):
        with pytest.raises(StorageError, match="You added the column note"):
            store(place, trips=query)
    assert ask("SELECT count(note) FROM trips.trips", place) == [(1,)]


def test_a_column_that_a_run_no_longer_writes_is_not_the_users(place):
    store(place, trips="SELECT 1 AS a, 2 AS b")
    store(place, trips="SELECT 3 AS a")
    assert ask("FROM trips.trips", place) == [(3,)]


@pytest.mark.parametrize("name", ["ais.vessels", "ais.positions"])
@pytest.mark.slow
def test_the_users_column_survives_a_load(place, rows, name):
    call("load_ais", table(rows, 0, 1), **place)
    alter(place, name, "'ACME'")
    before = ask(f"SELECT count(note) FROM {name}", place)
    call("load_ais", table(rows, 1, 2), **place)
    assert ask(f"SELECT count(note) FROM {name}", place) == before != [(0,)]


@pytest.mark.slow
def test_a_run_does_not_replace_its_input(tmp_path, rows):
    call("trips", table(rows, 0, 1), out=tmp_path / "out")
    (tmp_path / "link.parquet").symlink_to(tmp_path / "out/trips/positions.parquet")
    before = files_in(tmp_path / "out")
    with pytest.raises(StorageError, match="is an input of this run"):
        call("trips", tmp_path / "link.parquet", out=tmp_path / "out")
    assert files_in(tmp_path / "out") == before


@pytest.mark.slow
def test_from_changes_nothing(place, path, rows, tmp_path):
    call("load_ais", table(rows, 0, 2), **place)
    call("trips", **place)
    before, stored = files_in(path), contents(place, "trips")
    with maritime_sql.trips(from_=path) as result:
        assert result.positions.order("ALL").fetchall() == stored["trips.positions"]
    call("trips", from_=path, out=tmp_path / "other")
    assert contents({"out": tmp_path / "other"}, "trips") == stored
    assert files_in(path) == before
    with pytest.raises(OptionError, match="never changes"):
        call("trips", from_=path, **place)
    with pytest.raises(InputError, match="no store"):
        call("trips", from_=tmp_path / "absent")


@pytest.mark.slow
def test_loaded_ports_are_used(place, rows):
    call("load_ports", pyarrow.table({"port": ["Mine"], "lon": [-26.3], "lat": [37.2]}), **place)
    call("trips", table(rows), **place)
    assert ("Mine",) in ask("SELECT DISTINCT port FROM trips.port_calls", place)


def test_a_database_that_duckdb_made_takes_a_load(tmp_path, rows):
    duckdb.connect(tmp_path / "mine.duckdb").close()
    call("load_ais", table(rows), db=tmp_path / "mine.duckdb")
    assert ask("SELECT count(*) FROM ais.positions", {"db": tmp_path / "mine.duckdb"}) == [(len(rows),)]


def test_a_new_database_inherits_nothing_from_a_deleted_one(tmp_path):
    path = tmp_path / "a.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE deleted AS SELECT 1; PRAGMA disable_checkpoint_on_shutdown")
    path.rename(tmp_path / ".a.duckdb.partial-0")
    store({"db": path}, trips="SELECT 1")
    assert list(tmp_path.iterdir()) == [path]


def in_a_process(*arguments, before="", **popen):
    script = f"{before}\nfrom maritime_sql.commands.app import main; main()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, capture_output=True, text=True, env=environment, **popen)


def load_day(rows, day, place, **popen):
    ((kind, path),) = place.items()
    file = path.with_name(f"day {day}.parquet")
    pyarrow.parquet.write_table(table(rows, day, day + 1), file)
    return in_a_process("load", "ais", file, f"--{kind}", path, **popen)


@pytest.mark.slow
def test_loads_at_once_into_a_new_store_are_all_kept(place, path, rows):
    with ThreadPoolExecutor(4) as pool:
        processes = [pool.submit(load_day, rows, day, place) for day in (0, 1)]
        threads = [pool.submit(call, "load_ais", table(rows, day, day + 1), **place) for day in (2, 3)]
    assert [each.result().returncode for each in processes] == [0, 0]
    assert all(each.result() for each in threads)
    assert ask("SELECT count(*), (SELECT count(*) FROM runs) FROM ais.positions", place) == [(len(rows), 4)]
    assert not list(path.parent.rglob("*.lock"))


@pytest.mark.slow
@pytest.mark.parametrize("most_bytes", [5_000, 300_000])
def test_a_load_on_a_full_disk_is_whole_or_absent(place, rows, most_bytes):
    call("load_ais", table(rows, 0, 1), **place)
    done = load_day(
        rows, 1, place, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes,) * 2)
    )
    assert done.returncode in (0, 2), done.stderr
    assert ask("SELECT count(*) FROM ais.positions", place) == [
        (len(table(rows, 0, 1 if done.returncode else 2)),)
    ]


KILL_AT_A_RENAME = """
import itertools, os, pathlib
replace, calls = pathlib.Path.replace, itertools.count()
pathlib.Path.replace = lambda *paths: os.kill(os.getpid(), 9) if next(calls) == {} else replace(*paths)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("renames", "days"), [(0, 1), (1, 2), (3, 2)])
def test_a_load_killed_among_its_renames_is_whole_or_absent(tmp_path, rows, renames, days):
    place, expected = {"out": tmp_path / "out"}, {"out": tmp_path / "expected"}
    call("load_ais", table(rows, 0, 1), **place)
    assert load_day(rows, 1, place, before=KILL_AT_A_RENAME.format(renames)).returncode == -signal.SIGKILL
    for first, end in ((0, days), (2, 3)):
        call("load_ais", table(rows, first, end), **expected)
        assert contents(place, "ais") == contents(expected, "ais")
        if first == 0:
            call("load_ais", table(rows, 2, 3), **place)
            call("load_ais", table(rows, 2, 3), **expected)
    assert not list(tmp_path.glob("out/.staging*"))


INTERRUPT = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from maritime_sql.engine.duck import DuckRunner
execute = DuckRunner.execute
def interrupted(self, sql):
    if sql.startswith({!r}):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt as error:
            raise RuntimeError("Query interrupted") from error  # As DuckDB does.
    execute(self, sql)
DuckRunner.execute = interrupted
"""


@pytest.mark.parametrize(("statement", "code", "days"), [("BEGIN", 130, 1), ("COMMIT", 0, 2)])
@pytest.mark.slow
def test_ctrl_c_stops_a_load_or_comes_too_late(tmp_path, rows, statement, code, days):
    place = {"db": tmp_path / "a.duckdb"}
    call("load_ais", table(rows, 0, 1), **place)
    done = load_day(rows, 1, place, before=INTERRUPT.format(statement))
    assert (done.returncode, done.stderr) == (code, "")
    assert ask("SELECT count(*) FROM ais.positions", place) == [(len(table(rows, 0, days)),)]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(StorageError, match=r"Cannot write to .*a\.txt"), written_whole(path) as draft:
        draft.write_text("new")
        Path(draft, "below").read_text()
    assert files_in(tmp_path) == {path: b"old"}
