"""Settings that a store keeps from its first analysis, so that more data does not change earlier results."""

from collections.abc import Callable
from typing import TypeVar, cast

from maritime_sql.engine.runner import Runner
from maritime_sql.results.datasets import AIS
from maritime_sql.results.stores import stores_of

T = TypeVar("T")


def remembered(runner: Runner, name: str, choose: Callable[[], T]) -> T:
    """The value that an earlier run on the loaded AIS chose, or else a new one, which must be fit for JSON.

    `load ais --replace` makes a store forget. A run on files always chooses anew.
    """
    stores = stores_of(runner)
    if not stores.has_read_ais or stores.read_from is None:
        return choose()
    if name not in stores.choices:
        loads = [run for run in stores.read_from.standing_runs() if run.command == AIS.command]
        source = str(stores.read_from.path and stores.read_from.path.resolve())
        runs = [run for run in stores.read_from.runs if not run.provenance.get("store")]
        runs += [
            run
            for store in stores.destinations
            for run in store.runs
            if run.provenance.get("store") == source
        ]
        earlier = [
            run.provenance["choices"][name]
            for run in runs
            if name in run.provenance.get("choices", {})
            and not (loads and run.finished_ts < loads[0].finished_ts)
        ]
        stores.choices[name] = earlier[0] if earlier else choose()
    return cast(T, stores.choices[name])
