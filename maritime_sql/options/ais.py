"""Options for reading AIS."""

from dataclasses import dataclass
from typing import NamedTuple

from maritime_sql.options.base import option
from maritime_sql.options.reading import TimedReadingOptions


class Bbox(NamedTuple):
    """A box whose west edge is greater than its east edge crosses 180 degrees."""

    west_deg: float
    south_deg: float
    east_deg: float
    north_deg: float


def parse_bbox(text: str) -> Bbox:
    try:
        box = Bbox(*map(float, text.split(",")))
    except (TypeError, ValueError):
        raise ValueError(f"{text!r} is not four numbers: west,south,east,north") from None
    if not (abs(box.west_deg) <= 180 and abs(box.east_deg) <= 180 and box.west_deg != box.east_deg):
        raise ValueError("west and east must be two longitudes from -180 to 180")
    if not -90 <= box.south_deg < box.north_deg <= 90:
        raise ValueError("south must be less than north, and both from -90 to 90")
    return box


@dataclass(kw_only=True, eq=False, repr=False)
class AisOptions(TimedReadingOptions):
    bbox: str | None = option(None, "Keep positions in this box of degrees.", "W,S,E,N", parse_bbox)
    start: str | None = option(None, "Keep positions from this time on.", "TIME")
    end: str | None = option(None, "Keep positions before this time.", "TIME")


@dataclass(kw_only=True, eq=False, repr=False)
class LoadAisOptions(AisOptions):
    """Load AIS positions and ships."""

    EXAMPLE = "load ais 'downloads/*.csv' --db ais.duckdb"
