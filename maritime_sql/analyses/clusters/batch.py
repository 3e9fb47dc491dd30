"""A run on all the input at once."""

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.finding import GroupFinder
from maritime_sql.analyses.clusters.measures import wanted_groups
from maritime_sql.analyses.clusters.sweep import sweep_tables
from maritime_sql.analyses.clusters.tables import Groups, describe_groups, findings
from maritime_sql.analyses.clusters.ticks import aligned_ticks, without_gear
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.recent import with_earlier_results
from maritime_sql.results.result import Findings
from maritime_sql.tracks import summary as tracks_summary
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.resampling import resample_trips
from maritime_sql.tracks.selection import Selection, Selector
from maritime_sql.tracks.trips import split_trips
from maritime_sql.units import duration_s


def run_batch(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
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
        trips, step_s = split.trips, trip_config.clock.step_s
        facts |= split.facts | trip_config.clock._asdict()
    if not options.gear:
        ticks, facts["gear_ids"] = without_gear(runner, ticks, tracks.vessels)

    config = GroupConfig.of(options, step_s)
    finder = GroupFinder(runner, ticks, on_spark=options.engine == "spark")
    found = finder.find(config, trips, tracks.fixes)
    wanted, kept, slow_totals = wanted_groups(runner, found.measured, config).values()
    all_groups = describe_groups(
        runner,
        kept=kept,
        paths=found.paths,
        vessels=tracks.vessels,
        trips=trips,
        ports=ports.ports,
        config=config,
    )
    facts |= config.facts() | slow_totals.record()
    if trips:
        recent = {"trips": trips, "measured": wanted, "vessels": tracks.vessels}
        whole = with_earlier_results(runner, recent | all_groups._asdict(), facts)
        trips, all_groups = whole.trips, Groups(*map(whole.__getitem__, Groups._fields))
    selector = Selector(runner, selection, tracks.vessels)
    facts |= {"groups_in_all": all_groups.groups.count(), "selection": selector.facts}
    if not all_groups.groups.count():
        facts |= finder.nearest_misses(config)

    tables = {"rejects": tracks.rejects}
    if trips:
        tables["sample_trip"] = found.sample_trip
    if config.sweep:
        tables |= sweep_tables(runner, found.measured, config, config.sweep)
        facts["sweep_settings"] = tables["sweep"].count()
    return findings(
        runner, all_groups.selected(selector), trips, tables, facts, tracks_summary.sentences(facts)
    )
