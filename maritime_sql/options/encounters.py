"""Options of `encounters`."""

from dataclasses import dataclass

from maritime_sql.options.base import inherited, option, positive
from maritime_sql.options.trips import ResamplingOptions, radius, reach
from maritime_sql.units import duration_s


@dataclass(kw_only=True, eq=False, repr=False)
class EncountersOptions(ResamplingOptions):
    """Find slow meetings of two ships at sea, as in transshipment or bunkering.

    The defaults are the thresholds that Global Fishing Watch publishes.
    """

    EXAMPLE = "encounters 'ais/*.parquet' --min-duration 3h --out results"

    distance: str = option("500m", "The two ships stay closer than this.", "LENGTH", radius)
    min_duration: str = option(
        "2h", "The least time from first step to last.", "DURATION", positive(duration_s)
    )
    median_speed: float = option(2.0, "Each ship's median speed is under this.", "KNOTS", positive())
    port_distance: str = option("10km", "The least distance from a port or anchorage.", "LENGTH", reach)
    step: str = inherited(ResamplingOptions, "step", "10min")
    max_gap: str = inherited(ResamplingOptions, "max_gap", "1h")
