"""Maps for files and notebooks, as Vega charts: `assets/map.json` with a frame's data."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pyarrow
from numpy.typing import ArrayLike

from maritime_sql.reporting.charts import BLUE, PALETTE, RED, vega_chart
from maritime_sql.reporting.maps.background import Land, land, port_labels, waterways
from maritime_sql.reporting.maps.frame import Frame
from maritime_sql.reporting.maps.tracks import read_tracks
from maritime_sql.reporting.parts import Listing, Row, Spec, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top

MAP_WIDTH_PX = 960
_MOST_CORNERS = 25_000
_MOST_DOTS = 2000


class Line(NamedTuple):
    series: str
    lon: ArrayLike
    lat: ArrayLike


class Dot(NamedTuple):
    series: str
    lon: float
    lat: float
    area_px: float


class CloseUp(NamedTuple):
    """Some ships' tracks during some spans of time, with marks."""

    name: str
    label: str
    ships: Sequence[str]
    spans: Sequence[tuple[datetime, datetime]]
    marks: Sequence[Dot]


def draw_map(
    stored: Stored,
    colours: Mapping[str, str],
    lines: Sequence[Line] = (),
    dots: Sequence[Dot] = (),
    *,
    frame: Frame | None = None,
    image_url: str | None = None,
) -> Spec:
    """`colours` is the legend. An image fills the frame."""
    dot_lon, dot_lat = [dot.lon for dot in dots], [dot.lat for dot in dots]
    frame = frame or Frame.around(
        np.concatenate([dot_lon, *(line.lon for line in lines)]),
        np.concatenate([dot_lat, *(line.lat for line in lines)]),
    )
    coast = land(stored.runner, frame, frame.reach, _MOST_CORNERS)
    image = {
        "url": image_url,
        "x": -frame.width / 2,
        "y": -frame.height / 2,
        "width": frame.width,
        "height": frame.height,
    }
    used = {line.series for line in lines} | {dot.series for dot in dots}
    spec = vega_chart(
        "map",
        land=_polygon(coast),
        water=_polygon(waterways(stored, frame, coast)),
        ports=port_labels(stored, frame),
        raster=[image] if image_url else [],
        lines=[_projected(frame, line) for line in lines],
        dots=[
            {"series": dot.series, "x": x, "y": y, "area": round(dot.area_px)}
            for dot, (x, y) in zip(dots, frame.project(dot_lon, dot_lat).tolist(), strict=True)
        ],
        series=[
            {"name": name, "colour": colour} for name, colour in colours.items() if image_url or name in used
        ],
    )
    spec["signals"].insert(0, {"name": "frame", "value": frame._asdict()})
    return spec | {"height": round(MAP_WIDTH_PX * min(max(frame.height / frame.width, 0.5), 0.6))}


def _polygon(area: Land) -> list[Row]:
    rings = np.split(area.corners.round(), np.flatnonzero(np.diff(area.ring)) + 1)
    return [{"type": "Polygon", "coordinates": [ring.tolist() for ring in rings]}] if len(area.ring) else []


def _projected(frame: Frame, line: Line) -> Row:
    places = frame.project(line.lon, line.lat).round()
    # On a map of the whole world, a line can leave at one side and come back at the other.
    wraps = np.flatnonzero(np.abs(np.diff(places[:, 0])) > 180 * frame.units_per_deg) + 1
    coordinates = [piece.tolist() for piece in np.split(places, wraps) if len(piece) > 1]
    return {"type": "MultiLineString", "coordinates": coordinates, "series": line.series}


def overview(stored: Stored, listing: Listing) -> View:
    """A dot for each of a table's first rows, with its path if it has one."""
    rows = stored.first(listing.rows, _MOST_DOTS)[::-1]
    series = [row.get("series", listing.noun) for row in rows]
    dots = [
        Dot(name, row["lon"], row["lat"], 25 if len(rows) > 100 else 90)
        for name, row in zip(series, rows, strict=True)
    ]
    lines = [
        Line(name, row["path_lon"], row["path_lat"])
        for name, row in zip(series, rows, strict=True)
        if row.get("path_lon")
    ]
    rings = [np.array(ring) for outline in (listing.outlines or {}).values() for ring in outline]
    lines += [Line("Zone", ring[:, 1], ring[:, 0]) for ring in rings]
    label = only_top(len(rows), listing.rows.count(), "rows", listing.source)
    return View(draw_map(stored, listing.colours or {}, lines, dots), label, name="all")


def event_close_up(listing: Listing, row: Row, label: str) -> CloseUp:
    """One row of a table of events, over the same time as in the explorer."""
    margin = timedelta(seconds=listing.margin_s)
    spans = [(row["start_ts"] - margin, row["end_ts"] + margin)]
    mark = Dot(listing.place_name or listing.noun, row["lon"], row["lat"], 160)
    return CloseUp(f"{listing.name}-{row['id']}", label, row["ships"], spans, [mark])


def close_ups(stored: Stored, subjects: Sequence[CloseUp]) -> list[View]:
    """Each ship has its own colour while there are enough."""
    vessel_ids = sorted({vessel_id for subject in subjects for vessel_id in subject.ships})
    if not vessel_ids:
        return []
    numbered = pyarrow.table({"ship_no": np.arange(len(vessel_ids), dtype=np.int32), "vessel_id": vessel_ids})
    tracks = read_tracks(stored, stored.runner.from_arrow("mapped_ships", numbered)).simplified(
        most_fixes=500_000
    )
    views = []
    for subject in subjects:
        crowd = f"Tracks of {len(subject.ships)} ships" if len(subject.ships) > len(PALETTE) else None
        spans_s = [[time.replace(tzinfo=UTC).timestamp() for time in span] for span in subject.spans]
        lines = [
            Line(crowd or stored.ship(vessel_id), lon, lat)
            for vessel_id in subject.ships
            for start_s, end_s in spans_s
            for lon, lat in tracks.pieces(vessel_ids.index(vessel_id), start_s, end_s)
        ]
        colours = {mark.series: RED for mark in subject.marks}
        colours |= (
            {crowd: BLUE} if crowd else dict(zip(map(stored.ship, subject.ships), PALETTE, strict=False))
        )
        if lines or subject.marks:
            views.append(
                View(draw_map(stored, colours, lines, subject.marks), subject.label, name=subject.name)
            )
    return views
