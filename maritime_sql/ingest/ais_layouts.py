"""Which column of an AIS table holds what. Providers' layouts and column names are rows in reference/."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from maritime_sql.errors import OptionError
from maritime_sql.ingest.names import chosen_columns, folded, match, no_column
from maritime_sql.ingest.part import Part
from maritime_sql.ingest.times import DayOrder

DETAILS = ("name", "imo", "call_sign", "ship_type")


class Layout(NamedTuple):
    name: str | None
    """None where the columns were found by their names alone."""
    columns: dict[str, str]
    """The column for each field that has one."""
    is_mmsi: bool
    speed_unit: str | None
    day_order: DayOrder | None
    negative_course_deg: float | None
    """What to add to a negative course, where the provider stored it as a signed number."""

    def description(self) -> str:
        if self.name:
            return f"the {self.name} layout"
        shown = [(field, column) for field, column in self.columns.items() if field != "heading"]
        return "the columns " + ", ".join(f if f == column else f"{column} as {f}" for f, column in shown)


@cache
def reference(name: str) -> list[dict[str, str]]:
    path = Path(__file__).parent.parent / "reference" / f"{name}.csv"
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def find_layout(part: Part, column_options: Sequence[str]) -> Layout:
    synonyms = {row["field"]: row["names"].split(";") for row in reference("ais_columns")}
    known = next((row for row in reference("ais_layouts") if _is_layout_of(part, row)), {})
    by_layout = chosen_columns(known["fields"].split(";")) if known.get("fields") else {}
    columns = {field: found for field, names in synonyms.items() if (found := match(part.columns, names))}
    is_mmsi = _says_mmsi(columns.get("vessel_id", ""))
    for word, name in (by_layout | chosen_columns(column_options)).items():
        field = next((field for field in synonyms if match([field, *synonyms[field]], [word])), None)
        if field is None:
            raise OptionError(f"--column: there is no field {word!r}. The fields are {', '.join(synonyms)}.")
        if column := match(part.columns, [name]):
            columns = {other: taken for other, taken in columns.items() if taken != column} | {field: column}
            is_mmsi = _says_mmsi(word + column) if field == "vessel_id" else is_mmsi
        elif not part.fault:
            raise no_column(part.label, word, part.columns, name)
    if "lon" in columns and "lat" in columns:
        columns.pop("geometry", None)
    is_ship_list = columns.keys() & DETAILS and not columns.keys() & {"lon", "lat", "geometry", "sog", "cog"}
    needed = (
        ["vessel_id"] if is_ship_list else ["vessel_id", "ts", *["lon", "lat"] * ("geometry" not in columns)]
    )
    for field in needed:
        if field not in columns:
            raise no_column(part.label, field, part.columns)
    return Layout(
        part.format_name or known.get("layout"),
        {field: columns[field] for field in synonyms if field in columns},
        is_mmsi,
        known.get("speed_unit") or None,
        cast(DayOrder | None, known.get("day_order") or None),
        float(known.get("negative_course_deg") or 0) or None,
    )


def _is_layout_of(part: Part, layout: dict[str, str]) -> bool:
    has_header = all(match(part.columns, [name]) for name in layout["header"].split(";"))
    return has_header and layout["delimiter"] in ("", part.delimiter)


def _says_mmsi(name: str) -> bool:
    return "mmsi" in folded(name) or "ssvid" in folded(name)
