"""The parsed settings of `cooccur`."""

from typing import NamedTuple

from maritime_sql.mining.config import MiningConfig
from maritime_sql.options.ais import Bbox, parse_bbox
from maritime_sql.options.cooccur import CooccurOptions, parse_divisions, parse_windows
from maritime_sql.units import duration_s, length_m


class GridConfig(NamedTuple):
    cell: str | None
    """As the user wrote it. With neither this nor a box, the data decides."""
    box: tuple[Bbox, tuple[int, int]] | None
    """An area, and the columns and rows to cut it into."""
    slot_s: int
    min_speed_kn: float
    windows_s: dict[str, int]
    """By a word of the ship type."""

    @property
    def needs_speed(self) -> bool:
        return self.min_speed_kn > 0 or not (self.cell or self.box)


class SailingConfig(NamedTuple):
    distance_m: float
    min_duration_s: int


class CooccurConfig(NamedTuple):
    grid: GridConfig
    mining: MiningConfig
    sailing: SailingConfig
    min_slots: int
    details: bool

    @staticmethod
    def of(options: CooccurOptions) -> "CooccurConfig":
        bbox, divisions = options.bbox, options.divisions
        grid = GridConfig(
            options.cell,
            (parse_bbox(bbox), parse_divisions(divisions)) if bbox and divisions else None,
            duration_s(options.slot),
            float(options.min_speed),
            parse_windows(options.window_by_type) if options.window_by_type else {},
        )
        sailing = SailingConfig(length_m(options.sailing_distance), duration_s(options.min_sailing))
        mining = MiningConfig.of(options)._replace(min_size=2)
        return CooccurConfig(grid, mining, sailing, options.min_slots, options.details)
