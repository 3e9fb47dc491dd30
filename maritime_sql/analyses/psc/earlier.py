"""Adds a load to the stored inspections.

A load may fill in what is not known yet, as a table of deficiencies does for a table of inspections. An
inspection that contradicts the stored one is left out and reported, unless `--update` lets it take its place.
"""

from collections.abc import Mapping
from typing import Any

from maritime_sql.analyses.psc.files import FileSource
from maritime_sql.analyses.psc.history import History
from maritime_sql.analyses.psc.identity import STORED, IdScope, refuse_shared_id
from maritime_sql.analyses.psc.inspections import select, standard_form
from maritime_sql.analyses.psc.outcomes import from_detention_list
from maritime_sql.analyses.psc.stored import own_columns
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table

_BOTH = """SELECT * REPLACE (CAST(inspection_id AS VARCHAR) AS inspection_id), $label AS _origin FROM {given}
UNION ALL BY NAME
SELECT *, $stored AS _origin FROM {earlier}"""
# These two are settled by rules of their own.
_NOT_COMPARED = ("n_deficiencies", "from_detention_list")


def add_to_earlier(
    runner: Runner,
    files: FileSource,
    given: History,
    earlier: Mapping[str, Table],
    is_update: bool,
    ids: IdScope,
) -> tuple[Table, Table, dict[str, Any]]:
    """All inspections, all deficiencies, and facts about what changed."""
    stored = _with_list_marks(runner, earlier["inspections"])
    both = runner.query(
        "psc/both",
        _BOTH,
        portable=False,
        given=given.inspections,
        earlier=stored,
        label=files.label,
        stored=STORED,
    )
    columns = own_columns(both)
    columns.remove("_origin")
    # One spelling of each flag and ship type must hold in both before they can be compared.
    both = standard_form(runner, both, columns, _origin="r._origin")
    arguments: dict[str, Any] = {
        "given_deficiencies": given.deficiencies,
        "earlier_deficiencies": earlier["deficiencies"],
        "label": files.label,
        "stored": STORED,
        "is_update": is_update,
        "has_codes": files.has_codes,
        "has_counts": files.has_counts,
    }
    sides = runner.run("psc/earlier", "new", "old", "shared", "shared_codes", both_loads=both, **arguments)
    if not is_update:
        refuse_shared_id(runner, sides.shared, sides.shared_codes, ids)

    compared = [identifier(name) for name in columns if name not in _NOT_COMPARED]
    differs = " OR ".join(f"n.{name} <> o.{name}" for name in compared)
    details = select(
        runner,
        "compared",
        {"inspection_id": "n.inspection_id", "differs": f"coalesce({differs}, FALSE)"},
        "FROM {new} AS n INNER JOIN {old} AS o ON n.inspection_id = o.inspection_id",
        new=sides.new,
        old=sides.old,
    )
    merged = runner.run(
        "psc/earlier", "verdicts", "deficiencies", "totals", details=details, **sides, **arguments
    )

    updated = files.columns if is_update else []
    chosen = {"inspection_id": "coalesce(n.inspection_id, o.inspection_id)"}
    chosen |= {name: _chosen(name, name in updated) for name in columns}
    rows = (
        "FROM {new} AS n\nFULL JOIN {old} AS o ON n.inspection_id = o.inspection_id\n"
        "LEFT JOIN {verdicts} AS v ON n.inspection_id = v.inspection_id"
    )
    joined = select(runner, "joined", chosen, rows, new=sides.new, old=sides.old, verdicts=merged.verdicts)
    return standard_form(runner, joined.materialize(), columns), merged.deficiencies, merged.totals.record()


def _chosen(name: str, is_updated: bool) -> str:
    """SQL for a column of an inspection that is new (n), old (o) or both, given the verdict (v) on it."""
    new, old = (f"{side}.{identifier(name)}" for side in "no")
    if name == "n_deficiencies":
        return f"CASE WHEN o.inspection_id IS NULL OR v.takes_count THEN {new} ELSE {old} END"
    if name == "from_detention_list":
        # A load with no outcomes says nothing, and one full file is enough to make an inspection a full one.
        marks = (f"CASE WHEN {side}.detained IS NOT NULL THEN {side}.{name} END" for side in "no")
        return f"CASE WHEN v.is_left_out THEN {old} ELSE least({', '.join(marks)}) END"
    if is_updated:
        return f"CASE WHEN n.inspection_id IS NULL THEN {old} ELSE {new} END"
    return f"CASE WHEN v.is_left_out THEN {old} ELSE coalesce({old}, {new}) END"


def _with_list_marks(runner: Runner, inspections: Table) -> Table:
    """The first release did not record which inspections came from a list of detentions."""
    if "from_detention_list" in inspections.columns():
        return inspections
    sql = f"SELECT *, {literal(STORED)} AS _origin FROM {{inspections}}"
    rows = runner.query("psc/unmarked", sql, portable=False, inspections=inspections)
    is_list = from_detention_list(runner, rows, has_repeats=False)
    sql = f"SELECT * EXCLUDE (_origin), {is_list} AS from_detention_list FROM {{rows}}"
    return runner.query("psc/marked", sql, portable=False, rows=rows)
