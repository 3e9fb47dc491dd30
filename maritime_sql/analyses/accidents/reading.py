"""From any table of accidents to `accident_records` and `accident_causes`."""

from collections.abc import Collection, Sequence

from maritime_sql.analyses.accidents import severity as severities
from maritime_sql.analyses.accidents.cause_columns import CauseColumn, find_cause_columns, is_stray, map_cells
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.ingest.loading import account
from maritime_sql.ingest.names import check_fields, chosen_columns, match
from maritime_sql.ingest.tables import RawTable, read_table
from maritime_sql.ingest.values import is_total
from maritime_sql.options.accidents import LoadAccidentsOptions
from maritime_sql.units import counted

_ID_SYNONYMS = (
    *(
        f"{noun} {mark}"
        for noun in ("accident", "incident", "occurrence", "case", "report")
        for mark in ("id", "no", "number")
    ),
    "id",
)
_COAST_GUARD_KEY = ("BARDID", "VesselID")
_NO_ID, _STRAY = "no accident id", "a value that is not 0 or 1"
_MENDS = {_NO_ID: "--column accident=none makes each row an accident.", _STRAY: "Check --causes."}


def read_accidents(
    runner: DuckRunner,
    source: object,
    options: LoadAccidentsOptions,
    known_causes: Collection[str],
    stored_causes: Collection[str] = (),
    stored_digests: Sequence[str] = (),
) -> list[str]:
    """Also makes `accident_rejects`, and returns sentences for the summary."""
    check_fields(options.column, ("accident", "cause", *severities.FIELDS))
    chosen = chosen_columns(options.column)
    raw = read_table(runner, source, options, "raw_accidents")
    id_columns = _id_columns(raw, chosen.get("accident"))
    severity = severities.find_severity(raw, options.severity, options.severity_order)
    given = [*options.causes, *filter(None, [chosen.get("cause")])]
    columns = find_cause_columns(raw, given, [*id_columns, *severity.columns])

    rows = runner.table(_given_rows(raw, id_columns, columns, severity.sql))
    runner.table("accidents/rejects", "accident_rejects")
    tally = account(runner, rows + runner.count(raw.unparsed), "accident_rejects", mends=_MENDS)
    rows_with_ids = "given_rows"
    if not id_columns:
        rows_with_ids = "identified_rows"
        runner.table("accidents/identified_rows", stored_digests=list(stored_digests))
    runner.view(Step("accidents/accident_rows", f"SELECT * FROM {rows_with_ids} WHERE reason IS NULL"))
    severities.make_scale(runner, severity)
    separator = map_cells(raw, options.separator, known_causes, stored_causes)
    records = runner.table("accidents/merged_records")
    runner.view("accidents/records", "accident_records")
    runner.table("accidents/causes", "accident_causes")

    summary = [*raw.summary, tally.sentence(), _describe(columns, separator, severity.origin)]
    if records < tally.kept:
        if "accident" not in chosen:
            _check_rows_agree(runner, id_columns)
        summary.append(f"Rows with the same id are one accident, at its worst severity: {records:,} in all.")
    elif len(id_columns) > 1:
        summary.append(
            f"Each vessel is a record; --column accident={id_columns[0]} merges those of an accident."
        )
    return summary


def _id_columns(raw: RawTable, chosen: str | None) -> list[str]:
    if chosen and chosen.lower() == "none":
        return []
    if column := raw.find("accident", _ID_SYNONYMS):
        return [column]
    key = [column for name in _COAST_GUARD_KEY if (column := match(raw.columns, [name]))]
    return key if len(key) == len(_COAST_GUARD_KEY) else []


def _given_rows(raw: RawTable, id_columns: list[str], columns: list[CauseColumn], severity: str) -> Step:
    accident_id = " || '/' || ".join(map(raw.id, id_columns)) or "''"
    accident_id = f"CASE WHEN NOT {is_total(accident_id)} THEN {accident_id} END"
    strays = " OR ".join(is_stray(raw, column.name) for column in columns if column.is_flag) or "FALSE"
    return Step(
        "accidents/given_rows",
        f"SELECT {accident_id} AS accident_id, {severity} AS severity_text,\n"
        f"[{', '.join(column.cell(raw) for column in columns)}] AS cells,\n"
        f"CASE WHEN {accident_id} IS NULL THEN '{_NO_ID}' WHEN {strays} THEN '{_STRAY}' END AS reason,\n"
        f"_file AS file, _row AS row_number, _text AS row_text FROM {raw.name}",
    )


def _check_rows_agree(runner: DuckRunner, id_columns: list[str]) -> None:
    """A column that only looks like an id must not merge different accidents."""
    disputed = "SELECT min(accident_id) FROM merged_records WHERE rows_disagree"
    if (accident_id := runner.row(Step("accidents/disputed", disputed))[0]) is not None:
        raise InputError(
            f"The rows with {id_columns[0]} {accident_id!r} differ in severity. "
            f"--column accident={id_columns[0]} merges such rows at their worst severity; "
            "--column accident=none makes each row an accident."
        )


def _describe(columns: list[CauseColumn], separator: str | None, severity_origin: str | None) -> str:
    flags = sum(column.is_flag for column in columns)
    origins = [column.name for column in columns if not column.is_flag]
    origins += [counted(flags, "0/1 column")] if flags else []
    split = f", split at {separator!r}" if separator else ""
    severity = f"the severity is from {severity_origin}" if severity_origin else "there is no severity"
    return f"Causes are from {', '.join(origins)}{split}; {severity}."
