"""Ships that keep appearing together."""

from collections import Counter
from datetime import datetime, timedelta

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.charts import BLUE
from maritime_sql.reporting.maps.drawing import CloseUp, Dot, close_ups
from maritime_sql.reporting.parts import Column, Finding, Listing, Map, Part, Row, Section, View
from maritime_sql.reporting.sections import columns, mined
from maritime_sql.reporting.sections.cooccur_paper import paper_figures
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import percent
from maritime_sql.units import counted, duration_text, listed

_TABLE = "cooccur.itemsets"
_NOUNS = "instances"
_SAVED = 10
_MARGIN_S = 1800
_COLOURS = {"Set": BLUE}

_SIZE = Column("size", "Size", "count")
_MEETINGS = Column("count", "Meetings", "count", brief="{} meetings")
_COLUMNS = [
    columns.ID,
    columns.SHIPS,
    Column(
        "sailed_s",
        "Sailed together",
        "duration",
        "the time under way with all within 500 m of each other.",
        brief="{} sailed together",
    ),
    _MEETINGS,
    Column("days", "Days", "count"),
    Column(
        "together_share",
        "Within 5 min",
        "percent",
        "the share of meetings with all there within five minutes. A low share is a shared lane.",
    ),
    columns.CONTEXT,
    mined.support_column(_NOUNS),
    Column("first_ts", "First", "date"),
    Column("last_ts", "Last", "date"),
]


def section(stored: Stored) -> Section | None:
    if not stored.has(_TABLE, "cooccur.levels"):
        return None
    found = Section(
        [Finding(stored.conclusion("cooccur"))], headline=(stored[_TABLE].count(), "recurring sets of ships")
    )
    if stored.has_rows(_TABLE):
        sets = stored.select(_TABLE, "rank, count DESC, id", id="itemset_id", ships="items")
        listing = _sets("set", "Recurring sets", _order_in_words(sets), _COLUMNS, sets, _TABLE)
        (first,) = stored.first(sets, 1)
        found.findings = [Finding(_finding(stored, first), "set", first["id"])]
        found.notes.append(
            f"The ships that were {_same_place(stored)} make one instance. A meeting of a set is an "
            "instance with all of its ships."
        )
        if stored.has("cooccur.instances") and "lon" in first:
            found.parts.append(_map(stored, listing))
        else:
            found.notes.append(
                "This run had --no-details, so the times and places of the meetings are not known."
            )
        found.parts += [listing, *_fleets(stored), *_rules(stored), *_best_of_each_size(stored)]
    found.parts += mined.search_figures(stored, "cooccur", [mined.setting_of(stored, "cooccur")], _NOUNS)
    found.parts += paper_figures(stored)
    return found


def _sets(
    name: str, title: str, caption: str, shown: list[Column], rows: Table, source: str, noun: str = "Set"
) -> Listing:
    return Listing(
        name,
        title,
        caption,
        shown,
        rows,
        source,
        noun=noun,
        shows="set",
        margin_s=_MARGIN_S,
        place_name="Where they met most",
    )


def _same_place(stored: Stored) -> str:
    slot = "hour" if stored.slot_s == 3600 else f"period of {duration_text(stored.slot_s)}"
    return f"in the same small square of the map in the same {slot}"


def _order_in_words(sets: Table) -> str:
    order = "The sets with the most meetings come first."
    if "sailed_s" in sets.columns():
        order = (
            "The sets that sailed together longest come first, but variants of the same ships and own gear "
            "are moved down."
        )
    elif "rank" in sets.columns():
        order = "The sets come in order of their days multiplied by their share within 5 min."
    return f"{order} Select one to see its tracks and meetings."


def _finding(stored: Stored, first: Row) -> str:
    ships = listed(list(map(stored.ship, first["ships"])), most=4)
    met = f"were {_same_place(stored)} {counted(first['count'], 'time')}"
    if first.get("sailed_s"):
        together = (
            f"{duration_text(first['sailed_s'])} side by side, on {counted(first['sailed_days'], 'day')}"
        )
        return f"{ships} sailed together most: {together}."
    if "together_share" not in first:
        return f"{ships} {met}, more than any other set."
    return (
        f"{ships} kept company most. They {met}, on {counted(first['days'], 'day')}, and "
        f"in {percent(first['together_share'])} of those within five minutes of each other."
    )


