"""69 million rows under a 2 GB limit, beside a tenth of them and beside an unlimited run."""

import shutil
from functools import partial

from benchmarks.harness import DATA, check_equal, digest, ours, row, scaled_ais, timed

LIMIT = ("--memory-limit", "2GB")

# Ten times the weeks needs ten times the count to ask the same question.
COMMANDS = {
    "load": lambda weeks: ("load", "ais"),
    "trips": lambda weeks: ("trips",),
    "cooccur": lambda weeks: ("cooccur", "--min-count", 50 * weeks),
    "clusters": lambda weeks: ("clusters", "--distance", "200m"),
    "encounters": lambda weeks: ("encounters", "--port-distance", "3km"),
}


def run(name, weeks, *limit):
    out = DATA / "scale_out"
    shutil.rmtree(out, ignore_errors=True)
    timing = timed(ours(*COMMANDS[name](weeks), scaled_ais(10, weeks), "--out", out, *limit))
    return timing, {path.name: digest(f"'{path}'") for path in out.glob("*/*.parquet")}


def compare(name):
    (small, _), (large, limited_rows) = run(name, 4, *LIMIT), run(name, 40, *LIMIT)
    free, free_rows = run(name, 40)
    check_equal(name, limited_rows, free_rows)
    row(f"`{name}`", small, large, free, f"{large.seconds / small.seconds:.1f}x")


JOBS = {name: partial(compare, name) for name in COMMANDS}
