"""69 million rows under a 2 GB limit, beside a tenth of them and beside an unlimited run."""

import shutil
from functools import partial

import duckdb

from benchmarks.harness import DATA, check_equal, ours, scaled_ais, timed

LIMIT = ("--memory-limit", "2GB")

# Ten times the weeks needs ten times the count to ask the same question.
COMMANDS = {
    "load": lambda weeks: ("load", "ais"),
    "trips": lambda weeks: ("trips",),
    "cooccur": lambda weeks: ("cooccur", "--min-count", 50 * weeks),
    "clusters": lambda weeks: ("clusters", "--distance", "200m"),
    "encounters": lambda weeks: ("encounters", "--port-distance", "3km"),
}


def digest(folder):
    """Each table's number of rows, and a hash of them that ignores their order."""
    query = "SELECT count(*), sum(hash(t)) FROM read_parquet($path) AS t"
    return {
        path.name: duckdb.execute(query, {"path": str(path)}).fetchall()
        for path in folder.glob("*/*.parquet")
    }


def run(name, weeks, *limit):
    out = DATA / "scale_out"
    shutil.rmtree(out, ignore_errors=True)
    timing = timed(ours(*COMMANDS[name](weeks), scaled_ais(10, weeks), "--out", out, *limit))
    return timing, digest(out)


def compare(name):
    (small, _), (large, limited_rows) = run(name, 4, *LIMIT), run(name, 40, *LIMIT)
    free, free_rows = run(name, 40)
    check_equal(name, limited_rows, free_rows)
    cells = [f"{each.seconds:.1f} s, {each.peak_mb:,.0f} MB" for each in (small, large, free)]
    print(f"| `{name}` | {' | '.join(cells)} | {large.seconds / small.seconds:.1f}x |", flush=True)


JOBS = {name: partial(compare, name) for name in COMMANDS}
