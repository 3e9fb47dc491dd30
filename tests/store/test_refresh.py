"""Stale results are named, and `refresh` makes them what a rebuild would."""

import json
import signal

import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql
from maritime_sql import MaritimeError, StorageError
from maritime_sql.samples import SYNTHETIC_INSPECTIONS
from tests.store.fleet import ask, call, contents, files_in, table
from tests.store.test_losing_nothing import in_a_process

ANALYSES = {"encounters": {"distance": "400m"}, "cooccur": {"min_count": 4, "cell": "2km"}}


def refresh(**options):
    with maritime_sql.refresh(**options) as result:
        return " ".join(result.summary), result.changes.select("table_name, key, change").fetchall()


@pytest.fixture
def stale(place, rows):
    call("load_ais", table(rows, 0, 2), **place)
    for command, options in ANALYSES.items():
        call(command, **options, **place)
    assert "stale" not in call("load_ais", table(rows, 1, 2), **place)
    assert "`encounters`, `cooccur` are stale" in call("load_ais", table(rows, 2), **place)
    return place


@pytest.fixture(scope="module")
def rebuilt(rows, tmp_path_factory):
    place = {"out": tmp_path_factory.mktemp("rebuilt")}
    for command, options in ANALYSES.items():
        call(command, table(rows), **options, **place)
    return contents(place, *ANALYSES)


@pytest.mark.slow
def test_refresh_equals_a_rebuild_and_says_what_is_new(stale, rebuilt):
    keys = "SELECT key FROM encounters.encounters"
    before = set(ask(keys, stale))
    summary, changes = refresh(**stale)
    assert contents(stale, *ANALYSES) == rebuilt
    new = {(key,) for name, key, change in changes if (name, change) == ("encounters.encounters", "new")}
    assert new == set(ask(keys, stale)) - before != set()
    assert f"In encounters.encounters: {len(new)} new rows" in summary
    assert len(ask("FROM refresh.changes", stale)) == len(changes)
    assert refresh(**stale) == (f"Nothing in {next(iter(stale.values()))} is stale.", [])


@pytest.mark.slow
def test_sql_and_report_name_stale_results(stale, cli):
    ((kind, path),) = stale.items()
    assert "are stale" in cli("sql", "SELECT 1", f"--{kind}", path).stderr
    assert "stale" in " ".join(maritime_sql.report(**stale).summary)


@pytest.mark.slow
def test_new_ports_and_a_deleted_row_make_results_stale(tmp_path, rows):
    place = {"db": tmp_path / "a.duckdb"}
    call("load_ais", table(rows, 0, 1), **place)
    call("trips", **place)
    ports = pyarrow.table({"port": ["Mine"], "lon": [-26.3], "lat": [37.2]})
    assert "older than the loaded ports" in call("load_ports", ports, **place)
    assert "Refreshed `trips`" in refresh(**place)[0]
    maritime_sql.sql("DELETE FROM ais.positions WHERE vessel_id = '204000001'", write=True, **place)
    assert "Refreshed `trips`" in refresh(**place)[0]
    assert ask("FROM trips.vessels WHERE vessel_id = '204000001'", place) == []


@pytest.mark.slow
def test_an_analysis_of_files_follows_them_from_any_folder(tmp_path, rows, monkeypatch):
    (tmp_path / "in").mkdir()
    pyarrow.parquet.write_table(table(rows, 0, 1), tmp_path / "in/a.parquet")
    monkeypatch.chdir(tmp_path)
    call("trips", "in", out="in/results")
    monkeypatch.chdir(tmp_path / "in")
    assert "Nothing" in refresh(out="results")[0]
    pyarrow.parquet.write_table(table(rows, 1, 2), "b.parquet")
    assert "Refreshed `trips`" in refresh(out="results")[0]
    assert ask("SELECT day(max(end_ts)) FROM trips.trips", {"out": "results"}) == [(2,)]


@pytest.mark.slow
def test_an_analysis_of_a_query_follows_the_results_that_it_reads(place, rows):
    query = "SELECT vessel_id AS transaction, destination AS item FROM trips.trips" + " " * 5000
    call("load_ais", table(rows, 0, 1), synthetic=True, **place)
    call("trips", **place)
    assert "synthetic" in call("rules", query, **place)
    call("load_ais", table(rows, 1), **place)
    assert "Refreshed `rules`" in refresh(**place)[0]
    with maritime_sql.rules(query, from_=next(iter(place.values()))) as fresh:
        assert ask("FROM rules.itemsets", place) == fresh.itemsets.fetchall()
    with pytest.raises(StorageError, match=r"trips\.positions in .* is an input"):
        call("trips", "FROM trips.positions", **place)


