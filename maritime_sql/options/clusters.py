"""Options of `clusters`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from maritime_sql.errors import OptionError
from maritime_sql.options.base import Check, FilePath, option, within
from maritime_sql.options.trips import TripsOptions, radius
from maritime_sql.units import duration_s, length_m

T = TypeVar("T")

_PAPER_SWEEP = {
    "sweep_size": "3,5,8,12",
    "sweep_duration": "15min,30min,45min,1h",
    "sweep_distance": "0.25nmi,0.5nmi,0.75nmi,1nmi,1.25nmi",
}


def _size(text: str) -> int:
    if not text.strip().isdecimal() or not 2 <= int(text) < 2**31:
        raise ValueError(f"{text!r} is not a whole number of at least 2")
    return int(text)


def _each(check: Check) -> Check:
    return lambda text: [check(part) for part in text.split(",")]


def _values(listed: str | None, parse: Callable[[str], T], own: T) -> list[T]:
    return list(dict.fromkeys(map(parse, listed.split(",")))) if listed else [own]


@dataclass(kw_only=True, eq=False, repr=False)
class ClustersOptions(TripsOptions):
    """Find flocks and convoys (EvolvingClusters): sets of ships that stay together for a while.

    In a flock (kind clique) every two ships are close. In a convoy (kind connected) a chain of close ships
    joins every two.
    """

    EXAMPLE = "clusters 'ais/*.parquet' --min-size 3 --distance 0.5nmi --out results"

    distance: str = option("1nmi", "Two ships closer than this are linked.", "LENGTH", radius)
    min_size: int = option(5, "The fewest ships in a group.", "N", within(2, 2**31 - 1))
    min_duration: str = option("15min", "The least time from first step to last.", "DURATION", duration_s)
    kind: Literal["clique", "connected", "both"] = option("both", "Flocks, convoys or both.")
    min_speed: float = option(
        0.5, "Leave out slower groups; 0 with --paper or --aligned.", "KNOTS", within(0)
    )
    aligned: bool = option(False, "Take positions as they are: they are already on the --step clock.")
    sweep: bool = option(False, "Also count groups over the paper's sizes, durations and distances.")
    sweep_size: str | None = option(None, "Sweep over these sizes.", "N,N,...", _each(_size))
    sweep_duration: str | None = option(
        None, "Sweep over these durations.", "DURATION,...", _each(duration_s)
    )
    sweep_distance: str | None = option(None, "Sweep over these distances.", "LENGTH,...", _each(radius))
    state: FilePath | None = option(None, "Go on from the last run with this file, and update it.", "FILE")
    follow: bool = option(False, "Read standard input as it comes, and print final facts as JSON lines.")
    lateness: str = option(
        "10min", "Online, accept rows up to this much older than the newest.", "DURATION", duration_s
    )
    max_crowd: int = option(5_000, "Stop if one ship is in more flocks than this at once.", "N", within(1))
    max_results: int = option(
        1_000_000, "Stop if there are, or clearly will be, more groups than this.", "N", within(1)
    )

    feed: Iterable[object] | None = None
    """With `follow`: sources, such as Arrow tables, that are taken in turn in place of standard input."""
    on_events: Callable[[list[str]], object] | None = None
    """With `follow`: is given the JSON lines, a few at a time."""

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given)
        if given.get("paper") or given.get("aligned"):
            implied["min_speed"] = 0.0
        if given.get("state") or given.get("follow") or given.get("aligned"):
            implied["anchorages"] = False
        return implied | (_PAPER_SWEEP if given.get("sweep") else {})

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.follow and not self.on_events:
            raise OptionError("follow needs on_events: a function that takes a list of JSON lines.")
        if self.is_online and self.engine == "spark":
            raise OptionError("--state and --follow run on DuckDB. Leave out --engine spark.")
        if self.is_online and self.is_sweep:
            raise OptionError("A sweep needs all the input at once. Leave out --state and --follow.")
        if self.anchorages and (self.is_online or self.aligned):
            raise OptionError(
                "--anchorages needs all the raw input at once. Find them with `trips`, and give its "
                "ports table to --ports."
            )

    @property
    def is_online(self) -> bool:
        return bool(self.state or self.follow)

    @property
    def is_sweep(self) -> bool:
        return bool(self.sweep_size or self.sweep_duration or self.sweep_distance)

    @property
    def kinds(self) -> tuple[str, ...]:
        return ("clique", "connected") if self.kind == "both" else (self.kind,)

    @property
    def swept_sizes(self) -> list[int]:
        return _values(self.sweep_size, _size, self.min_size)

    @property
    def swept_durations_s(self) -> list[int]:
        return _values(self.sweep_duration, duration_s, duration_s(self.min_duration))

    @property
    def swept_distances_m(self) -> list[float]:
        return _values(self.sweep_distance, length_m, length_m(self.distance))

    @property
    def distances_m(self) -> list[float]:
        """Every distance to search at, ascending. A group's `level` is its place in this list."""
        return sorted({length_m(self.distance), *self.swept_distances_m})
