"""Gives a database its comments, macros and views, within the transaction that stores a run."""

from collections.abc import Collection
from contextlib import suppress

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier
from maritime_sql.results.dictionary import comment_on, comments_of
from maritime_sql.results.macros import all_macros, create_macro


def install(runner: DuckRunner, catalog: str, changed: Collection[str], *, are_older: bool) -> None:
    """Call this once the `changed` tables are in `catalog`, before the commit."""
    before = runner.output("results/catalog", "current_place").row()
    # Definitions name no catalog, so that they work under whatever name a client gives the file.
    runner.execute(f"USE {identifier(catalog)}.main")
    try:
        install_here(runner, changed, are_older=are_older)
    except BaseException:
        # A failed transaction refuses USE, and a database in use cannot be detached.
        with suppress(duckdb.Error):
            runner.connection.rollback()
        raise
    finally:
        runner.execute(f"USE {'.'.join(map(identifier, before))}")


def install_here(runner: DuckRunner, changed: Collection[str], *, are_older: bool = False) -> None:
    """Describe the `changed` tables of the current database, and bring its macros and views up to date.

    A macro or view of the user's that has the same name is left alone. The package's are known by their
    comments, which may be any if they `are_older` than this version.
    """
    catalog, _ = runner.output("results/catalog", "current_place").row()
    kinds, columns = stored_columns(runner)
    for name in sorted(columns.keys() & changed):
        comment_on(runner, kinds[name], catalog, name, columns[name])
    # DuckDB refuses `ais.positions` as ambiguous while a database named `ais` is attached.
    attached = {name.lower() for name, _ in runner.output("results/catalog", "attached").rows()}
    comments = dict(runner.output("results/catalog", "definitions").rows())
    for macro in all_macros().values():
        is_ambiguous = any(name.partition(".")[0] in attached for name in macro.tables)
        if is_ambiguous or kinds.get(f"main.{macro.name}") == "TABLE":
            continue
        if macro.name in comments:
            comment = comments[macro.name] or ""
            is_ours = comment.startswith(macro.description) or comment == comments_of(
                f"main.{macro.name}"
            ).get("_")
            is_due = is_ours and not macro.tables.keys().isdisjoint(changed)
            if not (is_due or (are_older and comment)):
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
    rows = runner.output("results/catalog", "stored_columns").rows()
    return {name: kind for name, kind, _ in rows}, {name: columns for name, _, columns in rows}
