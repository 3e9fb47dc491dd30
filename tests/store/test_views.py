"""The views that stand for large tables in a database give those tables' rows."""

import duckdb
import pytest

import maritime_sql
from maritime_sql.results import tracks
from tests.store.fleet import ask, call, contents, table

VIEWS = ("ais.tracks", "trips.positions", "trips.resampled")


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(tracks, "_MANY_FIXES", 0)
    return {"db": tmp_path / "a.duckdb"}


def views_of(database):
    return {name for (name,) in ask("SELECT schema_name || '.' || view_name FROM duckdb_views()", database)}


@pytest.mark.parametrize("options", [{}, {"step": "7min", "max_gap": "3h"}, {"paper": True}])
@pytest.mark.parametrize("east_deg", [0, 206])
@pytest.mark.slow
def test_views_equal_the_tables_of_a_folder(database, tmp_path, rows, options, east_deg):
    moved = [(ship, ts, round((lon + east_deg + 180) % 360 - 180, 5), lat) for ship, ts, lon, lat in rows]
    folder = {"out": tmp_path / "folder"}
    call("load_ais", table(moved, 0, 2), **database, **folder)
    call("trips", **options, **database, **folder)
    assert views_of(database) >= set(VIEWS)
    with duckdb.connect(database["db"]) as client:
        client.execute("SET preserve_insertion_order = false")
        for name in VIEWS:
            assert (
                client.sql(f"FROM {name} ORDER BY ALL").fetchall()
                == ask(f"FROM {name} ORDER BY ALL", folder)
                != []
            )
            assert client.sql(f"FROM {name}").types == maritime_sql.sql(f"FROM {name}", **folder).types


@pytest.mark.slow
def test_they_outlast_other_data_and_the_cache(database, rows):
    call("load_ais", table(rows, 0, 2), **database)
    call("trips", **database)
    before = contents(database, "trips")
    call("load_ais", table(rows, 3), replace=True, **database)
    call("encounters", **database)
    maritime_sql.cache(clear=True, **database).close()
    assert contents(database, "trips") == before
    call("trips", **database)
    assert len(ask("FROM duckdb_tables() WHERE table_name LIKE 'linked%'", database)) == 1


@pytest.mark.slow
def test_a_selection_is_stored_as_tables(database, rows):
    call("load_ais", table(rows, 0, 2), **database)
    call("trips", **database)
    call("trips", vessel="204000001", **database)
    assert ask("SELECT DISTINCT vessel_id FROM trips.resampled", database) == [("204000001",)]
