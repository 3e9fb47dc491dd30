"""The tracks of chosen ships, from the stored positions."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from maritime_sql.engine.sphere import KNOT_M_PER_S, spherical
from maritime_sql.reporting.charts import BLUE, PALETTE
from maritime_sql.reporting.maps.drawing import Dot, Line, draw_map
from maritime_sql.reporting.parts import Row, Spec
from maritime_sql.reporting.stored import Stored

NO_POSITIONS = (
    "No positions are stored here, so the maps have no tracks. Run `load ais` or `trips` into the same place."
)

MARK_COLOUR = "#d62839"
_POINTS_A_MAP = 5000
_LONGEST_GAP_S = 3600
_FASTEST_KN = 60


class Tracks:
    """For each map_id in the step `spans(map_id, vessel_id, start_ts, end_ts)`, its ships' tracks."""

    def __init__(self, stored: Stored, spans: str | None, **values: object) -> None:
        self._stored = stored
        self._pieces: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        if stored.positions and spans:
            stored.runner.table(spans, "wanted_spans", **values)
            stored.runner.table("report/wanted_tracks")
            limits = {
                "points": _POINTS_A_MAP,
                "gap_s": _LONGEST_GAP_S,
                "max_m_per_s": _FASTEST_KN * KNOT_M_PER_S,
            }
            for piece in stored.rows(spherical("report/tracks"), **limits):
                self._pieces[piece["map_id"]][piece["vessel_id"]].append(piece)

    def draw(self, map_id: int, marks: Sequence[Dot]) -> Spec:
        """Each ship has its own colour while there are enough."""
        ships = {self._stored.ship(vessel_id): pieces for vessel_id, pieces in self._pieces[map_id].items()}
        crowd = f"Tracks of {len(ships)} ships" if len(ships) > len(PALETTE) else None
        lines = [
            Line(
                crowd or ship,
                ship,
                np.concatenate([piece["lon"] for piece in pieces]),
                np.concatenate([piece["lat"] for piece in pieces]),
                np.cumsum([len(piece["lon"]) for piece in pieces]),
            )
            for ship, pieces in ships.items()
        ]
        colours = {crowd: BLUE} if crowd else dict(zip(ships, PALETTE, strict=False))
        return draw_map(self._stored, {marks[0].series: MARK_COLOUR} | colours, lines, marks, is_detail=True)

    def missing(self, map_id: int, ships: int) -> str:
        absent = ships - len(self._pieces[map_id])
        if not absent or not self._stored.positions:
            return ""
        return f"{self._stored.positions} has no track for {absent} of these ships at that time."
