import csv
import math
import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import duckdb
import pyarrow
import pytest

import maritime_sql
from maritime_sql.samples import NEW_YORK_AIS
from tests.mining import brute_force

MIDNIGHT = datetime(2024, 3, 1)
UNFILTERED = {"clean": False, "min_speed": 0, "min_slots": 1, "cell": "0.0026,0.0034"}
BARE = UNFILTERED | {"rules": False, "details": False}


def ais(fixes, **columns):
    """Fixes of (ship, seconds after midnight, lon, lat)."""
    ships, seconds, lons, lats = zip(*fixes, strict=True)
    times = [MIDNIGHT + timedelta(seconds=second) for second in seconds]
    return pyarrow.table({"vessel_id": ships, "ts": times, "lon": lons, "lat": lats, **columns})


def counts(result):
    return {frozenset(items): count for items, count in result.itemsets.select("items, count").fetchall()}


def random_fixes(seed, count=700):
    chance = random.Random(seed)
    lons, lats = [-74.0, -73.9988, -73.9987, -73.996], [40.0024, 40.0023, 40.001]  # Some lie on cell borders.
    seconds = [hour * 3600 + chance.randrange(3600) for hour in (0, 1, 2, 23, 24, 50) for _ in range(40)]
    return [(chance.choice("abcdef"), *map(chance.choice, (seconds, lons, lats))) for _ in range(count)]


