"""Gives a database its comments, macros and views, within the transaction that stores a run."""

import re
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
        _install_macros(runner, catalog, changed, are_older)
    except BaseException:
        # A failed transaction refuses USE, and a database in use cannot be detached.
        with suppress(duckdb.Error):
            runner.connection.rollback()
        raise
    finally:
        runner.execute(f"USE {'.'.join(map(identifier, before))}")


def install_here(runner: DuckRunner, changed: Collection[str]) -> None:
    """Describe the `changed` tables of the current database, and bring its macros and views up to date."""
    catalog, _ = runner.output("results/catalog", "current_place").row()
    kinds, columns = stored_columns(runner)
    for name in sorted(columns.keys() & changed):
        comment_on(runner, kinds[name], catalog, name, columns[name])
    _install_macros(runner, catalog, changed, are_older=False)


def _install_macros(runner: DuckRunner, catalog: str, changed: Collection[str], are_older: bool) -> None:
    """A table, macro or view of the user's that has the same name is left alone.

    The package's own are known by their comments, which may be any if they `are_older` than this version.
    """
    kinds, columns = stored_columns(runner)
    comments = dict(runner.output("results/catalog", "definitions").rows())
    # DuckDB refuses `ais.positions` as ambiguous while a database named `ais` is attached.
    attached = {name.lower() for name, _ in runner.output("results/catalog", "attached").rows()}
    readable = {name: each for name, each in columns.items() if name.partition(".")[0] not in attached}
    unusable: set[str] = set()
    for whole in all_macros().values():
        macro, is_stored = whole.fitted_to(readable), whole.name in comments
        comment = comments.get(macro.name) or ""
        own_comments = (macro.description, comments_of(f"main.{macro.name}").get("_", macro.description))
        is_ours = comment.startswith(own_comments) or (are_older and comment)
        if (is_stored and not is_ours) or kinds.get(f"main.{macro.name}") == "TABLE":
            unusable.add(macro.name)
        elif macro.missing(readable) or not unusable.isdisjoint(re.findall(r"(\w+)\(", macro.definition)):
            unusable.add(macro.name)
            if is_stored and macro.missing(columns):
                runner.execute(f"DROP {macro.kind} main.{macro.name}")
        elif are_older or not is_stored or not whole.tables.keys().isdisjoint(changed):
            create_macro(runner, macro)
            if macro.kind == "VIEW":
                name = f"main.{macro.name}"
                comment_on(runner, "VIEW", catalog, name, runner.existing(name).columns())


def stored_columns(runner: DuckRunner) -> tuple[dict[str, str], dict[str, list[str]]]:
    """For each `schema.table` of the current database, whether it is a TABLE or a VIEW, and its columns."""
    rows = runner.output("results/catalog", "stored_columns").rows()
    return {name: kind for name, kind, _ in rows}, {name: columns for name, _, columns in rows}
