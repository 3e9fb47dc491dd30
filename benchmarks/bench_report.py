"""The report on the China data: the time to write it, its size, and the time to open it in Chromium.

There is no peer. The limits are 15 MB, and 3 s until the last figure is drawn.
"""

import shutil
import statistics
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import DATA, SHARED, ours, row, side_by_side, timed

CHINA = SHARED / "data/ais/china_fishing.parquet"
LIMIT_MB, LIMIT_S = 15, 3

USUAL = [
    ["load", "ais"],
    ["trips", "--step", "10min"],
    ["cooccur", "--min-count", 20],
    ["clusters", "--step", "10min", "--min-duration", "1h"],
    ["encounters"],
]
# With ships at rest too, sets and groups run to dozens of ships.
CROWDED = [
    ["load", "ais"],
    ["cooccur", "--min-count", 20, "--min-speed", 0, "--cell", "0.0026,0.0034"],
    ["clusters", "--step", "10min", "--min-duration", "1h", "--min-speed", 0],
    ["encounters", "--port-distance", "2km"],
]


def opening_s(page: Path, rounds: int = 3) -> float:
    """From asking for the page to its last figure, each time in a new browser."""
    from playwright.sync_api import sync_playwright

    times_s = []
    with sync_playwright() as driver:
        for _ in range(rounds):
            with driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
                tab = browser.new_page(viewport={"width": 1280, "height": 900})
                started_s = time.perf_counter()
                tab.goto(page.as_uri())
                tab.wait_for_function("() => document.body.dataset.drawn", polling=20)
                times_s.append(time.perf_counter() - started_s)
                if tab.locator("figure:has(svg)").count() != tab.locator("figure").count():
                    raise SystemExit(f"{page}: a figure was not drawn")
    return statistics.median(times_s)


def china(name: str, commands: list[list[object]]) -> None:
    out = DATA / f"report_{name}"
    if not (out / "report.html").exists():
        for command in commands:
            timed(ours(*command, CHINA, "--out", out))
    (writing,) = side_by_side(ours("report", "--out", out))
    size_mb, seconds = (out / "report.html").stat().st_size / 1e6, opening_s(out / "report.html")
    verdict = "within" if size_mb < LIMIT_MB and seconds < LIMIT_S else "OVER"
    page = f"page of {size_mb:.1f} MB, all drawn in {seconds:.2f} s"
    row(f"Report, China, {name} results", writing, "none", page, f"{verdict} {LIMIT_MB} MB and {LIMIT_S} s")


JOBS = {"usual": partial(china, "usual", USUAL), "crowded": partial(china, "crowded", CROWDED)}
