"""The search on Spark: executors track all shards of time at once, and the driver joins their groups."""

from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.search import (
    SHORTEST_SHARD_OVERLAPS,
    Search,
    Shard,
    at_distance,
    links_within,
    too_many,
)
from maritime_sql.analyses.clusters.tracker.arrays import rows_where, to_numpy
from maritime_sql.analyses.clusters.tracker.common import BLOCK_TICKS, Thresholds, TooManyError
from maritime_sql.analyses.clusters.tracker.groups import SCHEMA
from maritime_sql.analyses.clusters.tracker.shard import track_shard

if TYPE_CHECKING:
    from maritime_sql.engine.spark import SparkRunner

SHARD_POINTS = 1_000_000

_TRACKED = SCHEMA.append(pyarrow.field("distance_no", pyarrow.int32())).append(
    pyarrow.field("shard", pyarrow.int64())
)
_REFUSED = -1
"""A refusal travels to the driver as a row with this `distance_no`. An exception would lose its fields."""


class SparkSearch(Search):
    def _track_shards(self, first_tick: int, last_tick: int) -> list[pyarrow.Table]:
        shards = self._even_shards(first_tick, last_tick)
        links = self._runner.output(
            "clusters/links",
            "sharded_links",
            links=self._links(first_tick, last_tick),
            shard_blocks=self._runner.from_arrow("shard_blocks", _blocks_of(shards, first_tick)),
        )
        track = partial(_track_on_executor, shards, self._thresholds, len(self._joiners))
        tracked = cast("SparkRunner", self._runner).map_groups(links, ["shard"], track, _TRACKED)
        tracked = tracked.cast(_TRACKED).sort_by("shard")
        shard_nos, distance_nos = to_numpy(tracked["shard"]), to_numpy(tracked["distance_no"])
        for row in rows_where(tracked, distance_nos == _REFUSED).to_pylist():
            raise TooManyError(row["kind"], row["members"][0], row["end_tick"])
        ended = []
        for shard_no, shard in enumerate(shards):
            for distance_no, joiner in enumerate(self._joiners):
                groups = rows_where(tracked, (shard_nos == shard_no) & (distance_nos == distance_no))
                ended.append(at_distance(joiner.add(groups.select(SCHEMA.names), *shard), distance_no))
        if sum(map(len, ended)) > self._config.max_results:
            raise too_many("max_groups", pyarrow.concat_tables(ended))
        return ended

    def _even_shards(self, first_tick: int, last_tick: int) -> list[Shard]:
        overlap, shards, held = self._thresholds.min_ticks, [], 0
        for tick, n_points in self._workload(first_tick, last_tick)[:-1]:
            held += n_points
            if held >= SHARD_POINTS and tick - first_tick > SHORTEST_SHARD_OVERLAPS * overlap:
                shards.append((first_tick, tick))
                first_tick, held = tick - overlap, 0
        return [*shards, (first_tick, last_tick)]


def _blocks_of(shards: list[Shard], origin_tick: int) -> pyarrow.Table:
    """Each block of links that a shard needs."""
    blocks = [
        {"shard": shard_no, "block_start": start}
        for shard_no, (first, last) in enumerate(shards)
        for start in range(first - (first - origin_tick) % BLOCK_TICKS, last + 1, BLOCK_TICKS)
    ]
    return pyarrow.Table.from_pylist(
        blocks, pyarrow.schema({"shard": pyarrow.int64(), "block_start": pyarrow.int64()})
    )


def _track_on_executor(
    shards: list[Shard], thresholds: Thresholds, n_distances: int, links: pyarrow.Table
) -> pyarrow.Table:
    """The groups of the one shard that these links belong to."""
    shard_no = links["shard"][0].as_py()
    links = _cut_to(links, *shards[shard_no])
    try:
        groups = pyarrow.concat_tables(
            at_distance(track_shard(links_within(links, distance_no), thresholds), distance_no)
            for distance_no in range(n_distances)
        )
    except TooManyError as error:
        row = {"kind": error.limit, "members": [error.ship], "start_tick": error.tick, "end_tick": error.tick}
        groups = at_distance(pyarrow.Table.from_pylist([row], SCHEMA), _REFUSED)
    return groups.append_column("shard", pyarrow.array(np.full(len(groups), shard_no)))


def _cut_to(links: pyarrow.Table, first_tick: int, last_tick: int) -> pyarrow.Table:
    """Clear the bits of the ticks outside the shard."""
    starts = to_numpy(links["block_start"])
    lowest = np.clip(first_tick - starts, 0, BLOCK_TICKS).astype(np.uint64)
    beyond = np.clip(last_tick + 1 - starts, 0, BLOCK_TICKS).astype(np.uint64)
    bits = to_numpy(links["bits"]) & ((np.uint64(1) << beyond) - (np.uint64(1) << lowest)).astype(np.int64)
    return rows_where(links.drop_columns("bits").append_column("bits", pyarrow.array(bits)), bits != 0)
