"""Reads any table of accidents."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow

from maritime_sql.analyses.accidents.casualties import CASUALTIES, find_casualty_columns, kind_of_heading
from maritime_sql.analyses.accidents.cause_columns import NameColumn, column_named, find_cause_columns
from maritime_sql.analyses.accidents.column_values import as_text, holds_one_of, is_total
from maritime_sql.analyses.accidents.names import split_fields
from maritime_sql.analyses.accidents.severity import find_severity, severity_scale
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Field, resolve
from maritime_sql.ingest.names import match
from maritime_sql.ingest.tables import RawTable, read_table
from maritime_sql.ingest.tally import tally_rows
from maritime_sql.options.accidents import AccidentFileOptions

_ID_HEADINGS = [
    f"{noun} {mark}"
    for noun in ("accident", "incident", "occurrence", "casualty", "event", "case", "report", "investigation")
    for mark in ("id", "no", "number", "nr", "ref", "reference")
]
_MOST_ROWS_PER_ID = 50


def _tells_accidents_apart(column: Column) -> str | None:
    has_enough = len(set(column.values)) * _MOST_ROWS_PER_ID >= len(column.values)
    return None if has_enough else "it has too few different values"


_FIELDS = (
    Field("accident", [*_ID_HEADINGS, "id"], _tells_accidents_apart),
    Field("severity", ["severity level", "accident severity", "severity class", "seriousness"]),
    *(kind.field for kind in CASUALTIES),
    Field("cause", []),
)
_COAST_GUARD_KEY = ("BARDID", "VesselID")
_NO_ID, _STRAY = "no accident id", "a value that is not 0 or 1"


class Accidents(NamedTuple):
    records: Table
    causes: Table
    attributes: Table
    rejects: Table
    facts: dict[str, Any]


class Earlier(NamedTuple):
    """What earlier loads stored, with which a new load must agree."""

    causes: Collection[str] = ()
    digests: Sequence[str] = ()


def read_accidents(
    runner: DuckRunner,
    source: object,
    options: AccidentFileOptions,
    known_causes: Collection[str],
    *,
    earlier: Earlier = Earlier(),  # noqa: B008
    by: Sequence[str] | None = None,
) -> Accidents:
    """`attributes` has the columns in `by`, or by default all that are neither ids nor causes."""
    raw = read_table(runner, source, options)
    found = resolve(raw, _FIELDS)
    chosen = found.chosen
    id_columns = _id_columns(raw, found.get("accident"), chosen)
    casualties = find_casualty_columns(raw, found.columns, chosen)
    severity = find_severity(raw, options.severity, options.severity_order, found.get("severity"), casualties)
    outcomes = [
        *severity.columns,
        *(column.name for column in casualties),
        *filter(kind_of_heading, raw.columns),
    ]
    given = [*options.causes, *([found.require("cause")] if "cause" in chosen else [])]
    cause_columns = find_cause_columns(raw, given, [*id_columns, *outcomes])
    used = [*id_columns, *(column.name for column in cause_columns)]
    other_columns = [column for column in raw.columns if column not in used]
    kept_columns = other_columns if by is None else [column_named(raw, name, "by") for name in by]

    given_rows = _given_rows(raw, id_columns, cause_columns, severity.sql, kept_columns)
    read = runner.run(
        "accidents/reading",
        "rejects",
        "accident_rows",
        "field_counts",
        "severity_texts",
        given_rows=given_rows,
        bad_lines=raw.bad_lines,
        has_ids=bool(id_columns),
        stored_digests=list(earlier.digests),
    )
    hints = {
        _NO_ID: f"Use {option_name('column', 'accident=none')} to make each row an accident.",
        _STRAY: f"Check {option_name('causes')}.",
    }
    n_rows = given_rows.count() + raw.bad_lines.count()
    tally = tally_rows(runner, read.rejects, n_rows, max_rejects=options.max_rejects, hints=hints)
    scale = severity_scale([text for (text,) in read.severity_texts.rows()], severity.order)
    causes, separator = split_fields(
        dict(read.field_counts.rows()), options.separator, known_causes, earlier.causes
    )
    pairs = [{"field": field, "cause": cause} for field, names in causes.items() for cause in names]
    field_causes = pyarrow.Table.from_pylist(pairs, pyarrow.schema({"field": "string", "cause": "string"}))
    merged = runner.run(
        "accidents/reading",
        "records",
        "causes",
        "attributes",
        "conflicts",
        accident_rows=read.accident_rows,
        severity_scale=runner.from_arrow("severity_scale", scale),
        field_causes=runner.from_arrow("field_causes", field_causes),
        other_columns=kept_columns,
    )
    if id_columns and "accident" not in chosen and merged.records.count() < tally.kept:
        _check_rows_agree(merged.conflicts, id_columns[0])
    facts = {
        "notes": raw.summary,
        "tally": tally._asdict(),
        "records": merged.records.count(),
        "id_columns": id_columns,
        "cause_columns": [column.name for column in cause_columns if not column.is_flag],
        "flag_columns": [column.name for column in cause_columns if column.is_flag],
        "separator": separator,
        "has_severity": bool(len(scale)),
        "severity_columns": list(severity.columns),
        "unreadable_casualties": severity.unreadable,
        "other_columns": [column for column in other_columns if column not in severity.columns],
        "kept_columns": kept_columns,
    }
    return Accidents(merged.records, merged.causes, merged.attributes, read.rejects, facts)


def _id_columns(raw: RawTable, resolved: str | None, chosen: Mapping[str, str]) -> list[str]:
    key = [column for name in _COAST_GUARD_KEY if (column := match(raw.columns, [name]))]
    if "accident" not in chosen and len(key) == len(_COAST_GUARD_KEY):
        return key
    return [resolved] if resolved else []


def _given_rows(
    raw: RawTable, id_columns: list[str], cause_columns: list[NameColumn], severity: str, others: list[str]
) -> Table:
    accident_id = " || '/' || ".join(map(raw.id, id_columns)) or "''"
    strays = [holds_one_of(each.name, each.strays) for each in cause_columns if each.is_flag and each.strays]
    sql = f"""SELECT
    CASE WHEN NOT ({is_total(raw)} OR is_total_row({accident_id})) THEN {accident_id} END AS _accident_id,
    {severity} AS _severity_text,
    [{", ".join(column.field_sql(raw) for column in cause_columns)}] AS _fields,
    CAST([{", ".join(f"trim({as_text(column)})" for column in others)}] AS VARCHAR[]) AS _other_values,
    CASE WHEN _accident_id IS NULL THEN '{_NO_ID}' WHEN {" OR ".join(strays) or "FALSE"} THEN '{_STRAY}' END,
    _file, _row, _text
FROM {{raw}}"""
    names = "accident_id, severity_text, fields, other_values, reason, file, row_number, row_text"
    return raw.runner.query("given_rows", f"FROM ({sql}) AS given ({names})", raw=raw.rows).materialize()


def _check_rows_agree(conflicts: Table, id_column: str) -> None:
    """A column that only looks like an id, or that starts again in each file, must not merge accidents."""
    in_severity, between_files = conflicts.row()
    if in_severity is None and between_files is None:
        return
    conflict = (
        f"The rows with {id_column} {in_severity!r} differ in severity."
        if in_severity is not None
        else f"Several files have the {id_column} {between_files!r}, with different causes."
    )
    raise InputError(
        f"{conflict} If they are one accident, "
        f"{option_name('column', f'accident={id_column}')} merges them at "
        f"their worst severity. If not, {option_name('column', 'accident=none')} makes each row an accident."
    )
