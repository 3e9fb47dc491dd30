"""The groups of one shard of time, as if nothing came before or after it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import pyarrow

from maritime_sql.analyses.clusters.tracker.arrays import to_numpy
from maritime_sql.analyses.clusters.tracker.changes import Spans, changes_of, independent_batches, spans_of
from maritime_sql.analyses.clusters.tracker.cliques import clique_groups
from maritime_sql.analyses.clusters.tracker.common import Thresholds, TooManyError
from maritime_sql.analyses.clusters.tracker.connected import connected_groups
from maritime_sql.analyses.clusters.tracker.groups import as_table, no_groups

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
    """Find the groups in `links(track_a, track_b, block_start, bits)`, where track_a < track_b are integers.

    Bit i says that the two are linked at tick `block_start + i`; no tick of a pair is given twice.
    The result has `groups.SCHEMA`.
    """
    columns = (to_numpy(links[name]) for name in ("track_a", "track_b", "block_start", "bits"))
    spans = spans_of(*columns)
    tables, room = [no_groups()], thresholds.max_groups
    for kind in thresholds.kinds:
        # A flock lasts long enough only if each of its links does. If that much is taken off the end of every
        # link, each clique that is left is a result. The links of a convoy may be briefer.
        taken = thresholds.min_ticks if kind == "clique" else thresholds.link_ticks
        lasting = Spans(spans.a, spans.b, spans.start, spans.stop - taken).where(
            spans.stop - taken > spans.start
        )
        search = clique_groups if kind == "clique" else connected_groups
        shortened = thresholds._replace(min_ticks=thresholds.min_ticks - taken)
        for ships, own_spans in independent_batches(lasting, thresholds.min_size):
            groups = search(len(ships), changes_of(own_spans), shortened)
            try:
                while some := [
                    (who, start, end + taken) for who, start, end in islice(groups, _GROUPS_AT_ONCE)
                ]:
                    tables.append(as_table(kind, some, ships))
                    if (room := room - len(some)) < 0:
                        raise TooManyError("max_groups", some[-1][0].bit_length() - 1, some[-1][2])
            except TooManyError as error:
                raise TooManyError(error.limit, int(ships[error.ship]), error.tick) from None
    return pyarrow.concat_tables(tables)
