"""A feed that comes in pieces gives the ticks, trips and rejects of a batch run."""

import random
from datetime import UTC

import pyarrow
import pytest

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.trips import TripsOptions
from maritime_sql.tracks.online import advance, delay_s
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.resampling import resample_trips
from maritime_sql.tracks.trips import split_trips
from tests.tracks.sailing import OPEN_SEA, at, moved, ports_file, table


def wander(chance, ship, origin=OPEN_SEA):
    """A day of sailing, lying still, drifting and silences near two ports, with outliers and repeats."""
    rows, second, east_m = [], chance.randrange(7200), chance.choice([0, 1500, 6000])
    while second < 86_400:
        m_per_s = chance.choice([0, 0, 0.2, -0.2, 3, 6]) * (1 if east_m < chance.uniform(0, 6000) else -1)
        every_s, scatter_m = chance.choice([20, 70, 200, 900]), chance.choice([0, 25])
        burst_m = chance.choice([0] * 6 + [300, 4000, 400_000])
        for fix_no in range(chance.choice([1, 2, 4, 12, 40])):
            second, east_m = second + every_s, east_m + m_per_s * every_s
            north_m = chance.uniform(-scatter_m, scatter_m) + burst_m * (fix_no < 4)
            rows.append((ship, at(0, second), *moved(east_m, north_m, origin)))
            if chance.random() < 0.03:
                rows.append((ship, at(0, second), *moved(east_m, chance.choice([0, 9, 5000]), origin)))
        second += chance.choice([0] * 9 + [2400, 15_000, 50_000])
    return rows


def epoch_s(time):
    return int(time.replace(tzinfo=UTC).timestamp())


TICKS = "SELECT vessel_id, tick, lon, lat FROM {ticks} WHERE tick * 60 <= $last_s"
TRIPS = "SELECT vessel_id, start_s, end_s, class, n_positions FROM {trips}"
REMOVED = "SELECT reason, vessel_id, ts, lon, lat FROM {removed}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "given"),
    [
        (0, {}),
        (1, {}),
        (2, {"min_stop": "1h", "look_ahead": "20min"}),
        (3, {"min_stop": "0"}),
        (4, {"clean": False}),
    ],
)
def test_pieces_equal_the_whole(tmp_path, seed, given):
    chance = random.Random(seed)
    rows = [row for ship in range(40) for row in wander(chance, f"ship{ship}")]
    rows += [row for ship in range(8) for row in wander(chance, f"ship{ship}", (20, -30))]
    ports = ports_file(tmp_path, West=OPEN_SEA, East=moved(6000))
    options = TripsOptions.from_given({"ports": ports, "anchorages": False, "step": "1min", **given})
    runner = DuckRunner(options)

    tracks = read_tracks(runner, table(rows), options)
    cleaning, config = (
        options.cleaning.with_interval(tracks.interval_s),
        options.trip_config(tracks.interval_s),
    )
    listed = read_ports(runner, None, options)
    whole = split_trips(runner, tracks, listed, config)
    ticks = resample_trips(runner, tracks, whole, config.clock, by_time=True)
    expected = [
        runner.query("ticks", TICKS, ticks=ticks, last_s=2**40).rows(),
        runner.query("trips", TRIPS, trips=whole.trips).rows(),
        runner.query("removed", REMOVED, removed=tracks.rejects).rows(),
    ]

    first_s, last_s = tracks.facts["first_s"], tracks.facts["last_s"]
    ends_s = [*sorted(chance.sample(range(first_s, first_s + 86_400), 9)), last_s]
    found, carried, heard_s, earlier_s = [[], [], []], {}, 0, first_s - 86_400
    for newest_s in ends_s:
        piece = [
            (ship, epoch_s(ts), *place, None)
            for ship, ts, *place in rows
            if heard_s < epoch_s(ts) <= newest_s
        ]
        columns = zip(("vessel_id", "epoch_s", "lon", "lat", "sog"), zip(*piece, strict=True), strict=True)
        positions = runner.from_arrow("piece", pyarrow.table(dict(columns)))
        settled_s = newest_s - delay_s(cleaning, config)
        times = {"earlier_s": earlier_s, "settled_s": settled_s, "newest_s": newest_s}
        made = advance(
            runner, positions, carried, listed.ports, cleaning, config, ids_are_mmsi=False, **times
        )
        is_last = newest_s == last_s
        found[0] += runner.query(
            "ticks", TICKS, ticks=made.ticks, last_s=last_s if is_last else settled_s
        ).rows()
        found[1] += runner.query("trips", f"{TRIPS} WHERE is_final OR {is_last}", trips=made.trips).rows()
        found[2] += runner.query(
            "removed", f"{REMOVED} WHERE is_final OR {is_last}", removed=made.removed
        ).rows()
        carried, heard_s, earlier_s = made.carried, newest_s, settled_s

    assert len({trip[3] for trip in expected[1]}) == 4
    for online, batch in reversed(list(zip(found, expected, strict=True))):
        assert sorted(set(online) ^ set(batch)) == []
        assert len(online) == len(batch)
