"""The fields of PSC input, and the headers that they go by."""

import re
from typing import Literal, NamedTuple


class Field(NamedTuple):
    kind: Literal["id", "imo", "text", "date", "year", "number", "boolean"]
    headers: str
    """Separated by commas, the likeliest first. Case, spacing and punctuation do not matter."""

    @property
    def synonyms(self) -> list[str]:
        return [header.strip() for header in self.headers.split(",")]


INSPECTION_FIELDS = {
    "inspection_id": Field(
        "id", "inspection no, inspection number, insp id, report id, report no, report number, inspection, id"
    ),
    "inspection_date": Field("date", "date of inspection, date, insp date, date of first visit, first visit"),
    "imo": Field("imo", "imo no, imo number, ship imo, vessel imo"),
    "ship_name": Field("text", "vessel name, name of ship, ship, vessel"),
    "ship_type": Field("text", "vessel type, type of ship, ship type code, type"),
    "flag": Field("text", "ship flag, flag state, vessel flag"),
    "port": Field(
        "text", "place of inspection, port of inspection, inspection port, place of detention, place"
    ),
    "build_year": Field(
        "year",
        "year of build, year built, built, build date, date of build, keel laid, keel laid date, "
        "date keel laid, keel date, keel laying date",
    ),
    "age_years": Field("number", "age, ship age, vessel age"),
    "deadweight_t": Field("number", "deadweight, dwt, deadweight tonnage"),
    "gross_tonnage": Field("number", "tonnage, gt, grt, gross tons"),
    "detained": Field("boolean", "detention, is detained, was detained, ship detained, detention state"),
}
DEFICIENCY_FIELDS = {
    "code": Field(
        "text",
        "codes, deficiency code, deficiency codes, def code, defect code, defective item code, "
        "nature of deficiencies, deficiency, deficiencies, nature of deficiency, defective item",
    ),
    "code_name": Field(
        "text", "deficiency name, defective item, nature, nature of deficiency, deficiency, description"
    ),
    "ground_for_detention": Field("boolean", "grounds for detention, detainable, detainable deficiency"),
}
# A list of detentions has this in place of a date and an outcome.
FIELDS = INSPECTION_FIELDS | DEFICIENCY_FIELDS | {"detention_date": Field("date", "date of detention")}

SQL_TYPES = {
    "id": "VARCHAR",
    "imo": "BIGINT",
    "text": "VARCHAR",
    "date": "DATE",
    "year": "BIGINT",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
}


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
    return next((name for name, field in FIELDS.items() if wanted in map(column_name, field.synonyms)), None)
