"""A refresh that reads only the recent fixes gives what a run on all of them gives."""

import random
from datetime import timedelta

import pyarrow
import pytest

import maritime_sql
from maritime_sql.results import tracks
from tests.store.fleet import T0, ask, call, contents, fleet, table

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
@pytest.mark.parametrize("seed", range(2))
def test_daily_loads_with_late_rows(place, tmp_path, seed, monkeypatch):
    if seed:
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
