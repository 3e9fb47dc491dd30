"""Options for cleaning AIS."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from maritime_sql.options.base import option, positive
from maritime_sql.options.selection import SelectionOptions
from maritime_sql.units import KNOT_M_PER_S, duration_s

_SHORTEST_LOOK_AHEAD_S = 3600
_FIXES_AHEAD = 6


class CleaningConfig(NamedTuple):
    is_on: bool
    max_m_per_s: float
    max_steady_m_per_s: float
    look_ahead_s: int
    """0 until the reporting interval is known, unless the user gave it."""

    def with_interval(self, interval_s: int) -> "CleaningConfig":
        suited_s = max(_SHORTEST_LOOK_AHEAD_S, _FIXES_AHEAD * interval_s)
        return self._replace(look_ahead_s=self.look_ahead_s or suited_s)


@dataclass(kw_only=True, eq=False, repr=False)
class CleaningOptions(SelectionOptions):
    clean: bool = option(
        True, "Remove repeats, outliers, positions at (0, 0) and stations that are not ships."
    )
    max_speed: float = option(50.0, "A fix that implies a higher speed is an outlier.", "KNOTS", positive())
    max_steady_speed: float = option(
        70.0,
        "A craft may hold this speed over several fixes. If you give --max-speed, that is the default.",
        "KNOTS",
        positive(),
    )
    look_ahead: str | None = option(
        None,
        "Cleaning judges a fix by those up to this much later. By default 1h, or six reporting intervals.",
        "DURATION",
        positive(duration_s),
    )

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        limit = {"max_steady_speed": given["max_speed"]} if "max_speed" in given else {}
        return super().implied(given) | limit

    @property
    def cleaning(self) -> CleaningConfig:
        return CleaningConfig(
            self.clean,
            self.max_speed * KNOT_M_PER_S,
            max(self.max_speed, self.max_steady_speed) * KNOT_M_PER_S,
            duration_s(self.look_ahead) if self.look_ahead else 0,
        )
