"""`encounters`: two ships that stay close and slow, far from port."""

from maritime_sql.analyses.encounters.meetings import EncounterConfig, find_encounters
from maritime_sql.analyses.encounters.summary import conclusion, sentences
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.encounters import EncountersOptions
from maritime_sql.results.recent import with_earlier_results
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.prepare import read_ports, read_tracks
from maritime_sql.tracks.selection import Selection, Selector


@public(EncountersOptions)
def encounters(runner: DuckRunner, source: object, options: EncountersOptions) -> Findings:
    """Find slow meetings of two ships at sea. The result has `encounters` and `rejects`."""
    tracks = read_tracks(runner, source, options)
    ports = read_ports(runner, tracks, options)
    clock = options.clock(tracks.interval_s)
    config = EncounterConfig.of(options)
    found, search_facts = find_encounters(runner, tracks, ports.ports, clock, config)
    found = with_earlier_results(runner, {"encounters": found}, tracks.facts | search_facts).encounters

    selector = Selector(runner, Selection.of(options, is_stored=tracks.ais.is_stored), tracks.vessels)
    selected = selector.results(found, "encounter_id", ships=["vessel_a", "vessel_b"])
    shown = runner.run("encounters/summary", encounters=selected)
    facts = {
        **tracks.facts,
        **ports.facts,
        **clock._asdict(),
        **search_facts,
        **shown.totals.record(),
        "contexts": dict(shown.contexts.rows()),
        "thresholds": config._asdict(),
        "selection": selector.facts,
    }
    return Findings(
        "encounters",
        {"encounters": shown.leads_first, "rejects": tracks.rejects},
        sentences(facts),
        [Preview("Longest encounters, with the leads first", shown.top_encounters)],
        facts=facts,
        conclusion=conclusion(facts),
    )
