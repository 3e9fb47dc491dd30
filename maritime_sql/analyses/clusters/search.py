"""Feeds the tracker one shard of time after another, so that Python holds the links of only a few."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.prefetch import prefetched
from maritime_sql.analyses.clusters.tracker.arrays import rows_where, to_arrow, to_numpy
from maritime_sql.analyses.clusters.tracker.common import TooManyError
from maritime_sql.analyses.clusters.tracker.joining import ShardJoiner
from maritime_sql.analyses.clusters.tracker.shard import track_shard
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import BudgetError, option_name
from maritime_sql.tracks.close_pairs import Placed, close_pairs
from maritime_sql.units import chord_m

FIRST_SHARD_POINTS = 50_000
"""Shards start small, so that a crowd is refused early, and then double."""
SHARD_POINTS = 500_000
SHORTEST_SHARD_OVERLAPS = 3
"""A shard is longer than this many times its overlap with the one before, which is the minimum duration."""
_SHARD_LINKS = 1_000_000
_SHARDS_AHEAD = 8
_PERIODS_COUNTED = 4096

Shard = tuple[int, int]
"""Its first and last tick."""


class Search:
    """Finds the groups among the points, at each distance."""

    def __init__(
        self, runner: Runner, placed: Placed, config: GroupConfig, live: pyarrow.Table | None = None
    ) -> None:
        """`live` are the groups that an earlier run left at the end of its last shard."""
        self._runner, self._placed, self._config = runner, placed, config
        self._thresholds = config.thresholds
        self._joiners = [ShardJoiner(self._thresholds, live) for _ in config.distances_m]
        self._close_pairs = close_pairs(runner, placed, config.distances_m[-1])
        self._groups_allowed = config.max_results

    def all_groups(self) -> pyarrow.Table:
        ended = self.ended_in(self._placed.first_tick, self._placed.last_tick)
        return pyarrow.concat_tables([ended, self.live()])

    def live(self) -> pyarrow.Table:
        """The groups that reach the last tick searched."""
        return pyarrow.concat_tables(
            at_distance(joiner.live, distance_no) for distance_no, joiner in enumerate(self._joiners)
        )

    def ended_in(self, first_tick: int, last_tick: int) -> pyarrow.Table:
        """The groups that end before the last of these ticks, which overlap any before by `min_ticks`."""
        try:
            return pyarrow.concat_tables(self._track_shards(first_tick, last_tick))
        except TooManyError as error:
            raise self._refusal(error) from None

    def _track_shards(self, first_tick: int, last_tick: int) -> list[pyarrow.Table]:
        ended = []
        with closing(prefetched(self._shards(first_tick, last_tick), _SHARDS_AHEAD)) as shards:
            for shard, share_done, links in shards:
                ended += [self._track(number, links, shard) for number in range(len(self._joiners))]
                self._check_pace(ended, share_done)
        return ended

    def _track(self, distance_no: int, links: pyarrow.Table, shard: Shard) -> pyarrow.Table:
        joiner = self._joiners[distance_no]
        if distance_no < len(self._joiners) - 1:
            links = links_within(links, distance_no)
        thresholds = self._thresholds._replace(max_groups=self._groups_allowed + len(joiner.live))
        ended = joiner.add(track_shard(links, thresholds), *shard)
        self._groups_allowed -= len(ended)
        return at_distance(ended, distance_no)

    def _check_pace(self, ended: list[pyarrow.Table], share_done: float) -> None:
        """Stop once a tenth of the budget is spent at a pace that would spend it twice over."""
        budget = self._config.max_results
        if budget - self._groups_allowed > budget * max(0.1, 2 * share_done):
            raise too_many("pace", next(groups for groups in reversed(ended) if len(groups)))

    def _shards(self, first_tick: int, last_tick: int) -> Iterator[tuple[Shard, float, pyarrow.Table]]:
        """Each shard, the share of all points up to its end, and its links."""
        overlap = self._thresholds.min_ticks
        wanted, held, done = FIRST_SHARD_POINTS, 0, 0
        for tick, n_points in self._workload(first_tick, last_tick)[:-1]:
            held, done = held + n_points, done + n_points
            if held >= wanted and tick - first_tick > SHORTEST_SHARD_OVERLAPS * overlap:
                links = self._links(first_tick, tick).arrow()
                yield (first_tick, tick), done / self._placed.n_points, links
                wanted = min(2 * held, SHARD_POINTS, held * _SHARD_LINKS // (len(links) + 1))
                first_tick, held = tick - overlap, 0
        yield (first_tick, last_tick), 1, self._links(first_tick, last_tick).arrow()

    def _workload(self, first_tick: int, last_tick: int) -> list[tuple[int, int]]:
        return self._runner.output(
            "clusters/links",
            "workload",
            points=self._placed.points,
            first_tick=first_tick,
            last_tick=last_tick,
            period_ticks=(last_tick - first_tick) // _PERIODS_COUNTED + 1,
        ).rows()

    def _links(self, first_tick: int, last_tick: int) -> Table:
        return self._runner.output(
            "clusters/links",
            "links",
            close_pairs=self._close_pairs,
            first_tick=first_tick,
            last_tick=last_tick,
            shorter_m2=[chord_m(distance_m) ** 2 for distance_m in self._config.distances_m[:-1]],
        )

    def _refusal(self, error: TooManyError) -> BudgetError:
        config = self._config
        lon, lat, time = self._runner.output(
            "clusters/links",
            "crowd_place",
            points=self._placed.points,
            track_no=error.ship,
            tick=error.tick,
            step_s=config.step_s,
        ).row()
        place = f"{abs(lat):.3f} {'NS'[lat < 0]}, {abs(lon):.3f} {'EW'[lon < 0]} at {time} UTC"
        stricter = f"a shorter {option_name('distance')} or a longer {option_name('min_duration')}"
        if error.limit == "max_crowd":
            return BudgetError(
                f"The crowd near {place} holds too many flocks: one ship is in over {config.max_crowd:,} at "
                f"once. Use {option_name('kind', 'convoy')}, {stricter}, leave the place out with "
                f"{option_name('bbox')} or {option_name('ports')}, or raise {option_name('max_crowd')}."
            )
        opening = "At this pace there will be far over" if error.limit == "pace" else "There are over"
        return BudgetError(
            f"{opening} {config.max_results:,} groups; the last was near {place}. Use a larger "
            f"{option_name('min_size')}, {stricter}, or raise {option_name('max_results')}."
        )


def too_many(limit: str, groups: pyarrow.Table) -> TooManyError:
    """The error for a limit that the last of these groups passed."""
    (last,) = groups.slice(len(groups) - 1).to_pylist()
    return TooManyError(limit, last["members"][0], last["end_tick"])


def links_within(links: pyarrow.Table, distance_no: int) -> pyarrow.Table:
    return rows_where(links, to_numpy(links["distance_no"]) <= distance_no)


def at_distance(groups: pyarrow.Table, distance_no: int) -> pyarrow.Table:
    return groups.append_column("distance_no", to_arrow(np.full(len(groups), distance_no, np.int32)))
