"""Options of `cooccur`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import inherited, option, positive, within
from maritime_sql.options.cleaning import CleaningOptions
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.mining import ItemsetKind, MiningOptions
from maritime_sql.units import duration_s, length_m

PAPER_CELL = "0.0026,0.0034"
_LONGEST_WINDOW_SLOTS = 1000


def parse_cell(text: str) -> tuple[int, int] | float:
    """Width and height in 1e-7 degrees, or the side of a square in metres."""
    if "," not in text:
        if not 1 <= length_m(text) <= 1e6:
            raise ValueError("a cell's side must be from 1m to 1000km")
        return length_m(text)
    try:
        width_deg, height_deg = map(float, text.split(","))
    except ValueError:
        raise ValueError(
            f"{text!r} is neither degrees, such as {PAPER_CELL}, nor a length, such as 500m"
        ) from None
    if not (1e-5 <= width_deg <= 360 and 1e-5 <= height_deg <= 180):
        raise ValueError("a cell's width and height must be from 0.00001 degrees to the whole globe")
    return round(width_deg * 1e7), round(height_deg * 1e7)


def parse_divisions(text: str) -> tuple[int, int]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != 2 or not all(part.isdecimal() and 1 <= int(part) <= 1_000_000 for part in parts):
        raise ValueError(f"{text!r} is not two whole numbers from 1 to 1,000,000, such as 100,100")
    return int(parts[0]), int(parts[1])


def parse_sailing_distance(text: str) -> None:
    if not 1 <= length_m(text) <= 100_000:
        raise ValueError("the distance must be from 1m to 100km")


def parse_windows(text: str) -> dict[str, int]:
    """Seconds by ship type, in lower case."""
    windows_s = {}
    for part in text.split(","):
        ship_type, _, window = part.rpartition("=")
        if not ship_type.strip() or duration_s(window) <= 0:
            raise ValueError(f"{part!r} is not a ship type and a duration, such as fishing=2h")
        windows_s[ship_type.strip().lower()] = duration_s(window)
    return windows_s


@dataclass(kw_only=True, eq=False, repr=False)
class CooccurOptions(MiningOptions, CleaningOptions, EngineOptions):
    """Find sets of ships that keep appearing in one cell in one time slot, and rules among them.

    The ships in one cell in one slot are an instance, which is the transaction that the options below count.
    Sets are ranked by how long their ships really sailed together.
    """

    EXAMPLE = "cooccur week.parquet --min-count 20 --out results"

    cell: str | None = option(
        None,
        f"The size of a cell, as degrees of longitude and latitude or as a length. By default "
        f"{PAPER_CELL}, or 1nmi if ships report too rarely for cells that small.",
        "LON,LAT|LENGTH",
        parse_cell,
    )
    divisions: str | None = option(
        None, "Cut --bbox into this many columns and rows, in place of --cell.", "NX,NY", parse_divisions
    )
    slot: str = option("1h", "The length of a time slot.", "DURATION", positive(duration_s))
    min_speed: float = option(
        0.5,
        "Ignore slower positions, so that moored ships are not reported. 0 keeps all.",
        "KNOTS",
        within(0),
    )
    min_slots: int = option(
        3, "Keep only sets that met in at least this many different slots.", "N", within(1)
    )
    window_by_type: str | None = option(
        None,
        "Count each position of a ship of this type for this long, and so in later slots too.",
        "TYPE=DURATION,...",
        parse_windows,
    )
    details: bool = option(
        True, "Add when and where each set met, how long it sailed together, and the fleets."
    )
    sailing_distance: str = option(
        "500m",
        "Ships under way sail together when they are closer than this.",
        "LENGTH",
        parse_sailing_distance,
    )
    min_sailing: str = option(
        "10min",
        "Sailing together counts only if it lasts at least this long.",
        "DURATION",
        positive(duration_s),
    )
    count_candidates: bool = option(
        False, "Also count the candidate sets and rules that miss the thresholds, to help in choosing those."
    )
    paper: bool = option(False, "Use the cell, thresholds and denominator of the co-occurrence paper.")
    min_count: int | None = inherited(MiningOptions, "min_count", 10)
    min_confidence: float | None = inherited(MiningOptions, "min_confidence", 0.1)
    itemsets: ItemsetKind = inherited(MiningOptions, "itemsets", "closed")

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        if not given.get("paper"):
            return super().implied(given)
        return super().implied(given) | {
            "cell": None if given.get("divisions") else PAPER_CELL,
            "min_speed": 0,
            "min_slots": 1,
            "itemsets": "all",
            "denominator": "touching",
            "max_consequent": 99,
            "keep_redundant": True,
            "count_candidates": True,
            "min_count": None,
            "min_confidence": None,
        }

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.divisions and not self.bbox:
            raise OptionError(f"{option_name('divisions')} needs {option_name('bbox')}, the area to cut.")
        if self.divisions and self.cell:
            raise OptionError(f"Give {option_name('cell')} or {option_name('divisions')}, not both.")
        windows_s = parse_windows(self.window_by_type).values() if self.window_by_type else ()
        if any(window_s > _LONGEST_WINDOW_SLOTS * duration_s(self.slot) for window_s in windows_s):
            raise OptionError(
                f"{option_name('window_by_type')}: a window may last at most {_LONGEST_WINDOW_SLOTS} slots."
            )
