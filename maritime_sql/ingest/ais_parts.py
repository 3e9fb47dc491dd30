"""Each part of an AIS input in the same columns: as a view if it is typed, else parsed once into a table."""

from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest import ais_fields, values
from maritime_sql.ingest.ais_fields import NULLS
from maritime_sql.ingest.ais_layouts import Layout, find_layout
from maritime_sql.ingest.part import WRONG_WIDTH, Part, copy_rows, reading
from maritime_sql.ingest.times import SAMPLE_ROWS, DayOrder
from maritime_sql.options.ais import AisOptions, parse_bbox

_FILLER = "filler"
_SMALL_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")


class AisPart(NamedTuple):
    layout: Layout
    rows: str
    """What to put after FROM."""
    ship_number: str | None
    """SQL for the id, if all ids are integers."""
    vessel_id: str
    fields: dict[str, str]
    trace: str
    """SQL for the columns `fault, file, row_number, row_text`."""
    are_ids_mmsi: bool
    day_order: DayOrder | None
    notes: list[str]
    rows_by_file: dict[str, int]
    """For a part that was copied."""

    def select(self, *, is_keyed_by_number: bool, is_traced: bool) -> str:
        columns = [f"{self.ship_number if is_keyed_by_number else self.vessel_id} AS ship"]
        columns += [f"{self.fields.get(field, null)} AS {field}" for field, null in NULLS.items()]
        return "SELECT\n    " + ",\n    ".join(columns + [self.trace] * is_traced) + f"\nFROM {self.rows}"


def is_placed(prefix: str = "") -> str:
    """SQL for a row whose time and place are sound."""
    ts, lon, lat = (prefix + field for field in ("ts", "lon", "lat"))
    return (
        f"{ts} BETWEEN TIMESTAMP '0001-01-01' AND TIMESTAMP '9999-12-31' "
        f"AND {lon} BETWEEN -180 AND 180 AND {lat} BETWEEN -90 AND 90"
    )


def window(options: AisOptions, *, or_unknown: bool = False, fields: dict[str, str] | None = None) -> str:
    """SQL for --bbox, --start and --end, in a form that lets the engine skip files and row groups."""
    ts, lon, lat = ((fields or {}).get(name, name) for name in ("ts", "lon", "lat"))
    start, end = options.period()
    tests = [(ts, f"{ts} {sign} {literal(time)}") for sign, time in ((">=", start), ("<", end)) if time]
    if options.bbox:
        west, south, east, north = map(literal, box := parse_bbox(options.bbox))
        joint = "AND" if box.west_deg < box.east_deg else "OR"
        tests += [
            (lon, f"{lon} >= {west} {joint} {lon} <= {east}"),
            (lat, f"{lat} BETWEEN {south} AND {north}"),
        ]
    each = [f"({test} OR {value} IS NULL)" if or_unknown else f"({test})" for value, test in tests]
    return " AND ".join(each) or "TRUE"


def ais_part(
    runner: DuckRunner, part: Part, options: AisOptions, name: str, day_order: DayOrder | None
) -> AisPart:
    layout = find_layout(part, options.column)
    id_sql, id_kind = identifier(layout.columns["vessel_id"]), part.columns[layout.columns["vessel_id"]]
    with reading(part.label):
        fields, day_order, notes = ais_fields.field_sql(runner, part, layout, options, day_order)
        is_view = _can_be_view(runner, part, layout, window(options, or_unknown=True, fields=NULLS | fields))
    file, row_number = part.origin or (literal(part.label), f"rowid + {part.first_row}")
    counted: dict[str, int] = {}
    if is_view:
        with reading(part.label):
            rows = _quickest_scan(runner, part, layout, window(options, fields=NULLS | fields))
        fault, text = "CAST(NULL AS VARCHAR)", part.row_text()
        number = id_sql if id_kind in _SMALL_INTEGERS else None
        vessel_id = ais_fields.vessel_id(id_sql, is_mmsi=layout.is_mmsi) if number else id_sql
    else:
        counted = {part.label: copy_rows(runner, part, _parsed(part, layout, fields), name)}
        fields, fault, text = {field: field for field in fields}, "fault", "row_text"
        file, row_number = ("file", "row_number") if part.origin else (file, row_number)
        has_text, has_filler = runner.row(
            Step("ingest/parsed_kinds", f"SELECT count(ship_text), bool_or(fault = '{_FILLER}') FROM {name}")
        )
        rows = f"{name} WHERE fault IS DISTINCT FROM '{_FILLER}'" if has_filler else name
        number = None if has_text else "ship_no"
        vessel_id = f"coalesce({ais_fields.vessel_id('ship_no', is_mmsi=layout.is_mmsi)}, ship_text)"
    trace = f"{fault} AS fault, {file} AS file, {row_number} AS row_number, {text} AS row_text"
    fields = ais_fields.available(fields, layout)
    made = AisPart(layout, rows, number, vessel_id, fields, trace, False, day_order, notes, counted)
    with reading(part.label):
        return _sampled(runner, made, part.label, options)


