"""`clusters` beside SciPy and igraph, beside the first release, and `--follow` beside a fast feed."""

import json
import subprocess
from pathlib import Path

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
    scaled_ais,
    side_by_side,
    timed,
)

AIS = SHARED / "data" / "ais"
OUT = DATA / "clusters_out"
PEER = "SciPy and igraph"
FEED_PER_S = 100_000


def aligned(raw: Path, step_s: int) -> Path:
    """Whole tracks on the clock, ports included, with the whole-number ids that the peer is fastest on."""
    path = DATA / f"{raw.stem}_aligned_{step_s}s.parquet"
    if not path.exists():
        timed(ours("trips", raw, "--ports", "none", "--step", f"{step_s}s", "--out", OUT))
        duckdb.execute(
            f"COPY (SELECT vessel_id::INTEGER AS vessel_id, ts, lon, lat "
            f"FROM '{OUT}/trips/resampled.parquet' WHERE '#' NOT IN vessel_id "
            f"ORDER BY ts, vessel_id) TO '{path}'"
        )
    return path


def our_groups(out: Path = OUT) -> list[tuple[object, ...]]:
    columns = "kind, start_ts, end_ts, array_to_string(members, ' ')"
    return duckdb.sql(f"SELECT {columns} FROM '{out}/clusters/groups.parquet' ORDER BY ALL").fetchall()


def beside_scipy(job: str, path: Path, step_s: int, distance_m: int, size: int, duration_s: int) -> Timing:
    peer_file = DATA / "clusters_peer.csv"
    peer = timed(
        python(SHARED / "peers/groups_scipy.py", path, peer_file, step_s, distance_m, size, duration_s)
    )
    options = (
        f"--step {step_s}s --distance {distance_m}m --min-size {size} --min-duration {duration_s}s".split()
    )
    (our,) = side_by_side(ours("clusters", path, "--aligned", *options, "--out", OUT))
    check_equal(job, our_groups(), duckdb.sql(f"FROM '{peer_file}' ORDER BY ALL").fetchall())
    report(job, our, PEER, peer)
    return peer


def brest() -> None:
    raw = AIS / "brest.parquet"
    peer = beside_scipy("clusters, Brest, aligned to 1 min", aligned(raw, 60), 60, 1852, 5, 900)
    (our,) = side_by_side(ours("clusters", raw, "--out", OUT))
    report("clusters, raw Brest, with cleaning and trips", our, f"{PEER}, on aligned input", peer)


def follow(job: str, raw: Path, *options: str) -> None:
    """A CSV is replayed as fast as it is taken. The events must tell the batch run's groups."""
    timed(ours("clusters", raw, "--no-anchorages", *options, "--out", OUT))
    feed = DATA / f"{raw.stem}_feed.csv"
    ((rows,),) = duckdb.execute(f"COPY (FROM '{raw}' ORDER BY ts) TO '{feed}'").fetchall()
    command = ours("clusters", "--follow", "--quiet", *options)
    our = timed(command, stdin=feed)
    with feed.open("rb") as source:
        lines = subprocess.run(list(map(str, command)), stdin=source, capture_output=True, check=True).stdout
    told = [
        (event["kind"], event["start_ts"], event["end_ts"], " ".join(event["members"]))
        for event in map(json.loads, lines.splitlines())
        if event["event"] == "ended"
    ]
    batch = [
        (kind, f"{start:%FT%TZ}", f"{end:%FT%TZ}", members) for kind, start, end, members in our_groups()
    ]
    check_equal(job, sorted(told), batch)
    report(job, our, f"a feed of {FEED_PER_S:,} a second", Timing(rows / FEED_PER_S, 0))


def same_rules(job: str, raw: Path) -> None:
    """The first release's rules, which both sides can follow, so that their groups must be equal."""
    theirs, both = DATA / "clusters_first_release", ["clusters", raw, "--no-anchorages", "--no-clean"]
    our, peer = side_by_side(
        ours(*both, "--min-stop", "0", "--min-link", "0", "--out", OUT),
        [*first_release(), *both, "--out", theirs],
        rounds=1,
    )
    check_equal(job, our_groups(), our_groups(theirs))
    report(job, our, "the first release", peer)


def from_a_store(job: str, raw: Path) -> None:
    """Each release has its own defaults, so our second run is checked against ours without the cache."""
    our_store, their_store = (DATA / f"clusters_{name}.duckdb" for name in ("ours", "first_release"))
    for command, store in ((ours(), our_store), (first_release(), their_store)):
        store.unlink(missing_ok=True)
        timed([*command, "load", "ais", raw, "--db", store])
    for run, options in (("first", []), ("second", ["--min-size", "6", "--min-duration", "30min"])):
        our = timed(ours("clusters", "--db", our_store, *options))
        peer = timed([*first_release(), "clusters", "--db", their_store, *options])
        report(f"{job}, {run} run", our, "the first release", peer)
    timed(ours("clusters", "--from", our_store, "--no-cache", *options, "--out", OUT))
    with duckdb.connect(our_store, read_only=True) as store:
        check_equal(job, digest("clusters.groups", store), digest(f"'{OUT}/clusters/groups.parquet'"))


JOBS = {
    "new_york": lambda: beside_scipy(
        "clusters, New York week, aligned", AIS / "nyharbor_week_aligned.parquet", 60, 1852, 5, 900
    ),
    "brest": brest,
    "china": lambda: beside_scipy(
        "clusters, China, aligned to 10 min, 1 h",
        aligned(AIS / "china_fishing.parquet", 600),
        600,
        1852,
        5,
        3600,
    ),
    "synthetic": lambda: beside_scipy(
        "clusters, synthetic threefold New York, 3 ships, 700 m",
        aligned(scaled_ais(3, 1, 7), 60),
        60,
        700,
        3,
        600,
    ),
    "same_rules": lambda: same_rules("clusters --min-stop 0 --min-link 0, synthetic", scaled_ais(3, 4)),
    "store": lambda: from_a_store("clusters on a store of 6.9 M rows", scaled_ais(10, 4)),
    "store_china": lambda: from_a_store("clusters on a store of China", AIS / "china_fishing.parquet"),
    "follow": lambda: follow("clusters --follow, raw Brest as CSV", AIS / "brest.parquet", "--min-size", "3"),
}
