"""Options of `events`."""

from dataclasses import dataclass

from maritime_sql.options.base import FilePath, option, positive
from maritime_sql.options.encounters import near_shore
from maritime_sql.options.trips import ResamplingOptions
from maritime_sql.units import duration_s


@dataclass(kw_only=True, eq=False, repr=False)
class EventsOptions(ResamplingOptions):
    """Find ships that went silent, loitered far from land, or entered your zones.

    A silence that began at sea, while other ships there were still being received, is a lead.
    """

    EXAMPLE = "events 'ais/*.parquet' --zones closed-areas.geojson --out results"

    min_gap: str = option("12h", "List silences at least this long.", "DURATION", positive(duration_s))
    at_sea: str = option(
        "10km", "A silence is a lead only if it begins this far from port and shore.", "LENGTH", near_shore
    )
    loiter_duration: str = option(
        "2h", "Loitering lasts at least this long.", "DURATION", positive(duration_s)
    )
    loiter_speed: float = option(2.0, "A loitering ship is slower than this.", "KNOTS", positive())
    loiter_distance: str = option("20nmi", "A loitering ship is this far from shore.", "LENGTH", near_shore)
    zones: FilePath | None = option(
        None, "List the visits to these polygons: GeoJSON, WKT, GeoParquet or another GIS file.", "FILE"
    )
    slow_speed: float = option(
        5.0, "Time in a zone counts as slow under this speed, at which boats can fish.", "KNOTS", positive()
    )
