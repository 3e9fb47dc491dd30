"""Times whole processes, taking turns so that both sides meet the same machine."""

import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PEERS = ROOT / "benchmarks" / "peers"
DATA = ROOT / "benchmarks" / "data"
"""Generated inputs and outputs; not in git."""

_COPIES_OF_A_WEEK = """
    WITH fixes AS (SELECT *, dense_rank() OVER (ORDER BY mmsi) AS ship FROM read_parquet($week))
    SELECT
        CAST(366000000 + 1000 * fleet + ship AS INTEGER) AS mmsi,
        ts + to_seconds(CAST(604800 * week + hash(fleet, $seed) % 86400 AS BIGINT)) AS ts,
        lon,
        lat
    FROM fixes, range($fleets) AS fleets (fleet), range($weeks) AS weeks (week)
    ORDER BY ts, mmsi
"""

Command = Sequence[object]


class SharedFileMissingError(Exception):
    """Real data and some peers are in ../shared, which is not part of the project."""


class Timing(NamedTuple):
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:,.0f} MB"


def ours(*arguments: object) -> Command:
    return [Path(sys.executable).with_name("maritime-sql"), *arguments]


def python(*arguments: object) -> Command:
    return [sys.executable, *arguments]


def timed(command: Command, stdin: Path | None = None) -> Timing:
    if missing := _missing_files(command):
        raise SharedFileMissingError(missing[0])
    # A child's peak memory starts at its parent's, so a small process of its own starts and measures it.
    launcher = python("-S", Path(__file__).with_name("launch.py"), *command)
    with (stdin or Path(os.devnull)).open("rb") as source:
        done = subprocess.run(list(map(str, launcher)), stdin=source, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Timing(*map(float, done.stdout.split()))


def _missing_files(command: Command) -> list[object]:
    return [part for part in command if str(part).startswith(str(SHARED)) and not SHARED.is_dir()]


def side_by_side(*commands: Command, rounds: int = 3) -> list[Timing]:
    """Each command's median time and highest peak memory."""
    if any(map(_missing_files, commands)) and not _missing_files(commands[0]):
        row(" ".join(Path(str(part)).name for part in commands[0]), timed(commands[0]), "no peer")
    by_round = [[timed(command) for command in commands] for _ in range(rounds)]
    return [
        Timing(statistics.median(run.seconds for run in runs), max(run.peak_mb for run in runs))
        for runs in zip(*by_round, strict=True)
    ]


def check_equal(job: str, our_result: object, peer_result: object) -> None:
    if our_result != peer_result:
        raise SystemExit(f"{job}: the results differ")


def digest(table: str, connection: duckdb.DuckDBPyConnection | None = None, compared: str = "t") -> object:
    """A table's number of rows, and a hash of them that ignores their order."""
    return (connection or duckdb).sql(f"SELECT count(*), sum(hash({compared})) FROM {table} AS t").fetchall()


def row(*cells: object) -> None:
    """Print one row of a table in the docs."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def report(job: str, our: Timing, peer_name: str, peer: Timing) -> None:
    row(job, our, peer_name, peer, f"{peer.seconds / our.seconds:.2f}x")


def scaled_ais(fleets: int, weeks: int, seed: int = 0) -> Path:
    """Synthetic AIS: time-shifted copies of the New York week, about 173,000 rows a fleet and week."""
    path = DATA / f"ais_{fleets}x{weeks}_seed{seed}.parquet"
    if not path.exists():
        partial = path.with_suffix(".partial")
        if SHARED.is_dir():
            timed(python(SHARED / "peers" / "scale_ais.py", partial, fleets, weeks, seed))
        else:
            values = {"week": str(ROOT / "fixtures/nyharbor_week.parquet"), "fleets": fleets, "weeks": weeks}
            duckdb.sql(_COPIES_OF_A_WEEK, params={**values, "seed": seed}).to_parquet(str(partial))
        partial.replace(path)
    return path


def first_release() -> list[str]:
    """The command line of commit 24e5b41, installed in an environment of its own on first use."""
    environment = DATA / "first-release"
    command = environment / "bin" / "maritime-sql"
    if not command.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        install = ["-m", "pip", "install", "--quiet", f"git+file://{ROOT}@24e5b41"]
        subprocess.run([environment / "bin" / "python", *install], check=True)
    return [str(command)]
