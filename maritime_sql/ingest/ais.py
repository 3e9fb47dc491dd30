"""AIS from any source, as the views that `load ais` and the analyses start from."""

from collections import Counter
from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest import ais_fields
from maritime_sql.ingest.ais_layouts import DETAILS
from maritime_sql.ingest.ais_parts import AisPart, ais_part, is_placed, window
from maritime_sql.ingest.loading import Tally, account
from maritime_sql.ingest.part import WRONG_WIDTH, Part, reading
from maritime_sql.ingest.parts import Reader
from maritime_sql.ingest.tables import united
from maritime_sql.ingest.times import AmbiguousDatesError, DayOrder
from maritime_sql.options.ais import AisOptions

_HARMLESS = ("no position", "another kind of message")
_LEAST_FAULTS_OF_A_FILE = 10
_MENDS = {
    "no readable time": "Describe the times with --time-format, or pick their column with --column ts=NAME.",
    "no time": "An NMEA message needs the receiver's time: in a tag block, after it, or on a $PGHP line.",
    "no ship id": "Pick the column of ids with --column vessel_id=NAME.",
    "position out of range": "Positions must be degrees, with longitude from -180 to 180.",
    "position not available": "AIS writes latitude 91 and longitude 181 where a ship has no fix.",
    "unreadable position": "Pick the columns with --column lon=NAME --column lat=NAME.",
    "bad checksum": "The log is damaged.",
    WRONG_WIDTH: "Each row needs as many cells as the header.",
}


class AisInput(NamedTuple):
    ids_are_mmsi: bool
    tally: Tally
    summary: list[str]
    """What was recognised and read."""
    vessel_id: str
    """SQL for the vessel_id of `ship`."""
    positions: Table
    ships: Table
    vessels: Table
    rejects: Table
    facts: dict[str, object]


def read_ais(
    runner: DuckRunner, source: object, options: AisOptions, *, cut: bool = True, is_fragment: bool = False
) -> AisInput:
    """Read AIS, or for the source None what `load` stored, and make these views. Typed input is not copied.

    - `raw_positions(ship, epoch_s, lon, lat, sog, cog)`: the sound rows within --bbox, --start and --end.
      `ship` is the input's integer where all ids are integers, else text.
    - `ais_positions(ship, ts, lon, lat, sog, cog, heading)`: the same rows with their exact time.
    - `raw_ships(ship, vessel_id)` and `raw_vessels(vessel_id, name, imo, ship_type)`: a row for each ship.
    - `raw_rejects(reason, file, row_number, row_text)`.
    """
    is_stored = source is None or (isinstance(source, list | tuple) and not source)
    parts, notes = ([_stored(runner, options)], []) if is_stored else _parts(runner, source, options)
    is_numbered = (
        all(part.ship_number for part in parts) and len({part.layout.is_mmsi for part in parts}) == 1
    )
    for name, is_traced in (("ais_rows", False), ("traced_ais_rows", True)):
        selects = [part.select(is_keyed_by_number=is_numbered, is_traced=is_traced) for part in parts]
        runner.view(Step(f"ingest/{name}", united(selects)))
    is_sound = f"ship IS NOT NULL AND {is_placed()}"
    positions = (
        f"SELECT ship, ts, lon, lat, sog, cog, heading FROM ais_rows\nWHERE {is_sound} AND {window(options)}"
    )
    runner.view(Step("ingest/ais_positions", positions))
    runner.view("ingest/raw_positions")
    with reading("the input"):
        tally = _tally(runner, options, is_sound)
    if tally.rejected:
        _check_each_file(runner, options, parts)

    vessel_id = ais_fields.vessel_id("ship", is_mmsi=parts[0].layout.is_mmsi) if is_numbered else "ship"
    ships = f"SELECT ship, {vessel_id} AS vessel_id FROM (SELECT DISTINCT ship FROM ais_positions) AS heard"
    runner.view(Step("ingest/raw_ships", ships))
    has_details = is_stored or any(field in DETAILS for part in parts for field in part.fields)
    if is_stored:
        runner.table(Step("ingest/ais_identities", f"SELECT * FROM {runner.stored['ais.vessels']}"))
    elif has_details:
        view_identities(runner, options, vessel_id)
    runner.view("ingest/raw_vessels" if has_details else "ingest/nameless_vessels", "raw_vessels")
    summary = [*([] if is_stored else [_recognised(parts)]), *dict.fromkeys(notes), tally.sentence()]
    positions, ships, vessels, rejects = (
        runner.query(name, f"SELECT * FROM raw_{name}")
        for name in ("positions", "ships", "vessels", "rejects")
    )
    vessels = runner.query(
        "vessels",
        "SELECT ships.ship, vessels.*, CAST(NULL AS DOUBLE) AS length_m, CAST(NULL AS VARCHAR) AS station_type "
        "FROM {ships} INNER JOIN {vessels} ON ships.vessel_id = vessels.vessel_id",
        ships=ships,
        vessels=vessels,
    )
    are_mmsi = all(part.are_ids_mmsi for part in parts)
    return AisInput(are_mmsi, tally, summary, vessel_id, positions, ships, vessels, rejects, {})


