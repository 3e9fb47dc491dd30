"""A run on all the input at once."""

from contextlib import suppress
from typing import Any

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.measures import measure_groups
from maritime_sql.analyses.clusters.search import Search
from maritime_sql.analyses.clusters.sweep import sweep_tables
from maritime_sql.analyses.clusters.tables import Groups, describe_groups, findings
from maritime_sql.analyses.clusters.ticks import aligned_ticks, without_gear
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import BudgetError
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.recent import with_earlier_results
from maritime_sql.results.result import Findings
from maritime_sql.tracks import summary as tracks_summary
from maritime_sql.tracks.close_pairs import Placed, place_tracks
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.resampling import resample_trips
from maritime_sql.tracks.selection import Selection, Selector
from maritime_sql.tracks.trips import split_trips
from maritime_sql.units import duration_s

_SAMPLE_TICKS = 200


def run_batch(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    tracks = read_tracks(runner, source, options, sort=not options.aligned)
    selection = Selection.of(options, is_stored=getattr(tracks.ais, "is_stored", False))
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
    placed = place_tracks(runner, ticks)
    search = _search_class(options)
    measures = _find_groups(runner, placed, config, search)
    all_groups = describe_groups(
        runner,
        kept=measures.kept,
        paths=measures.paths,
        vessels=tracks.vessels,
        trips=trips,
        ports=ports.ports,
        config=config,
    )
    facts |= config.facts() | _slow_groups(runner, measures.measured, config)
    if trips:
        found = {"trips": trips, "measured": measures.measured, "vessels": tracks.vessels}
        whole = with_earlier_results(runner, found | all_groups._asdict(), facts)
        trips, all_groups = whole.trips, Groups(*map(whole.__getitem__, Groups._fields))
    selector = Selector(runner, selection, tracks.vessels)
    facts |= {"groups_in_all": all_groups.groups.count(), "selection": selector.facts}
    if not all_groups.groups.count():
        facts |= _nearest_misses(runner, placed, config, search)

    tables = {"rejects": tracks.rejects}
    if trips:
        tables |= runner.run(
            "clusters/sample_trip",
            trips=trips,
            fixes=tracks.fixes,
            points=placed.points,
            step_s=step_s,
            most_ticks=_SAMPLE_TICKS,
        )
    if config.sweep:
        tables |= sweep_tables(runner, measures.measured, config, config.sweep)
        facts["sweep_settings"] = tables["sweep"].count()
    return findings(
        runner, all_groups.selected(selector), trips, tables, facts, tracks_summary.sentences(facts)
    )


def _search_class(options: ClustersOptions) -> type[Search]:
    if options.engine != "spark":
        return Search
    from maritime_sql.analyses.clusters.on_spark import SparkSearch

    return SparkSearch


def _find_groups(runner: Runner, placed: Placed, config: GroupConfig, search: type[Search]) -> Outputs:
    return measure_groups(runner, search(runner, placed, config).all_groups(), placed.points, config)


def _slow_groups(runner: Runner, measured: Table, config: GroupConfig) -> dict[str, Any]:
    return runner.output(
        "clusters/statistics", "slow_totals", measured=measured, **config.own_thresholds()
    ).record()


def _nearest_misses(
    runner: Runner, placed: Placed, config: GroupConfig, search: type[Search]
) -> dict[str, Any]:
    """For an empty result: the largest size that has a group, or else how long any two ships stay near."""
    smaller = config._replace(min_size=2, sweep=None)
    briefer = smaller._replace(kinds=("clique",), min_duration_s=0, min_link_s=0, min_speed_kn=0)

    def extremes(relaxed: GroupConfig) -> dict[str, Any]:
        kept = _find_groups(runner, placed, relaxed, search).kept
        return runner.output("clusters/statistics", "extremes", measured=kept).record()

    with suppress(BudgetError):
        if size := extremes(smaller)["size"]:
            return {"possible_size": size}
        return {"longest_contact_s": extremes(briefer)["duration_s"]}
    return {}
