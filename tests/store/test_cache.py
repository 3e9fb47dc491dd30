"""Reuse never changes a result, and the space that it takes is bounded, shown and can be freed."""

import random

import duckdb
import pyarrow
import pytest

import maritime_sql
from maritime_sql import BudgetError, InputError, OptionError
from tests.store.fleet import ask, call, contents, files_in, table

CHOICES = {
    "trips": {"min_stop": ["10min", "1h", "0"], "trip_gap": ["12h", "2h"]},
    "cooccur": {"min_count": [3, 5, 12], "cell": ["2km", "5km"], "min_speed": [0, 1], "slot": ["1h", "2h"]},
    "clusters": {"min_size": [2, 3], "distance": ["1nmi", "200m"], "step": [None, "20min"]},
    "encounters": {"distance": ["500m", "150m"], "ports": [None, "none"]},
}
CLEANING = {"max_speed": [50, 50, 8], "clean": [True, True, False], "start": [None, None, "2024-03-02"]}


def tables_of(command, **options):
    with getattr(maritime_sql, command)(**options) as result:
        return {name: result[name].order("ALL").fetchall() for name in result}, " ".join(result.summary)


def entries(place, **options):
    with maritime_sql.cache(**place, **options) as result:
        return result.entries.select("content, size_bytes").fetchall()


@pytest.mark.slow
def test_reuse_equals_a_fresh_run_after_any_loads_and_options(place, path, rows):
    rng, summaries = random.Random(next(iter(place))), []
    call("load_ais", table(rows, 0, 2), **place)
    for _ in range(4):
        for command in 2 * [rng.choice(list(CHOICES))] + [rng.choice(list(CHOICES))]:
            options = {name: rng.choice(values) for name, values in (CHOICES[command] | CLEANING).items()}
            found, summary = tables_of(command, **options, **place)
            assert found == tables_of(command, **options, from_=path, cache=False)[0], (command, options)
            summaries.append(summary)
        first_day = rng.randrange(3)
        moved = [(ship, ts, lon + rng.choice([0, 0.001]), lat) for ship, ts, lon, lat in rows]
        how = rng.choice([{}, {"replace": True}, {"update": True}])
        call("load_ais", table(moved, first_day, first_day + 2), **how, **place)
    assert sum("Reused" in summary for summary in summaries) >= 2


@pytest.fixture
def used(place, rows):
    call("load_ais", table(rows, 0, 2), **place)
    assert "Reused" not in call("trips", **place)
    return place


@pytest.mark.slow
def test_another_analysis_reuses_the_tracks_even_through_from(used, path):
    assert "Reused from the store's cache: tracks" in call("encounters", from_=path)
    assert "Reused" not in call("encounters", from_=path, max_speed=30)


@pytest.mark.slow
def test_a_refused_search_keeps_what_it_prepared(place, rows):
    call("load_ais", table(rows, 0, 2), **place)
    with pytest.raises(BudgetError):
        call("clusters", min_size=2, max_results=1, **place)
    assert "Reused" in call("clusters", min_size=2, **place)


@pytest.mark.slow
def test_a_value_that_another_program_changed_is_noticed(tmp_path, rows):
    place = {"db": tmp_path / "a.duckdb"}
    call("load_ais", table(rows, 0, 1), **place)
    call("trips", **place)
    with duckdb.connect(place["db"]) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 1")
    assert "Reused" in call("trips", **place)
    with duckdb.connect(place["db"]) as connection:
        connection.execute("UPDATE ais.positions SET lat = -lat")
    assert "Reused" not in call("trips", **place)
    assert ask("SELECT max(lat) < 0 FROM ais.tracks", place) == [(True,)]


@pytest.mark.slow
def test_a_load_drops_what_is_out_of_date(used, rows):
    assert {"tracks", "stops"} <= {name for name, _ in entries(used)}
    call("load_ais", table(rows, 0, 2), **used)
    assert entries(used)
    call("load_ais", table(rows, 2, 3), **used)
    assert entries(used) == []


@pytest.mark.slow
def test_clearing_frees_space_and_loses_nothing(used, path):
    call("trips", max_speed=30, **used)
    before, size = contents(used, "ais", "trips", "main"), sum(map(len, files_in(path).values()))
    assert entries(used, clear=True) == []
    assert sum(map(len, files_in(path).values())) < size
    after = contents(used, "ais", "trips", "main")
    for tables in (before, after):
        tables.pop("main.data_dictionary", None)
    assert after == before
    assert "Reused" not in call("trips", **used)


@pytest.mark.slow
def test_the_limit_holds_for_later_runs(used):
    limit = sum(size for _, size in entries(used)) + 1000
    entries(used, limit=f"{limit / 1000}kB")
    for max_speed in (30, 40):
        call("trips", max_speed=max_speed, **used)
        assert 0 < sum(size for _, size in entries(used)) <= limit
    assert "Reused" in call("trips", max_speed=40, **used)
    entries(used, limit="0")
    call("trips", **used)
    assert entries(used) == []


@pytest.mark.slow
def test_a_damaged_cache_is_made_anew(tmp_path, rows):
    call("load_ais", table(rows, 0, 1), out=tmp_path)
    call("trips", out=tmp_path)
    (tmp_path / ".store/cache.duckdb").write_text("damaged")
    assert ["Reused" in call("trips", out=tmp_path) for _ in range(2)] == [False, True]


def test_the_tracks_are_the_positions_that_cleaning_kept(used):
    kept = " EXCEPT ".join(
        f"SELECT vessel_id, ts, lon, lat FROM {each}" for each in ("ais.positions", "trips.rejects")
    )
    assert ask("SELECT vessel_id, ts, lon, lat FROM ais.tracks ORDER BY ALL", used) == ask(
        f"{kept} ORDER BY ALL", used
    )
    assert ask("FROM trips.rejects", used)
    assert 9 <= ask("SELECT median(speed_kn) FROM ais.tracks WHERE speed_kn > 1", used)[0][0] <= 12


@pytest.mark.slow
def test_a_store_keeps_its_first_step_until_it_is_replaced(used, rows):
    def step_s():
        with maritime_sql.trips(**used) as result:
            return result.run.facts["step_s"]

    seconds = range(1_710_000_000, 1_710_100_000, 20)
    dense = pyarrow.table(
        {
            "mmsi": [204000099] * len(seconds),
            "ts": seconds,
            "lon": [n % 10**6 / 2e4 for n in seconds],
            "lat": [0.5] * len(seconds),
        }
    )
    call("load_ais", dense, **used)
    assert step_s() == 600
    call("load_ais", dense, replace=True, **used)
    assert step_s() == 60


def test_the_store_must_be_named_and_exist(place):
    with pytest.raises(OptionError, match="Name the store"):
        maritime_sql.cache()
    for function in (maritime_sql.cache, maritime_sql.refresh):
        with pytest.raises(InputError, match="no store"):
            function(**place)
