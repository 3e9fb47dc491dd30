"""A SQL query in place of a file."""

import os
import re

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest.part import Part, reading
from maritime_sql.ingest.typed_parts import table_part
from maritime_sql.results.stores import stores_of

_QUERY_START = re.compile(r"(?:[\s(]|--.*\n)*(?:select|from|with|pivot|unpivot)\s", re.IGNORECASE)


def is_query(name: str) -> bool:
    """
    >>> is_query("FROM ais.positions WHERE sog > 1"), is_query("from_port.csv"), is_query("from port.csv")
    (True, False, True)
    """
    return bool(_QUERY_START.match(name)) and not os.path.exists(name)  # noqa: PTH110 (it may be overlong)


def query_part(runner: DuckRunner, query: str, label: str) -> Part:
    """The query's rows. It can read files, and the store's tables under the names that `sql` gives them."""
    with reading(label):
        statements = duckdb.extract_statements(query)
    if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
        raise InputError(f"Cannot read {label}: it must be one SELECT statement.")
    stored = {
        name: source
        for store in reversed(stores_of(runner).sources)
        for name, source in store.sources.items()
        if store.path and name.partition(".")[2].lower() in query.lower()
    }
    (home,) = runner.query("ingest/home", "SELECT current_database()").row()
    catalog = f"query_{os.urandom(4).hex()}"
    view = f"temp.{catalog}"
    runner.execute(f"ATTACH {literal(':memory:')} AS {catalog}")
    try:
        with reading(label):
            for name, source in stored.items():
                schema, table = map(identifier, name.split(".", 1))
                runner.execute(f"CREATE SCHEMA IF NOT EXISTS {catalog}.{schema}")
                runner.execute(f"CREATE VIEW {catalog}.{schema}.{table} AS FROM {source}")
            runner.execute(f"USE {catalog if stored else identifier(home)}")
            runner.execute(f"CREATE TEMP VIEW {catalog} AS {query}")
            rows = runner.query("ingest/query_rows", f"SELECT * FROM {view}", portable=False).materialize()
    finally:
        runner.execute(f"USE {identifier(home)}; DROP VIEW IF EXISTS {view}; DETACH {catalog}")
    runner.inputs.append({"query": query, "rows": rows.count()})
    return table_part(runner, rows, label)
