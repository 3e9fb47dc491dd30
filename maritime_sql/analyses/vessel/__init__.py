"""`vessel`: all that a store knows about a ship."""

from datetime import UTC, datetime
from typing import Any

from maritime_sql.analyses.vessel.summary import conclusion, sentences
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.options.ais import parse_time
from maritime_sql.options.vessel import VesselOptions
from maritime_sql.results.macros import create_macro, macros_named_in
from maritime_sql.results.opening import name_tables
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.results.staleness import stale_sentences
from maritime_sql.results.store import Store
from maritime_sql.results.stores import stores_of
from maritime_sql.tracks.watch_lists import vessel_terms

_STAGE = "vessel/record"
_TABLE_OF_COMMAND = {
    "trips": "trips.trips",
    "events": "events.gaps",
    "encounters": "encounters.encounters",
    "clusters": "clusters.groups",
    "cooccur": "cooccur.itemsets",
    "load psc": "psc.inspections",
}


@public(VesselOptions, reads_only=True)
def vessel(runner: DuckRunner, source: object, options: VesselOptions) -> Findings:
    """Look up ships by MMSI, IMO number or name, or by a watch list.

    The result has `identities`, `timeline` and `partners`, and `inspections` if the store has any.
    """
    if source is None:
        raise OptionError("Name a ship by its MMSI, its IMO number or its name.")
    terms = vessel_terms(list(map(str, source if isinstance(source, list | tuple | set) else [source])))
    store = _store_with_macros(runner, options)
    stored = {
        argument: runner.existing(store.sources[name]) if name in store.sources else None
        for argument, name in (
            ("all_inspections", "psc.inspections"),
            ("all_deficiencies", "psc.deficiencies"),
            ("all_sets", "cooccur.itemsets"),
        )
    }
    period = {"start_ts": _in_utc(options.start), "end_ts": _in_utc(options.end)}
    found = runner.run(_STAGE, "identities", "timeline", "partner_counts", terms=terms, **period, **stored)
    identities = found.identities.records()
    if not identities:
        raise InputError(
            f"No ship in {store} has the id, IMO number or name {' or '.join(terms[:8])}. "
            "A name must be whole. The table ais.vessels lists the ships that were loaded."
        )
    partner_ids = sorted({row["partner_id"] for row in found.partner_counts.records()})
    found = runner.run(_STAGE, **found, **stored, partner_ids=partner_ids, top=options.top)

    facts: dict[str, Any] = {
        "ships": {row["vessel_id"]: row["name"] for row in identities},
        "unmatched": sorted(set(terms) - {term for row in identities for term in row["found_by"]}),
        "kinds": found.kinds.records(),
        "partners": len(partner_ids),
        "rows_shown": options.top,
        "not_run": [command for command, table in _TABLE_OF_COMMAND.items() if table not in store.sources],
    }
    schemas = {row["source_table"].partition(".")[0] for row in facts["kinds"]}
    runs_shown = [run for run in store.standing_runs() if run.schema in schemas]
    titles = {name: name.capitalize() for name in ("identities", "timeline", "partners", "inspections")}
    return Findings(
        "vessel",
        {name: found.get(name) for name in titles},
        [*sentences(facts), *stale_sentences(store)],
        [Preview(title, found[f"top_{name}"]) for name, title in titles.items() if name in found],
        facts=facts,
        conclusion=conclusion(facts),
        caveats=["synthetic"] if any("synthetic" in run.caveats for run in runs_shown) else [],
    )


def _store_with_macros(runner: DuckRunner, options: VesselOptions) -> Store:
    """The store to read, with the timeline's macros defined over the tables that it has."""
    if bool(options.from_) == (options.connection is not None):
        raise OptionError(f"Name one store to look in, with {option_name('db')} or {option_name('out')}.")
    store = stores_of(runner).sources[0]
    macros = macros_named_in("_vessel_timeline")
    needed = sorted({name for macro in macros for name in macro.tables} & store.sources.keys())
    if options.from_:
        name_tables(runner, store, needed)
    columns = {name: store.columns(name) for name in needed}
    for macro in macros:
        create_macro(runner, macro.fitted_to(columns), temporary=True)
    return store


def _in_utc(text: str | None) -> datetime | None:
    moment = parse_time(text) if text else None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment
