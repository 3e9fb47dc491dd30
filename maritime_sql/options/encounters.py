"""Options of `encounters`."""

from dataclasses import dataclass

from maritime_sql.options.base import option, positive
from maritime_sql.options.trips import ResamplingOptions, radius, reach
from maritime_sql.units import duration_s, length_m


def near_shore(text: str) -> None:
    if length_m(text) > 100_000:
        raise ValueError(f"{text} is too far; it must be at most 100km")


@dataclass(kw_only=True, eq=False, repr=False)
class EncountersOptions(ResamplingOptions):
    """Find slow meetings of two ships at sea, as in transshipment or bunkering.

    A meeting with no ordinary explanation is a lead. The default thresholds are those that Global Fishing
    Watch publishes.
    """

    EXAMPLE = "encounters 'ais/*.parquet' --min-duration 3h --out results"
    SHORTEST_STEP_S = 600
    SHORTEST_MAX_GAP_S = 3600

    distance: str = option("500m", "The two ships stay closer than this.", "LENGTH", radius)
    min_duration: str = option("2h", "They stay close and slow this long.", "DURATION", positive(duration_s))
    median_speed: float = option(2.0, "Both ships are slower than this.", "KNOTS", positive())
    merge_gap: str = option(
        "4h", "Encounters of one pair with a shorter pause between them are one.", "DURATION", duration_s
    )
    port_distance: str = option("10km", "The least distance from a port or harbour.", "LENGTH", reach)
    shore_distance: str = option(
        "10km",
        "An encounter this near the shore is not a lead.",
        "LENGTH",
        near_shore,
    )
