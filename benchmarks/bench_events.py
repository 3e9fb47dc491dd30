"""`events` and `vessel` on the Chinese fishing boats in a store. The peers start from the Parquet file."""

import json
import shutil
from functools import cache
from pathlib import Path

import duckdb
import numpy

from benchmarks.harness import (
    DATA,
    PEERS,
    SHARED,
    check_equal,
    digest,
    ours,
    python,
    report,
    row,
    side_by_side,
    timed,
)
from maritime_sql.tracks.coast import LAND_CELLS

CHINA = SHARED / "data/ais/china_fishing.parquet"
OUT, PEER_OUT = DATA / "events_out", DATA / "events_peer"
# The peers neither clean tracks nor know ports.
AS_THE_PEERS = ("--no-clean", "--ports", "none")


@cache
def store(copies: int) -> Path:
    """China, or several copies of it with other ids, a year apart."""
    path, source = DATA / f"events_{copies}.duckdb", CHINA
    path.unlink(missing_ok=True)
    if copies > 1:
        source = DATA / f"china_x{copies}.parquet"
        moved = "vessel_id + 100000 * copy AS vessel_id, ts + to_years(CAST(copy AS INTEGER)) AS ts"
        rows = f"SELECT * EXCLUDE (copy) REPLACE ({moved}) FROM '{CHINA}', range({copies}) AS copies (copy)"
        duckdb.sql(rows).to_parquet(str(source))
    timed(ours("load", "ais", source, "--db", path))
    return path


def prepared() -> tuple[object, ...]:
    timed(ours("events", "--db", store(1), *AS_THE_PEERS))
    shutil.rmtree(OUT, ignore_errors=True)
    return "events", "--from", store(1), *AS_THE_PEERS, "--out", OUT


def check_rows(job: str, table: str, peer_file: Path, more: str = "") -> None:
    columns = f"CAST(vessel_id AS VARCHAR), start_ts, end_ts{more}"
    check_equal(
        job, *(digest(f"'{each}'", compared=columns) for each in (OUT / f"events/{table}.parquet", peer_file))
    )


def gaps_and_loitering() -> None:
    command = prepared()
    for job, shore_m in (("gaps and loitering, China", 37_040), ("the same at any distance from shore", 0)):
        peer = python(PEERS / "events_polars.py", CHINA, PEER_OUT, shore_m, LAND_CELLS)
        timings = side_by_side(ours(*command, "--loiter-distance", f"{shore_m}m"), peer)
        for table in ("gaps", "loitering"):
            check_rows(job, table, PEER_OUT / f"{table}.parquet")
        report(job, timings[0], "Polars", timings[1])


def zone_visits() -> None:
    """100 ragged zones of 10,000 vertices, each around a place where a boat was."""
    job, path, peer_file = "visits to 100 zones, China", DATA / "zones.geojson", DATA / "zones_peer.parquet"
    command, chance, features = prepared(), numpy.random.default_rng(0), []
    angles = numpy.linspace(0, 2 * numpy.pi, 10_000, endpoint=False)
    centres = duckdb.sql(
        f"SELECT lon, lat FROM '{CHINA}' WHERE lon > 0 ORDER BY hash(vessel_id, ts) LIMIT 100"
    )
    for number, centre in enumerate(centres.fetchall()):
        waves = sum(numpy.sin(n * angles + chance.uniform(0, 7)) / n for n in (2, 5, 17, 83, 401))
        radii = chance.uniform(0.05, 0.3) * (1 + waves / 2)
        ring = (centre + (radii * [numpy.cos(angles), numpy.sin(angles)]).T).round(7).tolist()
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append({"type": "Feature", "properties": {"name": f"zone {number}"}, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    our, peer = side_by_side(
        ours(*command, "--zones", path),
        python(PEERS / "zones_geopandas.py", CHINA, path, peer_file),
        rounds=2,
    )
    check_rows(job, "zone_visits", peer_file, ", zone")
    report(job, our, "GeoPandas", peer)


def one_ship() -> None:
    for copies in (1, 10):
        for command in ("trips", "encounters", "events"):
            timed(ours(command, "--db", store(copies)))
        (timing,) = side_by_side(ours("vessel", 20209, "--db", store(copies)), rounds=5)
        row(f"vessel, China times {copies}", timing)


JOBS = {"gaps": gaps_and_loitering, "zones": zone_visits, "vessel": one_ship}
