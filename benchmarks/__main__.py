"""Run the named suites, or all: `python -m benchmarks cooccur psc`. `suite:job` runs one job."""

import compileall
import sys
from importlib import import_module

from benchmarks.harness import DATA, ROOT, SharedFileMissingError

DATA.mkdir(exist_ok=True)
# An installed package has its bytecode, as the peers do; a checkout may not.
compileall.compile_dir(ROOT / "maritime_sql", quiet=1)
suites = sorted(path.stem.removeprefix("bench_") for path in (ROOT / "benchmarks").glob("bench_*.py"))
for asked in sys.argv[1:] or suites:
    suite, _, only = asked.partition(":")
    print(f"\n{asked}")
    for name, job in import_module(f"benchmarks.bench_{suite}").JOBS.items():
        if only in ("", name):
            try:
                job()
            except SharedFileMissingError as missing:
                print(f"{name}: left out the rest, which needs {missing}")
