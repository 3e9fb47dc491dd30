"""Traffic density as one small image, whatever the number of positions."""

import base64
import math
import struct
import zlib
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.maps.frame import MAX_LAT_DEG, SPAN_UNITS, Frame
from maritime_sql.reporting.stored import Stored
from maritime_sql.units import DEGREE_M

_SHADES = ["#8fbbdc", "#4f8fc4", "#2b5ca8", "#5a2f91", "#b0307c", "#ea5a3c", "#fbb021"]


class Density(NamedTuple):
    frame: Frame
    """The image fills it exactly."""
    image_url: str
    colours: dict[str, str]
    pixel_m: float
    n_outside: int


def density_of(stored: Stored, positions: Table, frame: Frame) -> Density:
    pixel_units = SPAN_UNITS / min(max(1.2 * math.sqrt(positions.count()), 60), 900)
    columns, rows = (math.ceil(side / pixel_units) for side in (frame.width, frame.height))
    pixel_deg = pixel_units / frame.units_per_deg
    grid = {
        "lon": frame.lon,
        "northing": frame.northing,
        "pixel_deg": pixel_deg,
        "columns": columns,
        "rows": rows,
    }
    counted = stored.runner.output(
        "report/traffic", "density", positions=positions, max_lat=MAX_LAT_DEG, **grid
    )
    x, y, counts = (column.to_numpy() for column in counted.arrow().columns)
    limits = _class_limits(counts)
    shades = [_SHADES[round(at)] for at in np.linspace(0, len(_SHADES) - 1, len(limits))]
    pixels = np.zeros((rows, columns), dtype=np.uint8)
    pixels[y, x] = np.searchsorted(limits, counts, side="right")
    labels = [
        f"{low:,}" + (f"\N{EN DASH}{high - 1:,}" if high > low + 1 else "") for low, high in pairwise(limits)
    ]
    return Density(
        frame._replace(width=columns * pixel_units, height=rows * pixel_units),
        "data:image/png;base64," + base64.b64encode(_png(pixels, shades)).decode(),
        dict(zip([*labels, f"{limits[-1]:,} or more"], shades, strict=True)),
        pixel_deg * DEGREE_M / math.cosh(math.radians(frame.northing)),
        positions.count() - int(counts.sum()),
    )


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
