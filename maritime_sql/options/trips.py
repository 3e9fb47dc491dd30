"""Options for ports, trips and resampling."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maritime_sql.options.base import FilePath, option, positive
from maritime_sql.options.cleaning import CleaningOptions
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.reading import ReadingOptions
from maritime_sql.units import duration_s, length_m


def reach(text: str) -> None:
    """Grids of cells this wide stop making sense on a sphere."""
    if length_m(text) > 1_000_000:
        raise ValueError(f"{text} is too far; it must be at most 1000km")


def radius(text: str) -> None:
    positive(length_m)(text)
    reach(text)


@dataclass(kw_only=True, eq=False, repr=False)
class LoadPortsOptions(ReadingOptions):
    """Load your own list of ports, with a name, a longitude and a latitude each.

    Analyses with the same --db then use it in place of the World Port Index.
    """

    EXAMPLE = "load ports harbours.csv --db ais.duckdb"


@dataclass(kw_only=True, eq=False, repr=False)
class ResamplingOptions(CleaningOptions, EngineOptions):
    ports: FilePath | None = option(
        None, "Your own ports, or none. By default those loaded, else the World Port Index.", "FILE|none"
    )
    anchorages: bool = option(True, "Count places where many ships lie still as ports too.")
    step: str = option("1min", "The clock that tracks are resampled onto.", "DURATION", positive(duration_s))
    max_gap: str = option("30min", "Never interpolate across a longer silence.", "DURATION", duration_s)

    @property
    def has_no_ports(self) -> bool:
        return self.ports in ("none", "None", "NONE")

    @property
    def finds_anchorages(self) -> bool:
        return self.anchorages and not self.has_no_ports

    @property
    def step_s(self) -> int:
        return duration_s(self.step)

    @property
    def max_gap_s(self) -> int:
        return duration_s(self.max_gap)


@dataclass(kw_only=True, eq=False, repr=False)
class TripsOptions(ResamplingOptions):
    """Clean AIS, find port calls and anchorages, split tracks into trips, and resample them.

    A trip is C1 from port to port, C2 from port to sea, C3 from sea to port, and C4 from sea to sea.
    """

    EXAMPLE = "trips 'ais/*.parquet' --step 5min --out results"

    port_radius: str = option(
        "2km", "A ship enters a port within this, and leaves beyond 4/3 of it.", "LENGTH", radius
    )
    trip_gap: str = option("12h", "A longer silence ends a trip.", "DURATION", positive(duration_s))
    paper: bool = option(
        False, "As the paper: one port radius, no anchorages, and interpolation across any gap in a trip."
    )

    @property
    def max_gap_s(self) -> int:
        return min(duration_s(self.max_gap), duration_s(self.trip_gap))

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return (
            {"anchorages": False, "max_gap": given.get("trip_gap", cls.trip_gap)}
            if given.get("paper")
            else {}
        )
