"""Finds the results that were computed before their input last changed."""

from collections.abc import Mapping
from typing import NamedTuple

from maritime_sql.results.datasets import ACCIDENTS, AIS, DATASETS, LOADED_TABLES, PORTS, PSC, Dataset
from maritime_sql.results.provenance import files_digest
from maritime_sql.results.record import Run
from maritime_sql.results.store import Store

# Version 0.1 did not record which loaded data a run read.
_READ_BY_VERSION_0_1: Mapping[str, tuple[Dataset, ...]] = {
    "trips": (AIS, PORTS),
    "clusters": (AIS, PORTS),
    "encounters": (AIS, PORTS),
    "cooccur": (AIS,),
    "psc": (PSC,),
    "accidents": (ACCIDENTS,),
}


class Stale(NamedTuple):
    run: Run
    changed: list[str]
    """What has changed since, such as "the loaded AIS"."""


def stale_runs(store: Store, *, is_exact: bool = True, source: Store | None = None) -> list[Stale]:
    """The analyses in `store` whose input has changed. The loaded data is that of `source`, if it is given.

    Without `is_exact`, no large table is scanned, and another program's change of a value may go unseen.
    """
    found = [
        Stale(run, changed_inputs(run, store, source, is_exact=is_exact))
        for run in store.standing_runs()
        if not run.is_load
    ]
    return [stale for stale in found if stale.changed]


def stale_sentences(store: Store, *, is_exact: bool = False) -> list[str]:
    commands: dict[str, list[str]] = {}
    for run, changed in stale_runs(store, is_exact=is_exact):
        commands.setdefault(" and ".join(changed), []).append(f"`{run.command}`")
    return [
        f"The results of {', '.join(names)} are stale: they are older than {changed}. "
        "Run `maritime-sql refresh` on this store to bring them up to date."
        for changed, names in commands.items()
    ]


def changed_inputs(run: Run, store: Store, source: Store | None, *, is_exact: bool = True) -> list[str]:
    if not run.provenance:
        loaded_since = {later.command for later in store.runs if later.finished_ts > run.finished_ts}
        read = _READ_BY_VERSION_0_1.get(run.schema, ()) if read_loaded_data_in_version_0_1(run) else ()
        return [f"the loaded {dataset.noun}" for dataset in read if dataset.command in loaded_since]
    source = source if run.provenance.get("store") else store
    changed = [
        f"the loaded {dataset.noun}"
        for dataset in DATASETS
        if source and _has_changed(dataset, run.provenance["digests"], source, is_exact)
    ]
    changed += [
        f"the table {name}"
        for name, digest in run.provenance["digests"].items()
        if source and digest and name not in LOADED_TABLES and name in source.sources
        if not source.has_digest(name, digest, is_exact=is_exact)
    ]
    files = run.provenance["files"]
    if files["digest"] and files_digest(files["paths"], files["stores"]) not in (None, files["digest"]):
        changed.append("their input files")
    return changed


def read_loaded_data_in_version_0_1(run: Run) -> bool:
    """Its only files were then those that options such as `--ports` named."""
    named = [value for value in run.parameters.values() if isinstance(value, str)]
    return not run.parameters.get("state") and all(
        each["path"] in named for each in run.inputs if "path" in each
    )


def _has_changed(dataset: Dataset, digests: Mapping[str, str | None], source: Store, is_exact: bool) -> bool:
    read = {name: digests[name] for name in dataset.tables if name in digests}
    if not read:
        return False
    if not dataset.is_in(source):
        return any(read.values()) and any(run.command == dataset.command for run in source.runs)
    return any(
        digest is None or name not in source.sources or not source.has_digest(name, digest, is_exact=is_exact)
        for name, digest in read.items()
    )
