"""What a repeated analysis found that the stored results lack, and the other way round."""

from collections.abc import Mapping

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.results.store import Store

CHANGES = "refresh.changes"


def changed_keys(runner: DuckRunner, store: Store, tables: Mapping[str, Table]) -> Table | None:
    """The rows of `refresh.changes` for those of the tables, by `schema.table`, that have a `key`."""
    parts = []
    for name, rows in tables.items():
        columns = rows.columns()
        if "key" in columns and name in store.sources and "key" in store.own_columns(name):
            parts.append(
                runner.output(
                    "upkeep/changes",
                    "changes",
                    earlier=store.read(name),
                    fresh=rows,
                    table_name=name,
                    has_ends="end_ts" in columns and "end_ts" in store.own_columns(name),
                )
            )
    return runner.union(parts) if parts else None