@pytest.mark.slow
def test_rows_in_memory_cannot_be_read_again(place, rows):
    call("trips", table(rows, 0, 1), **place)
    assert "cannot be repeated" in refresh(rebuild=True, **place)[0]


@pytest.mark.slow
def test_results_kept_apart_from_their_data(stale, path, rebuilt, tmp_path, rows):
    apart, before = {"out": tmp_path / "apart"}, files_in(path)
    refresh(from_=path, **apart)
    assert (contents(apart, *ANALYSES), files_in(path)) == (rebuilt, before)
    assert "Nothing" in refresh(**apart)[0]
    call("load_ais", table(rows, 0, 1), replace=True, **stale)
    assert "Refreshed `cooccur`" in refresh(**apart)[0]


@pytest.mark.slow
def test_publishing_copies_only_what_changed(tmp_path, rows):
    database, folder = {"db": tmp_path / "a.duckdb"}, {"out": tmp_path / "published"}
    call("load_ais", table(rows, 0, 2), **database)
    call("cooccur", min_count=4, **database)
    for options in ({}, {"rules": False}):
        call("cooccur", min_count=4, **options, **database)
        assert "Published" in refresh(**database, **folder)[0]
        assert contents(folder, "ais", "cooccur") == contents(database, "ais", "cooccur")
    assert ask("FROM runs", folder) == ask("FROM runs", database)
    before = files_in(folder["out"])
    assert "is up to date" in refresh(**database, **folder)[0]
    assert files_in(folder["out"]) == before
    call("load_ais", table(rows, 3), **folder)
    with pytest.raises(StorageError, match="loaded data of its own"):
        refresh(**database, **folder)


@pytest.mark.slow
def test_a_failing_analysis_does_not_stop_the_others(place, rows):
    call("load_ais", table(rows, 0, 0.1), **place)
    call("clusters", min_size=2, max_results=20, **place)
    call("encounters", **place)
    call("load_ais", table(rows), **place)
    with pytest.raises(MaritimeError, match=r"`clusters` failed.*`encounters` is up to date"):
        refresh(**place)


KILL_AT_THE_SECOND_RECORD = """
import itertools, os
from maritime_sql.engine.duck import DuckRunner
execute, records = DuckRunner.execute, itertools.count()
def killing(self, sql):
    if "this_run" in sql and next(records):
        os.kill(os.getpid(), 9)
    execute(self, sql)
DuckRunner.execute = killing
"""


@pytest.mark.slow
def test_a_killed_refresh_goes_on_where_it_stopped(stale, rebuilt):
    ((kind, path),) = stale.items()
    before = contents(stale, "cooccur")
    done = in_a_process("refresh", f"--{kind}", path, before=KILL_AT_THE_SECOND_RECORD)
    assert done.returncode == -signal.SIGKILL
    assert contents(stale, "cooccur") == before
    summary, _ = refresh(**stale)
    assert "`cooccur`" in summary and "`encounters`" not in summary
    assert contents(stale, *ANALYSES) == rebuilt
    assert ask("FROM refresh.changes WHERE table_name = 'encounters.encounters'", stale)


@pytest.mark.slow
def test_a_selection_says_that_it_replaces_fuller_results(place, rows):
    call("load_ais", table(rows, 0, 2), **place)
    said = [
        "replace fuller ones" in call("trips", start=start, **place) for start in (None, "2024-03-02", None)
    ]
    assert said == [False, True, False]


@pytest.mark.slow
def test_caveats_follow_the_loaded_data_and_not_its_name(place, tmp_path, rows):
    def caveats(command, source=None, **options):
        call(command, source, **options, **place)
        return json.loads(ask("SELECT arg_max(caveats, finished_ts) FROM runs", place)[0][0])

    pyarrow.parquet.write_table(table(rows, 0, 1), tmp_path / "synthetic.parquet")
    assert caveats("load_ais", tmp_path / "synthetic.parquet") == []
    assert caveats("load_ais", table(rows, 1, 2), synthetic=True) == ["synthetic"]
    assert caveats("load_ais", table(rows, 2, 3)) == caveats("trips") == ["synthetic"]
    assert caveats("load_ais", table(rows, 2, 3), replace=True) == caveats("trips") == []
    (tmp_path / "real.csv").write_bytes(SYNTHETIC_INSPECTIONS.read_bytes())
    assert caveats("load_psc", tmp_path / "real.csv") == caveats("psc_profile") == ["synthetic"]
