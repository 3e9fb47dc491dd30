"""Decides which inspection a row belongs to, and refuses an id that stands for two."""

from typing import Literal

from maritime_sql.analyses.psc.layouts import Layout, holds
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.names import folded
from maritime_sql.ingest.values import is_integer

IdScope = Literal["per-file", "shared"] | None

STORED = "the stored inspections"
"""The origin of the rows of earlier loads."""

_LONGEST_INSPECTION_DAYS = 180
_LONGEST_VISIT_DAYS = 14
# A row that leaves all of these blank continues the inspection above it, as under merged cells.
_HEADING_FIELDS = ("imo", "ship_name", "inspection_date", "ship_type", "flag", "detention_date")


def inspection_id(layout: Layout, values: dict[str, str], *, prefix: str | None, are_questions: bool) -> str:
    """SQL for a row's inspection id, or NULL, given the SQL of its other fields. Integers stay integers.

    `prefix` is SQL for what goes before the input's own ids.
    """
    raw, column = layout.raw, layout.fields.get("inspection_id")
    ship = ", ".join(f"CAST({values[field]} AS VARCHAR)" for field in ("imo", "ship_name") if field in values)
    visit = None
    if ship and "inspection_date" in values:
        visit = f"coalesce({ship}) || '-' || CAST({values['inspection_date']} AS VARCHAR)"

    if column and not (visit and _numbers_deficiencies(layout, column, visit)):
        own = raw.id(column)
        if raw.columns[column] == "VARCHAR":
            own = f"CASE WHEN NOT is_total_row({identifier(column)}) THEN {own} END"
        own = f"{prefix} || {own}" if prefix else own
        key = identifier(column) if is_integer(raw.columns[column]) and not prefix else own
        if not holds(raw, f"count({key}) < count(*)"):
            return key
    elif visit or (ship and are_questions):
        own = visit or f"coalesce({ship})"
    elif are_questions:
        return "_row"
    elif _has_one_row_each(layout, values["code"]):
        # The id must not depend on the order of the rows, nor recur in another file.
        digest = "md5(CAST(sum(md5_number_lower(_text)) OVER (PARTITION BY _file) AS VARCHAR) || _text)"
        own = f"left({digest}, 16) || '-' || row_number() OVER (PARTITION BY _file, _text)"
        return f"CASE WHEN is_total_row({raw.text(next(iter(raw.columns)))}) IS NOT TRUE THEN {own} END"
    else:
        raise layout.found.refusal("inspection_id")

    heading = [raw.text(layout.fields[field]) for field in _HEADING_FIELDS if field in layout.fields]
    # Without codes, a further row has nothing to add, and may be a total.
    if not (heading and layout.code_columns):
        return own
    # A heading row with no id starts an inspection too, whose rows are all rejects.
    started = f"coalesce({own}, CASE WHEN coalesce({', '.join(heading)}) IS NOT NULL THEN '' END)"
    return f"nullif(last_value({started} IGNORE NULLS) OVER (PARTITION BY _file ORDER BY _row), '')"


def refuse_shared_id(runner: Runner, descriptions: Table, listed: Table, scope: IdScope) -> None:
    shared = runner.output(
        "psc/inspections",
        "shared_id",
        descriptions=descriptions,
        listed=listed,
        compares_origins=scope != "shared",
        longest_days=_LONGEST_INSPECTION_DAYS,
        visit_days=_LONGEST_VISIT_DAYS,
    ).rows()
    if not shared:
        return
    shared_id, origin, other_origin = shared[0]
    if origin == other_origin:
        raise InputError(
            f"In {origin}, the inspection id {shared_id} is given to two ships, or to dates over "
            f"{_LONGEST_INSPECTION_DAYS} days apart. {option_name('column', 'inspection_id=NAME')} picks "
            "another column."
        )
    hints = [f"If each file numbers its own inspections, use {option_name('ids', 'per-file')}."]
    if scope == "per-file":
        hints = ["Ids are prefixed with the name of their file, so give this file a name of its own."]
    if STORED in (origin, other_origin):
        hints.append(
            f"If this is a correction, {option_name('update', True)} applies it, and "
            f"{option_name('replace', True)} removes all earlier loads."
        )
    elif scope is None:
        hints.append(f"If they are parts of one inspection, use {option_name('ids', 'shared')}.")
    raise InputError(
        f"The id {shared_id} stands for different inspections in {origin} and in {other_origin}: their "
        f"ships, dates or deficiencies differ. {' '.join(hints)}"
    )


def _numbers_deficiencies(layout: Layout, column: str, visit: str) -> bool:
    """A bare "id" that never repeats, where ship and date often do, numbers rows and not inspections."""
    if folded(column) != "id" or not layout.code_columns or "inspection_id" in layout.found.chosen:
        return False
    ids = f"count(DISTINCT (_file, {identifier(column)}))"
    return holds(layout.raw, f"{ids} = count(*) AND count(DISTINCT {visit}) < 0.9 * count({visit})")


def _has_one_row_each(layout: Layout, codes: str) -> bool:
    """Whether each row is a whole inspection, with a list of codes or only their number."""
    if not layout.code_columns:
        return "n_deficiencies" in layout.fields
    is_list = rf"regexp_matches({codes}, '\d{{4}}(.*[;|\n]|[, ])\W*\d{{4}}')"
    return len(layout.code_columns) > 1 or holds(layout.raw, f"bool_or({is_list})")
