"""Gaps, loitering and visits to zones."""

import shapely

from maritime_sql.reporting.charts import INK, PALETTE
from maritime_sql.reporting.maps.drawing import close_ups, event_close_up, overview
from maritime_sql.reporting.parts import Column, Finding, Listing, Map, Row, Section, View
from maritime_sql.reporting.sections import columns
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import moment
from maritime_sql.units import NAUTICAL_MILE_M, counted, duration_text

_SAVED = 4
_OUTLINE_DETAIL = 5000
_MARGIN_S = 3 * 3600
_COLUMNS = [columns.ID, columns.SHIP, columns.START, columns.DURATION]
_GAP_COLUMNS = [
    *_COLUMNS,
    columns.LEAD,
    columns.CONTEXT,
    Column("distance_m", "Moved (nmi)", "number", "from the last fix to the next.", NAUTICAL_MILE_M),
]
_VISIT_COLUMNS = [
    *_COLUMNS,
    Column("zone", "Zone", brief="in {}"),
    Column("slow_s", "At slow speed", "duration"),
]


def section(stored: Stored) -> Section | None:
    found = Section([])
    tables = (("events.gaps", _gaps), ("events.loitering", _loitering), ("events.zone_visits", _zone_visits))
    total = 0
    for listing, text in (build(stored) for name, build in tables if stored.has_rows(name)):
        first = stored.first(listing.rows, _SAVED)
        found.findings.append(Finding(f"{text} {_label(stored, first[0])}.", listing.name, first[0]["id"]))
        found.parts += [_map(stored, listing, first), listing]
        total += listing.rows.count()
    found.findings = found.findings or [Finding(stored.conclusion("events"))]
    found.headline = (total, "events")
    return found


def _gaps(stored: Stored) -> tuple[Listing, str]:
    """The table, and the opening of its finding."""
    ends = {f"path_{axis}": f"[round(start_{axis}, 4), round(end_{axis}, 4)]" for axis in ("lon", "lat")}
    places = {"lon": "start_lon", "lat": "start_lat", "series": "if(is_lead, 'Gap', 'Explained gap')", **ends}
    rows = stored.select(
        "events.gaps", "is_lead DESC, duration_s DESC, id", id="gap_id", ships="[vessel_id]", **places
    )
    n_leads = stored.select(rows, "", "is_lead").count()
    caption = "Long silences of a ship's transmitter. Leads come first, and then the longest first."
    listing = Listing(
        "gap",
        "Gaps",
        caption,
        _GAP_COLUMNS,
        rows,
        "events.gaps",
        noun="Gap",
        shows="event",
        margin_s=_MARGIN_S,
        place_name="Last fix before the gap",
        colours={"Gap": PALETTE[3], "Explained gap": "#8d98a5"},
    )
    leads = (
        f"and {n_leads:,} of those had no ordinary explanation. The longest of these"
        if n_leads
        else "always with an ordinary explanation. The longest silence"
    )
    return listing, f"Ships fell silent for a long time {counted(rows.count(), 'time')}, {leads} was that of"


def _loitering(stored: Stored) -> tuple[Listing, str]:
    rows = stored.select("events.loitering", "duration_s DESC, id", id="loitering_id", ships="[vessel_id]")
    caption = "Times in which a ship stayed slow and far from shore, the longest first."
    listing = Listing(
        "loitering",
        "Loitering",
        caption,
        _COLUMNS,
        rows,
        "events.loitering",
        noun="Loitering event",
        shows="event",
        margin_s=_MARGIN_S,
        colours={"Loitering event": PALETTE[1]},
    )
    return (
        listing,
        f"Ships lingered far from shore {counted(rows.count(), 'time')}. The longest stay was that of",
    )


def _zone_visits(stored: Stored) -> tuple[Listing, str]:
    rows = stored.select("events.zone_visits", "duration_s DESC, id", id="visit_id", ships="[vessel_id]")
    listing = Listing(
        "visit",
        "Zone visits",
        "The longest first.",
        _VISIT_COLUMNS,
        rows,
        "events.zone_visits",
        noun="Zone visit",
        shows="event",
        margin_s=3600,
        colours={"Zone visit": PALETTE[2], "Zone": INK},
        outlines=_outlines(stored),
    )
    return listing, f"Ships entered the zones {counted(rows.count(), 'time')}. The longest visit was that of"


def _outlines(stored: Stored) -> dict[str, list[list[list[float]]]]:
    outlines = {}
    for row in stored["events.zones"].records():
        area = shapely.from_wkt(row["geometry"])
        rings = shapely.get_rings(shapely.get_parts(shapely.simplify(area, area.length / _OUTLINE_DETAIL)))
        outlines[row["zone"]] = [shapely.get_coordinates(ring)[:, ::-1].round(5).tolist() for ring in rings]
    return outlines


def _label(stored: Stored, row: Row) -> str:
    place = f" in {row['zone']}" if "zone" in row else ""
    return (
        f"{stored.ship(row['vessel_id'])}{place}, for {duration_text(row['duration_s'])} from "
        f"{moment(row['start_ts'])}"
    )


def _map(stored: Stored, listing: Listing, first: list[Row]) -> Map:
    def draw() -> list[View]:
        subjects = [event_close_up(listing, row, _label(stored, row)) for row in first]
        return [overview(stored, listing), *close_ups(stored, subjects)]

    caption = "Select a dot to replay the event."
    return Map(
        f"events-{listing.name}-map",
        f"{listing.title} on the map",
        caption,
        listing.colours or {},
        draw,
        listing,
    )
