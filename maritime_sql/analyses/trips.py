"""`trips`: cleaned tracks, split at ports and silences, and resampled."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.sphere import KNOT_M_PER_S, spherical
from maritime_sql.engine.steps import Step
from maritime_sql.options.trips import TripsOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.cleaning import prepare_positions
from maritime_sql.tracks.ports import list_ports, prepare_ports
from maritime_sql.tracks.trips import split_trips
from maritime_sql.units import counted


@public(TripsOptions)
def trips(runner: DuckRunner, source: object, options: TripsOptions) -> Findings:
    """Clean AIS and split it into trips.

    The result has `trips`, `positions`, `resampled`, `port_calls`, `anchorages`, `ports`, `classes`,
    `vessels` and `rejects`.
    """
    listed = list_ports(runner, options)
    prepared = prepare_positions(runner, source, options, need_speed=options.finds_anchorages)
    on_ports = prepare_ports(runner, options, listed)
    split_trips(runner, options)
    runner.drop("hops")
    runner.table(spherical("trips/trips"), knot_m_per_s=KNOT_M_PER_S)
    runner.table(spherical("trips/port_calls"))
    runner.view(spherical("trips/trip_positions"))
    runner.view(spherical("trips/resampled"), step_s=options.step_s)
    runner.view("trips/classes")
    runner.view("trips/used_ports")
    runner.table("tracks/sorted_vessels")
    runner.table("tracks/sorted_rejects")
    return Findings(
        "trips",
        {
            "trips": "trips",
            "positions": "trip_positions",
            "resampled": "resampled",
            "port_calls": "port_calls",
            "anchorages": "anchorages",
            "ports": "used_ports",
            "classes": "classes",
            "vessels": "sorted_vessels",
            "rejects": "sorted_rejects",
        },
        [*prepared.summary, on_ports, *_sentences(runner, options)],
        [
            Preview("Trips by class", Step("trips/by_class", "SELECT * FROM classes")),
            Preview("Busiest ports", "trips/busiest_ports"),
        ],
    )


def _sentences(runner: DuckRunner, options: TripsOptions) -> list[str]:
    found, ships, calls, in_trips, in_ports, in_short_runs = runner.row("trips/totals")
    sentences = [
        f"Found {counted(found, 'trip')} of {counted(ships, 'ship')}, and {counted(calls, 'port call')}.",
        f"Positions: {in_trips:,} on trips, {in_ports:,} in port, {in_short_runs:,} in runs of under 3.",
    ]
    if not found and in_ports > in_short_runs:
        sentences.append(
            "The ships stay in port; a smaller --port-radius, or --ports none, would give trips."
        )
    elif not found and in_short_runs:
        sentences.append(
            f"No ship has 3 positions at sea without a gap over {options.trip_gap}; see --trip-gap."
        )
    return sentences
