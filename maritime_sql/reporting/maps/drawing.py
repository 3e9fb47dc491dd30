"""A map as a Vega chart: `assets/map.json` with this frame's data."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from maritime_sql.engine.sphere import DEGREE_M
from maritime_sql.reporting.charts import vega_chart
from maritime_sql.reporting.maps import background
from maritime_sql.reporting.maps.frame import Frame
from maritime_sql.reporting.parts import Row, Spec
from maritime_sql.reporting.stored import Stored

_MAIN_CORNERS = 30_000
_DETAIL_CORNERS = 6_000


class Line(NamedTuple):
    series: str
    tip: str
    lon: ArrayLike
    lat: ArrayLike
    breaks: ArrayLike = ()
    """The points that start a new piece."""


class Dot(NamedTuple):
    series: str
    tip: str
    lon: float
    lat: float
    area_px: float


def draw_map(
    stored: Stored,
    colours: Mapping[str, str],
    lines: Sequence[Line] = (),
    dots: Sequence[Dot] = (),
    *,
    frame: Frame | None = None,
    raster: Row | None = None,
    is_detail: bool = False,
) -> Spec:
    """`colours` is the legend. A detail is one of many maps, and gets a coarser coast."""
    dot_lon, dot_lat = [dot.lon for dot in dots], [dot.lat for dot in dots]
    frame = frame or Frame.around(
        np.concatenate([dot_lon, *(line.lon for line in lines)]),
        np.concatenate([dot_lat, *(line.lat for line in lines)]),
    )
    rings = background.land(frame, _DETAIL_CORNERS if is_detail else _MAIN_CORNERS)
    places = frame.project(dot_lon, dot_lat).tolist()
    used = {line.series for line in lines} | {dot.series for dot in dots}
    spec = vega_chart(
        "map",
        land=[{"type": "Polygon", "coordinates": rings}] if rings else [],
        all_ports=background.ports(frame, stored.ports),
        raster=[raster] if raster else [],
        lines=[_line(frame, line) for line in lines],
        dots=[
            {"series": dot.series, "tip": dot.tip, "x": x, "y": y, "area": round(dot.area_px)}
            for dot, (x, y) in sorted(zip(dots, places, strict=True), key=lambda pair: -pair[0].area_px)
        ],
        series=[
            {"name": name, "colour": colour} for name, colour in colours.items() if raster or name in used
        ],
    )
    legend_px = min(40 + 7.5 * max(map(len, colours)), 265)
    constants = frame._asdict() | {"degree_m": DEGREE_M, "legend_px": legend_px}
    spec["signals"].insert(0, {"name": "frame", "value": constants})
    return spec


def _line(frame: Frame, line: Line) -> Row:
    places = frame.project(line.lon, line.lat)
    # On a map of the whole world, a line can leave at one side and come back at the other.
    wraps = np.flatnonzero(np.abs(np.diff(places[:, 0])) > 180 * frame.units_per_deg) + 1
    pieces = np.split(places, np.union1d(wraps, np.asarray(line.breaks, dtype=int)))
    coordinates = [piece.tolist() for piece in pieces if len(piece) > 1]
    return {"type": "MultiLineString", "coordinates": coordinates, "series": line.series, "tip": line.tip}
