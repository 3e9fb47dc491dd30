"""Which inspection a row belongs to."""

from maritime_sql.analyses.psc.layouts import Layout
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.ingest.names import chosen_columns, folded, no_column
from maritime_sql.ingest.values import is_integer, is_total

# A row that leaves all of these blank continues the inspection above it, as under merged cells.
_HEADING_FIELDS = ("imo", "ship_name", "inspection_date", "ship_type", "flag")


def inspection_id(layout: Layout, values: dict[str, str], *, are_questions: bool) -> str:
    """SQL for a row's inspection id, or NULL, given the SQL of its other fields. Integers stay integers."""
    raw, column = layout.raw, layout.fields.get("inspection_id")
    ship = ", ".join(f"CAST({values[field]} AS VARCHAR)" for field in ("imo", "ship_name") if field in values)
    visit = None
    if ship and "inspection_date" in values:
        visit = f"coalesce({ship}) || '-' || CAST({values['inspection_date']} AS VARCHAR)"

    if column and not (visit and _numbers_deficiencies(layout, column, visit)):
        own = raw.id(column)
        if raw.columns[column] == "VARCHAR":
            own = f"CASE WHEN NOT {is_total(identifier(column))} THEN {own} END"
        key = identifier(column) if is_integer(raw.columns[column]) else own
        if not _holds(layout, f"count({key}) < count(*)"):
            return key
    elif visit or (ship and are_questions):
        own = visit or f"coalesce({ship})"
    elif are_questions:
        return "_row"
    elif layout.code_columns and _has_lists(layout, values["code"]):
        # Each row is an inspection. Its id must not depend on the order of rows, nor recur in another file.
        digest = "md5(CAST(sum(md5_number_lower(_text)) OVER (PARTITION BY _file) AS VARCHAR) || _text)"
        return f"left({digest}, 16) || '-' || row_number() OVER (PARTITION BY _file, _text)"
    else:
        raise no_column(raw.label, "inspection_id", raw.columns)

    heading = [raw.text(layout.fields[field]) for field in _HEADING_FIELDS if field in layout.fields]
    heading += [raw.text(layout.fields["detention_date"])] if "detention_date" in layout.fields else []
    if not heading:
        return own
    # A heading row with no id starts an inspection too, whose rows are all rejects.
    started = f"coalesce({own}, CASE WHEN coalesce({', '.join(heading)}) IS NOT NULL THEN '' END)"
    return f"nullif(last_value({started} IGNORE NULLS) OVER (PARTITION BY _file ORDER BY _row), '')"


def _numbers_deficiencies(layout: Layout, column: str, visit: str) -> bool:
    """A bare "id" that never repeats, where ship and date often do, numbers rows and not inspections."""
    if (
        folded(column) != "id"
        or not layout.code_columns
        or "inspection_id" in chosen_columns(layout.raw.options.column)
    ):
        return False
    ids = f"count(DISTINCT {identifier(column)})"
    return _holds(layout, f"{ids} = count(*) AND count(DISTINCT {visit}) < 0.9 * count({visit})")


def _has_lists(layout: Layout, cell: str) -> bool:
    is_list = rf"regexp_matches({cell}, '\d{{4}}(.*[;|\n]|[, ])\W*\d{{4}}')"
    return len(layout.code_columns) > 1 or _holds(layout, f"bool_or({is_list})")


def _holds(layout: Layout, aggregate: str) -> bool:
    return bool(layout.raw.runner.row(Step("psc/identity", f"SELECT {aggregate} FROM {layout.raw.name}"))[0])
