"""`events`: what single ships did that is worth a look."""

from typing import Any

from maritime_sql.analyses.events.finding import LoiteringConfig, find_gaps, find_loitering
from maritime_sql.analyses.events.summary import conclusion, sentences
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.options.events import EventsOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.selection import Selection, Selector
from maritime_sql.units import duration_s, length_m


@public(EventsOptions)
def events(runner: DuckRunner, source: object, options: EventsOptions) -> Findings:
    """Find long silences, loitering and visits to zones.

    The result has `gaps`, `loitering` and `rejects`, and with zones also `zone_visits` and `zones`.
    """
    if options.zones:
        from maritime_sql.analyses.events import zones

        areas = zones.read_zones(str(options.zones))
    tracks = read_tracks(runner, source, options)
    ports = read_ports(runner, tracks, options)
    selector = Selector(runner, Selection.of(options, is_stored=tracks.ais.is_stored), tracks.vessels)
    min_gap_s = duration_s(options.min_gap)

    gaps = find_gaps(runner, tracks, ports.ports, min_gap_s, length_m(options.at_sea))
    gaps = selector.results(gaps, "gap_id", places=runner.output("events/summary", "gap_places", gaps=gaps))
    config = LoiteringConfig(
        duration_s(options.loiter_duration),
        options.loiter_speed,
        length_m(options.loiter_distance),
        length_m(options.at_sea),
        max(options.clock(tracks.interval_s).max_gap_s, 3600),
    )
    loitering, slow_stretches = find_loitering(runner, tracks, ports.ports, config)
    loitering = selector.results(loitering, "loitering_id")

    shown = runner.run(
        "events/summary", "gap_contexts", "top_gaps", "top_loitering", gaps=gaps, loitering=loitering
    )
    contexts = dict(shown.gap_contexts.rows())
    facts: dict[str, Any] = {
        **tracks.facts,
        **ports.facts,
        "min_gap_s": min_gap_s,
        "gaps": gaps.count(),
        "gap_leads": contexts.pop(None, 0),
        "gap_contexts": contexts,
        "loitering": loitering.count(),
        "loitering_thresholds": config._asdict(),
        "slow_stretches": slow_stretches,
        "selection": selector.facts,
    }
    if not facts["gaps"]:
        facts |= runner.output("events/summary", "longest_silence", fixes=tracks.fixes).record()
    tables: dict[str, Table | None] = {
        "gaps": gaps,
        "loitering": loitering,
        "zone_visits": None,
        "zones": None,
    }
    previews = [
        Preview("Longest silences, with the leads first", shown.top_gaps),
        Preview("Longest loitering", shown.top_loitering),
    ]
    if options.zones:
        visits = zones.find_visits(runner, tracks, areas, min_gap_s, options.slow_speed)
        visits = selector.results(visits, "visit_id")
        shown = runner.run("events/summary", "visit_totals", "top_visits", zone_visits=visits)
        tables |= {"zone_visits": visits, "zones": zones.outlines(runner, areas)}
        facts["zones"] = {"zones": len(areas.names), "repaired": areas.repaired, "skipped": areas.skipped}
        facts["zones"] |= shown.visit_totals.record()
        previews.append(Preview("Zone visits with the most time at slow speed", shown.top_visits))
    return Findings(
        "events",
        {**tables, "rejects": tracks.rejects},
        sentences(facts),
        previews,
        facts=facts,
        conclusion=conclusion(facts),
    )
