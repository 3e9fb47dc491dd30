"""Refreshes `trips`, `clusters` and `encounters` from the recent fixes alone.

The analysis runs unchanged on a window of the loaded AIS, and the stored results before that window are
joined to what it finds. Whenever that might not equal a full run, the window grows, or the analysis reads
everything.
"""

from collections.abc import Callable
from contextlib import suppress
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
) -> Findings:
    """What `analyse` finds in all of the loaded AIS. If it can, it reads only the recent fixes."""
    stores = stores_of(runner)
    changed_ts = first_change(stores.destinations[0], earlier) if earlier.command in _WINDOWS else None
    if changed_ts is None:
        return analyse()
    reason = "a recent result began too long ago"
    try:
        window = _WINDOWS[earlier.command](runner, stores.destinations[0], earlier, options, changed_ts)
        for _ in range(_MOST_ATTEMPTS):
            stores.window = window.opened()
            with suppress(WindowTooShortError):
                findings = window.finished(analyse())
                stores.noted["updated_from_ts"] = changed_ts.isoformat()
                return findings
    except NeedsEverythingError as error:
        (reason,) = error.args
    finally:
        stores.window = None
    stores.splices.clear()
    stores.noted["why_in_full"] = reason
    return analyse()
