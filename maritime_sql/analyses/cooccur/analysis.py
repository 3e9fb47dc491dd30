"""`cooccur` from end to end: fixes, instances, frequent sets, their details, and the tables for users."""

from typing import Any

from maritime_sql.analyses.cooccur import summary
from maritime_sql.analyses.cooccur.config import CooccurConfig
from maritime_sql.analyses.cooccur.details import Meetings
from maritime_sql.analyses.cooccur.grid import make_grid
from maritime_sql.analyses.cooccur.instances import Instances, find_instances
from maritime_sql.analyses.cooccur.tables import make_tables, previews
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.itemsets import count_sets, find_sets
from maritime_sql.mining.miner import Mined, list_results
from maritime_sql.options.cooccur import CooccurOptions
from maritime_sql.results.result import Findings
from maritime_sql.results.run import public
from maritime_sql.tracks.prepare import read_tracks
from maritime_sql.tracks.selection import Selection, Selector


@public(CooccurOptions)
def cooccur(runner: DuckRunner, source: object, options: CooccurOptions) -> Findings:
    """Find sets of ships that are often in one cell in one time slot, and rank them by sailing together.

    >>> import maritime_sql
    >>> from maritime_sql.samples import NEW_YORK_AIS
    >>> found = maritime_sql.cooccur(NEW_YORK_AIS)
    >>> found.itemsets.filter("rank = 1").select("items, sailed_s, sailed_days").fetchall()
    [(['367000150', '367707680'], 3000, 4)]
    """
    config = CooccurConfig.of(options)
    tracks = read_tracks(
        runner, source, options, sort=options.clean or config.details or config.grid.needs_speed
    )
    is_stored = tracks.ais.is_stored
    selector = Selector(runner, Selection.of(options, is_stored=is_stored), tracks.vessels)
    fixes = selector.fixes(tracks.fixes)

    grid = make_grid(runner, fixes, tracks.vessels, config.grid)
    instances = find_instances(
        runner, fixes, tracks.vessels, grid, with_visits=config.details, keep=is_stored
    )
    mined, details, slot_facts = _mine(runner, instances, config)
    ranked = fleets = None
    if details:
        from maritime_sql.analyses.cooccur.sailing import find_sailing

        sailing = find_sailing(runner, tracks, selector, config.sailing)
        inputs = {
            "numbered": mined.numbered,
            "items": instances.transactions.items,
            "vessels": tracks.vessels,
        }
        ranked = runner.output("cooccur/ranking", "ranked", details=details, **inputs, **sailing._asdict())
        fleets = sailing.fleets

    tables, table_facts = make_tables(runner, mined, ranked, fleets, instances, tracks.vessels, selector)
    tables["cooccur_rejects"] = tracks.rejects
    facts = {
        **tracks.facts,
        **grid.facts,
        **mined.facts,
        **slot_facts,
        **table_facts,
        "selection": selector.facts,
    }
    facts["sailing"] = config.sailing._asdict()
    return Findings(
        "cooccur",
        tables,
        summary.sentences(facts),
        previews(runner, tables, facts),
        chosen={name: facts[name] for name in ("cell", "min_support", "min_confidence")},
        facts=facts,
        conclusion=summary.conclusion(facts),
    )


def _mine(
    runner: Runner, instances: Instances, config: CooccurConfig
) -> tuple[Mined, Table | None, dict[str, Any]]:
    """The sets that met in enough slots with their rules, their details if wanted, and facts on the rest."""
    found = find_sets(runner, instances.transactions, config.mining)
    facts: dict[str, Any] = {"min_slots": config.min_slots}
    if config.min_slots == 1 and not config.details:
        return list_results(runner, found, config.mining), None, facts
    meetings = Meetings(runner, found, instances)
    if config.min_slots > 1:
        passing = found._replace(
            eligible=meetings.output("passing", min_slots=config.min_slots).materialize()
        )
        facts["passing_sets"] = passing.eligible.count() and count_sets(runner, passing, config.mining)
        (facts["most_slots"],) = meetings.output("most_slots").row()
        found = found._replace(eligible=meetings.output("recurring", min_slots=config.min_slots))
    mined = list_results(runner, found, config.mining)
    return mined, meetings.details(mined.numbered) if config.details else None, facts
