"""`psc rules` from file to stored rules, against Polars with pyfim."""

from functools import partial
from pathlib import Path

import duckdb

from benchmarks.harness import (
    DATA,
    PEERS,
    ROOT,
    SHARED,
    check_equal,
    ours,
    python,
    report,
    side_by_side,
    timed,
)


def synthetic(inspections: int, seed: int) -> Path:
    path = DATA / f"psc_{inspections}_seed{seed}.parquet"
    if not path.exists():
        partial_path = path.with_suffix(".partial")
        generator = ROOT / "fixtures" / "make_psc.py"
        timed(python(generator, partial_path, "--inspections", inspections, "--seed", seed))
        partial_path.replace(path)
    return path


def stored_rules(path: Path) -> list[tuple[object, ...]]:
    columns = "antecedent, consequent, count, antecedent_count"
    return sorted(duckdb.read_parquet(str(path)).select(columns).fetchall())


def compare(name: str, source: Path) -> None:
    out, peer_out = DATA / "psc_out", DATA / "psc_peer.parquet"
    for level in ("category", "code"):
        job = f"psc rules, {name}, {level}"
        our, peer = side_by_side(
            ours("psc", "rules", source, "--level", level, "--out", out, "--quiet"),
            python(PEERS / "psc_polars_fim.py", source, level, peer_out),
        )
        check_equal(job, stored_rules(out / "psc" / "rules.parquet"), stored_rules(peer_out))
        report(job, our, "Polars and pyfim", peer)


def generated(inspections: int, seed: int) -> None:
    compare(f"{inspections:,} synthetic inspections", synthetic(inspections, seed))


JOBS = {
    "psc_million": partial(generated, 1_000_000, 1),
    "psc_untuned": partial(generated, 1_500_000, 7),
    "psc_tokyo": partial(compare, "Tokyo detentions", SHARED / "data/psc/tokyo_mou_detentions.parquet"),
}
