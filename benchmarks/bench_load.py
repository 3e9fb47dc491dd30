"""`load ais` beside a bare typed read into a DuckDB table, and beside pyais in one process.

All inputs are synthetic: time-shifted copies of the New York week, and of a Kystverket log.
"""

import re
from collections.abc import Callable
from functools import partial, reduce
from operator import xor
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.harness import (
    DATA,
    PEERS,
    SHARED,
    Timing,
    check_equal,
    digest,
    ours,
    python,
    report,
    scaled_ais,
    timed,
)

ROWS = 10_000_000
_COLUMNS = {
    "narrow": "mmsi, ts, lon, lat",
    "marinecadastre": """
        mmsi AS MMSI, ts AS BaseDateTime, lat AS LAT, lon AS LON,
        hash(ts, mmsi) % 200 / 10 AS SOG, hash(ts, lon) % 3601 / 10 AS COG,
        hash(ts, lat) % 360 / 1 AS Heading,
        'SYNTHETIC ' || mmsi % 9973 AS VesselName, 'IMO' || 1000000 + mmsi % 99991 AS IMO,
        'WD' || mmsi % 9973 AS CallSign, 30 + mmsi % 60 AS VesselType, hash(ts) % 16 AS Status,
        20 + mmsi % 300 AS Length, 5 + mmsi % 40 AS Width, mmsi % 120 / 10 AS Draft, 30 + mmsi % 60 AS Cargo,
        'A' AS TransceiverClass""",
}


def _table(layout: str, ending: str) -> Path:
    path = DATA / f"load_{layout}.{ending}"
    if not path.exists():
        week = f"read_parquet('{scaled_ais(10, 4)}')"
        later = f"SELECT * REPLACE (ts + INTERVAL 28 DAY AS ts) FROM {week}"
        rows = f"SELECT {_COLUMNS[layout]} FROM (FROM {week} UNION ALL {later} LIMIT {ROWS})"
        duckdb.execute("SET enable_progress_bar = false")
        is_iso = (layout, ending) == ("marinecadastre", "csv")
        times = ", TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%S'" if is_iso else ""
        duckdb.execute(f"COPY ({rows}) TO '{path}' (FORMAT {ending}, USE_TMP_FILE true{times})")
    return path


def _log(copies: int = 1_000) -> Path:
    path = DATA / f"load_nmea_{copies}.nm4"
    if not path.exists():
        lines = (SHARED / "data/layouts/nmea_tagblock_kystverket_2019.nm4").read_bytes().splitlines()
        split = [re.fullmatch(rb"\\(.*c:)(\d+)\*..\\(.*)", line).groups() for line in lines]
        with path.open("wb") as log:
            for copy in range(copies):
                for before, epoch_s, sentence in split:
                    tags = b"%s%d" % (before, int(epoch_s) + 60 * copy)
                    log.write(b"\\%s*%02X\\%s\n" % (tags, reduce(xor, tags), sentence))
    return path


def _in_turns(source: Path, peer: str, peer_out: Path, rounds: int) -> tuple[Timing, Timing]:
    """Each load starts from no database."""
    database = DATA / "load_ours.duckdb"
    commands = {
        database: ours("load", "ais", source, "--db", database),
        peer_out: python(PEERS / peer, source, peer_out),
    }
    runs: dict[Path, list[Timing]] = {out: [] for out in commands}
    for _ in range(rounds):
        for out, command in commands.items():
            out.unlink(missing_ok=True)
            runs[out].append(timed(command))
    our, theirs = (
        Timing(median(t.seconds for t in each), max(t.peak_mb for t in each)) for each in runs.values()
    )
    return our, theirs


def _digest(database: Path | str, table: str, vessel_id: str, ts: str) -> object:
    with duckdb.connect(database) as connection:
        return digest(table, connection, f"{vessel_id}::BIGINT, {ts}::TIMESTAMP, lon::DOUBLE, lat::DOUBLE")


def _our_digest() -> object:
    return _digest(DATA / "load_ours.duckdb", "ais.positions", "vessel_id", "ts")


def table(layout: str, ending: str, rounds: int = 3) -> None:
    job, peer_out = f"Load {ending}, {layout} columns, 10 M rows", DATA / "load_peer.duckdb"
    our, peer = _in_turns(_table(layout, ending), "load_duckdb.py", peer_out, rounds)
    ts = "ts" if layout == "narrow" else "BaseDateTime"
    check_equal(job, _our_digest(), _digest(peer_out, "positions", "mmsi", ts))
    report(job, our, "bare DuckDB", peer)


def nmea(rounds: int = 3) -> None:
    job, peer_out = "Load NMEA, 1 M sentences", DATA / "load_peer.parquet"
    our, peer = _in_turns(_log(), "load_pyais.py", peer_out, rounds)
    check_equal(
        job, _our_digest(), _digest(":memory:", f"'{peer_out}'", "mmsi", "make_timestamp(epoch_s * 1000000)")
    )
    report(job, our, "pyais, one process", peer)


JOBS: dict[str, Callable[[], None]] = {
    "load-csv": partial(table, "marinecadastre", "csv"),
    "load-narrow-csv": partial(table, "narrow", "csv"),
    "load-parquet": partial(table, "marinecadastre", "parquet"),
    "load-narrow-parquet": partial(table, "narrow", "parquet"),
    "load-nmea": nmea,
}
