"""The groups of one span of steps, as if nothing came before or after it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import pyarrow

from maritime_sql.analyses.clusters.tracker.arrays import to_numpy
from maritime_sql.analyses.clusters.tracker.changes import Runs, changes_of, runs_of, separate_fleets
from maritime_sql.analyses.clusters.tracker.cliques import clique_groups
from maritime_sql.analyses.clusters.tracker.connected import connected_groups
from maritime_sql.analyses.clusters.tracker.groups import as_table, no_groups
from maritime_sql.analyses.clusters.tracker.terms import Thresholds, TooManyError

_GROUPS_AT_ONCE = 20_000


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """The tracker makes millions of lists and no cycle. The collector would take a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def track_shard(links: pyarrow.Table, thresholds: Thresholds) -> pyarrow.Table:
    """Find the groups in `links(ship_a, ship_b, block_start, bits)`, where ship_a < ship_b are integers.

    Bit i says that the two are linked at step `block_start + i`; no step of a pair is given twice.
    The result has `groups.SCHEMA`.
    """
    columns = (to_numpy(links[name]) for name in ("ship_a", "ship_b", "block_start", "bits"))
    runs = runs_of(*columns)
    tables, room = [no_groups()], thresholds.max_groups
    for kind in thresholds.kinds:
        # A flock lasts long enough only if each of its links does. With that much taken off every run, all
        # that is left is a result. A convoy can live on brief links, so it has no such short cut.
        taken = thresholds.min_steps if kind == "clique" else 0
        lasting = Runs(runs.a, runs.b, runs.start, runs.stop - taken).where(runs.stop - taken > runs.start)
        search = clique_groups if kind == "clique" else connected_groups
        for ships, own_runs in separate_fleets(lasting, thresholds.min_size):
            groups = search(len(ships), changes_of(own_runs), thresholds)
            try:
                while some := [
                    (who, start, end + taken) for who, start, end in islice(groups, _GROUPS_AT_ONCE)
                ]:
                    tables.append(as_table(kind, some, ships))
                    if (room := room - len(some)) < 0:
                        raise TooManyError("max_groups", some[-1][0].bit_length() - 1, some[-1][2])
            except TooManyError as error:
                raise TooManyError(error.limit, int(ships[error.ship]), error.step) from None
    return pyarrow.concat_tables(tables)