def _stored(runner: DuckRunner, options: AisOptions) -> AisPart:
    if not {"ais.positions", "ais.vessels"} <= runner.stored.keys():
        where = f"{options.db} holds no AIS" if options.db else "There is no input"
        raise InputError(
            f"{where}. Name a file, a folder or a glob, or run `load ais` with the same --db first."
        )
    table = runner.stored["ais.positions"]
    origin = (literal("ais.positions"), "row_number() OVER ()")
    part = Part("ais.positions", table, runner.columns(table), origin=origin, is_lasting=True)
    # Options for reading files were applied at the load.
    start, end = (str(time) if time else None for time in options.period())
    return ais_part(
        runner, part, AisOptions(bbox=options.bbox, start=start, end=end, max_rejects=1), "ais_part", None
    )


def _parts(runner: DuckRunner, source: object, options: AisOptions) -> tuple[list[AisPart], list[str]]:
    """A file whose dates are all ambiguous waits for another with the same columns to tell day from month."""
    made: list[AisPart] = []
    waiting: list[Part] = []
    day_orders: dict[tuple[str, ...], set[DayOrder]] = {}

    def add(part: Part, day_order: DayOrder | None) -> None:
        made.append(ais_part(runner, part, options, f"ais_part_{len(made)}", day_order))
        reader.release(part)

    with Reader(runner, options) as reader:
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
    if not made:
        raise InputError(" ".join(reader.notes) or "The input holds no table.")
    return made, [*reader.notes, *(note for part in made for note in part.notes)]


def _tally(runner: DuckRunner, options: AisOptions, is_sound: str) -> Tally:
    """Count the rows, and list the rejects if there are any."""
    in_window = window(options, or_unknown=True)
    counts = f"SELECT count(*), count(CASE WHEN {is_sound} THEN 1 END) FROM ais_rows WHERE {in_window}"
    considered, sound = runner.row(Step("ingest/counts", counts))
    rows = considered if in_window == "TRUE" else runner.count("ais_rows")
    if sound == considered:
        runner.view("ingest/no_rejects", "raw_rejects")
        return Tally(sound, {}, rows - considered)
    unsound = f"SELECT * FROM traced_ais_rows WHERE {in_window} AND ({is_sound}) IS NOT TRUE"
    runner.view(Step("ingest/unsound_rows", unsound))
    runner.table("ingest/raw_rejects")
    return account(runner, rows, "raw_rejects", mends=_MENDS, harmless=_HARMLESS, outside=rows - considered)


def _check_each_file(runner: DuckRunner, options: AisOptions, parts: list[AisPart]) -> None:
    """An unreadable file must not pass among many sound ones."""
    rows = {file: count for part in parts for file, count in part.rows_by_file.items()}
    for file, faults in runner.rows("ingest/faults_by_file", harmless=list(_HARMLESS)):
        if faults >= _LEAST_FAULTS_OF_A_FILE and file in rows and faults > options.max_rejects * rows[file]:
            runner.view("ingest/rejects_of_file", file=file)
            account(runner, rows[file], "rejects_of_file", mends=_MENDS, harmless=_HARMLESS)


def view_identities(runner: DuckRunner, options: AisOptions, vessel_id: str) -> None:
    """After `read_ais`, make `ais_sightings`, what ships said of themselves, and `ais_identities`."""
    # Details are tidied after grouping, once for each spelling and not for each row.
    details = ", ".join(f"{sql} AS {field}" for field, sql in ais_fields.tidy_details().items())
    rows = f"SELECT * FROM ais_rows WHERE ship IS NOT NULL AND {window(options, or_unknown=True)}"
    runner.view(Step("ingest/named_rows", rows))
    runner.view("ingest/spellings")
    sightings = f"SELECT {vessel_id} AS vessel_id, {details}, first_ts, last_ts FROM spellings"
    runner.view(Step("ingest/ais_sightings", sightings))
    runner.view("ingest/ais_identities")


def _recognised(parts: list[AisPart]) -> str:
    layouts = Counter(part.layout.description() for part in parts)
    return f"Recognised {' and '.join(layouts)}."
