"""The table `refresh.changes`, which says how a repeated analysis differs from the stored results."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Change, Store
from maritime_sql.results.stores import stores_of

_CHANGES = "refresh.changes"
_STAGE = "upkeep/changes"


def log_changes(runner: Runner, findings: Findings) -> None:
    """Compare each table that has a `key` with the stored one. The changes are stored with the findings."""
    stores = stores_of(runner)
    store, parts = stores.destinations[0], []
    for table, rows in findings.tables.items():
        name = f"{findings.schema}.{table}"
        shared = rows.columns().keys() & store.own_columns(name) if rows and name in store.sources else ()
        if rows and "key" in shared:
            fresh = rows.materialize()
            findings.tables = {**findings.tables, table: fresh}
            sides = {"earlier": store.read(name), "fresh": fresh}
            parts.append(
                runner.output(
                    _STAGE,
                    "changes",
                    run_id=stores.run_id,
                    table_name=name,
                    has_ends="end_ts" in shared,
                    **sides,
                )
            )
    if parts:
        stores.other_changes.append(Change(_CHANGES, runner.union(parts), is_appended=True))


def changes_by(runner: Runner, store: Store, run_ids: list[str]) -> tuple[Table, dict[str, dict[str, int]]]:
    """The changes that these runs logged, and their number by table and kind."""
    logged = store.read(_CHANGES) if run_ids and _CHANGES in store.sources else None
    made = runner.run(_STAGE, "of_runs", "counts", logged=logged, run_ids=run_ids)
    counts: dict[str, dict[str, int]] = {}
    for name, change, rows in made.counts.rows():
        counts.setdefault(name, {})[change] = rows
    return made.of_runs, counts
