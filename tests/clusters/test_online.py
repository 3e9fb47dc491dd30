"""`--state` and `--follow` give what a batch run gives, however the input is cut."""

import json
import random
import subprocess
import sys
from itertools import pairwise

import duckdb
import pytest

from maritime_sql import OptionError, StorageError, clusters
from tests.clusters.definition import milling
from tests.conftest import ROOT
from tests.tracks.sailing import as_csv, at, everything, moved, ports_file, rows_of, sail, table

SMALL = {"min_size": 3, "min_duration": "3min", "lateness": "2min"}
RAW = SMALL | {
    "look_ahead": "8min",
    "max_gap": "4min",
    "trip_gap": "20min",
    "port_radius": "600m",
    "min_speed": 5,
}
ALIGNED = SMALL | {"aligned": True}


def raw_feed(seed, minutes=150):
    """Ships that wander in and out of port, with silences, spikes, repeats, and a second ship on one id."""
    chance = random.Random(seed)
    silent = {
        (f"s{chance.randrange(7)}", chance.randrange(minutes)): chance.choice([3, 6, 25]) for _ in range(8)
    }
    rows = sail("s0", minutes // 3, start_min=minutes // 4, every_s=100, origin=(100.0, 0.5))
    for ship, time, *place in milling(seed, 7, minutes):
        minute = (time - at()).seconds // 60
        if not any(ship == who and 0 <= minute - start < length for (who, start), length in silent.items()):
            time, luck = at(minute, chance.choice([0, 0, 7, 20])), chance.random()
            rows.append((ship, time, *(moved(0, chance.choice([4e3, 4e5]), place) if luck < 0.04 else place)))
            rows += (
                [(ship, time, *chance.choice([place, moved(9, 0, place), (0.0, 0.0)]))] if luck > 0.94 else []
            )
    return sorted(rows, key=lambda row: row[1].timestamp() + chance.uniform(0, 110))


def cut(rows, seed, pieces):
    borders = sorted(random.Random(seed).sample(range(1, len(rows)), pieces - 1))
    return [rows[first:stop] for first, stop in pairwise([0, *borders, len(rows)])]


def comparable(result):
    return everything(result, ["groups", "rejects", "sample_trip"]) | {
        "groups": rows_of(result.groups, "* EXCLUDE (is_open)"),
        "rejects": sorted(rows_of(result.rejects, "reason, vessel_id, ts, lon, lat")),
    }


@pytest.fixture
def ports(tmp_path):
    return ports_file(tmp_path, Quay=moved(1300, 0), Mole=moved(-900, 1400))


@pytest.mark.parametrize(
    ("seed", "given"),
    [(0, RAW), (1, RAW), (2, RAW | {"clean": False}), (3, ALIGNED), (4, ALIGNED | {"min_duration": "0s"})],
)
@pytest.mark.slow
def test_each_run_equals_a_batch_run_on_all_rows_so_far(tmp_path, ports, seed, given):
    rows = milling(seed) if given.get("aligned") else raw_feed(seed)
    so_far, final = [], set()
    for piece in cut(rows, seed, 5):
        so_far += piece
        online = clusters(table(piece), state=tmp_path / "state", ports=ports, **given)
        assert comparable(online) == comparable(
            clusters(table(so_far), ports=ports, anchorages=False, **given)
        )
        closed = set(
            rows_of(
                online.groups.filter("NOT is_open"), "kind, members::VARCHAR, start_ts, end_ts, distance_m"
            )
        )
        assert closed >= final
        final = closed
    assert len(final) > 10


def followed(pieces, **given):
    lines = []
    result = clusters(follow=True, feed=map(table, pieces), on_events=lines.extend, **given)
    return [json.loads(line) for line in lines], result


@pytest.mark.parametrize("given", [RAW, ALIGNED], ids=["raw", "aligned"])
@pytest.mark.slow
def test_events_tell_the_batch_groups_however_the_feed_is_cut(ports, given):
    rows = milling(5) if given.get("aligned") else raw_feed(5)
    events, result = followed(cut(rows, 1, 7), ports=ports, **given)
    assert events == followed([rows], ports=ports, **given)[0]
    assert [event["event_no"] for event in events] == list(range(1, len(events) + 1))
    batch = clusters(table(rows), ports=ports, anchorages=False, **given)
    assert comparable(result) == comparable(batch)
    told = {}
    for event in events:
        told.setdefault((event["kind"], *event["members"], event["start_ts"]), []).append(event["event"])
    assert {tuple(story) for story in told.values()} <= {("qualified", "ended"), ("qualified", "lapsed")}
    ended = [
        [event[name] for name in ("kind", "members", "start_ts", "end_ts", "distance_m")]
        for event in events
        if event["event"] == "ended"
    ]
    iso = "kind, members, strftime(start_ts, '%xT%XZ'), strftime(end_ts, '%xT%XZ'), distance_m"
    assert sorted(ended) == sorted(map(list, rows_of(batch.groups, iso)))


def stopping_feed(seed):
    """Boats that sail between two ports in company, stop or switch off there."""
    chance, rows = random.Random(seed), []
    for n in range(5):
        minute, east_m, heading = chance.randrange(4), 0, 1
        while minute < 420:
            for _ in range(30):
                rows.append((f"s{n}", at(minute, 5 * n), *moved(east_m, 60 * n)))
                minute, east_m = minute + 1, east_m + 200 * heading
            is_silent = chance.random() < 0.3
            for waited in range(20):
                if not is_silent or waited < 3:
                    rows.append(
                        (f"s{n}", at(minute + waited, 5 * n), *moved(east_m + chance.gauss(0, 4), 60 * n))
                    )
            minute, heading = minute + 20 + chance.randrange(3), -heading
    return sorted(rows, key=lambda row: row[1])


@pytest.mark.slow
def test_runs_equal_a_batch_run_through_stops_silences_and_gear(tmp_path):
    def named(rows):
        return table(rows).append_column("name", [[{"s4": "NET BUOY 7"}.get(row[0], "Boat") for row in rows]])

    given = {"min_size": 3, "ports": ports_file(tmp_path, West=moved(0, 0), East=moved(6000, 0))}
    so_far = []
    for piece in cut(stopping_feed(1), 4, 5):
        so_far += piece
        online = clusters(named(piece), state=tmp_path / "state", **given)
        assert comparable(online) == comparable(clusters(named(so_far), anchorages=False, **given))
    assert len(online.groups.filter("NOT is_open").fetchall()) > 6
    assert set(rows_of(online.group_members, "vessel_id")) == {("s0",), ("s1",), ("s2",), ("s3",)}


@pytest.mark.slow
def test_a_group_is_announced_while_it_lasts():
    rows = sorted((row for ship in "abc" for row in sail(ship, 30)), key=lambda row: row[1])
    lines = []

    def feed():
        yield table(rows[:30])
        assert [(event["event"], event["as_of_ts"]) for event in map(json.loads, lines)] == [
            ("qualified", "2024-03-01T00:03:00Z")
        ]
        yield table(rows[30:])

    clusters(follow=True, feed=feed(), on_events=lines.extend, kind="clique", **ALIGNED)
    last = json.loads(lines[-1])
    assert (len(lines), last["end_ts"], last["at_end_of_input"]) == (2, "2024-03-01T00:29:00Z", True)


@pytest.mark.slow
def test_late_rows_are_accepted_up_to_the_lateness_and_counted_beyond(tmp_path):
    given = ALIGNED | {"state": tmp_path / "state", "kind": "clique", "min_duration": "2min"}
    clusters(table(sail("a", 10) + sail("b", 10)), **given)
    result = clusters(table(sail("c", 20)), **given)
    assert rows_of(result.groups, "start_ts, end_ts, is_open") == [(at(7), at(9), True)]
    assert rows_of(result.rejects, "reason, ts") == [("late", at(minute)) for minute in range(7)]
    assert any(sentence.startswith("7 positions came more than 2 min") for sentence in result.summary)


@pytest.mark.parametrize("given", [RAW, ALIGNED], ids=["raw", "aligned"])
@pytest.mark.slow
def test_the_same_input_again_changes_no_group(tmp_path, given):
    first, again = (clusters(table(milling(6)), state=tmp_path / "state", **given) for _ in range(2))
    assert everything(first, ["rejects"]) == everything(again, ["rejects"])


@pytest.mark.slow
def test_the_state_keeps_only_recent_rows(tmp_path):
    for piece in cut(milling(8, minutes=400), 0, 3):
        clusters(table(piece), state=tmp_path / "state", **RAW)
    with duckdb.connect(tmp_path / "state") as state:
        for rows in ("waiting", "points"):
            assert 0 < state.sql(f"SELECT count(*) FROM {rows}").fetchall()[0][0] < 8 * 60


@pytest.mark.slow
def test_other_options_or_another_file_are_refused(tmp_path, ports):
    rows, state = table(milling(0, minutes=5)), tmp_path / "state"
    clusters(rows, state=state, **ALIGNED)
    clusters(rows, state=state, distance="1852m", **ALIGNED)
    with pytest.raises(OptionError, match=r"distance 1852m \(now 500m\)"):
        clusters(rows, state=state, distance="500m", **ALIGNED)
    with pytest.raises(OptionError, match="other ports"):
        clusters(rows, state=state, ports=ports, **ALIGNED)
    with duckdb.connect(state) as connection:
        connection.execute("UPDATE about SET state_version = 99")
    with pytest.raises(StorageError, match="version 99"):
        clusters(rows, state=state, **ALIGNED)
    text = ports.read_text()
    with pytest.raises(StorageError, match="Name another file"):
        clusters(rows, state=ports, **ALIGNED)
    assert ports.read_text() == text


FOLLOW = ["clusters", "--follow", "--aligned", "--min-size", "3", "--min-duration", "3min"]


@pytest.mark.slow
def test_after_a_kill_a_rerun_loses_and_repeats_nothing(cli, tmp_path):
    text = as_csv(milling(9, minutes=200))
    whole = cli(*FOLLOW, stdin=text).stdout.splitlines()
    command = [sys.executable, ROOT / "cli.py", *FOLLOW, "--state", "state"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        process.stdin.write(text[: len(text) // 2])
        process.stdin.flush()
        before = [process.stdout.readline()]
        process.stdin.write(text[len(text) // 2 : len(text) * 3 // 4])
        process.stdin.flush()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        process.kill()
        process.wait()  # Reading sooner could let a blocked write finish without its note.
        before = "".join([*before, process.stdout.read()]).splitlines()
    assert 0 < len(before) < len(whole)
    assert before + cli(*FOLLOW, "--state", "state", stdin=text).stdout.splitlines() == whole
    assert cli(*FOLLOW, "--state", "state", stdin=text).stdout == ""


@pytest.mark.slow
def test_events_that_could_not_be_sent_are_sent_by_the_next_run(tmp_path):
    rows, given, sent = milling(9), ALIGNED | {"state": tmp_path / "state"}, []

    def listen_once(lines):
        if sent:
            raise BrokenPipeError
        sent.extend(map(json.loads, lines))

    with pytest.raises(BrokenPipeError):
        clusters(follow=True, feed=[table(rows)], on_events=listen_once, **given)
    assert sent + followed([], **given)[0] == followed([rows], **ALIGNED)[0]


@pytest.mark.parametrize("text", ["", "vessel_id,ts,lon,lat\n"])
@pytest.mark.slow
def test_an_empty_feed_is_no_error(cli, text):
    assert cli("clusters", "--follow", stdin=text).stdout == ""


@pytest.mark.parametrize("given", [RAW, ALIGNED], ids=["raw", "aligned"])
@pytest.mark.slow
def test_wrong_dates_far_ahead_make_no_row_late(tmp_path, ports, given):
    rows = milling(6) if given.get("aligned") else raw_feed(6)
    for place, ship, days in ((40, "s1", 4000), (41, "s1", 4001), (300, "s2", 900)):
        rows.insert(place, (ship, at(days * 1440), *moved(0, 0)))
    batch = comparable(clusters(table(rows), ports=ports, anchorages=False, **given))
    assert len(batch["groups"]) > 10
    for pieces in ([rows], [rows[:40], rows[40:41], *cut(rows[41:], 2, 3)]):
        assert comparable(followed(pieces, ports=ports, **given)[1]) == batch
    for piece in pieces:
        online = clusters(table(piece), state=tmp_path / "state", ports=ports, **given)
    assert comparable(online) == batch


@pytest.mark.slow
def test_a_feed_that_resumes_a_month_later_has_final_steps_again():
    first = milling(7)
    later = [(ship, time + (at(30 * 1440) - at()), *place) for ship, time, *place in first]
    events, _ = followed([first, later[:1], later[1:2], later[2:]], **ALIGNED)
    final_starts = [event["start_ts"] for event in events if not event.get("at_end_of_input")]
    assert max(final_starts) >= f"{later[0][1]:%FT%TZ}"
