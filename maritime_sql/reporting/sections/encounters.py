"""Slow meetings of two ships."""

from maritime_sql.reporting.charts import RED, amount, timeline
from maritime_sql.reporting.maps.drawing import close_ups, event_close_up, overview
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Map, Row, Section, View
from maritime_sql.reporting.sections import columns
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import moment, only_top
from maritime_sql.units import counted, duration_text, listed

_TABLE = "encounters.encounters"
_ON_TIMELINE = 500
_SAVED = 8
_MARGIN_S = 3 * 3600
_COLOURS = {"Encounter": RED, "Explained encounter": "#5c6773"}

_COLUMNS = [
    columns.ID,
    columns.SHIPS,
    columns.START,
    columns.DURATION,
    columns.LEAD,
    columns.CONTEXT,
    Column("median_distance_m", "Apart (m)", "count"),
    Column("median_speed_kn", "Speed (kn)", "number"),
    columns.NEAREST_PORT,
    Column("port_distance_m", "From port (km)", "count", unit=1000),
]


def section(stored: Stored) -> Section | None:
    if not stored.has(_TABLE):
        return None
    headline = (stored[_TABLE].count(), "encounters")
    if not headline[0]:
        return Section([Finding(stored.conclusion("encounters"))], [], headline)
    rows = stored[_TABLE]
    if stored.run("encounters").parameters["ports"] == "none":
        # Without ports, ships at their own berth cannot be told from leads.
        rows = stored.query("SELECT COLUMNS(lambda name: name != 'is_lead') FROM {found}", found=rows)
    has_leads = "is_lead" in rows.columns()
    series = "if(is_lead, 'Encounter', 'Explained encounter')" if has_leads else "'Encounter'"
    order = "is_lead DESC, duration_s DESC, encounter_id"
    rows = stored.select(rows, order, id="encounter_id", ships="[vessel_a, vessel_b]", series=series)
    caption = (
        f"{'Leads come first, and then the' if has_leads else 'The'} longest first. Select one to replay it."
    )
    listing = Listing(
        "encounter",
        "Encounters",
        caption,
        _COLUMNS,
        rows,
        _TABLE,
        noun="Encounter",
        shows="event",
        margin_s=_MARGIN_S,
        place_name="Where they met",
        colours=_COLOURS,
    )
    first = stored.first(rows, _ON_TIMELINE)

    def draw() -> list[View]:
        subjects = [event_close_up(listing, row, _label(stored, row)) for row in first[:_SAVED]]
        return [overview(stored, listing), *close_ups(stored, subjects)]

    caption = "An encounter is a reason to look, not proof that anything passed between the ships."
    parts = [Map("encounters-map", "Encounters on the map", caption, _COLOURS, draw, listing), listing]
    return Section(
        _findings(stored, listing, first[0]), [*parts, _timeline(stored, first, headline[0])], headline
    )


def _ships(stored: Stored, row: Row) -> str:
    return listed([stored.ship(row["vessel_a"]), stored.ship(row["vessel_b"])])


def _label(stored: Stored, row: Row) -> str:
    return f"{_ships(stored, row)}, for {duration_text(row['duration_s'])} from {moment(row['start_ts'])}"


def _findings(stored: Stored, listing: Listing, first: Row) -> list[Finding]:
    pair = stored.summary("commonest_pair", encounters=listing.rows).record()
    total = counted(listing.rows.count(), "time")
    text = f"{counted(pair['pairs'], 'pair')} of ships stayed close together at low speed, {total} in all."
    longest = "The longest encounter"
    if stored.run("encounters").parameters["ports"] == "none":
        text += " No ports were used, so ships that were tied up side by side count too."
    elif "is_lead" in first:
        n_leads = stored.select(listing.rows, "", "is_lead").count()
        text += (
            f" Of these, {n_leads:,} had no ordinary explanation."
            if n_leads
            else " Each has an ordinary explanation."
        )
        longest = "The longest unexplained encounter" if n_leads else longest
    most_often = f"{_ships(stored, pair)} met most often, {pair['encounters']:,} times."
    return [
        Finding(text, "encounters-map"),
        Finding(f"{longest} was that of {_label(stored, first)}.", "encounter", first["id"]),
        *([Finding(most_often, "encounter", pair["first_id"])] if pair["encounters"] > 1 else []),
    ]


def _timeline(stored: Stored, first: list[Row], total: int) -> Chart:
    rows = [
        {key: row[key] for key in ("start_ts", "end_ts", "series")}
        | {"hours": row["duration_s"] / 3600, "label": _label(stored, row), "link": f"#encounter={row['id']}"}
        for row in first
    ]
    colours = {
        name: colour for name, colour in _COLOURS.items() if any(row["series"] == name for row in rows)
    }
    spec = timeline(rows, amount("hours", "Duration (hours)", axis={"tickCount": 4}), colours)
    view = View(spec, note=only_top(len(rows), total, "encounters", _TABLE))
    return Chart(
        "encounters-timeline",
        "Encounters in time",
        "Each bar is one encounter. Select it to see more.",
        [view],
    )
