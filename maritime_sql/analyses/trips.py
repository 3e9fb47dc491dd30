"""`trips`: cleaned tracks, split at port calls and silences, and resampled."""

from typing import Any

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.options.trips import TripsOptions
from maritime_sql.results.recent import with_earlier_results
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.results.tracks import offer_trip_views
from maritime_sql.tracks import summary
from maritime_sql.tracks.coast import shore_distances
from maritime_sql.tracks.ports import Ports
from maritime_sql.tracks.prepare import Tracks, read_ports, read_tracks
from maritime_sql.tracks.resampling import resample_trips
from maritime_sql.tracks.selection import Selection, Selector, selection_sentences
from maritime_sql.tracks.trips import APPROACH_S, BLOCK_FIXES, Trips, fixes_on_trips, split_trips, stops_of
from maritime_sql.units import KNOT_M_PER_S, counted, duration_text

_WAITING_M = 25_000


@public(TripsOptions)
def trips(runner: DuckRunner, source: object, options: TripsOptions) -> Findings:
    """Clean AIS, find stops and port calls, and split the tracks into trips.

    The result has `trips`, `positions`, `resampled`, `stops`, `port_calls`, `flows`, `anchorages`, `ports`,
    `classes`, `vessels` and `rejects`.
    """
    tracks = read_tracks(runner, source, options)
    ports = read_ports(runner, tracks, options)
    config = options.trip_config(tracks.interval_s)
    found = split_trips(runner, tracks, ports, config)
    tables = runner.run(
        "trips/tables",
        tracks=tracks.vessels,
        found_trips=found.trips,
        trip_fixes=fixes_on_trips(runner, tracks.fixes, found.trips, in_order=True),
        ticks=resample_trips(runner, tracks, found, config.clock),
        points=ports.ports,
        harbours=ports.harbours,
        step_s=config.clock.step_s,
        knot_m_per_s=KNOT_M_PER_S,
    )
    tables |= _stays(runner, tracks, ports, found, stops_of(runner, tracks, ports, config))
    tables = with_earlier_results(runner, tables, tracks.facts | found.facts)
    selection = Selection.of(options, is_stored=tracks.ais.is_stored)
    selector = Selector(runner, selection, tracks.vessels)
    if not selector.facts:
        blocks = runner.output("trips/assign", "trip_blocks", trips=found.trips, block_fixes=BLOCK_FIXES)
        offer_trip_views(runner, blocks, block_fixes=BLOCK_FIXES, **config.clock._asdict())
    tables |= _selected(selector, tables)
    overview = runner.run("trips/overview", **tables)
    facts = tracks.facts | ports.facts | config.clock._asdict() | found.facts | overview.totals.record()
    facts |= {"trip_gap_s": config.trip_gap_s, "selection": selector.facts}
    conclusion = (
        f"Found {counted(facts['kept_trips'], 'trip')} of {counted(facts['kept_ships'], 'ship')}, "
        f"and {counted(facts['kept_calls'], 'port call')}."
    )
    return Findings(
        "trips",
        {**tables, "flows": overview.flows, "classes": overview.classes, "rejects": tracks.rejects},
        [*summary.sentences(facts), *selection_sentences(selector.facts), conclusion, *_details(facts)],
        [
            Preview("Trips by class", overview.classes),
            Preview("Busiest ports", overview.busiest_ports),
            Preview("Busiest routes", overview.busiest_flows),
        ],
        facts=facts,
        conclusion=conclusion,
    )


def _stays(runner: DuckRunner, tracks: Tracks, ports: Ports, found: Trips, stops: Table) -> dict[str, Table]:
    given = {"fixes": tracks.fixes, "tracks": tracks.vessels, "points": ports.ports, "calls": found.calls}
    made = runner.run(
        "trips/stays",
        *("stops", "stops_before_calls", "possible_waits"),
        found_stops=stops,
        waiting_m=_WAITING_M,
        approach_s=APPROACH_S,
        **given,
    )
    at_the_shore = shore_distances(runner, made.possible_waits, reach_m=0)
    calls = runner.output("trips/stays", "port_calls", at_the_shore=at_the_shore, **made, **given)
    return {"stops": made.stops, "port_calls": calls}


def _selected(selector: Selector, tables: dict[str, Table]) -> dict[str, Table]:
    kept = selector.results(tables["trips"], "trip_id", places=tables["positions"])
    return {
        "trips": kept,
        "positions": selector.details(tables["positions"], kept, "trip_id", order="vessel_id, ts, lon, lat"),
        "resampled": selector.details(tables["resampled"], kept, "trip_id", order="vessel_id, ts"),
        "stops": selector.results(tables["stops"], "stop_id"),
        "port_calls": selector.results(tables["port_calls"], "call_id"),
    }


def _details(facts: dict[str, Any]) -> list[str]:
    """Where the fixes went, and why there is no trip if there is none."""
    on_trips, in_short_runs = facts["fixes_on_trips"], facts["fixes_in_short_runs"]
    in_port = facts["fixes"] - on_trips - in_short_runs
    sentences = [
        f"Ships made {counted(facts['kept_stops'], 'stop')}. Of all positions, {on_trips:,} are on trips, "
        f"{in_port:,} in port, and {in_short_runs:,} in runs too short for a trip (under 3 positions)."
    ]
    if facts["trips"]:
        return sentences
    if not facts["fixes"] and facts["removed"]:
        sentences.append(
            "Cleaning removed every position; the table rejects says why, and --no-clean keeps them."
        )
    elif in_port > in_short_runs:
        sentences.append(
            "The ships stay in port; a smaller --port-radius, or --ports none, would give trips."
        )
    elif in_short_runs:
        sentences.append(
            f"No ship has 3 positions outside port without a silence of over "
            f"{duration_text(facts['trip_gap_s'])}; see --trip-gap."
        )
    return sentences
