"""The macros, through `maritime-sql sql`, beside the same work in Polars and GeoPandas."""

from functools import cache, partial

from benchmarks.harness import (
    DATA,
    PEERS,
    check_equal,
    digest,
    ours,
    python,
    report,
    scaled_ais,
    side_by_side,
    timed,
)

OUR_FILE, PEER_FILE = DATA / "macros.parquet", DATA / "macros_peer.parquet"
SIZES = {"0.2 M rows": (1, 1), "6.9 M rows": (10, 4)}
NEARBY = """SELECT vessel_id, count(*) AS positions FROM ais.positions
WHERE distance_m(lon, lat, -74.0445, 40.6892) < 2000 GROUP BY vessel_id"""
INSTANCES = "SELECT slot_ts, x, y, ships FROM instance_sets('ais.positions')"
LINES = "SELECT trip_id, geometry FROM trip_lines"


@cache
def results(size):
    out, source = DATA / f"macros_{size.split()[0]}", scaled_ais(*SIZES[size])
    timed(ours("load", "ais", source, "--out", out, "--replace"))
    timed(ours("trips", source, "--out", out))
    return out


def compare(name, query, peer_job, table, peer_name, compared):
    for size in SIZES:
        out, job = results(size), f"{name}, {size}"
        our, peer = side_by_side(
            ours("sql", query, "--out", out, "--export", OUR_FILE, "--quiet"),
            python(PEERS / "macros_frames.py", peer_job, out / table, PEER_FILE),
        )
        check_equal(job, *(digest(f"'{path}'", compared=compared) for path in (OUR_FILE, PEER_FILE)))
        report(job, our, peer_name, peer)


POSITIONS = "ais/positions.parquet"
# Ours are MULTILINESTRINGs, so only the coordinates are compared.
COORDINATES = "trip_id, regexp_replace(CAST(geometry AS VARCHAR), '[A-Z()]', '', 'g')"
JOBS = {
    "distance": partial(
        compare, "`distance_m`", NEARBY, "nearby", POSITIONS, "Polars", "vessel_id, positions"
    ),
    "instances": partial(
        compare, "`instance_sets`", INSTANCES, "instances", POSITIONS, "Polars", "slot_ts, x, y, ships"
    ),
    "lines": partial(
        compare,
        "`trip_lines` to GeoParquet",
        LINES,
        "lines",
        "trips/positions.parquet",
        "GeoPandas",
        COORDINATES,
    ),
}
