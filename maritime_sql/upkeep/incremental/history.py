"""Reads from a store's runs whether rows were only added since an analysis, and from which time on."""

from datetime import datetime

from maritime_sql import __version__
from maritime_sql.results.datasets import AIS, PORTS
from maritime_sql.results.provenance import files_digest
from maritime_sql.results.record import Run
from maritime_sql.results.staleness import changed_inputs
from maritime_sql.results.store import Store, added_up

_POSITIONS = AIS.tables[0]
_CLOCK_OPTIONS = {"step", "max_gap", "synthetic"}


def first_change(store: Store, earlier: Run) -> datetime | None:
    """The time of the earliest fix that is new since the run. None if more than that has changed."""
    provenance = earlier.provenance
    if earlier.version != __version__ or provenance.get("source") != [] or provenance.get("store"):
        return None
    files = provenance["files"]
    has_same_ports = all(
        (store.digest(name) if PORTS.is_in(store) else None) == digest
        for name, digest in provenance["digests"].items()
        if name in PORTS.tables
    )
    if not has_same_ports or files_digest(files["paths"], files["stores"]) != files["digest"]:
        return None
    if earlier.facts.get("selection") or not all(name in store.sources for name in earlier.tables):
        return None
    return _first_added(store, earlier) if earlier.command == "trips" else _first_in_trips(store, earlier)


def _first_added(store: Store, earlier: Run) -> datetime | None:
    """Digests add up, so they show whether the loads since account for all that has changed."""
    loads = [
        added
        for run in store.runs
        if run.finished_ts > earlier.finished_ts and (added := run.provenance.get("added_positions"))
    ]
    parts = [earlier.provenance["digests"].get(_POSITIONS) or "0:0", *(added["digest"] for added in loads)]
    if not loads or added_up(parts) != store.digest(_POSITIONS):
        return None
    return min(datetime.fromisoformat(added["first_ts"]) for added in loads)


def _first_in_trips(store: Store, earlier: Run) -> datetime | None:
    """Groups and encounters take their stops, ports and trips from the stored results of `trips`.

    Those must be up to date, made with the same options, and only extended since this analysis last ran.
    """
    runs = [run for run in store.runs if run.command == "trips"]
    if not runs or not runs[-1].provenance or changed_inputs(runs[-1], store, None):
        return None
    theirs, ours = runs[-1].provenance["options"], earlier.provenance["options"]
    if any(theirs[name] != ours[name] for name in theirs.keys() & ours.keys() - _CLOCK_OPTIONS):
        return None
    times: list[datetime] = []
    for run in reversed(runs):
        if times and run.provenance.get("digests") == earlier.provenance["digests"]:
            return min(times)
        if not (since := run.provenance.get("updated_from_ts")):
            break
        times.append(datetime.fromisoformat(since))
    return None
