"""What counts as a group, in numbers."""

from typing import Any, NamedTuple, Self

from maritime_sql.analyses.clusters.tracker.common import Thresholds
from maritime_sql.options.clusters import GRAPH_TERMS, ClustersOptions, Sweep
from maritime_sql.units import duration_s, length_m


class GroupConfig(NamedTuple):
    kinds: tuple[str, ...]
    min_size: int
    min_duration_s: int
    min_link_s: int
    distance_m: float
    min_speed_kn: float
    step_s: int
    max_crowd: int
    max_results: int
    sweep: Sweep | None

    @classmethod
    def of(cls, options: ClustersOptions, step_s: int) -> Self:
        return cls(
            options.kinds,
            options.min_size,
            duration_s(options.min_duration),
            options.min_link_s,
            length_m(options.distance),
            options.min_speed,
            step_s,
            options.max_crowd,
            options.max_results,
            options.swept,
        )

    @property
    def distances_m(self) -> list[float]:
        """Every distance to search at, ascending. A group's `distance_no` is its position in this list."""
        return sorted({self.distance_m, *(self.sweep.distances_m if self.sweep else ())})

    @property
    def thresholds(self) -> Thresholds:
        """The tracker's thresholds, which in a sweep are the lowest that any setting has."""
        sizes, durations_s, _ = self.sweep or Sweep((), (), ())
        return Thresholds(
            self.kinds,
            min([self.min_size, *sizes]),
            self._ticks_in(min([self.min_duration_s, *durations_s])),
            self.max_crowd,
            self.max_results,
            self._ticks_in(self.min_link_s),
        )

    def loosened_to_defaults(self) -> "GroupConfig":
        """A config whose groups include all of this one's."""
        if self.sweep:
            return self
        return self._replace(
            kinds=tuple(GRAPH_TERMS.values()),
            min_size=min(self.min_size, ClustersOptions.min_size),
            min_duration_s=min(self.min_duration_s, duration_s(ClustersOptions.min_duration)),
            min_speed_kn=min(self.min_speed_kn, ClustersOptions.min_speed),
        )

    def own_thresholds(self) -> dict[str, object]:
        """The parameters by which a stage picks the run's own groups out of those of a wider search."""
        return {
            "kinds": list(self.kinds),
            "distance_no": self.distances_m.index(self.distance_m),
            "min_size": self.min_size,
            "min_duration_s": self.min_duration_s,
            "min_speed_kn": self.min_speed_kn,
        }

    def facts(self) -> dict[str, Any]:
        return self._asdict() | {"kinds": list(self.kinds), "sweep": bool(self.sweep)}

    def _ticks_in(self, seconds: int) -> int:
        return -(-seconds // self.step_s)
