"""Gaps, loitering and zone visits against worked examples and a plain reading of their definitions."""

import random
from itertools import groupby, pairwise

import pytest
import shapely

from maritime_sql import events, load_ais
from tests.selection.test_areas import star, wrapped, write_geojson
from tests.tracks.sailing import at, distance_m, everything, moved, ports_file, rows_of, shuffled, table
from tests.voyages import voyage

DATE_LINE = (179.97, -40.0)


def wandering(seed):
    """Ships around the 180th meridian that steam, drift and fall silent."""
    chance, tracks = random.Random(seed), {}
    for ship in "abcde":
        minute, east_m, north_m, knots, fixes = 0, 0, 0, 1, []
        for _ in range(400):
            knots = chance.choice([0.3, 1, 4, 9]) if chance.random() < 0.06 else knots
            pause = chance.choices([10, 13, 70, 719, 720, 1500], [300, 80, 3, 1, 1, 1])[0]
            reach_m = min(pause, 30) * knots * 1852 / 60
            east_m, north_m = (0.99 * m + chance.uniform(-reach_m, reach_m) for m in (east_m, north_m))
            minute += pause
            fixes.append((at(minute), moved(east_m, north_m, DATE_LINE)))
        tracks[ship] = fixes
    return tracks, [(ship, ts, *place) for ship, fixes in tracks.items() for ts, place in fixes]


def seconds(segment):
    return (segment[1][0] - segment[0][0]).total_seconds()


def knots(segment):
    return distance_m(segment[0][1], segment[1][1]) / 1852 / (seconds(segment) / 3600)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_gaps_and_loitering_are_those_of_the_definition(seed):
    tracks, rows = wandering(seed)
    gaps, loitering = [], []
    for ship, fixes in tracks.items():
        for (start, here), (end, there) in pairwise(fixes):
            if (end - start).total_seconds() >= 12 * 3600:
                gaps.append((start, ship, end, *here, *there, pytest.approx(distance_m(here, there), abs=1)))
        for is_slow, (*run,) in groupby(
            pairwise(fixes), lambda each: seconds(each) <= 3600 and knots(each) < 2
        ):
            if is_slow and sum(map(seconds, run)) >= 7200:
                loitering.append((run[0][0][0], ship, run[-1][1][0], len(run) + 1))
    result = events(table(rows))
    assert len(gaps) > 3 and len(loitering) > 10
    places = "start_lon, start_lat, end_lon, end_lat, distance_m"
    assert rows_of(result.gaps, f"start_ts, vessel_id, end_ts, {places}") == sorted(gaps)
    assert rows_of(result.loitering, "start_ts, vessel_id, end_ts, n_positions") == sorted(loitering)
    assert everything(result) == everything(events(table(shuffled(rows, seed)), threads=1))


@pytest.mark.parametrize("seed", range(3))
def test_zone_visits_equal_shapelys_answer(tmp_path, seed):
    (tracks, rows), chance = wandering(seed), random.Random(seed)
    zones = {
        f"z{n}": star(chance, 180 + chance.gauss(0, 0.05), -40 + chance.gauss(0, 0.04), 0.08)
        for n in range(6)
    }
    expected = []
    for zone, polygon in zones.items():
        for ship, fixes in tracks.items():
            visits = []
            for previous, fix in pairwise([None, *fixes]):
                if shapely.intersects_xy(polygon, fix[1][0] % 360, fix[1][1]):
                    if not (visits and visits[-1][-1] is previous and seconds((previous, fix)) < 12 * 3600):
                        visits.append([])
                    visits[-1].append(fix)
            for visit in visits:
                slow_s = sum(seconds(each) for each in pairwise(visit) if knots(each) < 5)
                expected.append((visit[0][0], ship, zone, visit[-1][0], len(visit), slow_s))
    path = write_geojson(tmp_path / "z.geojson", {name: wrapped(polygon) for name, polygon in zones.items()})
    result = events(table(rows), zones=path)
    assert len(expected) > 50
    columns = "start_ts, vessel_id, zone, end_ts, n_positions, slow_s"
    assert rows_of(result.zone_visits, columns) == sorted(expected)
    outlines = dict(result.zones.fetchall())
    assert shapely.from_wkt(outlines["z0"]).area == pytest.approx(zones["z0"].area, rel=1e-3)


DARK = [(3, 3), (14, 0.5, "silent"), (3, 3)]


def contexts(rows, **given):
    gaps = events(table(rows), **given).gaps.filter("vessel_id = 'dark'")
    return rows_of(gaps, "context, is_lead")


@pytest.mark.slow
def test_a_silence_among_ships_that_are_still_heard_is_a_lead(tmp_path):
    rows = voyage("dark", DARK) + voyage("other", [(20, 1)], north_m=5000)
    assert contexts(rows) == [(None, True)]
    assert contexts(rows, ports=ports_file(tmp_path, Quay=moved(3 * 3 * 1852, 900))) == [
        ("near a port", False)
    ]


def test_a_ship_that_was_fading_out_is_no_lead():
    fading = voyage("dark", [(3, 3), (1.5, 3, "silent"), (1, 3), *DARK[1:]])
    assert contexts(fading + voyage("other", [(20, 1)], north_m=5000)) == [("poorly received before", False)]


@pytest.mark.slow
def test_a_receiver_that_fails_or_a_lonely_sea_gives_no_lead():
    outage = voyage("dark", DARK) + voyage("other", DARK, start_min=20, north_m=5000)
    far_off = voyage("dark", DARK) + voyage("other", [(20, 1)], north_m=200_000)
    assert contexts(outage) == contexts(far_off) == [("no other ship received", False)]


@pytest.mark.parametrize(("hours_heard", "context"), [(3, "edge of reception"), (9, None)])
def test_a_ship_that_sails_out_of_range_like_the_others_is_no_lead(hours_heard, context):
    rows = voyage("dark", [(3, 12), (40, -0.5, "silent"), (3, -12)])
    for n in range(1, 5):
        rows += voyage(f"other{n}", [(hours_heard, 12)], start_min=150 * n, north_m=900 * n)
    assert contexts(rows) == [(context, context is None)]


def test_a_slow_ship_near_the_shore_is_not_loitering():
    near, far = (110.8, 18.6), (111.5, 18.0)  # Off the east coast of Hainan.
    rows = voyage("near", [(3, 1)], origin=near) + voyage("far", [(3, 1)], origin=far)
    result = events(table(rows))
    assert rows_of(result.loitering, "vessel_id, duration_s") == [("far", 3 * 3600)]
    assert "Left out 1 slow stretch" in result.summary[-1]


@pytest.mark.slow
def test_a_selection_equals_the_matching_rows_of_the_full_run(tmp_path):
    load_ais(table(wandering(0)[1]), out=tmp_path).close()
    full = events(out=tmp_path)
    chosen = events(out=tmp_path, vessel=["a", "c"], start=at(600), end=at(5000), bbox="179,-40,-179,-39")
    touching = f"vessel_id IN ('a', 'c') AND end_ts >= '{at(600)}' AND start_ts < '{at(5000)}'"
    expected = full.loitering.filter(f"{touching} AND lat >= -40").fetchall()
    assert 0 < len(expected) < len(full.loitering.filter(touching).fetchall())
    assert chosen.loitering.fetchall() == expected
