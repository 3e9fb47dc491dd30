"""What a store saves: a second question, one more day, and its space on disk."""

import shutil
import statistics

import duckdb

from benchmarks.harness import (
    DATA,
    SHARED,
    Timing,
    check_equal,
    digest,
    first_release,
    ours,
    python,
    report,
    row,
    scaled_ais,
    side_by_side,
    timed,
)

BARE = "--no-clean --min-speed 0 --min-slots 1 --cell 0.0026,0.0034 --no-rules --no-details".split()  # noqa: SIM905
OTHER_THRESHOLDS = {
    "cooccur": (["--min-count", 100], ["--min-count", 150], "cooccur.itemsets"),
    "clusters": ([], ["--min-size", 6, "--min-duration", "30min"], "clusters.groups"),
    "encounters": ([], ["--distance", "300m", "--min-duration", "3h"], "encounters.encounters"),
}
REFRESHED = {
    "trips": ["trips.trips", "trips.port_calls", "trips.stops", "trips.positions", "trips.resampled"],
    "clusters": ["clusters.groups", "clusters.group_members", "clusters.group_paths"],
    "encounters": ["encounters.encounters"],
}


def new_store(name):
    path = DATA / f"store_{name}.duckdb"
    path.unlink(missing_ok=True)
    return path


def loaded(name, source, program=None):
    path = new_store(name)
    timed([*(program or ours()), "load", "ais", source, "--db", path])
    return path


def stored(path, tables):
    with duckdb.connect(path, read_only=True) as connection:
        return [digest(table, connection) for table in tables]


def new_threshold():
    """Each timed run is the first at its threshold, after one run at count 100."""
    source, peer_out = scaled_ais(10, 4), DATA / "peer.parquet"
    database = loaded("bare", source)
    timed(ours("cooccur", "--db", database, *BARE, "--itemsets", "all", "--min-count", 100))
    for min_count in (150, 70):
        job = f"`cooccur` bare from a store, 6.9 M rows, count {min_count} after 100"
        our = ours("cooccur", "--db", database, *BARE, "--itemsets", "all", "--min-count", min_count)
        peer = python(SHARED / "peers/cooccur_polars_fim.py", source, peer_out, min_count, "all")
        our_time, peer_time = side_by_side(our, peer, rounds=1)
        sets = "(SELECT list_sort(items::VARCHAR[]), count::BIGINT FROM {})"
        check_equal(
            job, stored(database, [sets.format("cooccur.itemsets")]), [digest(sets.format(f"'{peer_out}'"))]
        )
        report(job, our_time, "Polars and pyfim", peer_time)


def second_run():
    """The first release finds other results by design, so ours are checked against a run with no cache."""
    source, release = scaled_ais(10, 4), first_release()
    database, old_database = loaded("second", source), loaded("first_release", source, release)
    for command, (first_thresholds, thresholds, table) in OTHER_THRESHOLDS.items():
        job = f"A second `{command}` with other thresholds, 6.9 M rows"
        timed(ours(command, "--db", database, *first_thresholds))
        our, old = side_by_side(
            ours(command, "--db", database, *thresholds),
            [*release, command, "--db", old_database, *thresholds],
            rounds=1,
        )
        fresh = new_store("fresh")
        timed(ours(command, "--from", database, "--db", fresh, "--no-cache", *thresholds))
        check_equal(job, stored(database, [table]), stored(fresh, [table]))
        report(job, our, "the first release", old)


def one_more_day():
    short, long = (_day_after(weeks) for weeks in (4, 40))
    ratio = f"{long.seconds / short.seconds:.2f} times as long"
    row(
        "Load a day and refresh trips, clusters and encounters, 40 weeks",
        long,
        "the same, 4 weeks",
        short,
        ratio,
    )


def _day_after(weeks, days=3):
    """The median of several days, since one on which a harbour is found costs a full run."""
    source, part = scaled_ais(1, 41), DATA / "store_part.parquet"

    def write_days(first, end):
        day = "date_diff('day', TIMESTAMP '2020-12-01', ts)"
        duckdb.sql(f"FROM '{source}' WHERE {day} >= {first} AND {day} < {end}").to_parquet(str(part))
        return part

    database = loaded(f"{weeks}_weeks", write_days(0, 7 * weeks))
    for command in REFRESHED:
        timed(ours(command, "--db", database))
    timings = []
    for day in range(7 * weeks, 7 * weeks + days):
        load = timed(ours("load", "ais", write_days(day, day + 1), "--db", database))
        refresh = timed(ours("refresh", "--db", database))
        timings.append(Timing(load.seconds + refresh.seconds, max(load.peak_mb, refresh.peak_mb)))
    rebuilt, tables = new_store("rebuilt"), [table for each in REFRESHED.values() for table in each]
    timed(ours("refresh", "--from", database, "--db", rebuilt, "--no-cache"))
    check_equal(f"`refresh` on {weeks} weeks", stored(database, tables), stored(rebuilt, tables))
    return Timing(statistics.median(each.seconds for each in timings), max(each.peak_mb for each in timings))


def space():
    database = loaded("china", SHARED / "data/ais/china_fishing.parquet")
    for command in ("trips", "cooccur", "clusters", "encounters", "events"):
        timed(ours(command, "--db", database))
    cleared = shutil.copy(database, new_store("cleared"))
    timed(ours("cache", "--db", cleared, "--clear"))
    sizes = (f"{path.stat().st_size / 1e6:.0f} MB" for path in (database, cleared))
    row("China with every default analysis, on disk", next(sizes), "after `cache --clear`", next(sizes), "")


JOBS = {"threshold": new_threshold, "second": second_run, "day": one_more_day, "space": space}
