"""Which column of an AIS table holds what. Providers' layouts and column names are rows in reference/."""

import csv
import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

from maritime_sql.ingest import checks, coordinates
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.config import ReadingConfig, chosen_columns
from maritime_sql.ingest.fields import Field, Resolved, chosen_in
from maritime_sql.ingest.names import folded, match
from maritime_sql.ingest.part import Part
from maritime_sql.ingest.times import DayOrder

_DETAILS = ("name", "imo", "call_sign", "ship_type", "length", "to_bow", "to_stern")
_REPORTED = ("sog", "cog", "heading", "status", "draught", "destination")

_MMSI = r"[2-7]\d{8}(\.0+)?"
_SEGMENT_ID = r"\d+-\d{4}-\d\d-\d\d.*"
_ID_HEADER = (
    r"(^|_)(craft|boat|vessel|ship|vehicle|target|unit|device|asset)_?(id|no|nr|number|key|hash|identifier)$"
)
_LEAST_ROWS_TO_REPEAT = 3
_USUAL_MESSAGES = {1, 2, 3, 4, 5, 9, 18, 19, 21, 24, 27}
_DECODER_COLUMNS = ("repeat", "channel", "raim", "accuracy", "scaled", "radio", "maneuver")
_SHIP_WORDS = (
    r".*(cargo|tank|fish|passenger|tug|tow|sail|pleasure|pilot|trawl|ferry|bulk|container|yacht|craft).*"
)
_STATUS_WORDS = r".*(way|anchor|moored|fishing|defined|unknown|command|restrict|constrain|aground|reserved).*"
_STATION_WORDS = r"(?i).*(class|station|aton|aids?.?to|report|aircraft|airborne|static).*|[AB]"


class Layout(NamedTuple):
    """What is known of a provider's files."""

    name: str | None = None
    columns: Mapping[str, str] = {}
    speed_unit: str | None = None
    day_order: DayOrder | None = None
    negative_course_deg: float | None = None
    """What to add to a negative course, where the provider stored it as a signed number."""
    is_utc: bool = False


class SampledPart(NamedTuple):
    label: str
    config: ReadingConfig
    sample: Mapping[str, Column]


@cache
def reference(name: str) -> list[dict[str, str]]:
    path = Path(__file__).parent.parent / "reference" / f"{name}.csv"
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def ais_fields() -> dict[str, Field]:
    """The fields with their headers. In the file, a header that starts with ~ is a pattern."""
    fields = {}
    for row in reference("ais_columns"):
        headers = [re.compile(name[1:]) if name[0] == "~" else name for name in row["names"].split(";")]
        fields[row["field"]] = Field(row["field"], headers, _CHECKS.get(row["field"]))
    return fields | coordinates.FIELDS


def find_layout(part: Part) -> Layout:
    if part.format_name:
        return Layout(part.format_name)
    headers = {folded(name) for name in part.columns}
    for row in reference("ais_layouts"):
        if headers >= set(map(folded, row["header"].split(";"))) and row["delimiter"] in ("", part.delimiter):
            return Layout(
                row["layout"],
                chosen_columns(row["fields"].split(";")) if row["fields"] else {},
                row["speed_unit"] or None,
                cast(DayOrder | None, row["day_order"] or None),
                float(row["negative_course_deg"] or 0) or None,
                bool(row["is_utc"]),
            )
    return Layout()


def find_columns(part: Part, table: SampledPart, layout: Layout, *, is_fragment: bool) -> Resolved:
    """The columns of every field but the time. None is required yet."""
    fields = ais_fields()
    if part.format_name:
        return _decoded_columns(table)
    given = chosen_in(table, list(fields.values()), table.config.chosen)
    by_layout = chosen_in(table, list(fields.values()), layout.columns)
    found = Resolved(
        table, {field: name for field, name in by_layout.items() if name not in given.values()} | given
    )
    ship_id = fields["vessel_id"]._replace(
        check=lambda column: _are_ship_ids(column, part, table), pattern=_ID_HEADER
    )
    found.take(ship_id)
    found.take(Field("vessel_id", check=checks.matching(_MMSI, "MMSIs"), pattern=""))
    coordinates.take_coordinates(found)
    found.take(
        fields["message_type"]._replace(
            check=lambda column: _are_message_types(column, table), pattern="^type$"
        )
    )
    found.take(*(fields[name] for name in ("station_type", *_REPORTED, *_DETAILS, "speed_unit")))
    found.take(
        Field(
            "ship_type", check=checks.matching(rf"(?i)[2-9]\d|{_SHIP_WORDS}", "ship types"), pattern="^type$"
        )
    )
    if found.get("length") or not (found.get("to_bow") and found.get("to_stern")):
        found.drop("to_bow", "to_stern")
    if is_fragment or is_list_of_ships(found):
        # Here a ship may well have only one row.
        found.take(fields["vessel_id"])
    if not found.get("vessel_id") and "vessel_id" not in found.chosen:
        # Without an id, a detail that every row gives and that repeats tells the ships apart.
        details = filter(None, map(found.column, ("imo", "call_sign", "name")))
        for column in details:
            is_in_every_row = len(column.values) == len(column.first_values) and "0" not in column.values
            if is_in_every_row and column.repeats():
                found.columns["vessel_id"] = column.name
                break
    return found


