"""Runs the user's statements over stored results."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import Statement, StatementType

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.interrupt import interruptible
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError, OptionError, StepError
from maritime_sql.options.query import QueryOptions
from maritime_sql.querying.statements import query_text, split
from maritime_sql.results.installing import install_here, stored_columns
from maritime_sql.results.macros import create_macro, macros_named_in
from maritime_sql.results.opening import close_database, open_results

ANSWER = "maritime_answer"
"""The runner's name for the last statement's rows."""


@contextmanager
def answered(query: object, options: QueryOptions, *, keep: bool = False) -> Iterator[DuckRunner]:
    """Run the query, and yield a runner that can read `ANSWER`. Writes are committed when the block ends.

    With `keep`, the rows are computed at once, and outlive the block.
    """
    text = query_text(query)
    runner = DuckRunner(options)
    hints: list[str] = []
    try:
        with interruptible(runner.connection.interrupt):
            statements = split(runner.connection, text, may_write=options.write)
            hints = _prepare(runner, options, text)
            is_wrapped = options.write and all(each.type != StatementType.TRANSACTION for each in statements)
            if is_wrapped:
                runner.execute("BEGIN")
            _run(runner, statements, options.values, keep)
            yield runner
            if is_wrapped:
                runner.execute("COMMIT")
            if options.db:
                close_database(runner)
    except BaseException as error:
        runner.connection.close()
        cause = error.__cause__ if isinstance(error, StepError) else error
        if isinstance(cause, duckdb.InterruptException):
            raise KeyboardInterrupt from None
        if isinstance(cause, duckdb.Error):
            notes = hints if isinstance(cause, duckdb.CatalogException) else []
            raise InputError("\n".join([str(cause).strip(), *notes])) from cause
        raise
    finally:
        runner.progress.stop()
    if not keep:
        runner.connection.close()


def _prepare(runner: DuckRunner, options: QueryOptions, text: str) -> list[str]:
    """Open the results and load the macros. Returns hints for a query that names what is not there."""
    tables = open_results(runner, options.out, options.db, writable=options.write)
    schemas = sorted({name.partition(".")[0] for name in tables if "." in name})
    hints = [
        f"The results have the schemas {', '.join(schemas)}."
        if schemas
        else "Name results with --db or --out."
    ]
    wanted = macros_named_in(text)
    if not wanted:
        return hints
    _, columns = stored_columns(runner)
    if options.out and any(macro.name == "data_dictionary" for macro in wanted):
        # Parquet files carry no comments, so their views get them here.
        install_here(runner, columns.keys())
    for macro in (each.fitted_to(columns) for each in wanted):
        if missing := macro.missing(columns):
            hints.append(f"{macro.name} needs {' and '.join(missing)}, which these results lack.")
        elif not (macro.kind == "VIEW" and f"main.{macro.name}" in columns):
            create_macro(runner, macro, temporary=True)
    return hints


def _run(runner: DuckRunner, statements: list[Statement], values: dict[str, object], keep: bool) -> None:
    named = {name for statement in statements for name in statement.named_parameters}
    for name in sorted(named ^ values.keys()):
        mend = f"give it with --param {name}=VALUE" if name in named else "the query does not use it"
        raise OptionError(f"${name}: {mend}.")
    rows = None
    for statement in statements:
        used = {name: values[name] for name in statement.named_parameters}
        if runner.options.show_sql:
            is_answer = statement is statements[-1] and statement.type == StatementType.SELECT
            naming = f"CREATE TEMP VIEW {ANSWER}_rows AS\n" if is_answer else ""
            print(f"{naming}{statement.query.strip().removesuffix(';')}\n;\n", flush=True)
        if statement is statements[-1]:
            rows = runner.connection.sql(statement.query, params=used or None)
        else:
            runner.connection.execute(statement.query, used).fetchall()
    if rows is None:
        rows = runner.connection.sql("SELECT 'Done.' AS outcome")
    runner.connection.register(f"{ANSWER}_rows", rows)
    answer = Step(ANSWER, f"SELECT * FROM {ANSWER}_rows")
    if keep:
        runner.table(answer)
    else:
        runner.view(answer)
