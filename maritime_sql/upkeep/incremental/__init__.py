"""Refreshes `trips`, `clusters` and `encounters` from the recent fixes alone.

The analysis runs unchanged on a window of the loaded AIS, and the stored results before that window are
joined to what it finds. Whenever that might not equal a full run, the window grows, or the analysis reads
everything.
"""

from collections.abc import Callable
from typing import Any

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings
from maritime_sql.results.stores import stores_of
from maritime_sql.upkeep.incremental.clusters import ClustersWindow
from maritime_sql.upkeep.incremental.encounters import EncountersWindow
from maritime_sql.upkeep.incremental.history import first_change
from maritime_sql.upkeep.incremental.trips import TripsWindow
from maritime_sql.upkeep.incremental.window import NeedsEverythingError, Window, WindowTooShortError

_WINDOWS: dict[str, type[Window]] = {
    "trips": TripsWindow,
    "clusters": ClustersWindow,
    "encounters": EncountersWindow,
}
_MOST_ATTEMPTS = 4


def updated_findings(
    runner: DuckRunner, earlier: Run, options: Any, analyse: Callable[[], Findings]
) -> Findings | None:
    """What `analyse` would find in all of the loaded AIS. None if only a full run can tell."""
    stores = stores_of(runner)
    store = stores.destinations[0]
    changed_ts = first_change(store, earlier) if earlier.command in _WINDOWS else None
    if changed_ts is None:
        return None
    try:
        window = _WINDOWS[earlier.command](runner, store, earlier, options, changed_ts)
        for _ in range(_MOST_ATTEMPTS):
            stores.window = window.opened()
            try:
                return window.finished(analyse())
            except WindowTooShortError:
                continue
    except NeedsEverythingError:
        pass
    finally:
        stores.window = None
    stores.splices.clear()
    stores.noted.pop("updated_from_ts", None)
    stores.tracks = None
    return None
