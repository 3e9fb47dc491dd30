"""`trips` beside MovingPandas, which only cleans and splits; ours also finds port calls and resamples."""

from pathlib import Path

import duckdb

from benchmarks.harness import DATA, PEERS, SHARED, check_equal, ours, python, report, side_by_side, timed

OUT = DATA / "trips_out"


def beside_movingpandas(job: str, path: Path) -> None:
    peer_file = DATA / "trips_peer.csv"
    peer = timed(python(PEERS / "trips_movingpandas.py", path, peer_file))
    (our,) = side_by_side(ours("trips", path, "--out", OUT), rounds=5)
    # The peer knows no ports. The two may blame different fixes for a jump, so the trips' spans are compared.
    timed(ours("trips", path, "--ports", "none", "--out", OUT))
    spans = "SELECT vessel_id::VARCHAR, start_ts, end_ts FROM '{}' ORDER BY ALL"
    check_equal(
        job, *(duckdb.sql(spans.format(each)).fetchall() for each in (OUT / "trips/trips.parquet", peer_file))
    )
    report(job, our, "MovingPandas", peer)


JOBS = {
    "new_york": lambda: beside_movingpandas(
        "trips, New York week", SHARED / "data/ais/nyharbor_week.parquet"
    ),
}
