"""Decides which analyses `refresh` repeats, and with which input and options."""

from pathlib import Path
from typing import Any, NamedTuple

from maritime_sql.catalog import COMMANDS, options_class
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.upkeep import RefreshOptions
from maritime_sql.results.datasets import LOADED_TABLES
from maritime_sql.results.provenance import RUN_OPTIONS
from maritime_sql.results.record import Run
from maritime_sql.results.staleness import changed_inputs, read_loaded_data_in_version_0_1
from maritime_sql.results.store import Store
from maritime_sql.results.stores import store_to_read


class Repeat(NamedTuple):
    """An analysis to run again."""

    run: Run
    source: list[str] | None
    """Its files; an empty list for loaded data. None if it cannot be repeated."""
    options: dict[str, Any]
    origin: Path | None
    """The store with the loaded data, if that is another one."""


def planned_repeats(runner: DuckRunner, options: RefreshOptions) -> list[Repeat]:
    """With `--from`, these include the analyses of that store that the refreshed one lacks."""
    path = Path(options.db or options.out or "")
    stores: dict[Path, Store] = {}

    def opened(path: Path) -> Store:
        return stores.get(path) or stores.setdefault(path, store_to_read(runner, path))

    given = Path(options.from_).resolve() if options.from_ else None
    try:
        runs = _analyses(opened(path)) if path.exists() or not given else {}
        repeats: list[Repeat] = []
        # An analysis of a query may read other results, and the refresh of groups and encounters reads trips.
        for run in sorted(runs.values(), key=lambda run: (bool(_results_read(run)), run.command != "trips")):
            recorded = run.provenance.get("store")
            origin = given or (Path(recorded) if recorded else None)
            source = opened(origin) if origin and origin.exists() else None
            follows = any(_results_read(run) & set(repeat.run.tables) for repeat in repeats)
            if options.rebuild or follows or changed_inputs(run, opened(path), source):
                repeats.append(_repeat(run, origin))
        lacking = _analyses(opened(given)).values() if given else ()
        return repeats + [_repeat(run, given) for run in lacking if run.command not in runs]
    finally:
        for store in stores.values():
            store.close()


def _analyses(store: Store) -> dict[str, Run]:
    known = {command.name for command in COMMANDS}
    return {run.command: run for run in store.standing_runs() if not run.is_load and run.command in known}


def _results_read(run: Run) -> set[str]:
    return set(run.provenance.get("digests", ())) - set(LOADED_TABLES)


def _repeat(run: Run, origin: Path | None) -> Repeat:
    command = next(command for command in COMMANDS if command.name == run.command)
    if run.provenance:
        source, recorded = run.provenance["source"], run.provenance["options"]
    else:
        source, recorded = [] if read_loaded_data_in_version_0_1(run) else None, _options_of_version_0_1(run)
    known = options_class(command).__dataclass_fields__.keys() - RUN_OPTIONS
    return Repeat(run, source, {name: value for name, value in recorded.items() if name in known}, origin)


def _options_of_version_0_1(run: Run) -> dict[str, Any]:
    """That version recorded some values that it chose from the data as if they had been given."""
    options = dict(run.parameters)
    for given, chosen in (("min_count", "min_support"), ("divisions", "cell")):
        if run.command == "cooccur" and options.get(given):
            del options[chosen]
    return options
