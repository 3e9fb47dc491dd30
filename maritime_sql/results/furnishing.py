"""Gives a database its comments, macros and views, within the transaction that stores a run."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.results.dictionary import comment_on
from maritime_sql.results.macros import all_macros, create_macro
from maritime_sql.results.result import Findings

_ATTACHED = Step("results/attached", "SELECT database_name FROM duckdb_databases()")
_PLACE = Step("results/place", "SELECT current_database(), current_schema()")


def furnish(runner: DuckRunner, findings: Findings, catalog: str) -> None:
    """Call this once the run's tables are in `catalog`, before the commit."""
    if Path(runner.options.db or "").stem.lower() == findings.schema:
        findings.summary.append(
            f"Other DuckDB clients name a database after its file, and then find `{findings.schema}.<table>` "
            "ambiguous. To use one, give the file another name, such as maritime.duckdb."
        )
    before = runner.row(_PLACE)
    # Definitions name no catalog, so that they work under whatever name a client gives the file.
    runner.execute(f"USE {catalog}.main")
    try:
        furnish_current(runner, {f"{findings.schema}.{table}" for table in findings.tables} | {"main.runs"})
    except BaseException:
        # A failed transaction refuses USE, and a database in use cannot be detached.
        with suppress(duckdb.Error):
            runner.connection.rollback()
        raise
    finally:
        runner.execute(f"USE {'.'.join(map(identifier, before))}")


def furnish_current(runner: DuckRunner, changed: Collection[str]) -> None:
    """Describe the `changed` tables of the current database, and bring its macros and views up to date."""
    catalog, _ = runner.row(_PLACE)
    kinds, columns = stored_columns(runner)
    for name in sorted(columns.keys() & changed):
        comment_on(runner, kinds[name], catalog, name, columns[name])
    # DuckDB refuses `ais.positions` as ambiguous while a database named `ais` is attached.
    attached = {name.lower() for (name,) in runner.rows(_ATTACHED)}
    for macro in all_macros().values():
        is_ambiguous = any(name.partition(".")[0] in attached for name in macro.tables)
        if is_ambiguous or kinds.get(f"main.{macro.name}") == "TABLE":
            continue
        if not macro.missing(columns):
            create_macro(runner, macro)
            if macro.kind == "VIEW":
                comment_on(
                    runner, "VIEW", catalog, f"main.{macro.name}", runner.columns(f"main.{macro.name}")
                )
        elif not macro.tables.keys().isdisjoint(changed):
            runner.execute(f"DROP {macro.kind} IF EXISTS main.{macro.name}")


def stored_columns(runner: DuckRunner) -> tuple[dict[str, str], dict[str, list[str]]]:
    """For each `schema.table` of the current database, whether it is a TABLE or a VIEW, and its columns."""
    rows = runner.rows("results/stored_columns")
    return {name: kind for name, kind, _ in rows}, {name: columns for name, _, columns in rows}
