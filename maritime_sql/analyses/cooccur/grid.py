"""Positions to instances: the ships seen in one cell in one time slot."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import DEGREE_M
from maritime_sql.errors import OptionError
from maritime_sql.options.ais import parse_bbox
from maritime_sql.options.cooccur import (
    PAPER_CELL,
    CooccurOptions,
    parse_cell,
    parse_divisions,
    parse_windows,
)
from maritime_sql.units import duration_s

_SPARSE_CELL = "1nmi"
_MOVING_KN = 0.5
_E7 = 10**7
_CALENDAR_S = (-62_135_596_800, 253_402_300_800)
"""The years 1 to 9999."""


class Cells(NamedTuple):
    columns: int
    rows: int
    west_deg: float
    south_deg: float
    width_deg: float
    height_deg: float


class Grid(NamedTuple):
    description: str
    cell: str | None
    values: dict[str, object]
    """The parameters of every step that packs or unpacks an instance's key."""


def grid_positions(runner: Runner, options: CooccurOptions) -> Grid:
    """Make the view `sightings(basket, item, epoch_s)` from `positions`."""
    runner.view("cooccur/moving", min_speed_kn=options.min_speed)
    runner.table("cooccur/row_widths", height_e7=1, rows=0)
    cell = options.cell
    if options.divisions and options.bbox:
        cells = _cut_box(runner, options.bbox, options.divisions)
        description = f"{cells.columns} by {cells.rows} cells"
    else:
        cell = cell or _default_cell(runner)
        cells = _cut_globe(runner, cell)
        description = f"cells of {cell}" + (" degrees" if "," in cell else "")
        if not options.cell and cell == _SPARSE_CELL:
            description += " (most fixes lie further apart than the paper's cell)"

    slot_s = duration_s(options.slot)
    windows_s = parse_windows(options.window_by_type) if options.window_by_type else {}
    origin_s, slots = _slot_range(runner, cells, slot_s, max(windows_s.values(), default=0))
    values = cells._asdict() | {"slot_s": slot_s, "origin_s": origin_s, "slots": slots}
    if windows_s:
        by_type = _windows_by_known_type(runner, windows_s)
        lists = {"ship_types": list(by_type), "windows_s": list(by_type.values())}
        runner.view("cooccur/windowed_sightings", "sightings", **values, **lists)
    else:
        runner.view("cooccur/sightings", **values)
    return Grid(f"{description} and slots of {options.slot}", cell, values)


def _default_cell(runner: Runner) -> str:
    height_m = float(PAPER_CELL.split(",")[1]) * DEGREE_M
    (is_sparse,) = runner.row("cooccur/fixes_far_apart", cell_m=height_m, moving_kn=_MOVING_KN)
    return _SPARSE_CELL if is_sparse else PAPER_CELL


def _cut_globe(runner: Runner, cell: str) -> Cells:
    size = parse_cell(cell)
    width_e7, height_e7 = size if isinstance(size, tuple) else (round(size / DEGREE_M * _E7),) * 2
    rows = 180 * _E7 // height_e7 + 1
    if isinstance(size, tuple):
        runner.view("cooccur/cells_by_degrees", "cells", width_e7=width_e7, height_e7=height_e7)
    else:
        runner.table("cooccur/row_widths", height_e7=height_e7, rows=rows)
        runner.view("cooccur/cells_by_length", "cells", height_e7=height_e7)
    return Cells(360 * _E7 // width_e7 + 1, rows, -180.0, -90.0, width_e7 / _E7, height_e7 / _E7)


def _cut_box(runner: Runner, bbox: str, divisions: str) -> Cells:
    box, (columns, rows) = parse_bbox(bbox), parse_divisions(divisions)
    west_e7, south_e7, east_e7, north_e7 = (round(edge_deg * _E7) for edge_deg in box)
    span_lon_e7 = max(east_e7 - west_e7 + (360 * _E7 if east_e7 < west_e7 else 0), 1)
    span_lat_e7 = max(north_e7 - south_e7, 1)
    runner.view(
        "cooccur/cells_by_divisions",
        "cells",
        west_e7=west_e7,
        south_e7=south_e7,
        span_lon_e7=span_lon_e7,
        span_lat_e7=span_lat_e7,
        columns=columns,
        rows=rows,
    )
    width_deg, height_deg = span_lon_e7 / columns / _E7, span_lat_e7 / rows / _E7
    return Cells(columns, rows, box.west_deg, box.south_deg, width_deg, height_deg)


def _slot_range(runner: Runner, cells: Cells, slot_s: int, window_s: int) -> tuple[int, int]:
    """The start of slot 0, and the number of slots. The data's own span costs a scan, so it comes second."""
    for is_measured in (False, True):
        first_s, last_s = runner.row("cooccur/time_span") if is_measured else _CALENDAR_S
        origin_s = first_s - first_s % slot_s
        slots = (last_s + window_s - origin_s) // slot_s + 1
        if cells.columns * cells.rows * slots < 2**63:
            return origin_s, slots
    raise OptionError("The grid has too many cells and slots. Use a larger --cell or a longer --slot.")


def _windows_by_known_type(runner: Runner, windows_s: dict[str, int]) -> dict[str, int]:
    """A window applies to each ship type whose name holds its word; the longest word wins."""
    known = [ship_type for (ship_type,) in runner.rows("cooccur/ship_types")]
    by_type: dict[str, int] = {}
    for word in sorted(windows_s, key=len):
        by_type |= {ship_type: windows_s[word] for ship_type in known if word in ship_type.lower()}
    if not by_type:
        listed = f"Its types are: {', '.join(known[:30])}." if known else "It has no ship types."
        raise OptionError(f"--window-by-type: no ship in the input has such a type. {listed}")
    return by_type
