"""Parses the columns of an AIS part: in a view if they are typed, else once, into a table."""

from collections.abc import Mapping
from datetime import datetime

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.ingest import ais_layouts, ais_units, values
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Resolved
from maritime_sql.ingest.part import Part, numbered

_STAGE = "ingest/ais_part"
KINDS = {
    "ts": "TIMESTAMP",
    **dict.fromkeys(("lon", "lat", "sog", "cog", "heading", "draught", "length"), "DOUBLE"),
    "status": "UTINYINT",
    **dict.fromkeys(("destination", "name", "imo", "call_sign", "ship_type", "station_type"), "VARCHAR"),
}
"""The columns of a part besides the ship."""
_SMALL_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")


def other_fields(found: Resolved, speed_unit: str | None) -> dict[str, str]:
    """SQL for the values besides ship, time and place. Numbers are still in the input's units."""
    columns = {field: found.table.sample[name] for field, name in found.columns.items()}
    sql = {
        field: values.as_double(column.sql, column.kind, "parse_measure")
        for field, column in columns.items()
        if field in ("sog", "cog", "heading", "draught", "length", "to_bow", "to_stern", "message_type")
    }
    sql |= {field: column.text_sql for field, column in columns.items() if KINDS.get(field) == "VARCHAR"}
    if "to_bow" in sql:
        sql["length"] = f"{sql.pop('to_bow')} + {sql.pop('to_stern')}"
    if status := columns.get("status"):
        is_code = values.is_numeric(status.kind)
        sql["status"] = (
            f"try_cast({status.sql} AS UTINYINT)" if is_code else f"parse_status_code({status.text_sql})"
        )
    stations = [f"parse_station_type({sql['station_type']})"] if "station_type" in sql else []
    if message_type := sql.pop("message_type", None):
        stations.append(f"station_of_message({message_type})")
        sql |= {"sog": f"long_range_speed({sql['sog']}, {message_type})"} if "sog" in sql else {}
    if stations:
        sql["station_type"] = f"coalesce({', '.join(stations)})"
    if "sog" in sql and "speed_unit" in columns and not speed_unit:
        sql["sog"] += f" / {ais_units.speed_per_knot_sql(columns['speed_unit'], found.table.label)}"
    else:
        found.drop("speed_unit")
    return sql


def parsed(
    runner: Runner, part: Part, found: Resolved, written: dict[str, str], *, is_mmsi: bool, earliest: datetime
) -> tuple[Table, Table, bool]:
    """The plain and the traced rows with one column per field, and whether all ids are integers."""
    ship = found.table.sample[found.require("vessel_id")]
    id_text = f"segment_mmsi({ship.text_sql})" if ais_layouts.are_segment_ids(ship) else ship.text_sql
    is_integer = ship.kind in _SMALL_INTEGERS
    ship_no = ship.sql if is_integer else f"parse_ship_number({id_text}, {literal(is_mmsi)})"

    def view(source: Table, selected: Mapping[str, str], kept: str = "") -> Table:
        columns = ",\n    ".join(
            [*filter(None, [kept]), *(f"{sql} AS {name}" for name, sql in selected.items())]
        )
        return runner.query(
            "ingest/ais_fields", f"SELECT\n    {columns}\nFROM {{input}}", portable=not kept, input=source
        )

    def prefixed(selected: Mapping[str, str]) -> Table:
        """The input's own columns may have any name, so ours are set apart."""
        return view(part.traced, {f"_ais_{name}": sql for name, sql in selected.items()}, "*")

    if part.plain and _is_typed(found) and (is_integer or _are_ids_tidy(runner, ship, is_mmsi=is_mmsi)):
        written = written | (
            {"ship_no": ship.sql}
            if is_integer
            else {"ship_no": "CAST(NULL AS BIGINT)", "ship_text": ship.sql}
        )
        traced = runner.output(_STAGE, "with_text", with_fields=prefixed(written), **part.text_arguments())
        return view(_quickest_scan(runner, part, found), written), traced, is_integer
    places = [column.text_sql for field in ("lon", "lat", "geometry") if (column := found.column(field))]
    extra = {"id_text": id_text, "lon_text": (places or ["NULL"])[0], "lat_text": (places or ["NULL"])[-1]}
    with_fields = prefixed({"ship_no": ship_no, "station_type": "CAST(NULL AS VARCHAR)"} | written | extra)
    origin = "_file_no" if part.rows_per_file else "_file_no|_row"
    kept = f"^(?:_ais_({'|'.join(['ship_no', *written])})|({origin}))$"
    stored = runner.output(
        _STAGE,
        "parsed",
        with_fields=with_fields,
        kept=kept,
        is_mmsi=is_mmsi,
        earliest=earliest,
        **part.text_arguments(),
    )
    has_text_ids, has_fillers = runner.output(_STAGE, "contents", parsed=stored).row()
    plain, traced = (
        runner.output(_STAGE, "without_fillers", parsed=rows) if has_fillers else rows
        for rows in (stored, numbered(runner, part, stored))
    )
    return plain, runner.output(_STAGE, "with_faults", parsed=traced), not has_text_ids


def _is_typed(found: Resolved) -> bool:
    """Whether reading the fields costs nothing, so that it can be done again at every scan."""
    parsed = ("ts", "date", "clock", "lon", "lat", "geometry")
    return not any(column.kind == "VARCHAR" for field in parsed if (column := found.column(field)))


def _are_ids_tidy(runner: Runner, ship: Column, *, is_mmsi: bool) -> bool:
    if ship.kind != "VARCHAR" or ais_layouts.are_segment_ids(ship):
        return False
    return not runner.output(_STAGE, "untidy_ids", ids=ship.ask("distinct_values"), is_mmsi=is_mmsi).rows()


def _quickest_scan(runner: Runner, part: Part, found: Resolved) -> Table:
    assert part.plain
    floats = [name for name in found.columns.values() if part.columns[name] in ("DOUBLE", "FLOAT")]
    if part.plain_without_nan is None or not floats:
        return part.plain
    has_nan = runner.output(_STAGE, "any_nan", input=part.plain_without_nan, floats=floats).rows()
    return part.plain if has_nan else part.plain_without_nan
