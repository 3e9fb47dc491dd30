"""The report: the time to write it, its size, and in Chromium the time to open it and to show a selection.

There is no peer. The limits are 15 MB, 3 s until the last chart is drawn, and 0.2 s for a selection.
"""

import shutil
import statistics
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks.harness import DATA, SHARED, ours, row, scaled_ais, timed

CHINA = SHARED / "data/ais/china_fishing.parquet"
LIMIT_MB, LIMIT_OPENING_S, LIMIT_SELECTION_S = 15, 3, 0.2

# The largest and the last of each kind, so that neither a crowd nor a late row is spared.
LINKS = """
    SELECT unnest(['#set=' || arg_max(itemset_id, size), '#set=' || arg_max(itemset_id, count)])
    FROM read_parquet($store || '/cooccur/itemsets.parquet')
    UNION ALL SELECT '#group=' || arg_max(group_id, size)
    FROM read_parquet($store || '/clusters/groups.parquet')
    UNION ALL SELECT '#encounter=' || max(encounter_id)
    FROM read_parquet($store || '/encounters/encounters.parquet')
    UNION ALL SELECT '#gap=' || max(gap_id) FROM read_parquet($store || '/events/gaps.parquet')
    UNION ALL SELECT unnest(['#trip=' || max(trip_id), '#ship=' || url_encode(mode(vessel_id))])
    FROM read_parquet($store || '/trips/trips.parquet')
"""
# From a click on a link to the frame after it, and the number of tracks that the explorer then shows.
SELECT = """async (href) => {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  const started = performance.now();
  link.click();
  await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  const tracks = document.querySelectorAll("#explorer:not([hidden]) path.track").length;
  return [(performance.now() - started) / 1000, tracks];
}"""


class Visit(NamedTuple):
    ready_s: float
    drawn_s: float
    slowest_selection_s: float


def visit(page: Path, links: list[str]) -> Visit:
    """In a new browser."""
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        tab = browser.new_page(viewport={"width": 1280, "height": 900})
        started_s, opening_s = time.perf_counter(), []
        tab.goto(page.as_uri())
        for state in ("ready", "drawn"):
            tab.wait_for_function(f"() => document.body.dataset.{state}", polling=20)
            opening_s.append(time.perf_counter() - started_s)
        selections = [tab.evaluate(SELECT, link) for link in links]
    if not all(tracks for _, tracks in selections):
        raise SystemExit(f"{page}: one of {links} showed no track")
    return Visit(*opening_s, max(seconds for seconds, _ in selections))


def measure(name: str, source: Path, min_count: int) -> None:
    store = DATA / f"explorer_{name}"
    if not (store / "events").exists():
        timed(ours("load", "ais", source, "--out", store))
        for command in (
            ["trips"],
            ["cooccur", "--min-count", min_count],
            ["clusters"],
            ["encounters"],
            ["events"],
        ):
            timed(ours(*command, "--out", store))
    writing = timed(ours("report", "--out", store))
    page = store / "report.html"
    links = [link for (link,) in duckdb.execute(LINKS, {"store": str(store)}).fetchall() if link]
    ready_s, drawn_s, selection_s = map(
        statistics.median, zip(*(visit(page, links) for _ in range(3)), strict=True)
    )
    size_mb = page.stat().st_size / 1e6
    is_within = size_mb < LIMIT_MB and drawn_s < LIMIT_OPENING_S and selection_s < LIMIT_SELECTION_S
    row(
        f"Report, {name}",
        writing,
        "none",
        f"{size_mb:.1f} MB, usable in {ready_s:.2f} s, drawn in {drawn_s:.2f} s, "
        f"selection in {selection_s:.2f} s",
        f"{'within' if is_within else 'OVER'} {LIMIT_MB} MB, {LIMIT_OPENING_S} s and {LIMIT_SELECTION_S} s",
    )


JOBS = {
    "china": partial(measure, "China", CHINA, 10),
    "synthetic": lambda: measure("synthetic", scaled_ais(2, 2), 30),
}
