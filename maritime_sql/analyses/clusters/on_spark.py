"""The search on Spark: executors track all shards of time at once, and the driver joins their groups."""

from functools import partial

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.search import Search, Span, at_level
from maritime_sql.analyses.clusters.tracker.arrays import rows_where, to_numpy
from maritime_sql.analyses.clusters.tracker.groups import SCHEMA, no_groups
from maritime_sql.analyses.clusters.tracker.shard import track_shard
from maritime_sql.analyses.clusters.tracker.terms import BLOCK_STEPS, Thresholds, TooManyError
from maritime_sql.engine.spark import SparkRunner
from maritime_sql.errors import BudgetError
from maritime_sql.options.clusters import ClustersOptions

SHARD_PLACES = 1_000_000
SHORTEST_SHARD_DURATIONS = 3
"""A shard is at least this many times the minimum duration, by which each overlaps the one before."""

_TRACKED = SCHEMA.append(pyarrow.field("shard", pyarrow.int64())).append(
    pyarrow.field("level", pyarrow.int32())
)


class SparkSearch(Search):
    def __init__(self, runner: SparkRunner, options: ClustersOptions) -> None:
        super().__init__(runner, options)
        self._spark = runner

    def ended_in(self, first_step: int, last_step: int) -> pyarrow.Table:
        spans = self._spans(first_step, last_step)
        self._spark.view(self._links_step(first_step, last_step), "all_links", first_step=first_step)
        self._spark.register("shards", _blocks_of(spans, first_step))
        track = partial(_track_on_executor, spans, self._thresholds, len(self._joiners))
        tracked = self._spark.map_groups("clusters/sharded_links", ["shard"], track, _TRACKED).cast(_TRACKED)
        self._raise_any_refusal(tracked)
        shards, levels = to_numpy(tracked["shard"]), to_numpy(tracked["level"])
        ended = [
            at_level(
                joiner.add(
                    rows_where(tracked, (shards == shard) & (levels == level)).select(SCHEMA.names), *span
                ),
                level,
            )
            for shard, span in enumerate(spans)
            for level, joiner in enumerate(self._joiners)
        ]
        groups = pyarrow.concat_tables(ended)
        if len(groups) > self._options.max_results:
            last = groups.slice(len(groups) - 1).to_pylist()[0]
            raise BudgetError(self._refusal(TooManyError("max_groups", last["members"][0], last["end_step"])))
        return groups

    def _spans(self, first_step: int, last_step: int) -> list[Span]:
        overlap, spans, held = self._thresholds.min_steps, [], 0
        for step, places in self._places_in_time(first_step, last_step)[:-1]:
            held += places
            if held >= SHARD_PLACES and step - first_step > SHORTEST_SHARD_DURATIONS * overlap:
                spans.append((first_step, step))
                first_step, held = step - overlap, 0
        return [*spans, (first_step, last_step)]

    def _raise_any_refusal(self, tracked: pyarrow.Table) -> None:
        refusals = rows_where(tracked, to_numpy(tracked["level"]) < 0).sort_by("shard").to_pylist()
        for row in refusals:
            raise BudgetError(self._refusal(TooManyError(row["kind"], row["members"][0], row["start_step"])))


def _blocks_of(spans: list[Span], origin_step: int) -> pyarrow.Table:
    """Each block of links that a shard needs."""
    blocks = [
        {"shard": shard, "block_start": start}
        for shard, (first, last) in enumerate(spans)
        for start in range(first - (first - origin_step) % BLOCK_STEPS, last + 1, BLOCK_STEPS)
    ]
    return pyarrow.Table.from_pylist(
        blocks, pyarrow.schema({"shard": pyarrow.int64(), "block_start": pyarrow.int64()})
    )


def _track_on_executor(
    spans: list[Span], thresholds: Thresholds, levels: int, links: pyarrow.Table
) -> pyarrow.Table:
    """One shard's groups. A refusal travels as a row of level -1: an exception would lose its fields."""
    shard = links["shard"][0].as_py()
    links = _within(links, *spans[shard])
    tables = [at_level(no_groups(), 0)]
    try:
        for level in range(levels):
            groups = track_shard(rows_where(links, to_numpy(links["level"]) <= level), thresholds)
            tables.append(at_level(groups, level))
    except TooManyError as error:
        row = {"kind": error.limit, "members": [error.ship], "start_step": error.step, "end_step": error.step}
        tables = [at_level(pyarrow.Table.from_pylist([row], SCHEMA), -1)]
    groups = pyarrow.concat_tables(tables)
    return groups.append_column("shard", pyarrow.array(np.full(len(groups), shard))).select(_TRACKED.names)


def _within(links: pyarrow.Table, first_step: int, last_step: int) -> pyarrow.Table:
    """Clear the bits of the steps outside the shard."""
    starts = to_numpy(links["block_start"])
    lowest = np.clip(first_step - starts, 0, BLOCK_STEPS).astype(np.uint64)
    beyond = np.clip(last_step + 1 - starts, 0, BLOCK_STEPS).astype(np.uint64)
    bits = to_numpy(links["bits"]) & ((np.uint64(1) << beyond) - (np.uint64(1) << lowest)).astype(np.int64)
    return rows_where(links.drop_columns("bits").append_column("bits", pyarrow.array(bits)), bits != 0)
