"""`cache`: shows the space that a store's cache takes, and frees it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.options.upkeep import CacheOptions
from maritime_sql.results.cache import limit_bytes, measured, trim
from maritime_sql.results.result import Findings, Preview, Result
from maritime_sql.results.run import run, with_keywords_of
from maritime_sql.results.stores import check_exists, stores_of
from maritime_sql.units import size_bytes


@with_keywords_of(CacheOptions)
def cache(**given: Any) -> Result:
    """List what a store keeps for reuse, as the table `entries`. `clear` and `limit` free it."""
    options = CacheOptions.from_given(given)
    path = Path(options.db or options.out or "")
    check_exists(path)
    if not options.clear and options.limit is None:
        options = replace(options, from_=path)
        options.db = options.out = None
    return run(_cache, None, options, command="cache", is_stored=False)


def _cache(runner: DuckRunner, _: object, options: CacheOptions) -> Findings:
    store = stores_of(runner).sources[0]
    before_bytes = sum(measured(store).values())
    if options.limit is not None:
        store.state["cache_limit_bytes"] = size_bytes(options.limit)
        store.save_state()
    most_bytes = limit_bytes(store)
    if options.clear or options.limit is not None:
        trim(store, 0 if options.clear else most_bytes)
    entries = measured(store)
    used_bytes = sum(entries.values())
    summary = [
        f"The cache of {store} takes {_megabytes(used_bytes)}, and may grow to {_megabytes(most_bytes)}."
    ]
    if options.clear or used_bytes < before_bytes:
        summary.append(f"Gave {_megabytes(store.shrink(keeps_cache=bool(entries)))} back to the disk.")
    rows = [(entry.name.replace("_", " "), size, entry.last_used_ts) for entry, size in entries.items()]
    selects = [f"SELECT {', '.join(map(literal, row))}" for row in rows]
    empty = (
        "SELECT '' AS content, CAST(0 AS BIGINT) AS size_bytes, TIMESTAMP 'epoch' AS last_used_ts WHERE FALSE"
    )
    listed = runner.query("entries", "\nUNION ALL\n".join([empty, *selects]))
    shown = 'SELECT content, size_bytes / 1e6 AS "Size (MB)", last_used_ts FROM {listed}'
    preview = Preview("Kept for reuse", runner.query("shown_entries", shown, listed=listed))
    facts = {"size_bytes": used_bytes, "limit_bytes": most_bytes}
    return Findings("cache", {"entries": listed}, summary, [preview], facts=facts, conclusion=summary[0])


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