def is_list_of_ships(found: Resolved) -> bool:
    """Whether the table describes ships and makes no attempt to give their positions."""
    placing = {"lon", "lat", "geometry", "sog", "cog"}
    has_misfit = any(
        match([name], ["lon", "longitude", "lat", "latitude", "x", "y"]) for name in found.misfits
    )
    return bool(found.columns.keys() & _DETAILS) and not found.columns.keys() & placing and not has_misfit


def is_mmsi(found: Resolved) -> bool:
    """Whether the ids are said to be MMSIs, by their header or by the word that `--column` uses."""
    column = found.table.sample[found.require("vessel_id")]
    words = [word for word, name in found.table.config.chosen.items() if match([column.name], [name])]
    is_by_layout = found.chosen.get("vessel_id") == column.name and not words
    return is_by_layout or are_segment_ids(column) or any(map(_says_mmsi, (column.name, *words)))


def are_segment_ids(column: Column) -> bool:
    return folded(column.name) == "segid" and column.is_mostly(_SEGMENT_ID)


def _decoded_columns(table: SampledPart) -> Resolved:
    """A decoder calls its columns as the fields are called."""
    found = Resolved(table, {})
    found.columns = {"vessel_id" if name == "mmsi" else name: name for name in table.sample}
    return found


def _says_mmsi(name: str) -> bool:
    return "mmsi" in folded(name) or "ssvid" in folded(name)


def _are_ship_ids(column: Column, part: Part, table: SampledPart) -> str | None:
    """A list of where each ship is now has no repeats either, so MMSIs and plainly named ids are believed."""
    if _says_mmsi(column.name) or are_segment_ids(column) or column.is_mostly(_MMSI):
        return None
    if folded(column.name) == "segid":
        return "it names stretches of a track, and a ship has many of those"
    if len(column.values) < _LEAST_ROWS_TO_REPEAT:
        return None
    first_file = column.numbers[: part.rows_per_file[0] if part.rows_per_file else None]
    is_counter = len(first_file) >= _LEAST_ROWS_TO_REPEAT and all(b == a + 1 for a, b in pairwise(first_file))
    if re.search("vessel|ship|craft|boat|user|船", folded(column.name)):
        names = [
            match(table.sample, [field, *_plain_headers(field)]) for field in ("name", "imo", "call_sign")
        ]
        others = [table.sample[name].values for name in names if name and name != column.name]
        do_ships_repeat = any(
            0 < 2 * len(set(each) - {"0"}) <= len(each) - each.count("0") for each in others
        )
        if not (do_ships_repeat or (is_counter and column.name != "vessel_id" and len(first_file) > 4)):
            return None
    elif is_counter and first_file[0] <= 1 and len(first_file) < len(column.numbers):
        return "it numbers the rows of each file"
    return None if column.repeats() else "its values never repeat, so they number rows and not ships"


def _plain_headers(field: str) -> list[str]:
    return [header for header in ais_fields()[field].headers if isinstance(header, str)]


def _are_message_types(column: Column, table: SampledPart) -> str | None:
    """A column called `type` may hold ship types, and one called `message_id` a serial number."""
    numbers = column.numbers
    is_serial = len(set(numbers)) == len(numbers) > 3 and max(numbers) - min(numbers) == len(numbers) - 1
    is_vague = folded(column.name) == "type" and not match(table.sample, _DECODER_COLUMNS)
    fitting = sum(number in _USUAL_MESSAGES for number in numbers)
    if is_serial or is_vague or 2 * fitting <= len(column.values) or max(numbers) > 63:
        return checks.not_like(column, "AIS message types")
    return None


_CHECKS: dict[str, checks.Check] = {
    "sog": checks.numbers(-1, 10_230),
    "cog": checks.numbers(-410, 4095),
    "heading": checks.numbers(-1, 3600),
    "status": checks.matching(rf"(?i)(\d|1[0-5]|99)([.,]0+)?|{_STATUS_WORDS}", "navigational statuses"),
    "draught": checks.numbers(0, 3000),
    "station_type": checks.matching(_STATION_WORDS, "kinds of station"),
    "length": checks.numbers(0, 1600),
    "to_bow": checks.numbers(0, 511),
    "to_stern": checks.numbers(0, 511),
}
