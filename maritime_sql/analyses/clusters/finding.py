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

_SAMPLE_TICKS = 200
_CACHE_NAME = "groups"


class GroupFinder:
    def __init__(self, runner: Runner, ticks: Table, *, on_spark: bool) -> None:
        self._runner, self._ticks = runner, ticks
        self._search = Search
        if on_spark:
            from maritime_sql.analyses.clusters.on_spark import SparkSearch

            self._search = SparkSearch

    def find(self, config: GroupConfig, trips: Table | None, fixes: Table) -> Outputs:
        """Give `measured`, `paths` and, with trips, `sample_trip`. There may be more groups than wanted.

        Stricter thresholds only filter the groups of the default ones, so those serve if the cache has them.
        """
        inputs = [self._ticks, *([trips, fixes] if trips else [])]
        fingerprint = fingerprint_of(inputs, _CACHE_NAME, config.loosened_to_defaults())
        if fingerprint and self._runner.cache and self._runner.cache.get(_CACHE_NAME, fingerprint):
            config = config.loosened_to_defaults()

        def compute() -> dict[str, Table]:
            sample = self._sample_trip(trips, fixes, config.step_s) if trips else {}
            return self._measured(config) | sample

        return self._runner.reuse(_CACHE_NAME, inputs, config, compute)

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
    def _placed(self) -> Placed:
        return place_tracks(self._runner, self._ticks)

    def _measured(self, config: GroupConfig) -> Outputs:
        found = self._search(self._runner, self._placed, config).all_groups()
        return measure_groups(self._runner, found, self._placed.points, config)

    def _sample_trip(self, trips: Table, fixes: Table, step_s: int) -> dict[str, Table]:
        return self._runner.run(
            "clusters/sample_trip",
            trips=trips,
            fixes=fixes,
            points=self._placed.points,
            step_s=step_s,
            most_ticks=_SAMPLE_TICKS,
        )
