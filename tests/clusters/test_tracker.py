"""The tracker against the definition, on graphs that no geometry limits, whole and cut into shards."""

import random
from collections import Counter
from itertools import combinations, pairwise

import pyarrow
import pytest

from maritime_sql.analyses.clusters.tracker import cliques
from maritime_sql.analyses.clusters.tracker.common import BLOCK_TICKS, Thresholds
from maritime_sql.analyses.clusters.tracker.joining import ShardJoiner
from maritime_sql.analyses.clusters.tracker.shard import track_shard
from tests.clusters.definition import groups_by_definition


def flickering_links(chance, ships, ticks):
    density, change = chance.uniform(0.15, 0.9), chance.choice([0.02, 0.1, 0.5])
    is_linked = {pair: chance.random() < density for pair in combinations(ships, 2)}
    links_at = []
    for _ in range(ticks):
        is_linked = {
            pair: chance.random() < density if chance.random() < change else was
            for pair, was in is_linked.items()
        }
        absent = {ship for ship in ships if chance.random() < 0.02}
        links_at.append({pair for pair, linked in is_linked.items() if linked and absent.isdisjoint(pair)})
    return links_at


def links_table(links_at, first, last):
    bits = Counter()
    for tick in range(first, last + 1):
        place = (tick - first) % BLOCK_TICKS
        for a, b in links_at[tick]:
            bits[a, b, tick - place] += 1 << place
    schema = pyarrow.schema(dict.fromkeys(["track_a", "track_b", "block_start", "bits"], pyarrow.int64()))
    return pyarrow.Table.from_pylist(
        [dict(zip(schema.names, (*key, mask), strict=True)) for key, mask in bits.items()], schema
    )


def tracked(links_at, borders, thresholds):
    joiner, tables = ShardJoiner(thresholds), []
    for before, last in pairwise([0, *borders, len(links_at) - 1]):
        first = max(0, before - thresholds.min_ticks)
        tables.append(joiner.add(track_shard(links_table(links_at, first, last), thresholds), first, last))
    rows = pyarrow.concat_tables([*tables, joiner.live]).to_pylist()
    return sorted((row["kind"], tuple(row["members"]), row["start_tick"], row["end_tick"]) for row in rows)


@pytest.mark.parametrize("seed", range(60))
def test_groups_are_those_of_the_definition_however_time_is_cut(seed, monkeypatch):
    monkeypatch.setattr(cliques, "LARGE_FAMILY", [0, 2, 150][seed % 3])
    chance = random.Random(seed)
    ships, ticks = sorted(chance.sample(range(1, 500), chance.randint(4, 7))), chance.choice([12, 40, 140])
    links_at = flickering_links(chance, ships, ticks)
    thresholds = Thresholds(("clique", "connected"), chance.randint(2, 4), chance.randint(0, 4), 10**6, 10**6)
    expected = sorted(groups_by_definition(links_at, ships, thresholds.min_size, thresholds.min_ticks))
    assert tracked(links_at, [], thresholds) == expected
    borders = sorted(chance.choices(range(thresholds.min_ticks, ticks), k=5))
    assert tracked(links_at, borders, thresholds) == expected


@pytest.mark.parametrize("seed", range(20))
def test_convoys_are_held_together_by_links_that_last(seed):
    chance = random.Random(seed)
    ships, min_ticks = range(1, 7), chance.randint(1, 4)
    links_at, link_ticks = flickering_links(chance, ships, 70), chance.randint(1, min_ticks)
    lasting_at = [
        set.intersection(*links_at[tick : tick + link_ticks + 1]) for tick in range(70 - link_ticks)
    ]
    expected = [
        (kind, members, first, last + link_ticks)
        for kind, members, first, last in groups_by_definition(lasting_at, ships, 3, min_ticks - link_ticks)
    ]
    thresholds = Thresholds(("clique", "connected"), 3, min_ticks, 10**6, 10**6, link_ticks)
    for borders in ([], sorted(chance.choices(range(min_ticks, 70), k=5))):
        assert tracked(links_at, borders, thresholds) == sorted(expected)


def test_many_fleets_that_never_meet_are_tracked_apart():
    fleets = [tuple(range(first, 1200, 300)) for first in range(300)]
    links_at = [
        {pair for fleet in fleets if tick >= fleet[0] % 3 for pair in combinations(fleet, 2)}
        for tick in range(9)
    ]
    found = tracked(links_at, [4], Thresholds(("clique", "connected"), 4, 2, 10, 10**6))
    assert found == [(kind, fleet, fleet[0] % 3, 8) for kind in ("clique", "connected") for fleet in fleets]
