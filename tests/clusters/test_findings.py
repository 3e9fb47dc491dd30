"""What the defaults find is true of the ships, and the summary says what they left out."""

import math
import random
from itertools import combinations

import pytest

from maritime_sql import clusters, load_ais
from maritime_sql.analyses.clusters import finding
from tests.clusters.definition import groups_of, milling
from tests.tracks.sailing import OPEN_SEA, at, everything, moved, ports_file, rows_of, sail, table


def fleet(ships, fixes=30, north_m=0, **how):
    return [
        row for n, ship in enumerate(ships) for row in sail(ship, fixes, north_m=north_m + 100 * n, **how)
    ]


def says(result, words):
    return any(words in sentence for sentence in result.summary)


def test_the_worked_example_of_the_manual():
    place_of_d = {0: (0, 3000), 1: (0, 1300)}
    rows = [
        (ship, at(minute), *moved(*place))
        for minute in range(7)
        for ship, place in {
            "A": (-100 if minute < 5 else -4000, 0),
            "B": (100, 0),
            "C": (0, 500),
            "D": place_of_d.get(minute, (0, 250)),
        }.items()
    ]
    result = clusters(table(rows), aligned=True, distance="1km", min_size=3, min_duration="2min")
    assert groups_of(result) == {
        (kind, tuple(ships), first, last)
        for kind, joined in (("clique", 2), ("connected", 1))
        for ships, first, last in (("ABC", 0, 4), ("ABCD", joined, 4), ("BCD", joined, 6))
    }


def test_kinds_have_one_name_and_their_graph_terms_still_work():
    rows = table(fleet("abcde"))
    for kind in ("convoy", "connected"):
        assert rows_of(clusters(rows, aligned=True, kind=kind).groups, "pattern, kind") == [
            ("convoy", "connected")
        ]


@pytest.mark.slow
def test_ships_that_only_pass_each_other_make_no_convoy():
    """Two lines of ships sail in opposite directions, so each is always linked to some of the other line."""
    rows = [
        row
        for n in range(12)
        for name, knots in (("east", 10), ("west", -10))
        for row in sail(f"{name}{n}", 20, knots=knots, east_m=1860 * n + 15 * knots)
    ]
    assert clusters(table(rows), min_link="0s").groups.fetchall()
    result = clusters(table(rows))
    assert not result.groups.fetchall()
    assert says(result, "--min-link 0 counts them")


@pytest.mark.slow
def test_a_boat_and_its_gear_are_no_group():
    rows = table(fleet([412000001, *range(941000001, 941000006)], knots=2))
    result = clusters(rows)
    assert not result.groups.fetchall()
    assert says(result, "Left out 5 ids of fishing gear")
    assert rows_of(clusters(rows, gear=True).groups, "size") == [(6,), (6,)]


@pytest.mark.parametrize("every_s", [3600, 3 * 3600])
@pytest.mark.slow
def test_ships_that_report_rarely_and_at_different_times_make_a_group(every_s):
    chance, rows = random.Random(every_s), []
    for n in range(6):
        for fix in range(30):
            seconds = int((fix + chance.random()) * every_s)
            rows.append((f"s{n}", at(0, seconds), *moved(4 * seconds, 150 * n)))
    ((size, duration_s),) = rows_of(
        clusters(table(rows), kind="flock").groups.filter("size = 6"), "size, duration_s"
    )
    assert (size, duration_s) == (6, pytest.approx(29 * every_s, rel=0.08))
    assert says(clusters(table(rows), max_gap="20min"), "Raise --max-gap")


def test_the_top_list_has_travellers_first_and_no_variants():
    def circling(n):
        angles = [math.tau * (n / 5 + minute / 12) for minute in range(200)]
        return [
            (f"c{n}", at(minute), *moved(600 * math.cos(angle), 50_000 + 600 * math.sin(angle)))
            for minute, angle in enumerate(angles)
        ]

    rows = fleet("abcde", 60) + sail("joiner", 30) + fleet("vwxyz", 40, north_m=20_000)
    result = clusters(table(rows + [row for n in range(5) for row in circling(n)]), aligned=True)
    assert len(result.groups.fetchall()) == 8
    listed = result.top_groups.join(result.groups, "group_id").order("rank")
    assert rows_of(listed, "pattern, members[1], size, travels_together, round(headway_m / 1852 * 6)") == [
        ("flock", "a", 5, True, 59),
        ("flock", "v", 5, True, 39),
        ("flock", "c0", 5, False, 0),
    ]


