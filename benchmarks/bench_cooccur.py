"""`cooccur` and `rules` beside Borgelt's C miners and mlxtend."""

from functools import partial

import duckdb

from benchmarks.harness import (
    DATA,
    PEERS,
    SHARED,
    check_equal,
    ours,
    python,
    report,
    scaled_ais,
    side_by_side,
)

BARE = "--no-clean --min-speed 0 --min-slots 1 --cell 0.0026,0.0034 --no-rules --no-details".split()  # noqa: SIM905
CHINA = SHARED / "data/ais/china_fishing.parquet"
OUT, PEER_OUT = DATA / "out", DATA / "peer.parquet"


def itemsets(path):
    query = "SELECT list_sort(items::VARCHAR[]), count FROM read_parquet($path) ORDER BY ALL"
    return duckdb.execute(query, {"path": str(path)}).fetchall()


def compare(job, schema, our_command, peer_name, peer_command, rounds=3):
    our, peer = side_by_side(our_command, peer_command, rounds=rounds)
    check_equal(job, itemsets(OUT / schema / "itemsets.parquet"), itemsets(PEER_OUT))
    report(job, our, peer_name, peer)


def bare(source, min_count, kind):
    return ours("cooccur", source, *BARE, "--min-count", min_count, "--itemsets", kind, "--out", OUT)


def beside_eclat(name, source, min_count, kind):
    peer = python(SHARED / "peers/cooccur_polars_fim.py", source, PEER_OUT, min_count, kind)
    job = f"`cooccur` bare, {name}, count {min_count}, {kind}"
    compare(job, "cooccur", bare(source, min_count, kind), "Polars and pyfim", peer)


def beside_mlxtend():
    source = scaled_ais(10, 4)
    peer = python(PEERS / "cooccur_pandas_mlxtend.py", source, PEER_OUT, 100)
    job = "`cooccur` bare, 6.9 M rows, count 100, all"
    compare(job, "cooccur", bare(source, 100, "all"), "pandas and mlxtend", peer, rounds=1)


def beside_bare(name, source, min_count, kind):
    default = ours("cooccur", source, "--min-count", min_count, "--out", OUT)
    full, stripped = side_by_side(default, bare(source, min_count, kind))
    report(f"`cooccur` with its defaults, {name}, count {min_count}", full, "our bare run", stripped)


def fimi(library):
    for name, min_count in (("chess", 1918), ("mushroom", 813), ("retail", 44)):
        source = SHARED / f"data/fimi/{name}.dat.gz"
        our = ours("rules", source, "--baskets", "--min-count", min_count, "--no-rules", "--out", OUT)
        peer = python(PEERS / "baskets.py", library, source, PEER_OUT, min_count)
        job = f"`rules` {name}, count {min_count}, sets only"
        compare(job, "rules", our, library, peer, rounds=3 if library == "pyfim" else 1)


def start_up():
    our, bare_python = side_by_side(ours("--help"), python("-c", "import typer"), rounds=9)
    report("`--help`", our, "`import typer`", bare_python)


JOBS = {
    "paper": lambda: beside_eclat("6.9 M rows", scaled_ais(10, 4), 100, "all"),
    "china": partial(beside_eclat, "China", CHINA, 20, "closed"),
    "untuned": lambda: beside_eclat("8.3 M rows, another seed", scaled_ais(6, 8, seed=41), 150, "closed"),
    "brest": partial(beside_eclat, "Brest", SHARED / "data/ais/brest.parquet", 40, "closed"),
    "default": lambda: beside_bare("6.9 M rows", scaled_ais(10, 4), 100, "all"),
    "default-china": partial(beside_bare, "China", CHINA, 20, "closed"),
    "mlxtend": beside_mlxtend,
    "fimi": partial(fimi, "pyfim"),
    "fimi-mlxtend": partial(fimi, "mlxtend"),
    "help": start_up,
}
