"""Each part of an AIS input in the same columns: as a view if it is typed, else parsed once into a table."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest import ais_layouts, ais_units, checks, values
from maritime_sql.ingest.ais_layouts import Layout, SampledPart
from maritime_sql.ingest.ais_times import RowTimes, read_time, take_time
from maritime_sql.ingest.columns import SAMPLE_ROWS, Column, sample_columns
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.coordinates import read_coordinates
from maritime_sql.ingest.fields import ColumnFacts, Field, Resolved
from maritime_sql.ingest.files import Scratch
from maritime_sql.ingest.part import Part, numbered
from maritime_sql.ingest.times import DayOrder

_STAGE = "ingest/ais_part"
_KINDS = {
    "ts": "TIMESTAMP",
    **dict.fromkeys(("lon", "lat", "sog", "cog", "heading", "draught", "length"), "DOUBLE"),
    "status": "UTINYINT",
    **dict.fromkeys(("destination", "name", "imo", "call_sign", "ship_type", "station_type"), "VARCHAR"),
}
"""The columns of a part besides the ship."""
_ONLY_LOADED = ("heading", "status", "draught", "destination", "call_sign")
_SMALL_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")
_SENTENCES = Field("nmea", check=checks.matching(r"(?s).*![A-Z]{2}VD[MO],.*", "NMEA sentences"), pattern="")
_FIRST_RECENT_TIME = datetime(1971, 1, 1)


class AisConfig(NamedTuple):
    reading: ReadingConfig
    speed_unit: str | None
    is_load: bool
    """A load keeps the fields that no analysis needs, and the rows of stations that are not ships."""
    is_fragment: bool
    """The input is a batch of a feed, too short for the checks that need a whole file."""


class AisPart(NamedTuple):
    labels: list[str]
    layout_name: str | None
    facts: ColumnFacts
    plain: Table
    """What `fields` and the ship are selected from."""
    traced: Table
    """The same with `_file_no`, `_row`, `_fault` and `_text`."""
    fields: dict[str, str]
    """SQL for each of the columns that the part has."""
    is_numbered: bool
    """All ids are integers, which are in `ship_no`. Otherwise `ship_text` has those that are not."""
    is_mmsi: bool
    earliest: datetime
    day_order: DayOrder | None
    rows_per_file: Mapping[str, int]

    def rows(self, runner: Runner, *, is_keyed_by_number: bool, files_before: int | None = None) -> Table:
        """A view in the columns that all parts share. With `files_before`, it says where each row came from."""
        ship = "ship_no" if is_keyed_by_number else f"ship_number_text(ship_no, {literal(self.is_mmsi)})"
        selected = [f"{ship if self.is_numbered else f'coalesce({ship}, ship_text)'} AS ship"]
        selected += [
            f"{self.fields.get(name, f'CAST(NULL AS {kind})')} AS {name}" for name, kind in _KINDS.items()
        ]
        if files_before is not None:
            selected += [
                f"_file_no + {files_before} AS file_no, _row AS row_number, _fault AS fault, _text AS row_text"
            ]
        sql = "SELECT\n    " + ",\n    ".join(selected) + "\nFROM {part}"
        is_plain = files_before is None
        return runner.query(
            "ingest/ais_rows", sql, portable=is_plain, part=self.plain if is_plain else self.traced
        )


def ais_part(
    runner: Runner, part: Part, config: AisConfig, scratch: Scratch, day_order: DayOrder | None
) -> AisPart:
    rows = part.plain or runner.output(_STAGE, "good_rows", traced=part.traced)
    table = SampledPart(part.label, config.reading, sample_columns(runner, rows, part.columns))
    layout = ais_layouts.find_layout(part)
    found = ais_layouts.find_columns(part, table, layout, is_fragment=config.is_fragment)
    if not part.format_name:
        take_time(found)
    if not found.columns.keys() & {"lon", "lat", "geometry"}:
        found.take(_SENTENCES)
    if sentences := found.column("nmea"):
        return _decoded(runner, part, found, sentences, config, scratch, day_order)
    found.drop(*(() if config.is_load else _ONLY_LOADED))
    is_mmsi = ais_layouts.is_mmsi(found)
    is_ship_list = ais_layouts.is_list_of_ships(found)
    if is_ship_list and not found.get("ts"):
        times = RowTimes("CAST(NULL AS TIMESTAMP)", {}, None, is_date_alone=False, is_recent=False)
    else:
        times = read_time(found, layout, day_order)
    place = read_coordinates(found) if not is_ship_list else None
    written = {
        "ts": times.sql,
        **(place.sql if place else dict.fromkeys(("lon", "lat"), "CAST(NULL AS DOUBLE)")),
    }
    written |= _other_fields(found, config)
    earliest = _FIRST_RECENT_TIME if times.is_recent else datetime.min
    plain, traced, is_numbered = _parsed(runner, part, found, written, is_mmsi=is_mmsi, earliest=earliest)
    made = AisPart(
        list(part.labels),
        layout.name,
        found.facts(),
        plain,
        traced,
        {name: name for name in written},
        is_numbered,
        is_mmsi,
        earliest,
        times.day_order,
        dict(zip(part.labels, part.rows_per_file or (), strict=False)),
    )
    fixes = made.rows(runner, is_keyed_by_number=is_numbered)
    if not config.is_fragment:
        _check_places(runner, fixes, found)
        if times.is_date_alone:
            _check_dates_suffice(runner, fixes, found)
    units = _units(runner, fixes, found, layout, config) if not part.format_name else {}
    facts = found.facts(times.units | (place.units if place else {}) | units)
    if part.format_name:
        facts = ColumnFacts(used=[], unused=[], misfits={})
    return made._replace(fields=_converted(made.fields, units, layout), facts=facts)


def _decoded(
    runner: Runner,
    part: Part,
    found: Resolved,
    sentences: Column,
    config: AisConfig,
    scratch: Scratch,
    day_order: DayOrder | None,
) -> AisPart:
    """A table of NMEA sentences. Its own time serves those that have none in a tag block."""
    from maritime_sql.ingest.nmea import decoded_column

    found.drop(
        *found.columns.keys()
        - {"nmea", "ts", "date", "clock", "year", "month", "day", "hour", "minute", "second"}
    )
    times = (
        read_time(found, Layout(), day_order)
        if found.get("ts") or found.get("clock") or found.get("hour")
        else None
    )
    messages = decoded_column(
        runner, part, sentences, times.sql if times else "CAST(NULL AS TIMESTAMP)", scratch
    )
    decoded = ais_part(runner, messages, config._replace(reading=ReadingConfig()), scratch, None)
    return decoded._replace(
        facts=found.facts(times.units if times else {}), day_order=times and times.day_order
    )


def _other_fields(found: Resolved, config: AisConfig) -> dict[str, str]:
    """SQL for the values besides ship, time and place. Numbers are still in the input's units."""
    columns = {field: found.table.sample[name] for field, name in found.columns.items()}
    sql = {
        field: values.as_double(column.sql, column.kind, "parse_measure")
        for field, column in columns.items()
        if field in ("sog", "cog", "heading", "draught", "length", "to_bow", "to_stern", "message_type")
    }
    sql |= {field: column.text_sql for field, column in columns.items() if _KINDS.get(field) == "VARCHAR"}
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
    if "sog" in sql and "speed_unit" in columns and not config.speed_unit:
        sql["sog"] += f" / {ais_units.speed_per_knot_sql(columns['speed_unit'], found.table.label)}"
    else:
        found.drop("speed_unit")
    return sql