def test_a_key_survives_more_data():
    def keys(rows):
        groups = clusters(table(rows), aligned=True).groups
        return {key: rest for key, *rest in rows_of(groups, "key, kind, members, start_ts")}

    before = keys(fleet("vwxyz", 20, start_min=30))
    after = keys(fleet("vwxyz", 40, start_min=30) + fleet("abcde", north_m=9000))
    assert (len(before), len(after)) == (2, 4)
    assert before == {key: after[key] for key in before}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (fleet("abcde", knots=0), "The ships stay in port"),
        (fleet("abcde", 2, north_m=9000), "No ship has the three positions"),
        (fleet("abc"), "try --min-size 3"),
        (fleet("abcde", 9), "the longest time is 8 min"),
        (sail("a", 30) + sail("b", 30, north_m=5000), "No two ships come that near"),
        (fleet("ab", knots=0, north_m=9000), "Only ships that hardly move"),
    ],
)
@pytest.mark.slow
def test_an_empty_result_names_its_cause(tmp_path, rows, cause):
    result = clusters(table(rows), ports=ports_file(tmp_path, Home=OPEN_SEA))
    assert not result.groups.fetchall()
    assert cause in result.summary[-1]


def test_aligned_times_on_a_longer_clock_need_no_step():
    assert groups_of(clusters(table(fleet("abcde", 4, every_s=600)), aligned=True, kind="flock")) == {
        ("clique", tuple("abcde"), 0, 30)
    }


def test_the_sample_trip_has_its_fixes_and_its_ticks():
    rows = sail("far", 10, every_s=70) + sail("near", 5, every_s=70, north_m=9000)
    sample = rows_of(clusters(table(rows)).sample_trip, "is_resampled, vessel_id, ts, lon, lat")
    expected = [(False, *row) for row in rows[:10]] + [(True, *row) for row in sail("far", 11)]
    assert [row[:3] for row in sample] == [row[:3] for row in expected]
    assert [row[3] for row in sample] == pytest.approx([row[3] for row in expected], abs=1e-6)


@pytest.mark.slow
def test_each_curve_of_a_sweep_holds_the_other_thresholds_at_the_runs_own():
    rows, own = (
        table(milling(7)),
        {"min_size": 3, "min_duration": "3min", "min_link": "1min", "kind": "convoy"},
    )
    result = clusters(rows, sweep_size="2,4", sweep_duration="1min,5min", sweep_distance="1500m", **own)
    options = {"min_size": "min_size", "min_duration_s": "min_duration", "link_distance_m": "distance"}
    curves = rows_of(result.sweep_curves, "varied, value::INTEGER, n_groups, mean_distance_m")
    assert len(curves) == 5
    for varied, value, *counted in curves:
        setting = value if varied == "min_size" else f"{value}{varied[-1]}"
        alone = clusters(rows, **own | {options[varied]: setting}).groups
        assert counted == pytest.approx(alone.aggregate("count(*), avg(distance_m)").fetchall()[0])


@pytest.fixture
def store(tmp_path):
    chance = random.Random(3)
    rows = [
        row
        for n, ships in enumerate(combinations("abcdefg", 6))
        for ship in ships
        for row in sail(
            ship, chance.randint(18, 45), start_min=900 * n, knots=0.3 + n, north_m=chance.uniform(0, 2200)
        )
    ]
    load_ais(table(rows), db=tmp_path / "ais.duckdb")
    return tmp_path / "ais.duckdb"


@pytest.mark.slow
def test_stricter_thresholds_on_a_store_filter_its_groups_and_equal_a_fresh_run(store, monkeypatch):
    clusters(db=store)
    stricter = [{"min_size": 6}, {"min_duration": "25min", "kind": "convoy"}, {"min_speed": 3}]
    looser = [{"min_size": 4}, {"min_speed": 0}, {"distance": "1km"}, {"min_duration": "5min"}]
    for given in looser + stricter:
        fresh = clusters(db=store, cache=False, **given)
        with monkeypatch.context() as patch:
            if given in stricter:
                assert fresh.groups.fetchall()
                patch.setattr(finding, "place_tracks", None)
            reused = clusters(db=store, **given)
        assert (everything(reused), reused.run.facts) == (everything(fresh), fresh.run.facts)


@pytest.mark.slow
def test_a_selection_is_the_matching_groups_of_the_full_run(store):
    full = clusters(from_=store)
    chosen = clusters(from_=store, vessel="g", start=at(1820), end=at(4000))
    matching = full.groups.filter(f"'g' IN members AND end_ts >= '{at(1820)}' AND start_ts < '{at(4000)}'")
    assert 0 < len(matching.fetchall()) < len(full.groups.fetchall())
    assert chosen.groups.fetchall() == matching.fetchall()
    ids = {group_id for (group_id,) in rows_of(matching, "group_id")}
    for name in ("group_members", "group_paths"):
        assert chosen[name].fetchall() == [row for row in full[name].fetchall() if row[0] in ids]
    assert says(clusters(from_=store, start=at(10**5)), "none in the selection")
