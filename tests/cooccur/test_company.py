"""Ranking by sailing together, fleets, keys, selections and the store, on a small synthetic sea."""

import math
from datetime import datetime, timedelta
from itertools import combinations

import pyarrow
import pytest

import maritime_sql
from maritime_sql.samples import NEW_YORK_AIS

MIDNIGHT = datetime(2024, 3, 1)
DEGREE_M = 111_195.08
TRIO = ["211000001", "211000002", "211000003"]
PAIR = ["211000011", "211000012"]
ONCE = ["211000021", "211000022"]
FERRIES = ["211000031", "211000032"]
SHUTTLES = ["211000041", "211000042"]
WITH_BUOY = ["211000051", "941000051"]


def fix(ship, day, minute, east_m, north_m):
    time = MIDNIGHT + timedelta(days=day, hours=8, minutes=minute)
    return {"mmsi": ship, "ts": time, "lon": east_m / DEGREE_M, "lat": north_m / DEGREE_M}


def abreast(ships, day, minutes, north_m):
    return [
        fix(ship, day, minute, 200 * minute, north_m + 30 * place)
        for place, ship in enumerate(ships)
        for minute in range(minutes + 1)
    ]


def sea(days=4):
    fixes = abreast(ONCE, 0, 150, 20_050)
    for day in range(days):
        fixes += (
            abreast(TRIO, day, 60, 50) + abreast(PAIR, day, 90, 10_050) + abreast(WITH_BUOY, day, 200, 50_200)
        )
        for minute in range(240):
            # These two meet head on at every crossing of one lane.
            along_m = 200 * abs(minute % 60 - 30)
            fixes += [
                fix(FERRIES[0], day, minute, along_m, 30_050),
                fix(FERRIES[1], day, minute, 6000 - along_m, 30_050),
            ]
            # These two stay side by side, but stop at a pier every five minutes.
            hopped_m = 1200 * (minute // 5) + 400 * min(minute % 5, 3)
            fixes += [fix(ship, day, minute, hopped_m, 40_100) for ship in SHUTTLES]
    return pyarrow.Table.from_pylist(fixes)


@pytest.fixture(scope="module")
def found():
    return maritime_sql.cooccur(sea(), itemsets="all")


def rows_of(result, columns):
    return {tuple(items): rest for items, *rest in result.itemsets.select(f"items, {columns}").fetchall()}


def test_sets_rank_by_sailing_together(found):
    ranked = [items for (items,) in found.itemsets.order("rank").select("items").fetchall()]
    assert ranked[:3] == [TRIO, PAIR, ONCE]
    assert sorted(ranked[3:6]) == [list(pair) for pair in combinations(TRIO, 2)]
    assert sorted(ranked[6:8]) == [FERRIES, SHUTTLES]
    assert ranked[8:] == [WITH_BUOY]
    sailed = rows_of(found, "sailed_s, sailed_days")
    assert [sailed[tuple(ships)] for ships in (TRIO, PAIR, ONCE, FERRIES, SHUTTLES)] == [
        [4 * 3600, 4],
        [4 * 5400, 4],
        [9000, 1],
        [0, 0],
        [0, 0],
    ]


def test_gear_is_labelled_and_variants_are_not_printed(found):
    labels = rows_of(found, "context, is_variant")
    assert {items for items, (context, _) in labels.items() if context} == {tuple(WITH_BUOY)}
    assert {items for items, (_, is_variant) in labels.items() if is_variant} == set(combinations(TRIO, 2))
    (_, sets), (_, rules) = found.previews()
    printed = [row[0] for row in sets.fetchall()]
    assert [ships for ships in printed if set(ships) <= set(TRIO)] == [TRIO]
    in_rules = [set(left + right) for left, right, *_ in rules.fetchall()]
    assert all(len(a & b) < 2 for a, b in combinations(in_rules, 2))
    assert WITH_BUOY[1] not in set().union(*in_rules)
    assert "1 set with a ship's gear or tender" in " ".join(found.summary)


def test_fleets_are_ships_that_sail_together_habitually(found):
    assert found.fleets.select("fleet_id, vessel_id, sailed_share").fetchall() == [
        *((1, ship, 1.0) for ship in TRIO),
        *((2, ship, 1.0) for ship in PAIR),
    ]
    fleet_ids = rows_of(found, "fleet_id")
    assert [fleet_ids[tuple(ships)] for ships in (TRIO, PAIR, ONCE)] == [[1], [2], [None]]


def test_a_fleet_is_a_chain_of_partners():
    ships = ["211000003", "211000001", "211000004", "211000002"]
    fixes = [
        fix(ship, day, minute, 200 * minute, 400 * place)
        for place, ship in enumerate(ships)
        for day in range(3)
        for minute in range(31)
    ]
    fleets = maritime_sql.cooccur(pyarrow.Table.from_pylist(fixes), cell="2km").fleets
    assert fleets.select("fleet_id, vessel_id").fetchall() == [(1, ship) for ship in sorted(ships)]


def test_a_key_survives_more_data_and_other_options(found):
    earlier = rows_of(maritime_sql.cooccur(sea(days=3), min_count=5, details=False), "key")
    keys = rows_of(found, "key")
    assert earlier.items() <= keys.items()
    assert len({key for (key,) in keys.values()}) == len(keys)


@pytest.mark.slow
def test_a_choice_of_ships_keeps_the_matching_rows_of_the_full_run(found):
    chosen = maritime_sql.cooccur(sea(), itemsets="all", vessel=TRIO[0])
    for table, column in (("itemsets", "items"), ("rules", "antecedent || consequent")):
        expected = found[table].filter(f"list_contains({column}, '{TRIO[0]}')").order("1").fetchall()
        assert expected
        assert chosen[table].order("1").fetchall() == expected
    for table in ("ships", "fleets", "instances"):
        assert sorted(chosen[table].select("vessel_id").distinct().fetchall()) == [(ship,) for ship in TRIO]
    assert "Found 3 frequent sets" in " ".join(chosen.summary)


@pytest.mark.slow
def test_the_summary_counts_what_the_defaults_left_out():
    moored = [fix("211000061", 0, minute, 0, 9000) for minute in range(38)]
    fixes = pyarrow.Table.from_pylist(abreast(PAIR, 0, 30, 50) + moored)
    summary = " ".join(maritime_sql.cooccur(fixes).summary)
    assert "Left out 38 positions (38%)" in summary
    assert "--min-slots 1 would give one" in summary
    assert "Left out 1 set that met in fewer than 5" in " ".join(
        maritime_sql.cooccur(sea(), min_slots=5).summary
    )


@pytest.mark.slow
def test_the_tables_of_the_paper_agree_with_the_results():
    result = maritime_sql.cooccur(sea(), itemsets="all", count_candidates=True)
    ((instances,),) = result.slots.aggregate("sum(instances)").fetchall()
    assert result.itemsets.select("denominator").distinct().fetchall() == [(instances,)]
    supports = result.ship_supports.select("count, support").fetchall()
    assert len(supports) == 13
    assert supports == [
        (count, count / instances) for count in sorted((n for n, _ in supports), reverse=True)
    ]
    by_size = result.itemsets.order("size, count DESC, itemset_id").select("size, items").fetchall()
    assert result.top_sets_by_size.select("size, items").fetchall() == [*by_size[:2], (3, TRIO)]
    assert result.top_rules_by_size.select("size, confidence").fetchall() == [(2, 1.0)]
    counted = result.candidate_supports.aggregate(
        "level, sum(candidates), sum(candidates * (count >= 10)::INT)"
    )
    assert sorted(counted.fetchall()) == result.levels.select("level, candidates, frequent").fetchall()


@pytest.mark.slow
def test_a_store_gives_the_results_of_a_fresh_run_at_any_threshold(tmp_path):
    db = tmp_path / "sea.duckdb"
    maritime_sql.load_ais(NEW_YORK_AIS, db=db).close()
    bare = {"clean": False, "min_speed": 0, "min_slots": 1, "cell": "500m", "rules": False, "details": False}
    for given in ({}, bare):
        for run, min_count in enumerate((40, 15, 80, 10, 12)):
            with maritime_sql.cooccur(db=db, min_count=min_count, **given) as stored:
                fresh = maritime_sql.cooccur(NEW_YORK_AIS, min_count=min_count, **given)
                assert ("pair bitmaps" in " ".join(stored.summary)) == (run > 0)
                for table in set(fresh) - {"cooccur_rejects"}:
                    assert stored[table].fetchall() == fresh[table].fetchall(), table


@pytest.mark.slow
def test_a_store_counts_within_the_chosen_time(tmp_path):
    db = tmp_path / "sea.duckdb"
    maritime_sql.load_ais(sea(), db=db).close()
    columns = "count, days, sailed_s"
    with maritime_sql.cooccur(db=db, end="2024-03-04") as selected:
        assert rows_of(selected, columns) == rows_of(maritime_sql.cooccur(sea(days=3)), columns)
    with maritime_sql.cooccur(db=db, end="2024-01-01") as empty:
        assert "No position lies in the chosen time" in " ".join(empty.summary)


@pytest.mark.slow
def test_the_best_pairs_of_new_york_really_sail_together():
    """The check interpolates each raw track to whole minutes, and shares no code with the package."""
    import numpy as np
    import pyarrow.parquet

    rows = pyarrow.parquet.read_table(NEW_YORK_AIS).sort_by("ts")
    ids, times, lons, lats = (rows[name].to_numpy() for name in ("mmsi", "ts", "lon", "lat"))
    minutes = (times - times[0]) / np.timedelta64(1, "m")
    clock, places = np.arange(minutes[-1]), (lons * math.cos(math.radians(40.7)) + 1j * lats) * DEGREE_M

    def track(ship):
        own = ids.astype(str) == ship
        return np.interp(clock, minutes[own], places[own])

    best = maritime_sql.cooccur(NEW_YORK_AIS).itemsets.filter("size = 2").order("rank").limit(10)
    for (ships,) in best.select("items").fetchall():
        a, b = map(track, ships)
        is_sailing = (abs(a - b)[1:] < 500) & (np.minimum(abs(np.diff(a)), abs(np.diff(b))) > 100)
        assert np.convolve(is_sailing, np.ones(10), "valid").max() == 10, ships
