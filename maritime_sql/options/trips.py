"""Options for ports, trips and resampling."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from maritime_sql.options.base import FilePath, option, positive
from maritime_sql.options.cleaning import CleaningOptions
from maritime_sql.options.engine import EngineOptions
from maritime_sql.units import duration_s, length_m

_STEPS_S = (60, 300, 600, 1800)
_FIXES_IN_GAP = 3
_EXIT_RADII = 4 / 3
_ANY_SPEED_M_PER_S = 1e9


class Clock(NamedTuple):
    """How tracks are resampled."""

    step_s: int
    max_gap_s: int
    max_m_per_s: float
    """A faster segment is a jump, which is not interpolated."""


class TripConfig(NamedTuple):
    min_stop_s: int
    entry_m: float
    exit_m: float
    """With no `min_stop_s`, a ship stays in port until it is this far off."""
    trip_gap_s: int
    clock: Clock


def reach(text: str) -> None:
    """Grids of cells this wide stop making sense on a sphere."""
    if length_m(text) > 1_000_000:
        raise ValueError(f"{text} is too far; it must be at most 1000km")


def radius(text: str) -> None:
    positive(length_m)(text)
    reach(text)


@dataclass(kw_only=True, eq=False, repr=False)
class ResamplingOptions(CleaningOptions, EngineOptions):
    SHORTEST_STEP_S: ClassVar[int] = 60
    SHORTEST_MAX_GAP_S: ClassVar[int] = 1800

    ports: FilePath | None = option(
        None,
        "Your own ports, as points or polygons, or none. By default those loaded, or the World Port Index.",
        "FILE|none",
    )
    anchorages: bool = option(True, "Count places by the shore where many ships lie still as ports too.")
    step: str | None = option(
        None,
        "Resample tracks to one position in this time. By default it suits the reporting interval.",
        "DURATION",
        positive(duration_s),
    )
    max_gap: str | None = option(
        None,
        "Never interpolate across a longer silence. By default it suits the reporting interval.",
        "DURATION",
        duration_s,
    )

    @property
    def has_no_ports(self) -> bool:
        return self.ports in ("none", "None", "NONE")

    @property
    def finds_anchorages(self) -> bool:
        return self.anchorages and not self.has_no_ports

    def clock(self, interval_s: int) -> Clock:
        """The clock that was asked for, or else the one that suits this reporting interval."""
        suited_step_s = max([self.SHORTEST_STEP_S, *(step_s for step_s in _STEPS_S if step_s <= interval_s)])
        suited_gap_s = max(self.SHORTEST_MAX_GAP_S, _FIXES_IN_GAP * interval_s)
        return Clock(
            duration_s(self.step) if self.step else suited_step_s,
            duration_s(self.max_gap) if self.max_gap else suited_gap_s,
            self.cleaning.max_steady_m_per_s if self.clean else _ANY_SPEED_M_PER_S,
        )


@dataclass(kw_only=True, eq=False, repr=False)
class TripsOptions(ResamplingOptions):
    """Clean AIS, find stops, port calls and harbours, split the tracks into trips, and resample them.

    A trip's class is C1 from port to port, C2 from port to sea, C3 from sea to port, or C4 from sea to sea.
    """

    EXAMPLE = "trips 'ais/*.parquet' --step 5min --out results"

    min_stop: str = option(
        "10min",
        "A ship that lies still this long has stopped. With 0, any entry into --port-radius is a port call.",
        "DURATION",
        duration_s,
    )
    port_radius: str = option(
        "2km", "A stop within this distance of a port is a port call.", "LENGTH", radius
    )
    trip_gap: str = option("12h", "A longer silence ends a trip.", "DURATION", positive(duration_s))
    paper: bool = option(
        False,
        "Follow the EvolvingClusters paper: any entry into a listed port's circle is a call, "
        "the step is 1min, and any silence within a trip is interpolated.",
    )

    def clock(self, interval_s: int) -> Clock:
        clock = super().clock(interval_s)
        return clock._replace(max_gap_s=min(clock.max_gap_s, duration_s(self.trip_gap)))

    def trip_config(self, interval_s: int) -> TripConfig:
        entry_m = length_m(self.port_radius)
        exit_m = entry_m if self.paper else entry_m * _EXIT_RADII
        return TripConfig(
            duration_s(self.min_stop), entry_m, exit_m, duration_s(self.trip_gap), self.clock(interval_s)
        )

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        of_paper = {
            "anchorages": False,
            "min_stop": "0",
            "step": "1min",
            "max_gap": given.get("trip_gap", cls.trip_gap),
            "max_steady_speed": cls.max_speed,
        }
        return (of_paper if given.get("paper") else {}) | super().implied(given)
