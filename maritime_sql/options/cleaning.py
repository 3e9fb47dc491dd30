"""Options for cleaning AIS."""

from dataclasses import dataclass

from maritime_sql.options.ais import AisOptions
from maritime_sql.options.base import option, positive
from maritime_sql.units import duration_s


@dataclass(kw_only=True, eq=False, repr=False)
class CleaningOptions(AisOptions):
    clean: bool = option(True, "Remove repeats, spikes, (0, 0) and stations that are not ships.")
    max_speed: float = option(50.0, "A fix that implies more than this is wrong.", "KNOTS", positive())
    look_ahead: str = option(
        "1h", "Cleaning judges a fix by those up to this much later.", "DURATION", positive(duration_s)
    )
