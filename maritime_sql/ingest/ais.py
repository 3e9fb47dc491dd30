"""AIS from any source, as the tables that `load ais` and the analyses start from."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import option_name
from maritime_sql.ingest.ais_layouts import reference
from maritime_sql.ingest.ais_parts import AisConfig, AisPart, ais_part
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.fields import ColumnFacts
from maritime_sql.ingest.folders import Skipped
from maritime_sql.ingest.hints import column_option
from maritime_sql.ingest.part import WRONG_WIDTH, Part, reading
from maritime_sql.ingest.parts import Reader, is_absent
from maritime_sql.ingest.summary import ais_sentences
from maritime_sql.ingest.tables import union_by_name
from maritime_sql.ingest.tally import Tally, check_each_file, no_rejects, tally_rows
from maritime_sql.ingest.times import AmbiguousDatesError, DayOrder
from maritime_sql.options.ais import AisOptions, Bbox, parse_bbox
from maritime_sql.results.datasets import AIS

_STAGE, _VESSELS_STAGE, _STORED_STAGE = "ingest/ais", "ingest/ais_vessels", "ingest/ais_stored"
_POSITION_KEYS = r"^(lat|latitude|coordinates|geometry|nmea)$"
_DETAILS = {"name", "imo", "call_sign", "ship_type", "length", "draught", "destination", "station_type"}
_LEAST_SHARE_OF_MMSIS = 0.9
_HARMLESS = ("no position", "another kind of message", "not a ship")


class AisFacts(TypedDict):
    layouts: list[str]
    columns: list[ColumnFacts]
    """For each way in which a file was read."""
    skipped: Skipped
    tally: dict[str, Any]
    nulled: dict[str, int]
    """How many speeds, courses and headings of the kept rows were set to null."""
    ships: int | None
    """None for a store, where counting them would take a scan."""
    first_ts: str | None
    last_ts: str | None


class AisInput(NamedTuple):
    positions: Table
    """`ship, epoch_s, lon, lat, sog, cog`. The ship is an integer where all ids are, and otherwise text."""
    vessels: Table
    """`ship, vessel_id, name, imo, ship_type, length_m, station_type`, for each ship that has a position."""
    rejects: Table
    """`reason, file, row_number, row_text`."""
    ids_are_mmsi: bool
    is_stored: bool
    facts: AisFacts

    @property
    def tally(self) -> Tally:
        return Tally(**self.facts["tally"])

    @property
    def summary(self) -> list[str]:
        return ais_sentences(self.facts)


class AisRows(NamedTuple):
    """The rows of files, with all that they say."""

    input: AisInput
    kept: Table
    """The rows of `input.positions`, with every field."""
    traced_kept: Table
    """The same, with the `file_no` of each."""
    sightings: Table
    fields: set[str]
    """Those that some file has."""
    n_files: int
    ids: dict[str, bool]
    """The parameters `is_numbered` and `is_mmsi`, by which a stage turns `ship` into `vessel_id`."""


def read_ais(
    runner: DuckRunner, source: object, options: AisOptions, *, is_fragment: bool = False
) -> AisInput:
    """Read AIS, or without a source what `load ais` stored. Typed input is not copied.

    Files are cut to --bbox, --start and --end as they are read. A store is not, as those then select results.
    A fragment is one batch of a feed, too short for the checks that need a whole file.
    """
    if is_absent(source):
        return _stored(runner)
    return read_ais_rows(runner, source, options, is_load=False, is_fragment=is_fragment).input


def read_ais_rows(
    runner: DuckRunner, source: object, options: AisOptions, *, is_load: bool, is_fragment: bool = False
) -> AisRows:
    is_cut = bool(options.start or options.end or options.bbox)
    config = AisConfig(ReadingConfig.of(options), options.speed_unit, is_load, is_fragment, is_cut)
    parts, skipped = _parts(runner, source, config)
    is_numbered = all(part.is_numbered for part in parts) and len({part.is_mmsi for part in parts}) == 1
    labels: list[str] = []
    plain_parts, traced_parts = [], []
    for part in parts:
        plain_parts.append(part.rows(runner, is_keyed_by_number=is_numbered))
        traced_parts.append(part.rows(runner, is_keyed_by_number=is_numbered, files_before=len(labels)))
        labels += part.labels
    given, traced = union_by_name(runner, plain_parts), union_by_name(runner, traced_parts)
    ids = {"is_numbered": is_numbered, "is_mmsi": parts[0].is_mmsi}
    arguments = {**_window(options, min(part.earliest for part in parts)), **ids, "keeps_stations": is_load}

    with reading("the input"):
        found = runner.run(_STAGE, "kept", "ship_totals", "ships", "totals", given=given, **arguments)
        totals, n_rows = found.totals.record(), given.count()
        is_whole = totals["n_positions"] == n_rows
        rejects = (
            no_rejects(runner)
            if is_whole
            else runner.output(_STAGE, "rejects", traced=traced, labels=labels, **arguments)
        )
    tally = (
        Tally(n_rows, {})
        if is_whole
        else _tally(runner, rejects, parts, n_rows, totals["n_positions"], options.max_rejects)
    )
    kept = given if is_whole else found.kept
    fields = {field for part in parts for field in part.fields}
    described = runner.run(
        _VESSELS_STAGE,
        "sightings",
        "vessels",
        given=given,
        ships=found.ships,
        ship_totals=found.ship_totals,
        needs_scan=bool(_DETAILS & fields) or not is_whole,
        grouped=["ship", *sorted(_DETAILS & fields)],
        earlier=None,
        has_details=bool(_DETAILS & fields),
        type_names=_ship_type_names(),
        **arguments,
    )
    facts = AisFacts(
        layouts=list(dict.fromkeys(part.layout_name for part in parts if part.layout_name)),
        columns=list({repr(part.facts): part.facts for part in parts}.values()),
        skipped=skipped,
        tally=tally._asdict(),
        nulled={name: totals[name] for name in ("speed", "course", "heading") if totals[name]},
        ships=totals["n_ships"],
        first_ts=_text(totals["first_ts"]),
        last_ts=_text(totals["last_ts"]),
    )
    positions = runner.output(_STAGE, "positions", kept=kept)
    are_mmsi = all(part.is_mmsi for part in parts) or _are_mostly_mmsis(totals)
    ais = AisInput(positions, described.vessels, rejects, are_mmsi, is_stored=False, facts=facts)
    traced_kept = traced if is_whole else runner.output(_STAGE, "kept", given=traced, **arguments)
    return AisRows(ais, kept, traced_kept, described.sightings, fields, len(labels), ids)


def _stored(runner: DuckRunner) -> AisInput:
    loaded = AIS.require(runner)
    tables = {"loaded": loaded.positions, "hulls": loaded.vessels}
    stations = runner.output(_STORED_STAGE, "stations", **tables)
    n_stations = stations.count() if "station_type" in loaded.positions.columns() else 0
    found = runner.run(
        _STORED_STAGE, "positions", "ships", "latest", "totals", has_stations=n_stations, **tables
    )
    totals = found.totals.record()
    facts = AisFacts(
        layouts=[],
        columns=[],
        skipped={},
        tally=Tally(
            totals["n_positions"] - n_stations, {"not a ship": n_stations} if n_stations else {}
        )._asdict(),
        nulled={},
        ships=None,
        first_ts=_text(totals["first_ts"]),
        last_ts=_text(totals["last_ts"]),
    )
    vessels = runner.output(_VESSELS_STAGE, "vessels", ships=found.ships, latest=found.latest)
    rejects = stations if n_stations else no_rejects(runner)
    return AisInput(found.positions, vessels, rejects, _are_mostly_mmsis(totals), is_stored=True, facts=facts)


def _parts(runner: DuckRunner, source: object, config: AisConfig) -> tuple[list[AisPart], Skipped]:
    """A file whose dates are all ambiguous waits for another with the same columns to tell day from month."""
    made: list[AisPart] = []
    waiting: list[Part] = []
    day_orders: dict[tuple[str, ...], set[DayOrder]] = {}

    def add(part: Part, day_order: DayOrder | None) -> None:
        with reading(part.label):
            made.append(ais_part(runner, part, config, reader.scratch, day_order))
        reader.release(part)

    with Reader(runner, config.reading, _POSITION_KEYS) as reader:
        for part in reader.parts(source):
            try:
                add(part, None)
            except AmbiguousDatesError:
                waiting.append(part)
                continue
            if made[-1].day_order:
                day_orders.setdefault(tuple(part.columns), set()).add(made[-1].day_order)
        for part in waiting:
            seen = day_orders.get(tuple(part.columns), set())
            add(part, next(iter(seen)) if len(seen) == 1 else None)
    return made, reader.skipped


def _window(options: AisOptions, earliest: datetime) -> dict[str, object]:
    """The parameters by which the stages cut the rows to the box and the period."""
    start, end = options.period()
    box = parse_bbox(options.bbox) if options.bbox else Bbox(-180.0, -90.0, 180.0, 90.0)
    crosses_180 = box.west_deg > box.east_deg
    return box._asdict() | {
        "has_box": bool(options.bbox),
        "crosses_180": crosses_180,
        "least_lon_deg": -180.0 if crosses_180 else box.west_deg,
        "most_lon_deg": 180.0 if crosses_180 else box.east_deg,
        "has_period": bool(start or end),
        "earliest": earliest,
        "start_ts": max(start or earliest, earliest),
        "end_ts": end or datetime(9999, 12, 31),
    }


def _tally(
    runner: DuckRunner, rejects: Table, parts: Sequence[AisPart], n_rows: int, n_kept: int, max_rejects: float
) -> Tally:
    rules: dict[str, Any] = {"max_rejects": max_rejects, "hints": _hints(), "harmless": _HARMLESS}
    tally = tally_rows(runner, rejects, n_rows, outside=n_rows - n_kept - rejects.count(), **rules)
    rows_per_file = {label: count for part in parts for label, count in part.rows_per_file.items()}
    if len(parts) > 1 or len(rows_per_file) > 1:
        check_each_file(runner, rejects, rows_per_file, **rules)
    return tally


def _hints() -> dict[str, str]:
    """What to do about each reason for rejecting rows."""
    pick_time = f"pick their column with {column_option(ts='NAME')}."
    return {
        "no readable time": f"Describe the times with {option_name('time_format')}, or {pick_time}",
        "implausible time": f"Correct the times, or {pick_time}",
        "no time": "A message needs the receiver's time: in a tag block, beside it, or on a $PGHP line.",
        "no ship id": f"Pick the column of ids with {column_option(vessel_id='NAME')}.",
        "position out of range": "Positions must be degrees, with longitude from -180 to 180.",
        "position not available": "AIS writes latitude 91 and longitude 181 where a ship has no fix.",
        "unreadable position": f"Pick the columns with {column_option(lon='NAME', lat='NAME')}.",
        "bad checksum": "The log is damaged.",
        WRONG_WIDTH: f"Each row needs as many values as the header has. Check {option_name('delimiter')}.",
    }


def _ship_type_names() -> list[str | None]:
    """The name for each code, from 1 on."""
    names = {
        code: row["ship_type"]
        for row in reference("ais_ship_types")
        for code in range(int(row["first_code"]), int(row["last_code"]) + 1)
    }
    return [names.get(code) for code in range(1, max(names) + 1)]


def _are_mostly_mmsis(totals: dict[str, Any]) -> bool:
    return bool(totals["n_nine_digit_ids"] >= _LEAST_SHARE_OF_MMSIS * totals["n_ships"])


def _text(moment: datetime | None) -> str | None:
    return moment.isoformat(" ") if moment else None
