"""Ships that keep appearing together."""

from maritime_sql.reporting.maps.drawing import Dot
from maritime_sql.reporting.maps.tracks import NO_POSITIONS, Tracks
from maritime_sql.reporting.parts import Column, Figure, Row, Section, Table, View
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import listed, moment, only_top, percent, period, sentences
from maritime_sql.units import counted, duration_s

_TABLE = "cooccur.itemsets"
_MAPPED_SETS = 10
_MOST_CELLS = 400
_MARGIN_S = 1800
_MET = "Where they met"

_COLUMNS = [
    Column("itemset_id", "Id", "id"),
    Column("ships", "Ships", "list"),
    Column("size", "Size", "count"),
    Column("count", "Meetings", "count"),
    Column("support", "Support", "percent"),
]
_DETAILS = [
    Column("days", "Days", "count"),
    Column("together_share", "Within 5 min", "percent"),
    Column("first_ts", "First", "time"),
    Column("last_ts", "Last", "time"),
]


def section(stored: Stored) -> Section | None:
    picked = stored.picked(_TABLE, "itemset_id", stored.options.itemset, "--itemset")
    if not stored.has(_TABLE, "cooccur.levels"):
        return None
    has_details = "rank" in stored.columns(_TABLE)
    total = stored.count(_TABLE)
    sets = stored.top(_TABLE, "rank" if has_details else "count DESC, itemset_id")
    for row in (*sets, *picked):
        row["ships"] = list(map(stored.ship, row["items"]))
    parts: list[Figure | Table] = []
    notes = []
    if sets and has_details:
        parts.append(_maps(stored, picked or sets[:_MAPPED_SETS]))
        notes += [] if stored.positions else [NO_POSITIONS]
    elif sets:
        notes.append("This run had --no-details, so the times and places of the meetings are not known.")
    parts += [_table(sets, total, has_details)] if sets else []
    parts += mined.search_figures(stored, "cooccur", [mined.setting_of(stored, "cooccur")])
    parts += mined.rule_tables(stored, "cooccur", mined.top_rules(stored, "cooccur", stored.ship))
    finding = _finding(sets[0], has_details) if sets else stored.conclusion("cooccur", "Found")
    return Section("cooccur", "Ships together", finding, parts, (total, "recurring sets of ships"), notes)


def _finding(first: Row, has_details: bool) -> str:
    met = f"were in one cell in one time slot {counted(first['count'], 'time')}"
    if not has_details:
        return f"{listed(first['ships'])} {met}, more than any other set."
    return (
        f"{listed(first['ships'])} were most in company. They {met} on {counted(first['days'], 'day')}, "
        f"and in {percent(first['together_share'])} of those within 5 minutes of each other."
    )


def _table(sets: list[Row], total: int, has_details: bool) -> Table:
    order = "days times the share within 5 min" if has_details else "meetings"
    caption = sentences(
        "A meeting is a cell and time slot with all of the ships in it.",
        "A high share within 5 min is company; a low one is a shared lane." if has_details else "",
        only_top(len(sets), total, "sets", order, _TABLE),
    )
    return Table("cooccur-itemsets", "Recurring sets", _COLUMNS + _DETAILS * has_details, sets, caption)


def _maps(stored: Stored, sets: list[Row]) -> Figure:
    stored.runner.table("report/meetings", ids=[row["itemset_id"] for row in sets])
    places = stored.rows("report/meeting_places", most=_MOST_CELLS)
    slot_s = duration_s(stored.parameters("cooccur").get("slot", "1h"))
    tracks = Tracks(stored, "report/meeting_spans", slot_s=slot_s, margin_s=_MARGIN_S)
    views = []
    for row in sets:
        own = [place for place in places if place["itemset_id"] == row["itemset_id"]]
        busiest = max(place["meetings"] for place in own)
        # Many dots are smaller, so that the tracks show between them.
        crowding = min(1, (40 / len(own)) ** 0.75)
        marks = [
            Dot(
                _MET,
                f"{counted(place['meetings'], 'meeting')}, from {moment(place['first_ts'])}",
                place["lon"],
                place["lat"],
                (24 + 240 * place["meetings"] / max(busiest, 4)) * crowding,
            )
            for place in own
        ]
        cells = own[0]["cells"]
        note = sentences(
            f"They met {counted(row['count'], 'time')} in {counted(cells, 'cell')}, "
            f"{period(row['first_ts'], row['last_ts'])}.",
            f"Only the {len(own)} busiest cells are marked." if cells > len(own) else "",
            tracks.missing(row["itemset_id"], row["size"]),
        )
        label = f"Set {row['itemset_id']}: {listed(row['ships'])}"
        views.append(View(tracks.draw(row["itemset_id"], marks), label, note))
    caption = (
        "Tracks from half an hour before each meeting's slot to half an hour after. A larger dot is more "
        "meetings. The option --itemset ID maps any other set."
    )
    return Figure("cooccur-map", "Tracks of a set, and where it met", caption, views)