def instances_of(fixes, window_s=None):
    """The times of each ship in each (slot, x, y)."""
    instances = defaultdict(lambda: defaultdict(list))
    for ship, second, lon, lat in fixes:
        x = (Decimal(str(lon)) + 180) // Decimal("0.0026")
        y = (Decimal(str(lat)) + 90) // Decimal("0.0034")
        for slot in range(second // 3600, (second + (window_s or {}).get(ship, 1) - 1) // 3600 + 1):
            instances[slot, int(x), int(y)][ship].append(second)
    return instances


def were_together(times):
    return any(
        all(any(0 <= t - start <= 300 for t in own) for own in times) for own in times for start in own
    )


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(["all", "closed", "maximal"] * 2)))
def test_sets_rules_and_details_equal_brute_force(seed, kind):
    fixes = random_fixes(seed, 120 + 40 * seed)
    instances = instances_of(fixes)
    baskets = [frozenset(ships) for ships in instances.values()]

    def behind(ships):
        return [key for key, present in instances.items() if ships <= present.keys()]

    recurring = {
        ships: count
        for ships, count in brute_force.frequent_sets(baskets, 3).items()
        if len({slot for slot, _, _ in behind(ships)}) >= 3
    }
    result = maritime_sql.cooccur(ais(fixes), **UNFILTERED | {"min_slots": 3}, min_count=3, itemsets=kind)

    expected = {ships: n for ships, n in brute_force.of_kind(recurring, kind).items() if len(ships) > 1}
    assert expected
    assert counts(result) == expected
    rules = result.rules.select("antecedent, consequent, count").fetchall()
    assert {(frozenset(a), frozenset(c)): n for a, c, n in rules} == brute_force.rules(
        baskets, recurring, Fraction(1, 10)
    )
    for row in result.itemsets.to_arrow_table().to_pylist():
        keys = behind(set(row["items"]))
        times = [[instances[key][ship] for ship in row["items"]] for key in keys]
        seconds = [second for members in times for own in members for second in own]
        cells = Counter((x, y) for _, x, y in keys)
        x, y = min(cells, key=lambda cell: (-cells[cell], cell))
        assert row["denominator"] == len(instances)
        assert row["slots"] == len({slot for slot, _, _ in keys})
        assert row["days"] == len({slot // 24 for slot, _, _ in keys})
        assert row["first_ts"] == MIDNIGHT + timedelta(seconds=min(seconds))
        assert row["last_ts"] == MIDNIGHT + timedelta(seconds=max(seconds))
        assert (row["lon"], row["lat"]) == pytest.approx(((x + 0.5) * 0.0026 - 180, (y + 0.5) * 0.0034 - 90))
        assert row["together_share"] == pytest.approx(sum(map(were_together, times)) / len(keys))


def test_together_share_in_an_instance_with_over_63_ships():
    passers = [(f"p{n}", n * 40, 5.0, 5.0) for n in range(70)]
    fixes = [
        *passers,
        ("a", 100, 5.0, 5.0),
        ("a", 3300, 5.0, 5.0),
        ("b", 3500, 5.0, 5.0),
        ("c", 1800, 5.0, 5.0),
    ]
    result = maritime_sql.cooccur(
        ais(fixes), **UNFILTERED, min_count=1, itemsets="all", max_size=2, rules=False
    )
    shares = {
        tuple(items): share for items, share in result.itemsets.select("items, together_share").fetchall()
    }
    assert (shares["a", "b"], shares["a", "c"], shares["c", "p45"], shares["c", "p53"]) == (1, 0, 1, 0)


def test_a_window_counts_a_position_in_each_slot_that_it_touches():
    fixes = random_fixes(7, 150)
    types = {"a": "Fishing", "b": "Tanker"}
    table = ais(fixes, ship_type=[types.get(ship, "Cargo") for ship, *_ in fixes])
    result = maritime_sql.cooccur(
        table, **BARE, min_count=2, itemsets="all", window_by_type="fishing=2h,tanker=30min"
    )
    baskets = [frozenset(ships) for ships in instances_of(fixes, {"a": 7200, "b": 1800}).values()]
    assert counts(result) == {s: n for s, n in brute_force.frequent_sets(baskets, 2).items() if len(s) > 1}
    with pytest.raises(maritime_sql.OptionError, match="Cargo"):
        maritime_sql.cooccur(table, **BARE, window_by_type="submarine=2h")


def test_divisions_cut_a_box_across_180_degrees():
    places = {"a": 179.1, "b": 179.9, "c": -179.9, "d": -179.1, "outside": 170.0}
    fixes = [(ship, 0, lon, 10.5) for ship, lon in places.items()]
    given = UNFILTERED | {"cell": None, "bbox": "179,10,-179,11", "divisions": "2,1", "min_count": 1}
    found = maritime_sql.cooccur(ais(fixes), **given).itemsets.select("items, lon, lat").fetchall()
    assert sorted(found) == [(["a", "b"], 179.5, 10.5), (["c", "d"], -179.5, 10.5)]


@pytest.mark.parametrize("lat", [0.001, 70.0])
def test_a_cell_given_as_a_length_is_that_long_at_any_latitude(lat):
    degrees_per_m = 1 / (111_195 * math.cos(math.radians(lat)))
    fixes = [(f"ship {n}", t, 20 + n * 100 * degrees_per_m, lat) for n in range(100) for t in (0, 60)]
    result = maritime_sql.cooccur(ais(fixes), **BARE | {"cell": "1km"}, min_count=1)
    assert Counter(map(len, counts(result)))[10] >= 9


@pytest.mark.slow
def test_defaults_find_company_and_not_berths_or_one_passage():
    def passage(ships, day, lat):
        return [(s, day * 86_400 + t * 60, 3 + t * 0.002, lat) for s in ships for t in range(30)]

    company = [fix for day in range(4) for fix in passage("ab", day, 55.001)]
    berthed = [(ship, t * 600, 4.0, 55.0) for ship in "cd" for t in range(500)]
    result = maritime_sql.cooccur(ais(company + berthed + passage("ef", 0, 56.001)))
    assert result.itemsets.select("items, days, together_share").fetchall() == [(["a", "b"], 4, 1.0)]
    assert "0.0026,0.0034" in " ".join(result.summary)
    assert "--min-slots 1 " in " ".join(maritime_sql.cooccur(ais(passage("ef", 0, 56.001))).summary)


def test_sparse_fixes_get_a_larger_cell():
    fixes = [(ship, t * 600, 3 + t * 0.02, 55.0) for ship in "ab" for t in range(40)]
    assert "cells of 1nmi" in " ".join(maritime_sql.cooccur(ais(fixes)).summary)


@pytest.mark.parametrize("denominator", ["touching", "containing"])
def test_paper_takes_its_thresholds_from_the_data(denominator):
    chance = random.Random(2)
    fixes = [(ship, hour * 3600, 5.0, 5.0) for hour in range(40) for ship in "abc" if chance.random() < 0.8]
    fixes += [(f"rare {n}", n * 3600, 6.0, 5.0) for n in range(30)]
    baskets = [frozenset(ships) for ships in instances_of(fixes).values()]
    support = Fraction(2 * sum(map(len, baskets)), 33 * len(baskets))
    kept, _ = brute_force.shrinking_sets(baskets, denominator, support)
    largest = brute_force.rules(baskets, {frozenset("abc"): kept[frozenset("abc")]}, 0, 0, 9, True)
    confidence = sum(Fraction(n, brute_force.count(baskets, left)) for (left, _), n in largest.items()) / 6

    result = maritime_sql.cooccur(ais(fixes), paper=True, clean=False, denominator=denominator)
    assert counts(result) == {ships: count for ships, count in kept.items() if len(ships) > 1}
    rules = {
        (frozenset(a), frozenset(c)) for a, c in result.rules.select("antecedent, consequent").fetchall()
    }
    assert rules == brute_force.rules(baskets, kept, confidence, 0, 9, True).keys()


def test_instances_behind_a_set_are_listed_with_time_and_place():
    fixes = [(ship, hour * 3600 + 5, 5.0, 5.0) for ship in "ab" for hour in (1, 4)]
    result = maritime_sql.cooccur(ais(fixes), **UNFILTERED, min_count=2, list_transactions=True)
    rows = result.itemset_transactions.select("slot_ts, round(lon, 2), round(lat, 2)").fetchall()
    assert rows == [(MIDNIGHT + timedelta(hours=hour), 5.0, 5.0) for hour in (1, 4)]


@pytest.mark.slow
def test_forty_ships_in_one_cell(cli, tmp_path):
    fixes = ais([(f"ship {n}", t * 600, 5.0, 5.0) for n in range(40) for t in range(144)])
    assert [(len(s), n) for s, n in counts(maritime_sql.cooccur(fixes, min_speed=0)).items()] == [(40, 24)]
    duckdb.from_arrow(fixes).to_parquet(str(tmp_path / "crowd.parquet"))
    refusal = cli("cooccur", "crowd.parquet", "--min-speed", 0, "--itemsets", "all", code=2)
    assert "--itemsets closed" in refusal.stderr


@pytest.mark.slow
def test_row_order_time_zone_and_threads_change_nothing(cli, tmp_path):
    shuffled = duckdb.sql(
        "FROM read_parquet($path) ORDER BY hash(lon, ts)", params={"path": str(NEW_YORK_AIS)}
    )
    shuffled.to_parquet(str(tmp_path / "shuffled.parquet"))
    cli("cooccur", NEW_YORK_AIS, "--out", "a")
    cli("cooccur", "shuffled.parquet", "--out", "b", "--threads", 1, env={"TZ": "Asia/Kathmandu"})
    for table in ("itemsets", "itemset_items", "rules", "rule_items", "levels", "ships", "instances"):
        a, b = (
            duckdb.read_parquet(str(tmp_path / out / "cooccur" / f"{table}.parquet")).fetchall()
            for out in "ab"
        )
        assert a
        assert a == b


@pytest.mark.slow
def test_an_empty_result_is_typed_and_its_advice_works():
    full = maritime_sql.cooccur(NEW_YORK_AIS, min_count=100)
    empty = maritime_sql.cooccur(NEW_YORK_AIS, min_count=10**6)
    assert empty.itemsets.fetchall() == []
    assert {table: empty[table].types for table in empty} == {table: full[table].types for table in full}
    assert f"--min-count {max(counts(full).values())} " in " ".join(empty.summary)


@pytest.mark.parametrize(
    ("data", "min_count", "kind", "expected"),
    [
        ("nyharbor_week", 10, "all", "cooccur_nyharbor_all_min10"),
        ("china_fishing", 20, "closed", "cooccur_china_closed_min20"),
    ],
)
@pytest.mark.slow
def test_real_data_equals_eclat(shared, data, min_count, kind, expected):
    result = maritime_sql.cooccur(
        shared / f"data/ais/{data}.parquet", **BARE, min_count=min_count, itemsets=kind
    )
    with (shared / f"expected/{expected}.csv").open() as file:
        assert counts(result) == {
            frozenset(row["items"].split()): int(row["count"]) for row in csv.DictReader(file)
        }
