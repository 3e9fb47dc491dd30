"""Turns a run's findings into changes of its stores."""

from contextlib import ExitStack
from pathlib import Path

from maritime_sql.engine.tables import Table
from maritime_sql.results.cache import StoreCache
from maritime_sql.results.datasets import LOADED_TABLES
from maritime_sql.results.ownership import harmless_changes
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings
from maritime_sql.results.store import Change
from maritime_sql.results.stores import Stores


def stage_findings(stack: ExitStack, stores: Stores, findings: Findings, run: Run, cache: StoreCache) -> None:
    """Write the tables and the record aside. They take effect when the stack ends well."""
    appended = () if run.parameters.get("replace") else findings.appended
    changes = [
        Change(f"{findings.schema}.{table}", rows if isinstance(rows, Table) else None, table in appended)
        for table, rows in findings.tables.items()
    ]
    named = [each["path"] for each in run.inputs if "path" in each]
    inputs = {Path(path) for path in (*named, *run.provenance.get("files", {}).get("paths", ()))}
    harmless = [harmless_changes(store, changes, inputs) for store in stores.destinations]
    # The database commits first: that may fail, while the folder only has files to rename.
    for store, its_changes in reversed(list(zip(stores.destinations, harmless, strict=True))):
        stack.enter_context(store.staged(its_changes, [run], LOADED_TABLES))
