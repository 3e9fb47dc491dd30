"""No single ship moves the time of an online run, and a run that is mostly late fails."""

import json
import random
from datetime import datetime, timedelta

import pytest

from maritime_sql import InputError, clusters
from tests.tracks.sailing import at, moved, rows_of, sail, table

GIVEN = {"aligned": True, "min_size": 3, "kind": "flock", "ports": "none"}


def hours(first, count=1, ships="abc"):
    rows = [row for n, ship in enumerate(ships) for row in sail(ship, 60 * (first + count), north_m=90 * n)]
    return sorted((row for row in rows if row[1] >= at(60 * first)), key=lambda row: row[1])


def wrong(ship, minutes):
    return [(ship, at(minute), *moved()) for minute in minutes]


def run(state, rows, follow=False, **given):
    given = GIVEN | {"state": state} | given
    if follow:
        return clusters(follow=True, feed=[table(rows)], on_events=len, **given)
    return clusters(table(rows), **given)


@pytest.mark.parametrize("follow", [False, True], ids=["files", "feed"])
@pytest.mark.parametrize(
    "ahead",
    [
        pytest.param(wrong("x", [90]), id="half an hour"),
        pytest.param(wrong("a", [2 * 1440]), id="two days", marks=pytest.mark.slow),
        pytest.param(wrong("x", range(1440, 1840)), id="most rows", marks=pytest.mark.slow),
        pytest.param(wrong("x", [3000]) + wrong("y", [4000]), id="two dates", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_wrong_dates_make_no_row_late_even_if_they_come_first(tmp_path, ahead, follow):
    run(tmp_path / "state", ahead + hours(0), follow)
    result = run(tmp_path / "state", hours(1), follow)
    assert not result.rejects.fetchall()
    assert rows_of(result.groups, "members, start_ts, end_ts") == [(list("abc"), at(), at(119))]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_feed_is_judged_row_by_row_however_it_is_cut(seed):
    chance = random.Random(seed)
    rows = sorted(hours(0, 3), key=lambda row: row[1].timestamp() + chance.expovariate(1 / 300))
    rows.insert(50, *wrong("x", [170]))
    latest, feed_time, late = {}, datetime.min + timedelta(1), []
    for ship, time, *_ in rows:
        if time < feed_time - timedelta(minutes=10):
            late.append((ship, time))
        in_hour = latest.setdefault(time.hour, {})
        in_hour[ship] = max(time, in_hour.get(ship, time))
        feed_time = max([feed_time, *sorted(in_hour.values())[-2:-1]])
    assert len(late) > 10
    for size in (1000, 97):
        feed = [table(rows[first : first + size]) for first in range(0, len(rows), size)]
        result = clusters(follow=True, feed=feed, on_events=len, **GIVEN)
        assert rows_of(result.rejects, "vessel_id, ts") == sorted(late)


@pytest.mark.slow
def test_a_first_run_of_one_ship_sets_no_time(tmp_path):
    assert any("No result is final" in each for each in run(tmp_path / "state", wrong("x", [9000])).summary)
    assert rows_of(run(tmp_path / "state", hours(0)).groups, "start_ts, end_ts") == [(at(), at(59))]


@pytest.mark.slow
def test_files_that_are_mostly_late_fail_and_change_nothing(tmp_path):
    state = tmp_path / "state"
    run(state, hours(2))
    with pytest.raises(InputError, match=r"360 positions of 540 .* behind 2024-03-01 02:59:00 UTC"):
        run(state, hours(0, 2) + hours(3))
    assert rows_of(run(state, hours(2)[-1:]).groups, "start_ts, end_ts") == [(at(120), at(179))]


@pytest.mark.slow
def test_a_feed_that_is_all_late_stops_without_waiting_for_its_end(tmp_path):
    run(tmp_path / "state", hours(9))
    feed = iter([table(hours(hour)) for hour in range(4)])
    with pytest.raises(InputError, match="too late"):
        clusters(follow=True, feed=feed, on_events=len, state=tmp_path / "state", **GIVEN)
    assert len(list(feed)) == 2


@pytest.mark.slow
def test_a_file_that_has_grown_is_not_late_but_other_ships_in_its_time_are(tmp_path):
    state = tmp_path / "state"
    run(state, hours(0, 3))
    grown = run(state, hours(0, 4))
    assert rows_of(grown.groups, "start_ts, end_ts") == [(at(), at(239))]
    assert (grown.run.facts["late"], grown.run.facts["repeated"]) == (0, 3 * 169)
    with pytest.raises(InputError, match="too late"):
        run(state, hours(0, 4, ships="xyz"))


def sparse(every_min, first_h, last_h):
    rows = [
        row
        for n, ship in enumerate("abc")
        for row in sail(ship, last_h * 60 // every_min, every_s=60 * every_min, north_m=90 * n)
    ]
    return sorted((row for row in rows if row[1] >= at(60 * first_h)), key=lambda row: row[1])


@pytest.mark.slow
def test_the_state_keeps_the_clock_that_enough_data_has_shown(tmp_path):
    def step_s(rows):
        return run(tmp_path / "state", rows, aligned=False).run.facts["step_s"]

    assert step_s(sparse(10, 0, 1)[:3]) == 60  # Nothing shows the interval yet, so this does not last.
    assert step_s(sparse(10, 0, 6)[3:]) == 600
    assert step_s(sparse(1, 6, 12)) == 600


@pytest.mark.slow
def test_a_sparse_feed_gets_its_clock_however_it_is_cut():
    rows, given = sparse(60, 0, 48), GIVEN | {"aligned": False}

    def events(*pieces):
        lines = []
        clusters(follow=True, feed=map(table, pieces), on_events=lines.extend, **given)
        return list(map(json.loads, lines))

    qualified, ended = events(rows[:2], rows[2:7], rows[7:100], rows[100:])
    assert [qualified, ended] == events(rows)
    assert "at_end_of_input" not in qualified
    assert rows_of(clusters(table(rows), **given).groups, "key, pattern") == [(ended["key"], "flock")]
