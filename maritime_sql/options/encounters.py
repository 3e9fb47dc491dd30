"""Options of `encounters`."""

from dataclasses import dataclass

from maritime_sql.options.base import inherited, option, positive
from maritime_sql.options.trips import ResamplingOptions, radius, reach
from maritime_sql.units import duration_s, length_m


def _by_the_shore(text: str) -> None:
    if length_m(text) > 50_000:
        raise ValueError(f"{text} is too far; it must be at most 50km")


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
    shore_distance: str = option(
        "4km",
        "Two ships that lie still this near the shore are moored; 0 with --ports none.",
        "LENGTH",
        _by_the_shore,
    )
    step: str = inherited(ResamplingOptions, "step", "10min")
    max_gap: str = inherited(ResamplingOptions, "max_gap", "1h")

    @property
    def shore_distance_m(self) -> float:
        """The shore stands in for unknown ports, so it never keeps ships further off than a port does."""
        return 0 if self.has_no_ports else min(length_m(self.shore_distance), length_m(self.port_distance))
