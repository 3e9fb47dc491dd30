"""Refuses AIS whose rows, taken together, show that a column was misread."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest.columns import SAMPLE_ROWS
from maritime_sql.ingest.fields import Resolved
from maritime_sql.ingest.hints import column_option

_STAGE = "ingest/ais_part"


def check_places(runner: Runner, fixes: Table, found: Resolved) -> None:
    lon, lat = found.get("lon"), found.get("lat")
    if not (lon and lat) or {"lon", "lat"} <= found.chosen.keys():
        return
    if runner.output(_STAGE, "looks_swapped", fixes=fixes, n_rows=SAMPLE_ROWS).row()[0]:
        raise InputError(
            f"Longitude and latitude look swapped in {found.table.label}: as they stand, "
            "its positions lie past "
            f"a pole or on the Antarctic ice. Use {column_option(lon=lat, lat=lon)}. "
            f"If they are right as they are, say so with {column_option(lon=lon, lat=lat)}."
        )


def check_dates_suffice(runner: Runner, fixes: Table, found: Resolved) -> None:
    for ship, ts in runner.output(_STAGE, "moved_within_a_date", fixes=fixes).rows():
        name = found.get("date") or found.require("day")
        raise InputError(
            f"The times in the column {name} of {found.table.label} all fall at midnight, "
            f"yet ship {ship} is in "
            f"several places on {ts:%Y-%m-%d}, so the time of day is missing. Name its column with "
            f"{column_option(clock='NAME')}, or read the dates as they are with {column_option(ts=name)}."
        )
