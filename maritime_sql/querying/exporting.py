"""Writes rows as CSV, JSON, Parquet, GeoJSON and GeoParquet."""

import json
import re
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier, literal, without_comments
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, StorageError, option_name
from maritime_sql.options.base import FilePath
from maritime_sql.options.query import export_format
from maritime_sql.results.files import written_whole

_SETTINGS = {
    "csv": "FORMAT csv, HEADER",
    "json": "FORMAT json, ARRAY true",
    "jsonl": "FORMAT json",
    "geojson": "FORMAT geojson",
    "parquet": "FORMAT parquet",
    "geoparquet": "FORMAT parquet",
}
_FORMULA = r"^(\s*[-=+@＝＋－＠]|[\t\r\n])"  # noqa: RUF001
_NUMBER = r"-[0-9]+(\.[0-9]+)?"
_CONVERTS_ZONES = re.compile(r"\btime\s*zone\b", re.IGNORECASE)
_NEVER_TEXT = re.compile(
    r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*|BOOLEAN|DATE|TIME.*|INTERVAL"
)


def export(runner: DuckRunner, rows: Table, path: FilePath, query: str) -> int:
    """Write the rows of a query to a file, in the format of its ending, and return their number."""
    if not (folder := Path(path).absolute().parent).is_dir():
        raise StorageError(f"{option_name('export')}: there is no folder {folder}.")
    with written_whole(Path(path)) as draft:
        draft.touch()  # This gives a plain message if the folder cannot be written to.
        return write_rows(runner, rows, draft, export_format(path), query)


def write_rows(runner: DuckRunner, rows: Table, path: Path, form: str, query: str) -> int:
    columns = rows.columns()
    # Every stored time is UTC, but DuckDB gives the same type to a time that a query has made local.
    is_utc = not _CONVERTS_ZONES.search(without_comments(query))
    selected = {column: _value(column, kind, form, is_utc) for column, kind in columns.items()}
    geometry = geometry_of(columns, is_required="geo" in form) if "geo" in form or form == "parquet" else {}
    if form == "csv":
        selected = {re.sub(_FORMULA, r"'\1", column): value for column, value in selected.items()}
    listed = ", ".join(f"{value} AS {identifier(column)}" for column, value in (selected | geometry).items())

    def copy(settings: str) -> int:
        target = f"{literal(path)} ({settings}, USE_TMP_FILE false)"
        statement = f"COPY (SELECT {listed} FROM {{rows}} AS answer) TO {target}"
        return int(runner.query("export", statement, rows=rows).row()[0])

    count = copy(_SETTINGS[form])
    if geometry and not count and "parquet" in form:
        # DuckDB describes the geometry only of rows that it wrote, and a GIS refuses a file without that.
        described = {column: {"encoding": "WKB", "geometry_types": []} for column in geometry}
        geo = json.dumps({"version": "1.0.0", "primary_column": next(iter(geometry)), "columns": described})
        copy(f"FORMAT parquet, KV_METADATA {{geo: {literal(geo)}}}")
    return count


def _value(column: str, kind: str, form: str, is_utc: bool) -> str:
    value = identifier(column)
    if is_utc and kind in ("TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"):
        if "parquet" in form:
            return f"timezone('UTC', CAST({value} AS TIMESTAMP))"
        return f"replace(CAST({value} AS VARCHAR), ' ', 'T') || if(isfinite({value}), 'Z', '')"
    if form == "csv" and not _NEVER_TEXT.fullmatch(kind):
        # A spreadsheet shows a cell that starts with an apostrophe as text.
        text = f"CAST({value} AS VARCHAR)"
        is_formula = (
            f"regexp_matches({text}, {literal(_FORMULA)}) AND NOT regexp_full_match({text}, '{_NUMBER}')"
        )
        return f"CASE WHEN {is_formula} THEN '''' || {text} ELSE {text} END"
    if "json" in form and kind in ("DOUBLE", "FLOAT"):
        # JSON has no NaN or infinity.
        return f"CASE WHEN isfinite({value}) THEN {value} END"
    if "parquet" in form and kind in ("HUGEINT", "UHUGEINT"):
        # The type of sum(integer), which DuckDB would round to a DOUBLE.
        return f"CAST({value} AS DECIMAL(38, 0))"
    return value


def geometry_of(columns: dict[str, str], *, is_required: bool) -> dict[str, str]:
    """SQL for each geometry column. If one is required, it can be made from a longitude and a latitude."""
    named = {column.lower(): column for column in columns}
    if typed := {
        column: identifier(column) for column, kind in columns.items() if kind.startswith("GEOMETRY")
    }:
        return typed
    if (column := named.get("geometry")) and columns[column] == "VARCHAR":
        return {column: f"CAST({identifier(column)} AS GEOMETRY)"}
    if not is_required:
        return {}
    for lon, lat in (("lon", "lat"), ("start_lon", "start_lat")):
        if "geometry" not in named and {lon, lat} <= named.keys():
            return {"geometry": f"CAST('POINT (' || {lon} || ' ' || {lat} || ')' AS GEOMETRY)"}
    raise InputError("These rows have no place. Select `lon` and `lat`, or well-known text as `geometry`.")
