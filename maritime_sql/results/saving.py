"""Turns a run's findings into changes of its stores."""

from contextlib import ExitStack
from pathlib import Path

from maritime_sql.engine.tables import Table
from maritime_sql.results.datasets import LOADED_TABLES
from maritime_sql.results.ownership import harmless_changes
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Change
from maritime_sql.results.stores import Stores


def changes_of(stores: Stores, findings: Findings) -> list[Change]:
    appended = () if getattr(stores.destinations[0].runner.options, "replace", False) else findings.appended
    return [
        *(
            Change(f"{findings.schema}.{table}", rows if isinstance(rows, Table) else None, table in appended)
            for table, rows in findings.tables.items()
        ),
        *stores.other_changes,
    ]


def stage_changes(stack: ExitStack, stores: Stores, changes: list[Change], run: Run) -> None:
    """Write the tables and the record aside. They take effect when the stack ends well."""
    named = [each["path"] for each in run.inputs if "path" in each]
    inputs = {Path(path) for path in (*named, *run.provenance.get("files", {}).get("paths", ()))}
    harmless = [harmless_changes(store, changes, inputs) for store in stores.destinations]
    # The database commits first: that may fail, while the folder only has files to rename.
    for store, its_changes in reversed(list(zip(stores.destinations, harmless, strict=True))):
        stack.enter_context(store.staged(its_changes, [run], LOADED_TABLES))
