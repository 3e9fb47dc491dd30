"""Where and when ships were."""

from datetime import timedelta

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.charts import BLUE, amount, chart, layer, tips, utc_time, whole_numbers
from maritime_sql.reporting.maps.density import density_of
from maritime_sql.reporting.maps.drawing import draw_map
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Map, Row, Section, View
from maritime_sql.reporting.sections.columns import SHIP
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import period, sentences
from maritime_sql.units import counted, length_text

_PERIODS_H = {"hour": 1, "day": 24, "week": 168, "52 weeks": 8736}
_MOST_PERIODS = 800


def section(stored: Stored) -> Section | None:
    if not stored.positions_name:
        return None
    positions = stored[stored.positions_name]
    found = stored.runner.run("report/traffic", "ships", "totals", positions=positions)
    totals = found.totals.record()
    which = " on trips" if stored.positions_name == "trips.positions" else ""
    noun = "usable position" if stored.positions_name == "ais.tracks" else "position"
    finding = (
        f"{counted(totals['ships'], 'ship')} sent {counted(totals['positions'], noun)}{which} "
        f"{period(totals['first_ts'], totals['last_ts'])}."
    )
    parts = [_density(stored, which), _activity(stored, positions, totals), _ships(stored, found.ships)]
    return Section([Finding(finding, "density")], parts, (totals["ships"], "ships tracked"))


def _density(stored: Stored, which: str) -> Map:
    density = density_of(stored, stored[str(stored.positions_name)], stored.frame)
    frame = density.frame
    counts = f"Positions{which} in each square of about {length_text(float(f'{density.pixel_m:.2g}'))}"
    caption = sentences(
        f"{counts}.",
        f"The map leaves out {counted(density.n_outside, 'outlying position')}." if density.n_outside else "",
    )

    def draw() -> list[View]:
        return [
            View(
                draw_map(stored, density.colours, frame=frame, image_url=density.image_url),
                counts,
                name="all",
            )
        ]

    raster = {"url": density.image_url, "bounds": frame.bounds(frame.width / 2, frame.height / 2)}
    return Map("density", "Traffic density", caption, density.colours, draw, raster=raster)


def _activity(stored: Stored, positions: Table, totals: Row) -> Chart:
    span_h = (totals["last_ts"] - totals["first_ts"]) / timedelta(hours=1)
    name = next((name for name, hours in _PERIODS_H.items() if span_h / hours <= _MOST_PERIODS), "52 weeks")
    rows = stored.runner.output(
        "report/traffic", "activity", positions=positions, hours=_PERIODS_H[name]
    ).records()
    bar = layer(
        "rect",
        {"color": BLUE},
        x=utc_time("start_ts"),
        x2={"field": "end_ts"},
        y=amount("ships", "Ships", axis=whole_numbers()),
        y2={"datum": 0},
        tooltip=tips(("ships", "Ships", ",d")),
    )
    caption = "A sudden drop is more likely a fault of the receiver than an empty sea."
    return Chart("activity", f"Ships seen in each {name}", caption, [View(chart(rows, bar, height=130))])


def _ships(stored: Stored, ships: Table) -> Listing:
    def detail(key: str, heading: str) -> Column:
        return Column(key, heading, spell=lambda vessel_id: stored.identities.get(vessel_id, {}).get(key))

    columns = [
        SHIP,
        detail("ship_type", "Type"),
        detail("imo", "IMO number"),
        Column("n_positions", "Positions", "count"),
        Column("first_ts", "First heard", "time"),
        Column("last_ts", "Last heard", "time"),
    ]
    added = {"id": "vessel_id", "ships": "[vessel_id]", "ship_type": "vessel_id", "imo": "vessel_id"}
    rows = stored.select(ships, "n_positions DESC, vessel_id", **added)
    caption = "Those with the most positions come first. Select a ship to see its track and timeline."
    return Listing(
        "ship", "Ships", caption, columns, rows, str(stored.positions_name), noun="Ship", shows="ship"
    )
