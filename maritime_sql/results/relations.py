"""Hands a run's tables to the caller as DuckDB relations."""

from functools import cached_property
from typing import TYPE_CHECKING

import duckdb
from duckdb import DuckDBPyRelation

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table

if TYPE_CHECKING:
    import pyarrow


class LazyRows:
    """A table that any connection can read through Arrow. It is copied when it is first read."""

    def __init__(self, runner: DuckRunner, table: Table | str) -> None:
        self._table = table  # A table lives as long as its handle.
        self.relation = runner.connection.sql(f"SELECT * FROM {table}")

    @cached_property
    def _copy(self) -> "pyarrow.Table":
        return self.relation.to_arrow_table()

    def __arrow_c_schema__(self) -> object:
        return self.relation.limit(0).to_arrow_table().schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._copy.__arrow_c_stream__(requested_schema)


def relation_for_caller(runner: DuckRunner, table: Table | str) -> DuckDBPyRelation:
    """DuckDB joins only relations of one connection, so all belong to the caller's, or to the default one."""
    rows, callers = LazyRows(runner, table), runner.options.connection
    if callers is not None:
        return callers.from_arrow(rows.relation.to_arrow_table())
    # A copy could pass the limit, whereas the run's own connection spills to disk.
    return rows.relation if runner.options.memory_limit else duckdb.from_arrow(rows)
