"""Gathers everything that the page's script needs, as named packs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from maritime_sql.options.report import TILE_HOST, ReportOptions
from maritime_sql.reporting.charts import PALETTE, RED, THEME, vega_chart
from maritime_sql.reporting.maps.background import COAST_CREDIT, land, ports_near, waterways
from maritime_sql.reporting.maps.frame import SPAN_UNITS, Frame
from maritime_sql.reporting.maps.tracks import NO_POSITIONS, Tracks
from maritime_sql.reporting.packing import pack, plain
from maritime_sql.reporting.page_data import (
    Directory,
    PackedTable,
    pack_meetings,
    pack_tracks,
    table_settings,
)
from maritime_sql.reporting.parts import Chart, Listing, Map, Part, Row, named_views
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import sentences
from maritime_sql.units import duration_text

_DATA_BYTES = 12_500_000
"""With the libraries, this keeps a page under 15 MB."""
_LEAST_TRACK_BYTES = 3_000_000
_MOST_COAST_CORNERS = 150_000
_COAST_UNIT_DEG = 1e-4
_LEAST_REACH_DEG = 2
_ROUNDING_FACTOR = 1.7
"""Packing rounds places and times, which adds to the error of simplifying."""


def explorer_packs(
    stored: Stored,
    parts: Sequence[Part],
    tables: Mapping[str, PackedTable],
    directory: Directory,
    opening: str,
    case_ships: Sequence[str],
) -> dict[str, str]:
    listings = [table.listing for table in tables.values()]
    packs = {f"table {name}": table.text for name, table in tables.items()}
    packs |= {"ships": directory.packed(), "meetings": pack_meetings(stored, listings, directory)}
    frame = _home_frame(stored, listings, case_ships)
    reach = frame and max(2 * SPAN_UNITS, _LEAST_REACH_DEG * frame.units_per_deg)
    packs |= _packed_coast(stored, frame, reach) if frame and reach else {}
    charts = {part.name: _chart_settings(part) for part in parts if isinstance(part, Chart)}
    settings = {
        "theme": THEME,
        "palette": PALETTE,
        "markColour": RED,
        "mapSpec": vega_chart("map"),
        "coastCredit": COAST_CREDIT,
        "tiles": _tiles(stored.options),
        "home": frame and {"lon": frame.lon, "bounds": frame.bounds(frame.width / 2, frame.height / 2)},
        "ports": ports_near(stored, frame, reach) if frame and reach else [],
        "store": _store_words(stored.options),
        "opening": opening,
        "isCaseFile": bool(case_ships),
        "caseShips": case_ships,
        "charts": charts,
        "maps": {part.name: _map_settings(part) for part in parts if isinstance(part, Map)},
        "tables": {name: table_settings(table) for name, table in tables.items()},
    }
    packs["page"] = pack(cast(dict[str, Any], plain(settings)))
    room_bytes = max(_DATA_BYTES - sum(map(len, packs.values())), _LEAST_TRACK_BYTES)
    tracks, packs["tracks"] = pack_tracks(stored, directory, room_bytes)
    return packs | {"notes": pack({"onTracks": _on_tracks(stored, tracks)})}


def _home_frame(stored: Stored, listings: Sequence[Listing], case_ships: Sequence[str]) -> Frame | None:
    """Around the positions, or else around the places of the results. None if nothing has a place."""
    if stored.positions_name and case_ships:
        sql = "SELECT * FROM {positions} WHERE list_contains($ships, vessel_id)"
        return stored.frame_around(
            stored.query(sql, positions=stored[stored.positions_name], ships=case_ships)
        )
    if stored.positions_name:
        return stored.frame
    located = [listing.rows for listing in listings if "lon" in listing.rows.columns()]
    places = [stored.query("SELECT lon, lat FROM {listed}", listed=rows) for rows in located]
    return stored.frame_around(stored.runner.union(places)) if places else None


def _packed_coast(stored: Stored, frame: Frame, reach: float) -> dict[str, str]:
    coast = land(stored.runner, frame, reach, _MOST_COAST_CORNERS)
    origin = {"lon": frame.lon, "northing": frame.northing, "units_per_deg": 1 / _COAST_UNIT_DEG}
    plane = {"frame": origin, "is_whole_world": reach >= 180 * frame.units_per_deg}
    packs = {}
    for name, area in {"land": coast, "water": waterways(stored, frame, coast)}.items():
        x, y = np.rint(area.corners.T / frame.units_per_deg / _COAST_UNIT_DEG)
        starts = np.flatnonzero(np.diff(area.ring, prepend=-1, append=-1))
        packs[name] = pack({**plane, "starts": starts, "x": x, "y": y})
    return packs


def _on_tracks(stored: Stored, tracks: Tracks) -> str:
    if not stored.positions_name:
        return NO_POSITIONS
    return sentences(
        f"Tracks are simplified, and lie within {_ROUNDING_FACTOR * tracks.error_m + 10:,.0f} m of the "
        "fixes.",
        f"Only one fix in every {duration_text(tracks.period_s)} was used." if tracks.period_s else "",
        "They lack the time in port." if stored.positions_name == "trips.positions" else "",
        "A dotted line crosses a silence, and a hollow ship is silent at the time shown.",
    )


def _tiles(options: ReportOptions) -> Row | None:
    host = TILE_HOST.match(options.tiles or "")
    return {"url": options.tiles, "credit": options.tiles_credit or host[0]} if host else None


def _store_words(options: ReportOptions) -> list[str]:
    """How a command names the store. The page may go to a client, so it names no folder above that."""
    place = options.from_ or options.db or options.out
    return ["--from", Path(place).resolve().name if place else "STORE"]


def _chart_settings(chart: Chart) -> Row:
    views = [
        {"choice": name, "label": view.label, "note": view.note, "spec": view.spec}
        for name, view in named_views(chart.views).items()
    ]
    return {"title": chart.title, "caveats": chart.caveats, "views": views}


def _map_settings(part: Map) -> Row:
    table = part.listing and part.listing.name
    return {
        "title": part.title,
        "caveats": part.caveats,
        "table": table,
        "colours": dict(part.colours),
        "raster": part.raster,
    }
