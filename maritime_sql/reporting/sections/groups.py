"""Flocks and convoys."""

import math

from maritime_sql.reporting.charts import GREY, amount, paired_bars, timeline, whole_numbers
from maritime_sql.reporting.maps.drawing import close_ups, event_close_up, overview
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Map, Part, Row, Section, View
from maritime_sql.reporting.sections import columns
from maritime_sql.reporting.sections.sweep import KIND_COLOURS, KINDS, sweep_figures
from maritime_sql.reporting.sections.trips import CLASS_NAMES, resampling
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import moment, only_top
from maritime_sql.units import NAUTICAL_MILE_M, counted, duration_text, listed

_TABLE = "clusters.groups"
_ON_TIMELINE = 1000
_SAVED = 8
_POINTS_PER_PATH = 30
_MOST_PATH_POINTS = 100_000
_KIND_MEANING = (
    "in a flock every ship is close to every other, and in a convoy a chain of close ships links them."
)

_COLUMNS = [
    columns.ID,
    Column("series", "Kind", meaning=_KIND_MEANING),
    columns.SHIPS,
    Column("size", "Size", "count"),
    columns.START,
    columns.DURATION,
    columns.SAILED,
    Column("headway_m", "Headway (nmi)", "number", "how far the middle of the group moved.", NAUTICAL_MILE_M),
    Column("travels_together", "Travelled", "flag", "no for ships that only milled about one place."),
    columns.SPEED,
    columns.NEAREST_PORT,
]


def section(stored: Stored) -> Section | None:
    if not stored.has(_TABLE, "clusters.group_paths"):
        return None
    total = stored[_TABLE].count()
    parts: list[Part] = []
    findings = [Finding(stored.conclusion("clusters"))]
    if total:
        listing = _listing(stored)
        first = stored.first(listing.rows, _ON_TIMELINE)
        findings = _findings(stored, first[0])
        parts += [_map(stored, listing, first), listing, _timeline(first, total)]
    parts += [*_class_shares(stored), *resampling(stored), *sweep_figures(stored)]
    return Section(findings, parts, (total, "moving groups"))


def _listing(stored: Stored) -> Listing:
    points = min(_POINTS_PER_PATH, math.ceil(_MOST_PATH_POINTS / stored[_TABLE].count()))
    paths = {"group_paths": stored["clusters.group_paths"], "points": points}
    groups = stored.summary("groups_with_paths", groups=stored[_TABLE], **paths)
    caption = "Those that sailed furthest come first."
    if stored.has("clusters.top_groups"):
        sql = "SELECT groups.*, top.rank AS top_rank FROM {groups} LEFT JOIN {top} USING (group_id)"
        groups = stored.query(sql, groups=groups, top=stored["clusters.top_groups"])
        caption = (
            "Those that travelled furthest together come first, but variants of the same ships are moved "
            "down."
        )
    series = "if(kind = 'clique', 'Flock', 'Convoy')"
    rows = stored.select(
        groups,
        "top_rank, travels_together DESC, headway_m DESC, distance_m DESC, id",
        id="group_id",
        ships="members",
        series=series,
    )
    return Listing(
        "group",
        "Groups",
        f"{caption} Select one to replay it.",
        _COLUMNS,
        rows.materialize(),
        _TABLE,
        noun="Group",
        shows="event",
        margin_s=900,
        place_name="Where it formed",
        colours=KIND_COLOURS,
    )


def _journey(group: Row) -> str:
    distance_nmi = min(group.get("headway_m", math.inf), group["distance_m"]) / NAUTICAL_MILE_M
    return (
        f"{distance_nmi:,.1f} nautical miles in {duration_text(group['duration_s'])} from "
        f"{moment(group['start_ts'])}"
    )


def _label(group: Row) -> str:
    return f"{group['series']} {group['id']}: {group['size']} ships, {_journey(group)}"


def _findings(stored: Stored, first: Row) -> list[Finding]:
    totals = stored.summary("group_totals", groups=stored[_TABLE]).record()
    meanings = {"flock": "all close to each other", "convoy": "linked by a chain of close ships"}
    kinds = [
        f"{counted(totals[f'{noun}s'], noun)} ({words})"
        for noun, words in meanings.items()
        if totals[f"{noun}s"]
    ]
    milling = ""
    if "travels_together" in first and (
        n_milling := stored.select(_TABLE, "", "NOT travels_together").count()
    ):
        how_many = "each" if n_milling == stored[_TABLE].count() else f"{n_milling:,} of them"
        milling = f" In {how_many}, the ships only milled about one place."
    return [
        Finding(
            f"Ships stayed together in {listed(kinds)}.{milling} The largest had "
            f"{totals['largest_size']:,} ships.",
            "group",
            totals["largest_id"],
        ),
        Finding(
            f"The group that went furthest had {first['size']:,} ships, and sailed {_journey(first)}.",
            "group",
            first["id"],
        ),
    ]


def _map(stored: Stored, listing: Listing, first: list[Row]) -> Map:
    def draw() -> list[View]:
        picked = stored.with_ids(listing.rows, list(map(int, stored.options.group)))
        rows = picked or (first[:_SAVED] if stored.positions_name else [])
        views = close_ups(stored, [event_close_up(listing, row, _label(row)) for row in rows])
        return [*views, overview(stored, listing)] if picked else [overview(stored, listing), *views]

    caption = "A dot is where a group formed, and a line is the path of its middle."
    return Map("groups-map", "Groups on the map", caption, KIND_COLOURS, draw, listing)


def _timeline(groups: list[Row], total: int) -> Chart:
    rows = [
        {key: row[key] for key in ("start_ts", "end_ts", "size", "series")}
        | {"label": _label(row), "link": f"#group={row['id']}"}
        for row in groups
    ]
    y = amount(
        "size",
        "Ships in the group",
        scale={"zero": False, "nice": False, "padding": 16},
        axis=whole_numbers(),
    )
    view = View(timeline(rows, y, KIND_COLOURS), note=only_top(len(rows), total, "groups", _TABLE))
    return Chart("groups-timeline", "Groups in time", "Each bar is one group. Select it to see more.", [view])


def _class_shares(stored: Stored) -> list[Chart]:
    if not stored.has_rows("clusters.class_shares"):
        return []
    rows: dict[str, Row] = {}
    series = {"share_of_trips": ("All trips", GREY)}
    for row in stored.select("clusters.class_shares", "trip_class, kind").records():
        row["label"] = f"{CLASS_NAMES[row['trip_class']].capitalize()} ({row['trip_class']})"
        rows.setdefault(row["label"], row)[row["kind"]] = row["share_in_groups"]
        series[row["kind"]] = (f"In {KINDS[row['kind']].lower()}s", KIND_COLOURS[KINDS[row["kind"]]])
    caption = "The kinds of trip that the ships of a group were on, beside their shares of all trips."
    spec = paired_bars(list(rows.values()), "label", series, "Share")
    return [Chart("groups-classes", "Kinds of trip in groups", caption, [View(spec | {"height": 200})], True)]