def _fleets(stored: Stored) -> list[Listing]:
    if not stored.has_rows("cooccur.fleets"):
        return []
    sql = (
        "SELECT fleet_id AS id, list(vessel_id ORDER BY vessel_id) AS ships, count(*) AS size "
        "FROM {fleets} GROUP BY fleet_id ORDER BY size DESC, id"
    )
    rows = stored.query(sql, fleets=stored["cooccur.fleets"])
    caption = "Ships that habitually sail together, the largest fleets first."
    return [
        _sets("fleet", "Fleets", caption, [columns.ID, columns.SHIPS, _SIZE], rows, "cooccur.fleets", "Fleet")
    ]


def _rule_rows(stored: Stored) -> Table:
    return mined.ordered_rules(stored, "cooccur", ships="list_sort(antecedent || consequent)")


def _rules(stored: Stored) -> list[Listing]:
    if not stored.has_rows("cooccur.rules"):
        return []
    caption = f"Where the ships on the left are, the ship on the right tends to be too. {mined.SUREST_FIRST}"
    shown = [columns.ID, *mined.side_columns(None), *mined.measure_columns(_NOUNS)]
    return [
        _sets(
            "cooccur-rules",
            "Rules between ships",
            caption,
            shown,
            _rule_rows(stored),
            "cooccur.rules",
            "Rule",
        )
    ]


def _best_of_each_size(stored: Stored) -> list[Part]:
    """Tables 2 and 3 of the co-occurrence paper."""
    shown = [_SIZE, Column("items", "Ships", "ships"), _MEETINGS, mined.support_column(_NOUNS)]
    tables: list[Part] = []
    if stored.has_rows("cooccur.top_sets_by_size"):
        rows = stored.select("cooccur.top_sets_by_size", "size, count DESC, id", id="itemset_id")
        tables.append(
            Listing(
                "cooccur-best-sets",
                "Most frequent sets of each size",
                "",
                shown,
                rows,
                "cooccur.top_sets_by_size",
            )
        )
    if stored.has_rows("cooccur.top_rules_by_size"):
        shown = [_SIZE, *mined.side_columns(None), *mined.measure_columns(_NOUNS)]
        rows = stored.select("cooccur.top_rules_by_size", "size, id", id="rule_id")
        tables.append(
            Listing(
                "cooccur-best-rules",
                "Most confident rule of each size",
                "",
                shown,
                rows,
                "cooccur.top_rules_by_size",
            )
        )
    return tables


def _map(stored: Stored, listing: Listing) -> Map:
    def draw() -> list[View]:
        sql = (
            "SELECT id FROM {sets} QUALIFY row_number() OVER (PARTITION BY size ORDER BY count DESC, id) = "
            "1 ORDER BY size"
        )
        ids = list(map(int, stored.options.itemset)) or [
            *(row["id"] for row in stored.first(listing.rows, _SAVED)),
            *(each for (each,) in stored.query(sql, sets=listing.rows).rows()),
        ]
        rows = stored.with_ids(listing.rows, ids)
        sets = stored.from_rows([{"id": row["id"], "ships": row["ships"]} for row in rows])
        meetings = stored.runner.output(
            "report/meetings", "meetings", instances=stored["cooccur.instances"], sets=sets
        ).records()
        return close_ups(
            stored,
            [_close_up(stored, row, [each for each in meetings if each["id"] == row["id"]]) for row in rows],
        )

    return Map(
        "cooccur-map",
        "Where sets of ships met",
        "A dot is the place where a set met most often.",
        _COLOURS,
        draw,
        listing,
    )


def _close_up(stored: Stored, row: Row, meetings: list[Row]) -> CloseUp:
    cells = Counter((meeting["lon"], meeting["lat"]) for meeting in meetings)
    # Many dots are smaller, so that the tracks show between them.
    crowding, busiest = min(1, (40 / len(cells)) ** 0.75), max(4, *cells.values())
    marks = [
        Dot("Where they met", *cell, (24 + 240 * count / busiest) * crowding)
        for cell, count in cells.most_common()
    ]
    margin = timedelta(seconds=_MARGIN_S)
    spans: list[tuple[datetime, datetime]] = []
    for meeting in meetings:
        start, end = (
            meeting["slot_ts"] - margin,
            meeting["slot_ts"] + timedelta(seconds=stored.slot_s) + margin,
        )
        spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
    label = (
        f"Set {row['id']}: {listed(list(map(stored.ship, row['ships'])), most=3)}, "
        f"{counted(row['count'], 'meeting')}"
    )
    return CloseUp(f"set-{row['id']}", label, row["ships"], spans, marks)
