"""The sentences and previews of `refresh`."""

from collections.abc import Mapping, Sequence

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.record import Run
from maritime_sql.units import counted

Counts = Mapping[str, Mapping[str, int]]
"""For each `schema.table`, the number of rows with each kind of change."""

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = (
    "key", "vessel_id", "vessel_a", "vessel_b", "name", "items", "pattern", "size", "count", "zone",
    "start_ts", "duration_s", "context",
)  # fmt: skip


def sentences(repeated: Sequence[Run], counts: Counts, not_repeatable: Sequence[str]) -> list[str]:
    said = []
    for run in repeated:
        said.append(f"Refreshed `{run.command}`{_extent(run)}. {run.conclusion}".strip())
        said += [_on_changes(name, counts[name]) for name in run.tables if name in counts]
    return said + [
        f"`{command}` cannot be repeated, because its input was not a file or it continued a state. "
        "Run it again yourself."
        for command in not_repeatable
    ]


def _extent(run: Run) -> str:
    if reason := run.provenance.get("why_in_full"):
        return f" from all positions, because {reason}"
    return " from the recent positions" if "updated_from_ts" in run.provenance else ""


def _on_changes(name: str, counts: Mapping[str, int]) -> str:
    """
    >>> _on_changes("clusters.groups", {"gone": 1, "new": 1200})
    'In clusters.groups: 1,200 new rows, 1 gone.'
    """
    parts = [f"{counts[change]:,} {change}" for change in ("longer", "shorter", "gone") if change in counts]
    return f"In {name}: {', '.join([counted(counts.get('new', 0), 'new row'), *parts])}."


def first_new_rows(runner: Runner, rows: Table, changes: Table, name: str) -> Table:
    """Leads come first, and otherwise the table's own order holds."""
    columns = rows.columns()
    shown = ", ".join(column for column in _SHOWN_COLUMNS if column in columns)
    order = "is_lead DESC, " * ("is_lead" in columns) + ("rank" if "rank" in columns else next(iter(columns)))
    sql = (
        f"SELECT {shown} FROM {{found}}\n"
        "WHERE key IN (SELECT key FROM {changes} WHERE table_name = $name AND change = 'new')\n"
        f"ORDER BY {order} LIMIT {_SHOWN_ROWS}"
    )
    return runner.query("first_new_rows", sql, found=rows, changes=changes, name=name).materialize()
