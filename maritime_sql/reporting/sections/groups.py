"""Flocks and convoys."""

from maritime_sql.reporting.charts import (
    BLUE,
    GREY,
    ORANGE,
    amount,
    chart,
    coloured,
    layer,
    paired_bars,
    utc_time,
    whole_numbers,
)
from maritime_sql.reporting.maps.drawing import Dot, Line, draw_map
from maritime_sql.reporting.maps.tracks import NO_POSITIONS, Tracks
from maritime_sql.reporting.parts import Column, Figure, Row, Section, Table, View
from maritime_sql.reporting.sections.sweep import KIND_COLOURS, KINDS, sweep_figures
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import lasting, listed, moment, only_top, sentences
from maritime_sql.units import NAUTICAL_MILE_M, counted

_TABLE = "clusters.groups"
_FURTHEST_FIRST = "distance_m DESC, group_id"
_ON_MAP = 300
_ON_TIMELINE = 1000
_WITH_TRACKS = 8
_POINTS_A_PATH = 80

_COLUMNS = [
    Column("group_id", "Id", "id"),
    Column("kind_name", "Kind"),
    Column("ships", "Ships", "list"),
    Column("size", "Size", "count"),
    Column("start_ts", "Start", "time"),
    Column("duration_min", "Minutes", "count"),
    Column("distance_nmi", "Sailed, nmi", "number"),
    Column("mean_speed_kn", "Knots", "number"),
    Column("nearest_port", "Nearest port"),
]


def section(stored: Stored) -> Section | None:
    picked = stored.picked(_TABLE, "group_id", stored.options.group, "--group")
    if not stored.has(_TABLE, "clusters.group_paths"):
        return None
    total = stored.count(_TABLE)
    groups = stored.top(_TABLE, _FURTHEST_FIRST, max(stored.options.top, _ON_TIMELINE))
    for row in (*groups, *picked):
        _describe(stored, row)
    parts: list[Figure | Table] = []
    if groups:
        listed_groups = groups[: stored.options.top]
        parts += [_maps(stored, groups, picked, total), _timeline(groups[:_ON_TIMELINE], total)]
        parts.append(
            Table("groups-table", "Groups", _COLUMNS, listed_groups, _only_top(listed_groups, total))
        )
    parts += [*_class_shares(stored), *sweep_figures(stored)]
    finding = _finding(stored, groups[0]) if groups else stored.conclusion("clusters", "Found")
    notes = [NO_POSITIONS] if picked and not stored.positions else []
    return Section("groups", "Flocks and convoys", finding, parts, (total, "moving groups"), notes)


def _describe(stored: Stored, group: Row) -> None:
    group["ships"] = list(map(stored.ship, group["members"]))
    group["kind_name"] = KINDS[group["kind"]]
    group["duration_min"] = group["duration_s"] / 60
    group["distance_nmi"] = group["distance_m"] / NAUTICAL_MILE_M
    group["label"] = (
        f"{group['kind_name']} {group['group_id']}: {group['size']} ships, "
        f"{group['distance_nmi']:,.1f} nmi in {lasting(group['duration_s'])} from {moment(group['start_ts'])}"
    )


def _only_top(shown: list[Row], total: int) -> str:
    return only_top(len(shown), total, "groups", "distance sailed", _TABLE)


def _finding(stored: Stored, first: Row) -> str:
    (totals,) = stored.rows("report/group_totals")
    kinds = [counted(totals[f"{noun}s"], noun) for noun in ("flock", "convoy") if totals[f"{noun}s"]]
    return (
        f"Ships moved together in {listed(kinds)}, of up to {totals['largest']:,} ships. The group that went "
        f"furthest had {first['size']:,} ships, and sailed {first['distance_nmi']:,.1f} nmi in "
        f"{lasting(first['duration_s'])} from {moment(first['start_ts'])}."
    )


def _maps(stored: Stored, groups: list[Row], picked: list[Row], total: int) -> Figure:
    shown = {row["group_id"]: row for row in groups[:_ON_MAP]}
    lines = [
        Line(shown[path["group_id"]]["kind_name"], shown[path["group_id"]]["label"], path["lon"], path["lat"])
        for path in stored.rows("report/group_paths", ids=list(shown), points=_POINTS_A_PATH)
    ]
    largest = max(row["size"] for row in shown.values())
    dots = [
        Dot(row["kind_name"], row["label"], row["lon"], row["lat"], 25 + 150 * row["size"] / largest)
        for row in shown.values()
    ]
    note = sentences(
        "A dot is where a group formed, larger for more ships, and a line is the path of its middle.",
        _only_top(groups[:_ON_MAP], total),
    )
    overview = View(draw_map(stored, KIND_COLOURS, lines, dots), "The groups' paths", note)
    close_ups = picked or (groups[:_WITH_TRACKS] if stored.positions else [])
    tracks = Tracks(
        stored, "report/group_spans" if close_ups else None, ids=[row["group_id"] for row in close_ups]
    )
    views = [
        View(
            tracks.draw(row["group_id"], [Dot("Where it formed", row["label"], row["lon"], row["lat"], 160)]),
            row["label"],
            tracks.missing(row["group_id"], row["size"]),
        )
        for row in close_ups
    ]
    caption = (
        "In a flock every ship is close to every other; in a convoy they are linked by a chain of close "
        "ships. The option --group ID maps the ships of any group."
    )
    return Figure(
        "groups-map", "Groups on the map", caption, [*views, overview] if picked else [overview, *views]
    )


def _timeline(groups: list[Row], total: int) -> Figure:
    rows = [{key: row[key] for key in ("start_ts", "end_ts", "size", "kind_name", "label")} for row in groups]
    # A flock is often a convoy too, so each kind has its own side of the line.
    beside = {"expr": "datum.kind_name == 'Flock' ? -2.5 : 2.5"}
    spans = layer(
        "rule",
        {"strokeWidth": 4, "strokeCap": "round", "opacity": 0.7, "yOffset": beside},
        x=utc_time("start_ts"),
        x2={"field": "end_ts"},
        y=amount(
            "size",
            "Ships in the group",
            scale={"zero": False, "nice": False, "padding": 16},
            axis=whole_numbers(),
        ),
        color=coloured("kind_name", KIND_COLOURS),
        tooltip={"field": "label"},
    )
    caption = sentences("Each bar is a group, from its start to its end.", _only_top(groups, total))
    return Figure("groups-timeline", "Timeline", caption, [View(chart(rows, spans, height=220))])


def _class_shares(stored: Stored) -> list[Figure]:
    rows: dict[str, Row] = {}
    series = {"share_of_trips": ("All trips", GREY)}
    for row in (
        stored.top("clusters.class_shares", "trip_class, kind", 8)
        if stored.has("clusters.class_shares")
        else []
    ):
        rows.setdefault(row["trip_class"], row)[row["kind"]] = row["share_in_groups"]
        series[row["kind"]] = (
            f"In {KINDS[row['kind']].lower()}s",
            BLUE if row["kind"] == "clique" else ORANGE,
        )
    if not rows:
        return []
    caption = "C1 is port to port, C2 port to sea, C3 sea to port and C4 sea to sea."
    spec = paired_bars(list(rows.values()), "trip_class", series, "Share")
    return [Figure("groups-classes", "Trip classes in groups", caption, [View(spec | {"height": 200})], True)]
