"""Options of `clusters`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import Check, FilePath, option, within
from maritime_sql.options.trips import TripsOptions, radius
from maritime_sql.units import duration_s, length_m

T = TypeVar("T")

GRAPH_TERMS = {"flock": "clique", "convoy": "connected"}
"""What the tracker and the column `kind` call each kind of group."""

_PAPER_SWEEP = {
    "sweep_size": "3,5,8,12",
    "sweep_duration": "15min,30min,45min,1h",
    "sweep_distance": "0.25nmi,0.5nmi,0.75nmi,1nmi,1.25nmi",
}


class Sweep(NamedTuple):
    sizes: tuple[int, ...]
    durations_s: tuple[int, ...]
    distances_m: tuple[float, ...]


def _kinds(text: str) -> tuple[str, ...]:
    if kinds := tuple(term for name, term in GRAPH_TERMS.items() if text in (name, term, "both")):
        return kinds
    raise ValueError(f"{text!r} is not one of flock, convoy, both")


def _size(text: str) -> int:
    if not text.strip().isdecimal() or not 2 <= int(text) < 2**31:
        raise ValueError(f"{text!r} is not a whole number of at least 2")
    return int(text)


def _each(check: Check) -> Check:
    return lambda text: [check(part) for part in text.split(",")]


def _values(listed: str | None, parse: Callable[[str], T], own: T) -> tuple[T, ...]:
    return tuple(dict.fromkeys(map(parse, listed.split(",")))) if listed else (own,)


@dataclass(kw_only=True, eq=False, repr=False)
class ClustersOptions(TripsOptions):
    """Find flocks and convoys: groups of ships that stay together for a while.

    In a flock, every ship is near every other. In a convoy, a chain of near neighbours joins them all.
    The method is that of the EvolvingClusters paper.
    """

    EXAMPLE = "clusters 'ais/*.parquet' --min-size 3 --distance 0.5nmi --out results"

    distance: str = option("1nmi", "Two ships are near when they are closer than this.", "LENGTH", radius)
    min_size: int = option(5, "The fewest ships that make a group.", "N", within(2, 2**31 - 1))
    min_duration: str = option("15min", "The shortest time that a group must last.", "DURATION", duration_s)
    min_link: str = option(
        "15min",
        "Two ships hold a convoy together only if they stay near this long, or for --min-duration if that is "
        "shorter. It is 0 with --paper or --aligned, so that ships that merely pass count too.",
        "DURATION",
        duration_s,
    )
    kind: str = option("both", "Which kind of group to find.", "flock|convoy|both", _kinds)
    min_speed: float = option(
        0.5, "Leave out groups that are slower. It is 0 with --paper or --aligned.", "KNOTS", within(0)
    )
    gear: bool = option(False, "Let buoys on fishing gear count as ships, as --paper and --aligned do.")
    aligned: bool = option(False, "Take the positions as they are, because they are on one clock already.")
    sweep: bool = option(
        False, "Also count the groups at each of the paper's sizes, durations and distances."
    )
    sweep_size: str | None = option(None, "Count the groups at each of these sizes.", "N,N,...", _each(_size))
    sweep_duration: str | None = option(
        None, "Count the groups at each of these durations.", "DURATION,...", _each(duration_s)
    )
    sweep_distance: str | None = option(
        None, "Count the groups at each of these distances.", "LENGTH,...", _each(radius)
    )
    state: FilePath | None = option(
        None, "Continue from the last run that used this file, and save this run's progress in it.", "FILE"
    )
    follow: bool = option(False, "Read a live feed on standard input, and print events as JSON lines.")
    lateness: str = option(
        "10min",
        "With --state or --follow, accept rows that are up to this much behind the feed's time.",
        "DURATION",
        duration_s,
    )
    max_crowd: int = option(5_000, "Stop if one ship is in more flocks than this at once.", "N", within(1))
    max_results: int = option(
        1_000_000, "Stop if there are, or clearly will be, more groups than this.", "N", within(1)
    )

    feed: Iterable[object] | None = None
    """With `follow`: sources, such as Arrow tables, that are taken in turn in place of standard input."""
    on_events: Callable[[list[str]], object] | None = None
    """With `follow`: a function that is given the JSON lines, a few at a time."""

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied(given)
        if given.get("paper") or given.get("aligned"):
            implied |= {"min_speed": 0.0, "min_link": "0s", "gear": True}
        if given.get("state") or given.get("follow") or given.get("aligned"):
            implied["anchorages"] = False
        return implied | (_PAPER_SWEEP if given.get("sweep") else {})

    def __post_init__(self) -> None:
        super().__post_init__()
        online = f"{option_name('state')} and {option_name('follow')}"
        if self.follow and not self.on_events:
            raise OptionError("follow needs on_events: a function that takes a list of JSON lines.")
        if self.is_online and self.engine == "spark":
            raise OptionError(f"{online} run on DuckDB. Leave out {option_name('engine', 'spark')}.")
        if self.is_online and self.swept:
            raise OptionError(f"A sweep needs all the input at once. Leave out {online}.")
        if self.follow and (self.vessel or self.ship_type or self.within):
            raise OptionError(
                f"{option_name('follow')} prints the events of all ships. Filter its lines, or select from "
                f"the tables with {option_name('state')} alone."
            )
        if self.anchorages and (self.is_online or self.aligned):
            raise OptionError(
                f"{option_name('anchorages')} needs all the raw input at once. Find them with `trips`, and "
                f"give its table of ports to {option_name('ports')}."
            )

    @property
    def is_online(self) -> bool:
        return bool(self.state or self.follow)

    @property
    def kinds(self) -> tuple[str, ...]:
        return _kinds(self.kind)

    @property
    def min_link_s(self) -> int:
        swept_s = self.swept.durations_s if self.swept else ()
        return min(duration_s(self.min_link), duration_s(self.min_duration), *swept_s)

    @property
    def swept(self) -> Sweep | None:
        if not (self.sweep_size or self.sweep_duration or self.sweep_distance):
            return None
        return Sweep(
            _values(self.sweep_size, _size, self.min_size),
            _values(self.sweep_duration, duration_s, duration_s(self.min_duration)),
            _values(self.sweep_distance, length_m, length_m(self.distance)),
        )
