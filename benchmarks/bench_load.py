"""`load ais` beside a bare read into a DuckDB table, pyais in one process, and the first release.

All inputs are synthetic: time-shifted copies of the New York week, and of a Kystverket log.
"""

import re
from collections.abc import Callable
from functools import partial, reduce
from operator import xor
from pathlib import Path
from statistics import median

import duckdb
import pyarrow
import pyarrow.csv
import pyarrow.parquet

from benchmarks.harness import (
    DATA,
    PEERS,
    SHARED,
    Command,
    SharedFileMissingError,
    Timing,
    check_equal,
    digest,
    first_release,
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


def _table(layout: str, ending: str, n_rows: int = ROWS) -> Path:
    path = DATA / f"load_{layout}_{n_rows}.{ending}"
    if not path.exists():
        week = f"read_parquet('{scaled_ais(10, 4)}')"
        later = f"SELECT * REPLACE (ts + INTERVAL 28 DAY AS ts) FROM {week}"
        rows = f"SELECT {_COLUMNS[layout]} FROM (FROM {week} UNION ALL {later} LIMIT {n_rows})"
        duckdb.execute("SET enable_progress_bar = false")
        is_iso = (layout, ending) == ("marinecadastre", "csv")
        times = ", TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%S'" if is_iso else ""
        duckdb.execute(f"COPY ({rows}) TO '{path}' (FORMAT {ending}, USE_TMP_FILE true{times})")
    return path


def _log(copies: int = 1_000) -> Path:
    path = DATA / f"load_nmea_{copies}.nm4"
    if not path.exists():
        if not SHARED.is_dir():
            raise SharedFileMissingError(SHARED)
        lines = (SHARED / "data/layouts/nmea_tagblock_kystverket_2019.nm4").read_bytes().splitlines()
        split = [re.fullmatch(rb"\\(.*c:)(\d+)\*..\\(.*)", line).groups() for line in lines]
        with path.open("wb") as log:
            for copy in range(copies):
                for before, epoch_s, sentence in split:
                    tags = b"%s%d" % (before, int(epoch_s) + 60 * copy)
                    log.write(b"\\%s*%02X\\%s\n" % (tags, reduce(xor, tags), sentence))
    return path


def _small_files(ending: str, n_files: int = 10_000) -> Path:
    """One file per ship, with twenty fixes each."""
    folder = DATA / f"load_small_{ending}"
    if not folder.exists():
        draft = folder.with_suffix(".partial")
        draft.mkdir(exist_ok=True)
        times = pyarrow.array([1_704_067_200 + 60 * minute for minute in range(20)], pyarrow.timestamp("s"))
        places = {"lon": [11 + minute / 1000 for minute in range(20)], "lat": [56.5] * 20}
        for ship in range(n_files):
            rows = pyarrow.table({"mmsi": [219_000_000 + ship] * 20, "ts": times, **places})
            write = pyarrow.csv.write_csv if ending == "csv" else pyarrow.parquet.write_table
            write(rows, draft / f"{ship}.{ending}")
        draft.replace(folder)
    return folder


def _in_turns(source: Path, peer: Command, peer_out: Path, rounds: int) -> tuple[Timing, Timing]:
    """Each load starts from no database."""
    database = DATA / "load_ours.duckdb"
    commands = {
        database: ours("load", "ais", source, "--db", database),
        peer_out: peer,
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
    source = _table(layout, ending)
    our, peer = _in_turns(source, python(PEERS / "load_duckdb.py", source, peer_out), peer_out, rounds)
    ts = "ts" if layout == "narrow" else "BaseDateTime"
    check_equal(job, _our_digest(), _digest(peer_out, "positions", "mmsi", ts))
    report(job, our, "bare DuckDB", peer)


def nmea(rounds: int = 3) -> None:
    job, peer_out = "Load NMEA, 1 M sentences", DATA / "load_peer.parquet"
    our, peer = _in_turns(_log(), python(PEERS / "load_pyais.py", _log(), peer_out), peer_out, rounds)
    check_equal(
        job, _our_digest(), _digest(":memory:", f"'{peer_out}'", "mmsi", "make_timestamp(epoch_s * 1000000)")
    )
    report(job, our, "pyais, one process", peer)


def small_files(rounds: int = 3) -> None:
    peer_out = DATA / "load_peer.duckdb"
    for ending in ("csv", "parquet"):
        job, folder = f"Load 10,000 small {ending} files", _small_files(ending)
        plain = python(PEERS / "load_duckdb.py", folder / f"*.{ending}", peer_out)
        our, peer = _in_turns(folder, plain, peer_out, rounds)
        check_equal(job, _our_digest(), _digest(peer_out, "positions", "mmsi", "ts"))
        report(job, our, "bare DuckDB", peer)


def beside_first_release(rounds: int = 3) -> None:
    """Of the MarineCadastre columns, the first release did not keep status, draught and length."""
    peer_out = DATA / "load_peer.duckdb"
    for layout in _COLUMNS:
        for ending in ("csv", "parquet"):
            job, source = f"Load {ending}, {layout} columns, 3 M rows", _table(layout, ending, 3_000_000)
            first = [*first_release(), "load", "ais", source, "--db", peer_out]
            our, peer = _in_turns(source, first, peer_out, rounds)
            check_equal(job, _our_digest(), _digest(peer_out, "ais.positions", "vessel_id", "ts"))
            report(job, our, "first release", peer)


JOBS: dict[str, Callable[[], None]] = {
    "load-csv": partial(table, "marinecadastre", "csv"),
    "load-narrow-csv": partial(table, "narrow", "csv"),
    "load-parquet": partial(table, "marinecadastre", "parquet"),
    "load-narrow-parquet": partial(table, "narrow", "parquet"),
    "load-nmea": nmea,
    "load-small-files": small_files,
    "load-first-release": beside_first_release,
}
