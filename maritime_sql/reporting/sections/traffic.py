"""Where and when ships were, and their trips."""

from datetime import timedelta

from maritime_sql.reporting.charts import BLUE, amount, bars, chart, layer, tips, utc_time, whole_numbers
from maritime_sql.reporting.maps.density import density_map
from maritime_sql.reporting.parts import Figure, Row, Section, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent, period, sentences
from maritime_sql.units import counted

_PERIODS_H = {"hour": 1, "day": 24, "week": 168, "52 weeks": 8736}
_MOST_PERIODS = 800
_MOST_PORTS = 8


def section(stored: Stored) -> Section | None:
    findings, figures, number = [], [], None
    if stored.positions:
        (totals,) = stored.rows("report/traffic")
        on_trips = " on trips" if stored.positions == "trips.positions" else ""
        findings.append(
            f"{counted(totals['ships'], 'ship')} sent {counted(totals['positions'], 'position')}{on_trips} "
            f"{period(totals['first_ts'], totals['last_ts'])}."
        )
        figures += [_density(stored, totals["positions"], on_trips), _activity(stored, totals)]
        number = (totals["ships"], "ships tracked")
    if stored.has("trips.classes", "trips.port_calls"):
        classes, ports = stored.top("trips.classes", "class", 4), stored.rows("report/busiest_ports")
        findings.append(_on_trips(classes, ports) if classes else stored.conclusion("trips", "Found"))
        figures += [_classes(classes)] if classes else []
        figures += [_ports(ports)] if ports else []
        number = number or (sum(row["trips"] for row in classes), "trips")
    return Section("traffic", "Traffic", sentences(*findings), figures, number) if findings else None


def _on_trips(classes: list[Row], ports: list[Row]) -> str:
    commonest = max(classes, key=lambda row: row["trips"])
    return sentences(
        f"Of {counted(sum(row['trips'] for row in classes), 'trip')}, "
        f"{percent(commonest['share'])} ran {commonest['meaning']}.",
        f"The busiest port was {ports[0]['port']}, with {counted(ports[0]['calls'], 'call')}."
        if ports
        else "",
    )


def _density(stored: Stored, positions: int, on_trips: str) -> Figure:
    spec, cell_m, outside = density_map(stored, positions)
    side = f"{cell_m / 1000:,.1f} km" if cell_m >= 1000 else f"{cell_m:.0f} m"
    caption = sentences(
        f"Positions{on_trips} in each square of about {side}.",
        f"The map leaves out {counted(outside, 'outlying position')}." if outside else "",
        "Drag to pan, and double-click to zoom.",
    )
    return Figure("density", "Traffic density", caption, [View(spec)])


def _activity(stored: Stored, totals: Row) -> Figure:
    span_h = (totals["last_ts"] - totals["first_ts"]) / timedelta(hours=1)
    name = next((name for name, hours in _PERIODS_H.items() if span_h / hours <= _MOST_PERIODS), "52 weeks")
    rows = stored.rows("report/activity", hours=_PERIODS_H[name])
    for row in rows:
        row["end"] = row["ts"] + timedelta(hours=_PERIODS_H[name])
    bar = layer(
        "rect",
        {"color": BLUE},
        x=utc_time("ts"),
        x2={"field": "end"},
        y=amount("ships", "Ships", axis=whole_numbers()),
        y2={"datum": 0},
        tooltip=tips(("ships", "Ships", ",d")),
    )
    caption = "A sudden gap is more likely a fault of the receiver than an empty sea."
    return Figure("activity", f"Ships seen in each {name}", caption, [View(chart(rows, bar, height=130))])


def _classes(classes: list[Row]) -> Figure:
    rows = [{"label": f"{row['class']} {row['meaning']}", "trips": row["trips"]} for row in classes]
    caption = "By whether a trip starts and ends in a port or anchorage."
    return Figure(
        "trip-classes",
        "Trip classes",
        caption,
        [View(bars(rows, "label", "trips", "Trips") | {"height": 160})],
        True,
    )


def _ports(ports: list[Row]) -> Figure:
    caption = only_top(_MOST_PORTS, len(ports), "ports", "calls", "trips.port_calls") or "Calls at each port."
    spec = bars(ports[:_MOST_PORTS], "port", "calls", "Calls")
    return Figure("port-calls", "Busiest ports and anchorages", caption, [View(spec)], True)
