"""Trips, port calls and stops."""

from maritime_sql.reporting.charts import BLUE, ORANGE, bars
from maritime_sql.reporting.maps.drawing import Dot, Line, draw_map
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Part, Row, Section, View
from maritime_sql.reporting.sections import columns
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent
from maritime_sql.units import counted

CLASS_NAMES = {"C1": "port to port", "C2": "port to sea", "C3": "sea to port", "C4": "sea to sea"}

_MOST_PORTS = 8
_TRIP_COLUMNS = [
    columns.ID,
    columns.SHIP,
    columns.START,
    columns.DURATION,
    Column("origin", "From", brief="from {}"),
    Column("destination", "To", brief="to {}"),
    Column("class", "Kind", spell=CLASS_NAMES.get),
    columns.SAILED,
    columns.SPEED,
]
_PORT = Column("port", "Port", brief="at {}")
_WAITING = Column(
    "waiting_s", "Waited", "duration", "the time stopped outside the port just before the call."
)
_FLOW_COLUMNS = [
    Column("origin", "From"),
    Column("destination", "To"),
    Column("trips", "Trips", "count"),
    Column("ships_count", "Ships", "count"),
    Column("median_duration_s", "Median duration", "duration"),
]


def section(stored: Stored) -> Section | None:
    if not stored.has("trips.classes", "trips.port_calls", "trips.trips"):
        return None
    classes = stored.select("trips.classes", "class").records()
    calls = stored.select("trips.port_calls", port_id=stored.column_or("trips.port_calls", "port_id"))
    ports = stored.summary("busiest_ports", port_calls=calls).records()
    n_trips = stored["trips.trips"].count()
    parts: list[Part] = []
    findings = [] if n_trips else [Finding(stored.conclusion("trips"))]
    if n_trips:
        commonest = max(classes, key=lambda row: row["trips"])
        share = percent(commonest["share"])
        text = f"Of {counted(n_trips, 'trip')}, {share} ran from {CLASS_NAMES[commonest['class']]}."
        findings.append(Finding(text, "trip-classes"))
        parts.append(_classes(classes))
    if ports:
        text = f"The busiest port was {ports[0]['port']}, with {counted(ports[0]['calls'], 'call')}."
        findings.append(Finding(text, "port-calls"))
        parts.append(_ports(ports))
    return Section(findings, [*parts, *_tables(stored)], (n_trips, "trips"))


def _classes(classes: list[Row]) -> Chart:
    rows = [{"label": CLASS_NAMES[row["class"]].capitalize(), "trips": row["trips"]} for row in classes]
    spec = bars(rows, "label", "trips", "Trips") | {"height": 160}
    return Chart("trip-classes", "Kinds of trip", "By where a trip starts and ends.", [View(spec)], True)


def _ports(ports: list[Row]) -> Chart:
    caption = only_top(_MOST_PORTS, len(ports), "ports", "trips.port_calls") or "Calls at each port."
    shown: dict[str, int] = {}
    for row in ports[:_MOST_PORTS]:
        shown[row["port"] + " (another)" * (row["port"] in shown)] = row["calls"]
    spec = bars([{"port": port, "calls": calls} for port, calls in shown.items()], "port", "calls", "Calls")
    return Chart("port-calls", "Busiest ports", caption, [View(spec)], True)


def _tables(stored: Stored) -> list[Listing]:
    in_order = {"id": "row_number() OVER (ORDER BY start_ts, vessel_id, end_ts)", **columns.OF_ONE_SHIP}
    stay = [columns.ID, columns.SHIP, _PORT, columns.START, columns.DURATION]
    trips = stored.select("trips.trips", "start_ts, trip_id", id="trip_id", **columns.OF_ONE_SHIP)
    calls = stored.select("trips.port_calls", "id", **in_order)
    tables = [
        Listing(
            "trip",
            "Trips",
            "In order of time.",
            _TRIP_COLUMNS,
            trips,
            "trips.trips",
            noun="Trip",
            shows="event",
        ),
        Listing(
            "call",
            "Port calls",
            "In order of time.",
            [*stay, _WAITING],
            calls,
            "trips.port_calls",
            noun="Port call",
            shows="event",
            margin_s=1800,
        ),
    ]
    if stored.has("trips.stops"):
        stops = stored.select("trips.stops", "id", "port IS NULL", id="stop_id", ships="[vessel_id]")
        caption = "Times in which a ship lay still, in order of time. Those in port are among the port calls."
        tables.append(
            Listing(
                "stop",
                "Other stops",
                caption,
                stay,
                stops,
                "trips.stops",
                noun="Stop",
                shows="event",
                margin_s=1800,
            )
        )
    if stored.has("trips.flows"):
        rank = "row_number() OVER (ORDER BY trips DESC, origin, destination)"
        flows = stored.select("trips.flows", "id", id=rank, ships_count="ships")
        flows = stored.query("SELECT COLUMNS(lambda name: name != 'ships') FROM {flows}", flows=flows)
        tables.append(
            Listing(
                "flow",
                "Trips between ports",
                "The busiest routes first.",
                _FLOW_COLUMNS,
                flows,
                "trips.flows",
            )
        )
    return [table for table in tables if table.rows.count()]


def resampling(stored: Stored) -> list[Chart]:
    """One trip's fixes, and its places on the regular clock: Figure 3 of the EvolvingClusters paper."""
    if not stored.has_rows("clusters.sample_trip"):
        return []
    rows = stored.select("clusters.sample_trip", "ts").records()
    views = []
    for name, series, colour in (
        ("before", "Fixes as reported", BLUE),
        ("after", "Places at regular times", ORANGE),
    ):
        own = [row for row in rows if row["is_resampled"] == (name == "after")]
        line = Line(series, [row["lon"] for row in own], [row["lat"] for row in own])
        dots = [Dot(series, row["lon"], row["lat"], 22) for row in own]
        label = (
            f"{name.capitalize()} resampling: {counted(len(own), 'position')} of "
            f"{stored.ship(rows[0]['vessel_id'])}"
        )
        views.append(
            View(draw_map(stored, {series: colour}, [line], dots) | {"height": 320}, label, name=name)
        )
    caption = (
        "Ships are compared at the same instants, so each trip is first interpolated onto a regular clock."
    )
    return [Chart("trip-resampling", "One trip, before and after resampling", caption, views, True)]
