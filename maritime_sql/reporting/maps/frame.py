"""The part of the world that a map shows, and its own plane of whole-number coordinates."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

SPAN_UNITS = 20_000
"""The longer side of a frame's subject."""
MAX_LAT_DEG = 85.05
_SMALLEST_SPAN_DEG = 0.1
_MARGIN = 1.12


def northing(lat: ArrayLike) -> Numbers:
    """Mercator's y, in degrees of longitude."""
    return np.asarray(np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -MAX_LAT_DEG, MAX_LAT_DEG))))))


def seam_deg(lon: ArrayLike) -> float:
    """The middle of the widest stretch of longitude with nothing in it.

    >>> seam_deg([179, -179]), seam_deg([-10, 30])
    (0.0, 190.0)
    """
    ordered = np.unique(np.asarray(lon, dtype=float))
    gaps = np.diff(ordered, append=ordered[0] + 360)
    return float(ordered[gaps.argmax()] + gaps.max() / 2)


class Frame(NamedTuple):
    """x runs east and y south from the centre, so 180 degrees is no special place."""

    lon: float
    northing: float
    units_per_deg: float
    width: float
    height: float

    @classmethod
    def around(cls, lon: ArrayLike, lat: ArrayLike, seam: float | None = None) -> Self:
        seam = seam_deg(lon) if seam is None else seam
        east, north = (np.asarray(lon, dtype=float) - seam) % 360 + seam, northing(lat)
        spans_deg = [max(float(np.ptp(each)) * _MARGIN, _SMALLEST_SPAN_DEG) for each in (east, north)]
        units_per_deg = SPAN_UNITS / max(spans_deg)
        return cls(
            float((east.min() + east.max()) / 2 + 180) % 360 - 180,
            float(north.min() + north.max()) / 2,
            units_per_deg,
            spans_deg[0] * units_per_deg,
            spans_deg[1] * units_per_deg,
        )

    @property
    def reach(self) -> float:
        """How far from the centre a saved map can show."""
        return 1.1 * SPAN_UNITS

    def bounds(self, half_width: float, half_height: float) -> list[list[float]]:
        """The latitude and longitude of the south-west and north-east corners of a box around the centre."""
        return [
            [
                math.degrees(
                    math.atan(
                        math.sinh(math.radians(self.northing + side * half_height / self.units_per_deg))
                    )
                ),
                self.lon + side * half_width / self.units_per_deg,
            ]
            for side in (-1, 1)
        ]

    def project(self, lon: ArrayLike, lat: ArrayLike) -> Numbers:
        """A row of x and y for each place."""
        east_deg = (np.asarray(lon, dtype=float) - self.lon + 180) % 360 - 180
        degrees = np.column_stack([east_deg, self.northing - northing(lat)])
        return degrees * self.units_per_deg
