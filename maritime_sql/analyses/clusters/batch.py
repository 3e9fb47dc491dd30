"""A run on all the input at once."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from maritime_sql.analyses.clusters.aligning import align_trips, take_as_aligned
from maritime_sql.analyses.clusters.measures import measure_groups
from maritime_sql.analyses.clusters.search import Search
from maritime_sql.analyses.clusters.tables import findings
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import BudgetError
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.result import Findings
from maritime_sql.tracks.cleaning import prepare_positions
from maritime_sql.tracks.close_pairs import place_ships
from maritime_sql.tracks.ports import list_ports, prepare_ports
from maritime_sql.tracks.trips import split_trips

if TYPE_CHECKING:
    from maritime_sql.engine.spark import SparkRunner


def run_batch(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    listed = list_ports(runner, options)
    reading = replace(options, clean=False) if options.aligned else options
    prepared = prepare_positions(runner, source, reading, need_speed=options.finds_anchorages)
    on_ports = prepare_ports(runner, options, listed)
    if options.aligned:
        take_as_aligned(runner, options)
        runner.table("clusters/no_trips", "known_trips")
    else:
        split_trips(runner, options)
        runner.drop("hops")
        align_trips(runner, options)
        runner.view("clusters/known_trips")
    place_ships(runner)
    runner.drop("fixes", "timed_fixes")
    search = _search(runner, options)
    found = search.all_groups()
    largest_size = 0 if len(found) else _largest_size(runner, options)
    runner.alias("placed", "history")
    measure_groups(runner, options, found)
    runner.drop("placed")
    return findings(runner, options, [*prepared.summary, on_ports], search.extent.places, largest_size)


def _largest_size(runner: DuckRunner, options: ClustersOptions) -> int:
    """Where there is no group, the highest --min-size that has one, or 0."""
    if options.min_size > 2 and not options.is_sweep:
        with suppress(BudgetError):
            smaller = _search(runner, replace(options, min_size=2)).all_groups()
            return max(map(len, smaller["members"].to_pylist()), default=0)
    return 0


def _search(runner: DuckRunner, options: ClustersOptions) -> Search:
    if options.engine == "spark":
        from maritime_sql.analyses.clusters.on_spark import SparkSearch

        return SparkSearch(cast("SparkRunner", runner), options)
    return Search(runner, options)
