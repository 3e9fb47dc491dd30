"""Traffic density as one small image, whatever the number of positions."""

import base64
import math
import struct
import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from maritime_sql.engine.sphere import DEGREE_M
from maritime_sql.reporting.maps.drawing import draw_map
from maritime_sql.reporting.maps.frame import MAX_LAT_DEG, SPAN_UNITS, Frame, seam_deg
from maritime_sql.reporting.parts import Spec
from maritime_sql.reporting.stored import Stored

_SHADES = ["#8fbbdc", "#4f8fc4", "#2b5ca8", "#5a2f91", "#b0307c", "#ea5a3c", "#fbb021"]
_STRAY_SHARE = 0.0005
"""So many positions on each side may fall off the map: one stray fix must not shrink the rest to a dot."""


def density_map(stored: Stored, positions: int) -> tuple[Spec, float, int]:
    """From the view `stored_positions`: the map, a cell's side in metres, and the positions off the map."""
    runner = stored.runner
    seam = seam_deg([lon for (lon,) in runner.rows("report/longitudes", least=positions * _STRAY_SHARE / 10)])
    lon, lat = runner.row("report/extent", seam=seam, shares=[_STRAY_SHARE, 1 - _STRAY_SHARE])
    frame = Frame.around(lon or [0], lat or [0], seam)
    cell_units = SPAN_UNITS / min(max(1.2 * math.sqrt(positions), 60), 800)
    columns, rows = (math.ceil(side / cell_units) for side in (frame.width, frame.height))
    cell_deg = cell_units / frame.units_per_deg
    cells = runner.arrow(
        "report/density",
        lon=frame.lon,
        northing=frame.northing,
        cell_deg=cell_deg,
        columns=columns,
        rows=rows,
        max_lat=MAX_LAT_DEG,
    )
    x, y, counts = (cells[name].to_numpy() for name in ("x", "y", "positions"))
    limits = _class_limits(counts)
    shades = [_SHADES[round(at)] for at in np.linspace(0, len(_SHADES) - 1, len(limits))]
    pixels = np.zeros((rows, columns), dtype=np.uint8)
    pixels[y, x] = np.searchsorted(limits, counts, side="right")
    labels = [
        f"{low:,}" + (f"\N{EN DASH}{high - 1:,}" if high > low + 1 else "") for low, high in pairwise(limits)
    ]
    labels.append(f"{limits[-1]:,} or more")
    url = "data:image/png;base64," + base64.b64encode(_png(pixels, shades)).decode()
    raster = {"url": url, "width": columns * cell_units, "height": rows * cell_units}
    spec = draw_map(stored, dict(zip(labels, shades, strict=True)), frame=frame, raster=raster)
    return spec, cell_deg * DEGREE_M / math.cosh(math.radians(frame.northing)), positions - int(counts.sum())


def _class_limits(counts: NDArray[np.int64]) -> list[int]:
    """Round numbers from 1 that rise by about the same factor."""
    top = max(float(np.quantile(counts, 0.995)), 1) if len(counts) else 1
    return sorted({int(float(f"{limit:.1g}")) for limit in np.geomspace(1, top, len(_SHADES))})


def _png(pixels: NDArray[np.uint8], shades: list[str]) -> bytes:
    """An image with a palette, in which 0 is clear."""
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 3, 0, 0, 0),
        b"PLTE": bytes.fromhex("ffffff" + "".join(shade[1:] for shade in shades)),
        b"tRNS": b"\0",
        b"IDAT": zlib.compress(np.pad(pixels, ((0, 0), (1, 0))).tobytes()),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )
