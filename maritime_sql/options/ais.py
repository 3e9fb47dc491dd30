"""Options for reading AIS, and for loading AIS and ports."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Literal, NamedTuple

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import option
from maritime_sql.options.reading import ReadingOptions, TimedReadingOptions, parse_zone
from maritime_sql.options.run import LoadOptions, ReplaceOptions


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


def parse_time(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"{text!r} is not a time such as 2024-01-31 or 2024-01-31T12:00") from None
    if not 1 < moment.year < 9999:
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


@dataclass(kw_only=True, eq=False, repr=False)
class AisOptions(TimedReadingOptions):
    bbox: str | None = option(None, "Keep positions in this box of degrees.", "W,S,E,N", parse_bbox)
    start: str | None = option(None, "Keep positions from this time on.", "TIME", parse_time)
    end: str | None = option(None, "Keep positions before this time.", "TIME", parse_time)
    speed_unit: Literal["knots", "tenths", "km/h", "m/s", "mph"] | None = option(
        None,
        "The unit of the input's speeds. By default it is the one that the header or the positions show.",
    )

    def __post_init__(self) -> None:
        # Python callers may give dates and times as such.
        self.start, self.end = (str(x) if isinstance(x, date) else x for x in (self.start, self.end))
        super().__post_init__()
        start, end = self.period()
        if start and end and start >= end:
            raise OptionError(
                f"{option_name('start', self.start)} is not before {option_name('end', self.end)}."
            )

    def period(self) -> tuple[datetime | None, datetime | None]:
        """--start and --end in UTC. One that names no zone is in --timezone."""

        def in_utc(text: str | None) -> datetime | None:
            if text is None:
                return None
            moment = parse_time(text)
            zoned = moment if moment.tzinfo else moment.replace(tzinfo=parse_zone(self.timezone))
            return zoned.astimezone(UTC).replace(tzinfo=None)

        return in_utc(self.start), in_utc(self.end)


@dataclass(kw_only=True, eq=False, repr=False)
class LoadAisOptions(LoadOptions, AisOptions):
    """Load ship positions from AIS (Automatic Identification System) tables or raw NMEA logs.

    The rows are added to what --db or --out holds, and a position that is there already is left out.
    The summary says which columns were used, and in which units and time zone.
    """

    EXAMPLE = "load ais 'downloads/*.csv' --db ais.duckdb"

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """A load reads its rows once or twice, so it loses little by keeping them on disk."""
        if given.get("connection") is not None:
            return {}
        threads = given.get("threads")
        cores = threads if isinstance(threads, int) else os.cpu_count() or 1
        return {"memory_limit": f"{max(1000, 250 * cores)}MB"}


@dataclass(kw_only=True, eq=False, repr=False)
class LoadPortsOptions(ReplaceOptions, ReadingOptions):
    """Load your own list of ports, each with a name, a longitude and a latitude.

    The list takes the place of any that was loaded before. Analyses with the same --db or --out then use it
    in place of the World Port Index.
    """

    EXAMPLE = "load ports harbours.csv --db ais.duckdb"
