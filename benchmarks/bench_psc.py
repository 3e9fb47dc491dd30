"""`psc rules` against Polars with pyfim, and the other PSC commands against the first release."""

import shutil
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.harness import (
    DATA,
    PEERS,
    ROOT,
    SHARED,
    check_equal,
    digest,
    first_release,
    ours,
    python,
    report,
    row,
    side_by_side,
    timed,
)

TOKYO = SHARED / "data/psc/tokyo_mou_detentions.parquet"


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


def emptied(name: str) -> Path:
    shutil.rmtree(DATA / name, ignore_errors=True)
    return DATA / name


def compare(name: str, source: Path, *, is_loaded: bool = False) -> None:
    """The peer reads the file. So does `psc rules`, unless the file `is_loaded` into its store first."""
    out, peer_out = emptied("psc_out"), DATA / "psc_peer.parquet"
    if is_loaded:
        timed(ours("load", "psc", source, "--out", out, "--quiet"))
    files = [] if is_loaded else [source]
    for level in ("category", "code"):
        job = f"psc rules, {name}, {level}"
        our, peer = side_by_side(
            ours("psc", "rules", *files, "--level", level, "--out", out, "--quiet"),
            python(PEERS / "psc_polars_fim.py", source, level, peer_out),
        )
        check_equal(job, stored_rules(out / "psc" / "rules.parquet"), stored_rules(peer_out))
        report(job, our, "Polars and pyfim", peer)


def generated(inspections: int, seed: int) -> None:
    compare(f"{inspections:,} synthetic inspections", synthetic(inspections, seed))


def against_first_release() -> None:
    source = synthetic(2_000_000, 3)
    asked = ["--ship-type", "bulk carrier", "--found", "07105"]
    for command, options, table, compared in [
        ("load psc", [], "deficiencies", "t"),
        ("psc profile", [], "profile", "dimension, value, inspections, deficiencies, detentions"),
        ("psc suggest", asked, "suggestions", "rank, item, score"),
    ]:
        job, outs = f"{command}, 2,000,000 synthetic inspections", [emptied("psc_out"), emptied("psc_first")]
        arguments = [*command.split(), source, *options, "--quiet", "--out"]
        our, first = side_by_side(
            ours(*arguments, outs[0]), [*first_release(), *arguments, outs[1]], rounds=1
        )
        check_equal(job, *(digest(f"'{out}/psc/{table}.parquet'", compared=compared) for out in outs))
        report(job, our, "The first release", first)


def largest() -> None:
    """The two commands that need most memory, with their defaults, on 6 million rows."""
    source = synthetic(2_200_000, 5)
    for command in ("psc rules --level code", "psc suggest --evaluate"):
        row(f"{command}, 2,200,000 synthetic inspections", timed(ours(*command.split(), source, "--quiet")))


JOBS = {
    "psc_million": partial(generated, 1_000_000, 1),
    "psc_untuned": partial(generated, 1_500_000, 7),
    "psc_first_release": against_first_release,
    "psc_largest": largest,
    "psc_tokyo": partial(compare, "Tokyo detentions", TOKYO),
    "psc_tokyo_loaded": partial(compare, "Tokyo detentions from a store", TOKYO, is_loaded=True),
}
