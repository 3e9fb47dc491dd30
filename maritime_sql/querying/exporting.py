"""Rows to CSV, JSON, Parquet, GeoJSON and GeoParquet."""

import json
import os
import re
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError, StorageError
from maritime_sql.options.base import FilePath
from maritime_sql.options.query import export_format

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
_NEVER_TEXT = re.compile(
    r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*|BOOLEAN|DATE|TIME.*|INTERVAL"
)


def export(runner: DuckRunner, name: str, path: FilePath) -> int:
    """Write a table to a file, in the format of its ending, and return the number of rows.

    The file appears under its name only once it is whole.
    """
    target = Path(path).absolute()
    partial = target.with_name(f".{os.urandom(4).hex()}.partial")
    if not target.parent.is_dir():
        raise StorageError(f"--export: there is no folder {target.parent}.")
    try:
        partial.touch()
        count = write_rows(runner, name, partial, export_format(target))
        partial.replace(target)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
    return count


def write_rows(runner: DuckRunner, name: str, path: Path, form: str) -> int:
    columns = runner.columns(name)
    selected = {column: _value(column, kind, form) for column, kind in columns.items()}
    geometry = _geometry(columns, is_required=form != "parquet") if "geo" in form or form == "parquet" else {}
    if form == "csv":
        selected = {re.sub(_FORMULA, r"'\1", column): value for column, value in selected.items()}
    listed = ", ".join(f"{value} AS {identifier(column)}" for column, value in (selected | geometry).items())

    def copy(settings: str) -> int:
        statement = f"COPY (SELECT {listed} FROM {name}) TO {literal(path)} ({settings}, USE_TMP_FILE false)"
        return int(runner.row(Step("export", statement))[0])

    count = copy(_SETTINGS[form])
    if geometry and not count and "parquet" in form:
        # DuckDB describes the geometry only of rows that it wrote, and a GIS refuses a file without that.
        described = {column: {"encoding": "WKB", "geometry_types": []} for column in geometry}
        geo = json.dumps({"version": "1.0.0", "primary_column": next(iter(geometry)), "columns": described})
        copy(f"FORMAT parquet, KV_METADATA {{geo: {literal(geo)}}}")
    return count


def _value(column: str, kind: str, form: str) -> str:
    value = identifier(column)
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


def _geometry(columns: dict[str, str], is_required: bool) -> dict[str, str]:
    named = {column.lower(): column for column in columns}
    if typed := {
        column: identifier(column) for column, kind in columns.items() if kind.startswith("GEOMETRY")
    }:
        return typed
    if (column := named.get("geometry")) and columns[column] == "VARCHAR":
        return {column: f"CAST({identifier(column)} AS GEOMETRY)"}
    if not is_required:
        return {}
    if "geometry" not in named and {"lon", "lat"} <= named.keys():
        return {"geometry": "CAST('POINT (' || lon || ' ' || lat || ')' AS GEOMETRY)"}
    raise InputError("These rows have no place. Select `lon` and `lat`, or well-known text as `geometry`.")
