"""A run on all the input at once."""

from typing import Any, NamedTuple

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.finding import GroupFinder
from maritime_sql.analyses.clusters.measures import wanted_groups
from maritime_sql.analyses.clusters.sweep import sweep_tables
from maritime_sql.analyses.clusters.tables import Groups, describe_groups, findings
from maritime_sql.analyses.clusters.ticks import aligned_ticks, without_gear
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table, fingerprint_of
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.recent import with_earlier_results
from maritime_sql.results.result import Findings
from maritime_sql.tracks import summary as tracks_summary
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.resampling import resample_trips
from maritime_sql.tracks.selection import Selection, Selector
from maritime_sql.tracks.trips import split_trips
from maritime_sql.units import duration_s


class _Prepared(NamedTuple):
    finder: GroupFinder
    config: GroupConfig
    vessels: Table
    trips: Table | None
    ports: Table
    rejects: Table
    selection: Selection
    facts: dict[str, Any]


def run_batch(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    finder, config, vessels, trips, ports, rejects, selection, facts = _prepare(runner, source, options)
    found = finder.find(config)
    wanted, kept, slow_totals = wanted_groups(runner, found.measured, config).values()
    all_groups = describe_groups(
        runner, kept=kept, paths=found.paths, vessels=vessels, trips=trips, ports=ports, config=config
    )
    facts |= config.facts() | slow_totals.record()
    if trips:
        recent = {"trips": trips, "measured": wanted}
        whole = with_earlier_results(runner, recent | all_groups._asdict(), facts)
        trips, all_groups = whole.trips, Groups(*map(whole.__getitem__, Groups._fields))
    selector = Selector(runner, selection, vessels)
    facts |= {"groups_in_all": all_groups.groups.count(), "selection": selector.facts}
    if not all_groups.groups.count():
        facts |= finder.nearest_misses(config)

    tables = {"rejects": rejects}
    if trips:
        tables["sample_trip"] = found.sample_trip
    if config.sweep:
        tables |= sweep_tables(runner, found.measured, config, config.sweep)
        facts["sweep_settings"] = tables["sweep"].count()
    return findings(
        runner, all_groups.selected(selector), trips, tables, facts, tracks_summary.sentences(facts)
    )


def _prepare(runner: DuckRunner, source: object, options: ClustersOptions) -> _Prepared:
    """From the input to the ticks that groups are sought in."""
    tracks = read_tracks(runner, source, options, sort=not options.aligned)
    selection = Selection.of(options, is_stored=tracks.ais.is_stored)
    ports = read_ports(runner, tracks, options)
    facts = tracks.facts | ports.facts
    if options.aligned:
        given_s = duration_s(options.step) if options.step else None
        ticks, step_s, _ = aligned_ticks(runner, tracks.fixes, tracks.vessels, given_s)
        trips = None
    else:
        trip_config = options.trip_config(tracks.interval_s)
        split = split_trips(runner, tracks, ports, trip_config)
        ticks = resample_trips(runner, tracks, split, trip_config.clock, by_time=True)
        # The ticks are the same whether the tracks were cleaned just now or came from the cache.
        ticks.fingerprint = fingerprint_of([tracks.fixes, split.trips], "ticks", trip_config.clock)
        trips, step_s = split.trips, trip_config.clock.step_s
        facts |= split.facts | trip_config.clock._asdict()
    if not options.gear:
        ticks, facts["gear_ids"] = without_gear(runner, ticks, tracks.vessels)

    finder = GroupFinder(runner, ticks, tracks.fixes, trips, step_s, on_spark=options.engine == "spark")
    config = GroupConfig.of(options, step_s)
    return _Prepared(finder, config, tracks.vessels, trips, ports.ports, tracks.rejects, selection, facts)
