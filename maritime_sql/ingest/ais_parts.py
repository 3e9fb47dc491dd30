"""Brings each part of an AIS input into the same columns and units."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.ingest import ais_layouts, ais_units, checks
from maritime_sql.ingest.ais_checks import check_dates_suffice, check_places
from maritime_sql.ingest.ais_layouts import Layout, SampledPart
from maritime_sql.ingest.ais_parsing import KINDS, other_fields, parsed
from maritime_sql.ingest.ais_times import TIME_FIELDS, RowTimes, read_time, take_time
from maritime_sql.ingest.columns import Column, sample_columns
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.coordinates import read_coordinates
from maritime_sql.ingest.fields import ColumnFacts, Field, Resolved
from maritime_sql.ingest.files import Scratch
from maritime_sql.ingest.names import listing
from maritime_sql.ingest.part import Part
from maritime_sql.ingest.times import DayOrder

_STAGE = "ingest/ais_part"
_ONLY_LOADED = ("heading", "status", "draught", "destination", "call_sign")
_SENTENCES = Field("nmea", check=checks.matching(r"(?s).*![A-Z]{2}VD[MO],.*", "NMEA sentences"), pattern="")
_FIRST_RECENT_TIME = datetime(1971, 1, 1)


class AisConfig(NamedTuple):
    reading: ReadingConfig
    speed_unit: str | None
    is_load: bool
    """A load keeps the fields that no analysis needs, and the rows of stations that are not ships."""
    is_fragment: bool
    """The input is a batch of a feed, too short for the checks that need a whole file."""
    is_cut: bool
    """Only a period or a box is wanted, so nothing should read the whole file."""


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
        """A view in the columns that all parts share. With `files_before`, each row has its origin."""
        ship = "ship_no" if is_keyed_by_number else f"ship_number_text(ship_no, {literal(self.is_mmsi)})"
        selected = [f"{ship if self.is_numbered else f'coalesce({ship}, ship_text)'} AS ship"]
        selected += [
            f"{self.fields.get(name, f'CAST(NULL AS {kind})')} AS {name}" for name, kind in KINDS.items()
        ]
        if files_before is not None:
            selected += [
                f"_file_no + {files_before} AS file_no, _row AS row_number, _fault AS fault, "
                "_text AS row_text"
            ]
        sql = "SELECT\n    " + ",\n    ".join(selected) + "\nFROM {part}"
        is_plain = files_before is None
        return runner.query(
            "ingest/ais_rows", sql, portable=is_plain, part=self.plain if is_plain else self.traced
        )


def ais_part(
    runner: Runner, part: Part, config: AisConfig, scratch: Scratch, day_order: DayOrder | None
) -> AisPart:
    if config.is_cut:  # To rule out NaN would take a scan of every row group.
        part = part._replace(plain_without_nan=None)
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
    written |= other_fields(found, config.speed_unit)
    earliest = _FIRST_RECENT_TIME if times.is_recent else datetime.min
    plain, traced, is_numbered = parsed(runner, part, found, written, is_mmsi=is_mmsi, earliest=earliest)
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
    if not config.is_fragment:
        fixes = made.rows(runner, is_keyed_by_number=is_numbered)
        check_places(runner, fixes, found)
        if times.is_date_alone:
            check_dates_suffice(runner, fixes, found)
    if part.format_name:
        return made._replace(facts=ColumnFacts(used=[], unused=[], misfits={}))
    fields, units = _in_standard_units(runner, made, found, layout, config.speed_unit)
    return made._replace(
        fields=fields, facts=found.facts(times.units | (place.units if place else {}) | units)
    )


def _in_standard_units(
    runner: Runner, part: AisPart, found: Resolved, layout: Layout, speed_unit: str | None
) -> tuple[dict[str, str], dict[str, str]]:
    """SQL for the part's fields in knots, degrees and metres, and the units in which they were written."""

    def units_of(rows: Table) -> dict[str, str]:
        fixes = part._replace(plain=rows).rows(runner, is_keyed_by_number=part.is_numbered)
        return ais_units.find_units(runner, fixes, found, layout, speed_unit, is_sampled=rows is part.plain)

    may_differ = len(part.rows_per_file) > 1 and "sog" in part.fields
    file_nos = ais_units.files_with_whole_speeds(runner, part.plain) if may_differ else []
    if not file_nos:
        units = units_of(part.plain)
        return ais_units.converted(part.fields, units, layout), units
    units, own_units = (
        units_of(
            runner.output(
                "ingest/ais_units", "of_files", parsed=part.plain, file_nos=file_nos, is_listed=each
            )
        )
        for each in (False, True)
    )
    fields, own = (ais_units.converted(part.fields, each, layout) for each in (units, own_units))
    for field in [field for field in units if units[field] != own_units[field]]:
        fields[field] = f"if(list_contains({literal(file_nos)}, _file_no), {own[field]}, {fields[field]})"
        units[field] += f", but {own_units[field]} in {listing((part.labels[no - 1] for no in file_nos), 3)}"
    return fields, units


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

    found.drop(*found.columns.keys() - {"nmea", *TIME_FIELDS})
    times = read_time(found, Layout(), day_order) if found.columns.keys() & {"ts", "clock", "hour"} else None
    messages = decoded_column(
        runner, part, sentences, times.sql if times else "CAST(NULL AS TIMESTAMP)", scratch
    )
    decoded = ais_part(runner, messages, config._replace(reading=ReadingConfig()), scratch, None)
    return decoded._replace(
        facts=found.facts(times.units if times else {}), day_order=times and times.day_order
    )
