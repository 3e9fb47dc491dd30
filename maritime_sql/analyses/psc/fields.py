"""The fields of port state control input, and the headers that they go by."""

import re
from typing import Literal

from maritime_sql.ingest import checks
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Field

Kind = Literal["id", "imo", "text", "flag", "date", "year", "number", "count", "boolean"]

SQL_TYPES: dict[Kind, str] = {
    "id": "VARCHAR",
    "imo": "BIGINT",
    "text": "VARCHAR",
    "flag": "VARCHAR",
    "date": "DATE",
    "year": "BIGINT",
    "number": "DOUBLE",
    "count": "BIGINT",
    "boolean": "BOOLEAN",
}
# The first columns of `psc.inspections`, in its order.
DETAILS: dict[str, Kind] = {
    "inspection_date": "date",
    "imo": "imo",
    "ship_name": "text",
    "ship_type": "text",
    "flag": "flag",
    "port": "text",
    "build_year": "year",
    "age_years": "number",
    "deadweight_t": "number",
    "gross_tonnage": "number",
    "detained": "boolean",
}
INSPECTION_FIELDS: dict[str, Kind] = DETAILS | {"n_deficiencies": "count", "from_detention_list": "boolean"}
KINDS: dict[str, Kind] = INSPECTION_FIELDS | {
    "inspection_id": "id",
    "code": "text",
    "code_name": "text",
    "ground_for_detention": "boolean",
    "detention_date": "date",
}
# Columns that `load psc` works out. Reading its output again must not make them the input's own.
DERIVED = ("category", "ship_type_code", "flag_code", "imo_is_valid")
UNITS = {"age_years": "years", "deadweight_t": "tonnes"}


def _holds_codes(column: Column) -> str | None:
    if any(re.search(r"\d{4}", value) for value in column.values):
        return None
    if all(re.fullmatch(r"\d{1,3}(\.0+)?", value) for value in column.values):
        return "its values are counts, not five-digit codes"
    says_nothing = all(re.fullmatch(r"(?i)\W*|nil|no deficienc(y|ies)", value) for value in column.values)
    return None if says_nothing else checks.not_like(column, "five-digit codes")


def _holds_words(column: Column) -> str | None:
    return "its values are numbers" if column.is_mostly(r"[\d.]+") else None


def _field(name: str, headers: str, check: checks.Check | None = None, pattern: str | None = None) -> Field:
    return Field(name, [header.strip() for header in headers.split(",")], check, pattern=pattern)


# An earlier field has the first choice of a column.
FIELDS = [
    _field(
        "inspection_id",
        "inspection no, inspection number, insp id, report id, report no, report number, inspection, id",
    ),
    _field(
        "inspection_date",
        "date of inspection, date, insp date, date of first visit, first visit",
        checks.dates,
    ),
    # A list of detentions has this in place of a date and an outcome.
    _field("detention_date", "date of detention"),
    _field(
        "imo",
        "imo no, imo number, ship imo, vessel imo",
        checks.matching(r"(?i)(IMO)?\W*\d[\d\We]*", "IMO numbers"),
        r"(^|_)(ship|vessel)_imo(_|$)",
    ),
    _field("ship_name", "vessel name, name of ship, ship, vessel"),
    _field("ship_type", "vessel type, type of ship, ship type code, type, vessel group, ship group"),
    _field("flag", "ship flag, flag state, vessel flag, flag name, flag code"),
    _field(
        "port",
        "place of inspection, port of inspection, inspection port, place of detention, port name, place, "
        "port id, port code",
    ),
    _field(
        "build_year",
        "year of build, year built, built, build date, date of build, keel laid, keel laid date, "
        "date keel laid, keel date, keel laying date",
    ),
    _field("age_years", "age, ship age, vessel age", checks.numbers(0, 200)),
    _field("deadweight_t", "deadweight, dwt, deadweight tonnage", checks.numbers(0)),
    _field("gross_tonnage", "tonnage, gt, grt, gross tons", checks.numbers(0)),
    _field(
        "ground_for_detention",
        "grounds for detention, is ground for detention, is ground detention, detainable, detainable "
        "deficiency",
    ),
    _field("detained", "detention, is detained, was detained, ship detained, detention state"),
    _field("from_detention_list", "is from detention list", checks.booleans),
    _field(
        "code",
        "codes, deficiency code, deficiency codes, def code, defect code, defective item code, "
        "nature of deficiencies, deficiency, deficiencies, nature of deficiency, defective item",
        _holds_codes,
    ),
    _field(
        "n_deficiencies",
        "number of deficiencies, no of deficiencies, num deficiencies, deficiency count, deficiencies count, "
        "total deficiencies, def count, deficiencies, deficiency, defects",
        checks.numbers(0, 999),
    ),
    _field(
        "code_name",
        "deficiency name, defective item, nature, nature of deficiency, deficiency, description",
        _holds_words,
    ),
]


def column_name(header: str) -> str:
    """
    >>> column_name(" Related ROs (2026)")
    'related_ros_2026'
    """
    return re.sub(r"[\W_]+", "_", header.lower()).strip("_")


def field_named(header: str) -> str | None:
    """
    >>> field_named("Ship Flag"), field_named("Company")
    ('flag', None)
    """
    wanted = column_name(header)
    return next((field.name for field in FIELDS if wanted in map(column_name, map(str, field.headers))), None)


def null_of(field: str) -> str:
    return f"CAST(NULL AS {SQL_TYPES[KINDS.get(field, 'text')]})"
