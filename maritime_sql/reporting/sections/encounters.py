"""Slow meetings of two ships."""

from maritime_sql.reporting.maps.drawing import Dot, draw_map
from maritime_sql.reporting.maps.tracks import MARK_COLOUR, Tracks
from maritime_sql.reporting.parts import Column, Figure, Row, Section, Table, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import lasting, listed, moment, only_top, sentences
from maritime_sql.units import counted

_TABLE = "encounters.encounters"
_ON_MAP = 1000
_WITH_TRACKS = 8
_MARGIN_S = 3 * 3600

_COLUMNS = [
    Column("encounter_id", "Id", "id"),
    Column("ships", "Ships", "list"),
    Column("start_ts", "Start", "time"),
    Column("duration_h", "Hours", "number"),
    Column("median_distance_m", "Apart, m", "count"),
    Column("median_speed_kn", "Knots", "number"),
    Column("nearest_port", "Nearest port"),
    Column("port_distance_km", "From port, km", "count"),
]


def section(stored: Stored) -> Section | None:
    if not stored.has(_TABLE):
        return None
    total = stored.count(_TABLE)
    number = (total, "encounters")
    found = stored.top(_TABLE, "duration_s DESC, encounter_id", max(stored.options.top, _ON_MAP))
    if not found:
        return Section("encounters", "Encounters", stored.conclusion("encounters", "Found"), (), number)
    for row in found:
        row["ships"] = [stored.ship(row["vessel_a"]), stored.ship(row["vessel_b"])]
        row["duration_h"] = row["duration_s"] / 3600
        row["port_distance_km"] = row["port_distance_m"] and row["port_distance_m"] / 1000
        row["label"] = f"{listed(row['ships'])}: {lasting(row['duration_s'])} from {moment(row['start_ts'])}"
    shown = found[: stored.options.top]
    table = Table("encounters-table", "Encounters", _COLUMNS, shown, _only_top(shown, total))
    parts: list[Figure | Table] = [_maps(stored, found[:_ON_MAP], total), table]
    return Section("encounters", "Encounters", _finding(stored, found[0], total), parts, number)


def _only_top(shown: list[Row], total: int) -> str:
    return only_top(len(shown), total, "encounters", "duration", _TABLE)


def _finding(stored: Stored, longest: Row, total: int) -> str:
    (pair,) = stored.rows("report/encounter_pairs")
    ships = listed([stored.ship(pair["vessel_a"]), stored.ship(pair["vessel_b"])])
    run = stored.parameters("encounters")
    where = f"at least {run.get('port_distance')} from port"
    if run.get("ports") == "none":
        where = "in port or at sea"
    return sentences(
        f"{counted(pair['pairs'], 'pair')} of ships lay within {run.get('distance')} of each other, {where}, "
        f"{counted(total, 'time')} in all. The longest stay was that of {listed(longest['ships'])}: "
        f"{lasting(longest['duration_s'])} from {moment(longest['start_ts'])}.",
        f"The pair {ships} met most often, {pair['encounters']:,} times." if pair["encounters"] > 1 else "",
    )


def _maps(stored: Stored, found: list[Row], total: int) -> Figure:
    longest_s = max(found[0]["duration_s"], 1)
    dots = [
        Dot("Encounter", row["label"], row["lon"], row["lat"], 20 + 200 * row["duration_s"] / longest_s)
        for row in found
    ]
    note = sentences("A larger dot is a longer encounter.", _only_top(found, total))
    views = [View(draw_map(stored, {"Encounter": MARK_COLOUR}, dots=dots), "The encounters' places", note)]
    if stored.positions:
        ids = [row["encounter_id"] for row in found[:_WITH_TRACKS]]
        tracks = Tracks(stored, "report/encounter_spans", ids=ids, margin_s=_MARGIN_S)
        for encounter_id, dot in zip(ids, dots, strict=False):
            note = sentences("Tracks from 3 h before to 3 h after.", tracks.missing(encounter_id, 2))
            views.append(View(tracks.draw(encounter_id, [dot]), dot.tip, note))
    caption = "An encounter is a reason to look, not proof that anything passed between the ships."
    return Figure("encounters-map", "Encounters on the map", caption, views)
