"""Finds and measures the groups among a batch run's ticks, or takes them from the store's cache."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.measures import measure_groups, wanted_groups
from maritime_sql.analyses.clusters.search import Search
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table, fingerprint_of
from maritime_sql.errors import BudgetError
from maritime_sql.tracks.close_pairs import Placed, place_tracks

SAMPLE_TICKS = 200
_SORTED_ABOVE_POINTS = 12_000_000
_CACHE_NAME = "groups"


class GroupFinder:
    """It lets go of the fixes once it has placed the ticks, so that the search has their memory."""

    def __init__(
        self, runner: Runner, ticks: Table, fixes: Table, trips: Table | None, step_s: int, *, on_spark: bool
    ) -> None:
        self._runner, self._trips, self._step_s = runner, trips, step_s
        self._sources = [ticks, fixes]
        self._fingerprint = fingerprint_of([*self._sources, *([trips] if trips else [])])
        self._search = Search
        if on_spark:
            from maritime_sql.analyses.clusters.on_spark import SparkSearch

            self._search = SparkSearch

    def find(self, config: GroupConfig) -> Outputs:
        """Give `measured`, `paths` and, with trips, `sample_trip`. There may be more groups than wanted.

        Stricter thresholds only filter the groups of the default ones, so those serve if the cache has them.
        """

        def compute() -> Outputs:
            return Outputs(self._measured(config) | self._placed_and_sample[1])

        if self._fingerprint is None or self._runner.cache is None:
            return compute()
        of_defaults = self._fingerprint, config.loosened_to_defaults()
        is_cached = self._runner.cache.get(_CACHE_NAME, str(fingerprint_of([], _CACHE_NAME, of_defaults)))
        return self._runner.reuse(
            _CACHE_NAME, [], of_defaults if is_cached else (self._fingerprint, config), compute
        )

    def nearest_misses(self, config: GroupConfig) -> dict[str, Any]:
        """For an empty result: the largest size that has a group, or else how long two ships stay near."""
        smaller = config._replace(min_size=2, sweep=None)
        briefer = smaller._replace(kinds=("clique",), min_duration_s=0, min_link_s=0, min_speed_kn=0)

        def extremes(relaxed: GroupConfig) -> dict[str, Any]:
            kept = wanted_groups(self._runner, self._measured(relaxed).measured, relaxed).kept
            return self._runner.output("clusters/statistics", "extremes", measured=kept).record()

        with suppress(BudgetError):
            if size := extremes(smaller)["size"]:
                return {"possible_size": size}
            return {"longest_contact_s": extremes(briefer)["duration_s"]}
        return {}

    @cached_property
    def _placed_and_sample(self) -> tuple[Placed, Outputs]:
        (ticks, fixes), self._sources = self._sources, []
        placed = place_tracks(self._runner, ticks)
        if self._trips is None:
            # Resampled ticks come in time order. If aligned ones do not, each shard reads them all.
            if placed.n_points > _SORTED_ABOVE_POINTS:
                points = self._runner.output("clusters/links", "points_by_time", points=placed.points)
                placed = placed._replace(points=points)
            return placed, Outputs()
        return placed, self._runner.run(
            "clusters/sample_trip",
            "sample_trip",
            trips=self._trips,
            fixes=fixes,
            points=placed.points,
            step_s=self._step_s,
            most_ticks=SAMPLE_TICKS,
        )

    def _measured(self, config: GroupConfig) -> Outputs:
        placed, _ = self._placed_and_sample
        found = self._search(self._runner, placed, config).all_groups()
        return measure_groups(self._runner, found, placed.points, config)