def _quickest_scan(runner: DuckRunner, part: Part, layout: Layout, in_window: str) -> str:
    floats = [name for name in layout.columns.values() if part.columns[name] in ("DOUBLE", "FLOAT")]
    if part.trusting_scan is None or not floats:
        return part.scan
    # The engine would answer a plain isnan from the statistics, but it knows no bounds for nextafter.
    total = " + ".join(f"coalesce(CAST({identifier(name)} AS DOUBLE), 0)" for name in floats)
    nan = f"SELECT 1 FROM {part.trusting_scan} WHERE {in_window} AND isnan(nextafter({total}, 0)) LIMIT 1"
    return part.scan if runner.rows(Step("ingest/any_nan", nan)) else part.trusting_scan


def _can_be_view(runner: DuckRunner, part: Part, layout: Layout, in_window: str) -> bool:
    """Whether the part is typed, so that parsing it at every scan costs nothing."""
    kinds = {field: part.columns[column] for field, column in layout.columns.items()}
    if not part.is_lasting or "VARCHAR" in map(kinds.get, ("ts", "lon", "lat", "geometry")):
        return False
    if kinds["vessel_id"] != "VARCHAR":
        return kinds["vessel_id"] in _SMALL_INTEGERS
    number, text = (
        read("id", "VARCHAR", is_mmsi=layout.is_mmsi)
        for read in (ais_fields.ship_number, ais_fields.ship_text)
    )
    tidy = f"coalesce({ais_fields.vessel_id(number, is_mmsi=layout.is_mmsi)}, {text})"
    ids = (
        f"SELECT DISTINCT {identifier(layout.columns['vessel_id'])} AS id FROM {part.scan} WHERE {in_window}"
    )
    untidy = f"SELECT bool_or(id IS DISTINCT FROM {tidy}) FROM ({ids})"
    return not runner.row(Step("ingest/untidy_ids", untidy))[0]


def _parsed(part: Part, layout: Layout, fields: dict[str, str]) -> Step:
    """The part's rows, typed. Only a row that will be rejected keeps its text."""
    column = layout.columns["vessel_id"]
    id_typed = identifier(column), part.columns[column]
    typed = {"ship_no": ais_fields.ship_number(*id_typed, is_mmsi=layout.is_mmsi)} | NULLS | fields
    if part.origin:
        typed |= dict(zip(("file", "row_number"), part.origin, strict=True))
    # The input's own columns may have any name, so ours are set apart until the last step.
    inner = ", ".join(f"{sql} AS _ais_{field}" for field, sql in typed.items())
    text = ais_fields.ship_text(*id_typed, is_mmsi=layout.is_mmsi)
    places = [layout.columns[field] for field in ("lon", "lat", "geometry") if field in layout.columns]
    written = [f"{values.text(identifier(each), part.columns[each])} IS NOT NULL" for each in places]
    is_written = " OR ".join(written) or "FALSE"
    is_rejected = f"_ais_is_unplaced OR (_ais_ship_no IS NULL AND {text} IS NULL)"
    faults = f"""CASE
            WHEN {part.is_filler()} THEN '{_FILLER}'
            WHEN {part.bad_line or "NULL"} IS NOT NULL THEN {literal(WRONG_WIDTH)}
            WHEN {part.fault or "NULL"} IS NOT NULL THEN {part.fault or "NULL"}
            WHEN _ais_lon + _ais_lat IS NULL AND ({is_written}) THEN 'unreadable position'
        END"""
    kept = ", ".join(f"_ais_{field} AS {field}" for field in typed if field in fields or field not in NULLS)
    return Step(
        "ingest/parsed",
        f"""SELECT
    {kept},
    CASE WHEN _ais_ship_no IS NULL THEN {text} END AS ship_text,
    CASE WHEN _ais_is_unplaced THEN {faults} END AS fault,
    CASE WHEN {is_rejected} THEN {part.row_text()} END AS row_text
FROM (
    SELECT *, ({is_placed("_ais_")}) IS NOT TRUE AS _ais_is_unplaced
    FROM (SELECT *, {inner} FROM {part.scan})
)""",
    )


def _sampled(runner: DuckRunner, part: AisPart, label: str, options: AisOptions) -> AisPart:
    """Judge from the first rows whether ids are MMSIs, and whether longitude and latitude are swapped."""
    rows = part.select(is_keyed_by_number=False, is_traced=False)
    runner.view(Step("ingest/first_rows", f"SELECT ship, lon, lat FROM ({rows}) LIMIT {SAMPLE_ROWS}"))
    are_nine_digits, looks_swapped = runner.row("ingest/first_impression")
    runner.drop("first_rows")
    if looks_swapped and options.max_rejects < 1 and "lon" in part.layout.columns:
        lon, lat = part.layout.columns["lon"], part.layout.columns["lat"]
        raise InputError(
            f"Longitude and latitude look swapped in {label}: as they stand, its positions lie past "
            f"a pole or on the Antarctic ice. Use --column 'lon={lat}' --column 'lat={lon}', "
            "or --max-rejects 1 to go on."
        )
    return part._replace(are_ids_mmsi=part.layout.is_mmsi or bool(are_nine_digits))
