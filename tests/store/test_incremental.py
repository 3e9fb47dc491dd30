"""A refresh that reads only the recent fixes gives what a run on all of them gives."""

import random
from datetime import timedelta

import pyarrow
import pytest

import maritime_sql
from maritime_sql.results import tracks
from tests.store.fleet import QUAYS, T0, ask, call, contents, fleet, table

ANALYSES = {"trips": {}, "clusters": {"min_size": 2}, "encounters": {}}
DAYS = 24


def analysed(place, rows, analyses=ANALYSES):
    call("load_ais", rows, **place)
    for command, options in analyses.items():
        call(command, **options, **place)
    return place


def refreshed(place, rows):
    """Load and refresh. Returns the commands that read only the recent fixes."""
    call("load_ais", rows, **place)
    with maritime_sql.refresh(**place) as result:
        count = len(result.run.facts["repeated"])
    latest = ask(f"SELECT command, summary FROM runs ORDER BY finished_ts DESC LIMIT {count}", place)
    return {command for command, summary in latest if summary.startswith("Brought")}


def assert_equals_a_rebuild(place, tmp_path):
    ((_, path),) = place.items()
    rebuilt = {"db": tmp_path / f"rebuilt {len(list(tmp_path.iterdir()))}.duckdb"}
    maritime_sql.refresh(from_=path, cache=False, **rebuilt).close()
    found, expected = contents(place, *ANALYSES), contents(rebuilt, *ANALYSES)
    assert list(found) == list(expected)
    for name, rows in expected.items():
        assert found[name] == rows, name
    conclusions = (
        "SELECT command, arg_max(conclusion, finished_ts) FROM runs WHERE schema_name <> 'ais' GROUP BY ALL"
    )
    assert dict(ask(conclusions, place)).items() >= dict(ask(conclusions, rebuilt)).items()
    with maritime_sql.load_ais(maritime_sql.sql("FROM ais.positions", **place).to_arrow_table(), **rebuilt):
        call("trips", **rebuilt)
    assert ask("FROM ais.tracks ORDER BY ALL", place) == ask("FROM ais.tracks ORDER BY ALL", rebuilt)
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "has_views", "seed"), [("db", False, 0), ("db", True, 1), ("out", False, 2)]
)
def test_daily_loads_with_late_rows(tmp_path, monkeypatch, kind, has_views, seed):
    place = {kind: tmp_path / "store"}
    if has_views:
        monkeypatch.setattr(tracks, "_MANY_FIXES", 0)
    rng, rows = random.Random(seed), fleet(DAYS + 3, seed)
    is_late = {row: rng.random() < 0.05 and row[1] > T0 + timedelta(DAYS - 1) for row in rows}
    prompt, late = ([row for row in rows if is_late[row] == wanted] for wanted in (False, True))
    analysed(place, table(prompt, 0, DAYS))
    partial = set()
    for day in range(DAYS, DAYS + 3):
        partial |= refreshed(
            place, pyarrow.concat_tables([table(prompt, day, day + 1), table(late, day - 1, day)])
        )
    found = assert_equals_a_rebuild(place, tmp_path)
    assert partial == set(ANALYSES)
    assert all(found[name] for name in ("trips.port_calls", "clusters.groups", "encounters.encounters"))


def lying(mmsi, place, first_day, hours, east_deg_per_h=0.0):
    return [
        (
            mmsi,
            T0 + timedelta(first_day, minutes=10 * n),
            round(place[0] + east_deg_per_h * n / 6, 5),
            place[1],
        )
        for n in range(6 * hours)
    ]


@pytest.fixture
def database(tmp_path):
    return {"db": tmp_path / "a.duckdb"}


@pytest.mark.slow
def test_a_new_harbour_turns_earlier_stops_into_calls(database, tmp_path):
    call("load_ports", pyarrow.table({"port": ["Listed"], "lon": [-26.3], "lat": [37.2]}), **database)
    analysed(
        database, table(fleet(DAYS, quays=[(-26.3, 37.2)], parties=1) + lying(204000900, QUAYS[0], 1, 5))
    )
    assert ask("FROM trips.port_calls WHERE vessel_id = '204000900'", database) == []
    call(
        "load_ais",
        table([row for n in range(20) for row in lying(204000901 + n, QUAYS[0], DAYS, 3)]),
        **database,
    )
    with maritime_sql.refresh(**database) as result:
        assert "because the harbours" in result.summary[0]
    assert ask("SELECT day(start_ts) FROM trips.port_calls WHERE vessel_id = '204000900'", database) == [(2,)]
    assert_equals_a_rebuild(database, tmp_path)


@pytest.mark.slow
def test_what_reaches_far_back(database, tmp_path):
    anchorage, elsewhere = (-30.0, 40.0), (-31.0, 41.0)
    earlier = [
        *lying(204000900, QUAYS[1], 1, 2),  # It falls silent in port, and reappears there weeks later.
        *lying(204000900, (0.0, 0.0), DAYS - 1, 24),  # Meanwhile it has no fix.
        *lying(204000901, elsewhere, DAYS - 2, 48, 0.2),  # A second ship takes up this id.
        # Two lie at anchor for days, too slow for a group, and then sail off together.
        *lying(204000902, anchorage, DAYS - 2, 48),
        *lying(204000903, (-30.0, 40.001), DAYS - 2, 48),
        # These two met long ago, and one now sends its name.
        *lying(204000904, (-33.0, 40.0), 2, 4),
        *lying(204000905, (-33.0, 40.001), 2, 4),
        *lying(204000906, (-35.0, 40.0), DAYS - 0.4, 9, 0.2)[::27],  # Two fixes become a trip with a third.
    ]
    later = [
        *lying(204000900, QUAYS[1], DAYS, 2),
        *lying(204000901, (elsewhere[0] + 9.6, elsewhere[1]), DAYS, 12, 0.2),
        *lying(204000901, (-40.0, 30.0), DAYS + 0.003, 12, 0.2),
        *lying(204000902, anchorage, DAYS, 24, 0.5),
        *lying(204000903, (-30.0, 40.001), DAYS, 24, 0.5),
        *lying(204000904, (-33.0, 41.0), DAYS, 1),
        *lying(204000906, (-33.0, 40.0), DAYS, 1, 0.2),
    ]
    rows = fleet(DAYS + 1, seed=5, parties=5)
    analysed(database, table(rows + earlier, 0, DAYS))
    new = table(rows + later, DAYS)
    names = ["BY NAME" if mmsi == 204000904 else None for mmsi in new["mmsi"].to_pylist()]
    assert refreshed(database, new.append_column("name", [names])) == set(ANALYSES)
    assert_equals_a_rebuild(database, tmp_path)
    for query, expected in {
        "SELECT duration_s > 20 * 86400 FROM trips.port_calls WHERE vessel_id = '204000900'": True,
        "SELECT count(*) FROM trips.vessels WHERE vessel_id = '204000901#2'": 1,
        "SELECT min(duration_s) > 2 * 86400 FROM clusters.groups WHERE members[1] = '204000902'": True,
        "SELECT name_a FROM encounters.encounters WHERE vessel_a = '204000904'": "BY NAME",
        "SELECT n_positions FROM trips.trips WHERE vessel_id = '204000906'": 8,
    }.items():
        assert ask(query, database) == [(expected,)], query
