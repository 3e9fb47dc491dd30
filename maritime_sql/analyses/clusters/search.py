"""Feeds the tracker one shard of time after another, so that Python holds the links of only a few."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.ahead import made_ahead
from maritime_sql.analyses.clusters.tracker.arrays import rows_where, to_arrow, to_numpy
from maritime_sql.analyses.clusters.tracker.joining import ShardJoiner
from maritime_sql.analyses.clusters.tracker.shard import track_shard
from maritime_sql.analyses.clusters.tracker.terms import Thresholds, TooManyError
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import chord_m, spherical
from maritime_sql.engine.steps import Step, literal, load_step
from maritime_sql.errors import BudgetError
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks.close_pairs import extent_of_places, view_close_pairs
from maritime_sql.units import duration_s

FIRST_SHARD_PLACES = 100_000
"""Shards start small, so that a crowd is refused early, and double."""
SHARD_PLACES = 1_000_000
_SHARDS_AHEAD = 4
_SHARD_LINKS = 1_000_000
_SORTED_ABOVE_PLACES = 12_000_000
_SPANS_COUNTED = 4096

Span = tuple[int, int]


def thresholds_of(options: ClustersOptions) -> Thresholds:
    least_s = min(duration_s(options.min_duration), *options.swept_durations_s)
    min_size = min(options.min_size, *options.swept_sizes)
    min_steps = -(-least_s // options.step_s)
    return Thresholds(options.kinds, min_size, min_steps, options.max_crowd, options.max_results)


class Search:
    """Finds the groups among `placed` at each distance."""

    def __init__(self, runner: Runner, options: ClustersOptions, live: pyarrow.Table | None = None) -> None:
        """`live` are the groups that an earlier run left at the end of its last shard."""
        self._runner, self._options = runner, options
        self._thresholds = thresholds_of(options)
        self._joiners = [ShardJoiner(self._thresholds, live) for _ in options.distances_m]
        self._room = options.max_results
        self.extent = extent_of_places(runner)
        # Resampled places come in time order. Others may not, and then every shard would read them all.
        if options.aligned and self.extent.places > _SORTED_ABOVE_PLACES:
            runner.table(Step("clusters/placed", "SELECT * FROM placed ORDER BY step"))

    def all_groups(self) -> pyarrow.Table:
        return pyarrow.concat_tables(
            [self.ended_in(self.extent.first_step, self.extent.last_step), self.live()]
        )

    def live(self) -> pyarrow.Table:
        """The groups that reach the last step searched."""
        return pyarrow.concat_tables(
            at_level(joiner.live, level) for level, joiner in enumerate(self._joiners)
        )

    def ended_in(self, first_step: int, last_step: int) -> pyarrow.Table:
        """The groups that end before the last of these steps, which overlap any before by `min_steps`."""
        ended = []
        try:
            with closing(made_ahead(self._shards(first_step, last_step), _SHARDS_AHEAD)) as shards:
                for span, share_done, links in shards:
                    ended += [self._track(level, links, span) for level in range(len(self._joiners))]
                    self._check_pace(ended, share_done)
        except TooManyError as error:
            raise BudgetError(self._refusal(error)) from None
        return pyarrow.concat_tables(ended)

    def _track(self, level: int, links: pyarrow.Table, span: Span) -> pyarrow.Table:
        joiner = self._joiners[level]
        if level < len(self._joiners) - 1:
            links = rows_where(links, to_numpy(links["level"]) <= level)
        groups = track_shard(links, self._thresholds._replace(max_groups=self._room + len(joiner.live)))
        ended = joiner.add(groups, *span)
        self._room -= len(ended)
        return at_level(ended, level)

    def _check_pace(self, ended: list[pyarrow.Table], share_done: float) -> None:
        """Stop once a tenth of the budget is spent at a pace that would spend it twice over."""
        budget = self._options.max_results
        if budget - self._room > budget * max(0.1, 2 * share_done):
            last = next(groups for groups in reversed(ended) if len(groups))
            group = last.slice(len(last) - 1).to_pylist()[0]
            raise TooManyError("pace", group["members"][0], group["end_step"])

    def _shards(self, first_step: int, last_step: int) -> Iterator[tuple[Span, float, pyarrow.Table]]:
        """Each shard's steps, the share of all places up to its end, and its links."""
        overlap = self._thresholds.min_steps
        wanted, held, done = FIRST_SHARD_PLACES, 0, 0
        for step, places in self._places_in_time(first_step, last_step)[:-1]:
            held, done = held + places, done + places
            if held >= wanted and step - first_step > 3 * overlap:
                links = self._links(first_step, step)
                yield (first_step, step), done / self.extent.places, links
                wanted = min(2 * held, SHARD_PLACES, held * _SHARD_LINKS // (len(links) + 1))
                first_step, held = step - overlap, 0
        yield (first_step, last_step), 1, self._links(first_step, last_step)

    def _places_in_time(self, first_step: int, last_step: int) -> list[tuple[int, int]]:
        span_steps = (last_step - first_step) // _SPANS_COUNTED + 1
        return self._runner.rows(
            "clusters/places_in_time", first_step=first_step, last_step=last_step, span_steps=span_steps
        )

    def _links(self, first_step: int, last_step: int) -> pyarrow.Table:
        return self._runner.arrow(self._links_step(first_step, last_step), first_step=first_step)

    def _links_step(self, first_step: int, last_step: int) -> Step:
        *shorter, longest = self._options.distances_m
        view_close_pairs(
            self._runner, longest, self.extent._replace(first_step=first_step, last_step=last_step)
        )
        passed = (
            f"CAST(apart_m2 >= {literal(chord_m(distance_m) ** 2)} AS INTEGER)" for distance_m in shorter
        )
        links = load_step("clusters/links")
        sql = links.sql.replace("level_of_apart_m2", " + ".join(passed) or "0")
        return Step(links.name, sql)

    def _refusal(self, error: TooManyError) -> str:
        options = self._options
        lon, lat, time = self._runner.row(
            spherical("clusters/crowd_place"), ship_no=error.ship, step=error.step, step_s=options.step_s
        )
        place = f"{abs(lat):.3f} {'NS'[lat < 0]}, {abs(lon):.3f} {'EW'[lon < 0]} at {time} UTC"
        if error.limit == "max_crowd":
            return (
                f"The cliques explode in the crowd near {place}: one ship is in over {options.max_crowd:,} "
                "flocks at once. Use --kind connected, a shorter --distance or a longer --min-duration, "
                "leave the place out with --bbox or --ports, or raise --max-crowd."
            )
        count = f"{options.max_results:,} groups"
        passed = (
            f"At this pace there will be far over {count}"
            if error.limit == "pace"
            else f"There are over {count}"
        )
        return (
            f"{passed}; the last was near {place}. Use a shorter --distance, a longer --min-duration or a "
            "larger --min-size, or raise --max-results."
        )


def at_level(groups: pyarrow.Table, level: int) -> pyarrow.Table:
    return groups.append_column("level", to_arrow(np.full(len(groups), level, np.int32)))
