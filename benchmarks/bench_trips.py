"""`trips` beside Polars and MovingPandas, and the analyses of tracks beside the first release."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.harness import (
    DATA,
    PEERS,
    SHARED,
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

OUT, THEIR_OUT = DATA / "trips_out", DATA / "trips_their_out"
BARE = ("--no-clean", "--ports", "none", "--step", "1min")
_FIX = "vessel_id, ts, round(lon, 6), round(lat, 6)"
_COMPARED = {
    "trips": "vessel_id, start_ts, end_ts, n_positions::BIGINT",
    "positions": _FIX,
    "resampled": "vessel_id, ts",
}


def start_afresh() -> None:
    for folder in (OUT, THEIR_OUT):
        shutil.rmtree(folder, ignore_errors=True)


def check_same_trips(job: str, their_folder: Path) -> None:
    for table, columns in _COMPARED.items():
        files = (folder / f"{table}.parquet" for folder in (OUT / "trips", their_folder))
        check_equal(job, *(digest(f"'{file}'", compared=columns) for file in files))


def beside_polars() -> None:
    """Ours also finds the stops, which the peer does not."""
    start_afresh()
    job, path = "trips --no-clean --ports none, 6.9 M rows", scaled_ais(10, 4)
    our, peer = side_by_side(
        ours("trips", path, *BARE, "--out", OUT),
        python(SHARED / "peers/trips_polars.py", path, THEIR_OUT),
        rounds=2,
    )
    check_same_trips(job, THEIR_OUT)
    report(job, our, "Polars", peer)


def beside_first_release() -> None:
    """The defaults have changed, so only the run by the old rule has results to compare."""
    path = scaled_ais(10, 4)
    old_rule = ["trips", "--no-clean", "--no-anchorages"]
    for arguments in (["trips"], ["cooccur", "--min-count", 100], ["clusters"], ["encounters"], old_rule):
        start_afresh()
        job = f"{' '.join(map(str, arguments))}, 6.9 M rows"
        new_options = ["--min-stop", 0] if arguments is old_rule else []
        our, theirs = side_by_side(
            ours(*arguments, path, *new_options, "--out", OUT),
            [*first_release(), *arguments, path, "--out", THEIR_OUT],
            rounds=1,
        )
        if arguments is old_rule:
            check_same_trips(job, THEIR_OUT / "trips")
        report(job, our, "first release", theirs)


def ten_times_the_rows() -> None:
    timings = []
    for weeks in (4, 40):
        start_afresh()
        timings.append(timed(ours("trips", scaled_ais(10, weeks), "--memory-limit", "2GB", "--out", OUT)))
    row(
        "trips --memory-limit 2GB, 6.9 M and 69 M rows",
        *timings,
        f"{timings[1].seconds / timings[0].seconds:.1f}x",
    )


def beside_movingpandas() -> None:
    """The peer only cleans and splits. It may blame other fixes for a jump, so spans are compared."""
    start_afresh()
    job, path = "trips, New York week", SHARED / "data/ais/nyharbor_week.parquet"
    peer_file = DATA / "trips_peer.csv"
    peer = timed(python(PEERS / "trips_movingpandas.py", path, peer_file))
    (our,) = side_by_side(ours("trips", path, "--out", OUT), rounds=5)
    timed(ours("trips", path, "--ports", "none", "--out", OUT))
    spans = "SELECT vessel_id::VARCHAR, start_ts, end_ts FROM '{}' ORDER BY ALL"
    check_equal(
        job, *(duckdb.sql(spans.format(each)).fetchall() for each in (OUT / "trips/trips.parquet", peer_file))
    )
    report(job, our, "MovingPandas", peer)


JOBS = {
    "polars": beside_polars,
    "first_release": beside_first_release,
    "ten_times": ten_times_the_rows,
    "new_york": beside_movingpandas,
}
