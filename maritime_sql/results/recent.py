"""What lets `refresh` run an analysis on the recent fixes alone. In any other run, these calls do nothing.

`maritime_sql.upkeep.incremental` has the other side.
"""

from collections.abc import Iterable, Mapping

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.results.stores import stores_of


def with_earlier_stops(runner: Runner, stops: Table, vessels: Table) -> Table:
    """The stops of all time, as `(track_no, start_s, end_s, lon, lat)`, to find harbours from."""
    window = stores_of(runner).window
    return window.all_stops(stops, vessels) if window else stops


def with_earlier_results(runner: Runner, tables: Mapping[str, Table], facts: Iterable[str]) -> Outputs:
    """The tables as a run on all the fixes would have them. Sum them up only after this.

    `facts` names those that the analysis has gathered so far, which are of the recent fixes alone.
    """
    window = stores_of(runner).window
    return Outputs(window.completed(tables, facts) if window else tables)
