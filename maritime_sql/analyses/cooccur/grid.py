"""The grid of cells and time slots."""

from typing import Any, NamedTuple

from maritime_sql.analyses.cooccur.config import GridConfig
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.ais import Bbox
from maritime_sql.options.cooccur import PAPER_CELL, parse_cell
from maritime_sql.units import DEGREE_M

_SPARSE_CELL = "1nmi"
_MOVING_KN = 0.5
_E7 = 10**7
_CALENDAR_S = (-62_135_596_800, 253_402_300_800)
"""The years 1 to 9999."""


class Cells(NamedTuple):
    columns: int
    rows: int
    width_e7: int
    """Of one cell, or of the whole box, in 1e-7 degrees."""
    height_e7: int
    west_e7: int = -180 * _E7
    south_e7: int = -90 * _E7
    is_square: bool = False
    is_box: bool = False


class Grid(NamedTuple):
    values: dict[str, Any]
    """The parameters of every step that packs or unpacks an instance."""
    facts: dict[str, Any]


def make_grid(runner: Runner, fixes: Table, vessels: Table, config: GridConfig) -> Grid:
    movement = _measure_movement(runner, fixes, config.min_speed_kn) if config.needs_speed else {}
    is_sparse = movement.pop("is_sparse", False) and not (config.cell or config.box)
    cell = None if config.box else config.cell or (_SPARSE_CELL if is_sparse else PAPER_CELL)
    cells = _cut_box(*config.box) if config.box else _cut_globe(str(cell))
    origin_s, slots = _slot_range(runner, fixes, cells, config)
    windows_s = _windows_by_known_type(runner, vessels, config.windows_s) if config.windows_s else {}
    values = cells._asdict() | {
        "width_deg": cells.width_e7 / (cells.columns if cells.is_box else 1) / _E7,
        "height_deg": cells.height_e7 / (cells.rows if cells.is_box else 1) / _E7,
        "slot_s": config.slot_s,
        "origin_s": origin_s,
        "n_slots": slots,
        "min_speed_kn": config.min_speed_kn,
        "window_types": list(windows_s),
        "windows_s": list(windows_s.values()),
    }
    facts = {
        "cell": cell,
        "divisions": config.box and list(config.box[1]),
        "is_sparse": is_sparse,
        "slot_s": config.slot_s,
        "min_speed_kn": config.min_speed_kn,
    }
    return Grid(values, facts | movement)


def _measure_movement(runner: Runner, fixes: Table, min_speed_kn: float) -> dict[str, Any]:
    paper_cell_m = float(PAPER_CELL.split(",")[1]) * DEGREE_M
    limits = {"min_speed_kn": min_speed_kn, "moving_kn": _MOVING_KN, "paper_cell_m": paper_cell_m}
    kept = runner.reuse(
        "speeds", [fixes], limits, lambda: runner.run("cooccur/grid", "movement", fixes=fixes, **limits)
    )
    return kept.movement.record()


def _cut_globe(cell: str) -> Cells:
    size = parse_cell(cell)
    width_e7, height_e7 = size if isinstance(size, tuple) else (round(size / DEGREE_M * _E7),) * 2
    columns, rows = 360 * _E7 // width_e7 + 1, 180 * _E7 // height_e7 + 1
    return Cells(columns, rows, width_e7, height_e7, is_square=not isinstance(size, tuple))


def _cut_box(box: Bbox, divisions: tuple[int, int]) -> Cells:
    west_e7, south_e7, east_e7, north_e7 = (round(edge_deg * _E7) for edge_deg in box)
    width_e7 = max(east_e7 - west_e7 + (360 * _E7 if east_e7 < west_e7 else 0), 1)
    return Cells(*divisions, width_e7, max(north_e7 - south_e7, 1), west_e7, south_e7, is_box=True)


def _slot_range(runner: Runner, fixes: Table, cells: Cells, config: GridConfig) -> tuple[int, int]:
    """The start of slot 0, and the number of slots. The data's own span costs a scan, so it comes second."""
    time_span = runner.output("cooccur/grid", "time_span", fixes=fixes, min_speed_kn=config.min_speed_kn)
    for is_measured in (False, True):
        first_s, last_s = time_span.row() if is_measured else _CALENDAR_S
        origin_s = first_s - first_s % config.slot_s
        slots = (last_s + max(config.windows_s.values(), default=0) - origin_s) // config.slot_s + 1
        if cells.columns * cells.rows * slots < 2**63:
            return origin_s, slots
    raise OptionError(
        f"The grid has too many cells and slots. Use a larger {option_name('cell')} or a longer "
        f"{option_name('slot')}."
    )


def _windows_by_known_type(runner: Runner, vessels: Table, windows_s: dict[str, int]) -> dict[str, int]:
    """A window applies to each ship type whose name holds its word; the longest word wins."""
    known = [
        ship_type for (ship_type,) in runner.output("cooccur/grid", "ship_types", vessels=vessels).rows()
    ]
    by_type: dict[str, int] = {}
    for word in sorted(windows_s, key=len):
        by_type |= {ship_type: windows_s[word] for ship_type in known if word in ship_type.lower()}
    if not by_type:
        listed = f"Its types are: {', '.join(known[:30])}." if known else "It has no ship types."
        raise OptionError(f"{option_name('window_by_type')}: no ship in the input has such a type. {listed}")
    return by_type