def _parsed(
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


def _units(
    runner: Runner, fixes: Table, found: Resolved, layout: Layout, config: AisConfig
) -> dict[str, str]:
    units = {}
    for field in ("cog", "heading"):
        if column := found.column(field):
            units[field] = ais_units.angle_unit(runner, column, fixes if field == "cog" else None)
    for field in ("draught", "length"):
        if column := found.column(field):
            units[field] = ais_units.length_unit(column, is_draught=field == "draught")
    if (column := found.column("sog")) and not found.get("speed_unit"):
        unit = config.speed_unit or ais_units.stated_speed_unit(column)
        if not config.speed_unit and unit in (None, "knots"):
            is_raw = layout.speed_unit == "tenths" or units.get("cog") == ais_units.TENTHS_OF_A_DEGREE
            presumed = unit or (ais_units.TENTHS_OF_A_KNOT if is_raw else "knots")
            unit = ais_units.implied_speed_unit(runner, column, fixes, presumed)
        units["sog"] = ais_units.TENTHS_OF_A_KNOT if unit == "tenths" else str(unit)
    return units


def _converted(fields: dict[str, str], units: Mapping[str, str], layout: Layout) -> dict[str, str]:
    """The fields in knots, degrees and metres."""
    factors = {field: ais_units.PER_STANDARD_UNIT[unit] for field, unit in units.items()}
    fields = fields | {
        field: f"{field} / {literal(factor)}" for field, factor in factors.items() if factor != 1
    }
    if "cog" in fields and layout.negative_course_deg:
        fields["cog"] = f"unsigned_course({fields['cog']}, {layout.negative_course_deg})"
    return fields


def _check_places(runner: Runner, fixes: Table, found: Resolved) -> None:
    lon, lat = found.get("lon"), found.get("lat")
    if not (lon and lat) or {"lon", "lat"} <= found.chosen.keys():
        return
    if runner.output(_STAGE, "looks_swapped", fixes=fixes, n_rows=SAMPLE_ROWS).row()[0]:
        raise InputError(
            f"Longitude and latitude look swapped in {found.table.label}: as they stand, its positions lie past "
            f"a pole or on the Antarctic ice. Use --column 'lon={lat}' --column 'lat={lon}'. "
            f"If they are right as they are, say so with --column 'lon={lon}' --column 'lat={lat}'."
        )


def _check_dates_suffice(runner: Runner, fixes: Table, found: Resolved) -> None:
    for ship, ts in runner.output(_STAGE, "moved_within_a_date", fixes=fixes).rows():
        name = found.get("date") or found.require("day")
        raise InputError(
            f"The times in the column {name} of {found.table.label} all fall at midnight, yet ship {ship} is in "
            f"several places on {ts:%Y-%m-%d}, so the time of day is missing. Name its column with "
            f"--column clock=NAME, or read the dates as they are with --column 'ts={name}'."
        )
