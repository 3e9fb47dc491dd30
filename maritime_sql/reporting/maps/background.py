"""Land and ports, cut to a frame."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow.parquet
from numpy.typing import NDArray

from maritime_sql.reporting.maps.frame import SPAN_UNITS, Frame, Numbers, northing
from maritime_sql.reporting.parts import Row

_REFERENCE = Path(__file__).parent.parent.parent / "reference"
_MOST_PORTS = 250
_LABEL_PX = (105, 18)
_PORT_SCALE_PX = 3000 / SPAN_UNITS
"""A port is left out if its name finds no room even at this many pixels a unit."""


def land(frame: Frame, most_corners: int) -> list[list[list[int]]]:
    """Rings of [x, y], as fine as that many corners allow."""
    rings, boxes = _coasts()
    near = []
    for turn_deg in (-360, 0, 360):
        origin, scale = (
            np.array([frame.lon + turn_deg, frame.northing]),
            np.array([1, -1]) * frame.units_per_deg,
        )
        reach_deg = frame.reach / frame.units_per_deg
        is_near = ((boxes[:, 0] < origin + reach_deg) & (boxes[:, 1] > origin - reach_deg)).all(axis=1)
        is_seen = (boxes[:, 1] - boxes[:, 0]).max(axis=1) * frame.units_per_deg > SPAN_UNITS / 1500
        near += [(rings[at] - origin) * scale for at in np.flatnonzero(is_near & is_seen)]
    if not near:
        return []
    # Pressing what lies outside onto the border leaves the inside as it is.
    corners = np.clip(np.concatenate(near), -frame.reach, frame.reach)
    ring = np.repeat(np.arange(len(near)), [len(each) for each in near])
    grain = 2
    while True:
        snapped = np.rint(corners / grain).astype(np.int64) * grain
        kept = _turning(snapped, ring)
        kept = kept[np.bincount(ring[kept])[ring[kept]] > 3]
        if len(kept) <= most_corners:
            break
        corners, ring, grain = corners[kept], ring[kept], grain * 2
    pieces = np.split(snapped[kept], np.flatnonzero(np.diff(ring[kept])) + 1)
    return [[*piece.tolist(), piece[0].tolist()] for piece in pieces if len(piece)]


def _turning(corners: NDArray[np.int64], ring: NDArray[np.int64]) -> NDArray[np.intp]:
    """The corners that are neither a repeat nor inside a level or upright stretch."""
    rows = np.column_stack([corners, ring])
    kept = np.flatnonzero(np.diff(rows, axis=0, prepend=rows[:1] - 1).any(axis=1))
    same = np.diff(rows[kept], axis=0) == 0
    within = same[:-1] & same[1:]
    is_needed = np.ones(len(kept), dtype=bool)
    is_needed[1:-1] = ~(within[:, 2] & within[:, :2].any(axis=1))
    return kept[is_needed]


def ports(frame: Frame, listed: pyarrow.Table) -> list[Row]:
    """Ports, each with the scale from which its name clears those before it."""
    names = listed["port"].to_pylist()
    places = frame.project(listed["lon"].to_numpy(), listed["lat"].to_numpy())
    distances = np.abs(places).max(axis=1)
    kept = np.empty((0, 2))
    rows: list[Row] = []
    # The middle of the map gets its names first, a rough ring at a time.
    for at in np.argsort(distances // (SPAN_UNITS // 2), kind="stable"):
        if distances[at] > frame.reach or len(rows) == _MOST_PORTS:
            break
        from_scale = float(
            (_LABEL_PX / np.maximum(np.abs(kept - places[at]), 1e-9)).min(axis=1).max(initial=0)
        )
        if from_scale <= _PORT_SCALE_PX * min(1, frame.units_per_deg / 2000 + 0.15):
            kept = np.vstack([kept, places[at]])
            x, y = places[at].tolist()
            rows.append({"name": names[at], "x": x, "y": y, "from_scale": round(from_scale, 4)})
    return rows


@cache
def _coasts() -> tuple[list[Numbers], Numbers]:
    """Each ring as rows of longitude and northing, and its lowest and highest corner."""
    table = pyarrow.parquet.ParquetFile(_REFERENCE / "land.parquet").read()
    corners = np.column_stack([table["lon_e4"].to_numpy() / 1e4, northing(table["lat_e4"].to_numpy() / 1e4)])
    starts = np.flatnonzero(np.diff(table["ring"].to_numpy(), prepend=-1))
    boxes = np.stack([np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)], axis=1)
    return np.split(corners, starts[1:]), boxes
