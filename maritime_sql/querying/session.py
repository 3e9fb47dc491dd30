"""Runs the user's statements on a store, or on results that were not stored."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import duckdb
from duckdb import Statement, StatementType

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.interrupt import interruptible
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, OptionError, StepError, option_name
from maritime_sql.options.query import QueryOptions
from maritime_sql.querying.statements import split
from maritime_sql.results.installing import install_here, stored_columns
from maritime_sql.results.macros import create_macro, macros_named_in
from maritime_sql.results.opening import close_database, open_store
from maritime_sql.results.result import Result
from maritime_sql.results.staleness import stale_sentences
from maritime_sql.results.store import Store

_LAST_ROWS = "maritime_answer_rows"


class Session:
    """A private connection on which the results have the names `schema.table`."""

    def __init__(self, options: QueryOptions) -> None:
        self.options = options
        self.runner = DuckRunner(options)
        self.store: Store | None = None
        self.stale_sentences: list[str] = []
        self._schemas: list[str] = []
        self._hints: list[str] = []

    def open(self) -> None:
        if self.options.results is not None:
            self._schemas = self._register(_by_schema(self.options.results))
        elif self.store is None:
            options = self.options
            self.store = open_store(self.runner, options.out, options.db, writable=options.write)
            self._schemas = sorted({name.partition(".")[0] for name in self.store.tables if "." in name})
            self.stale_sentences = stale_sentences(self.store)

    def release(self) -> None:
        """Let go of a database file, since a reader blocks every writer. Temporary tables stay."""
        if self.store and self.store.path and self.store.path.is_file():
            close_database(self.runner)
            self.store = None

    def answer(self, text: str, statements: list[Statement], values: Mapping[str, object]) -> Table:
        """Run the statements, and return a view of the last one's rows."""
        self._load_macros(text)
        connection, rows = self.runner.connection, None
        for statement in statements:
            used = {name: _value_of(name, values) for name in statement.named_parameters}
            if self.options.show_sql:
                is_answer = statement is statements[-1] and statement.type == StatementType.SELECT
                naming = f"CREATE TEMP VIEW {_LAST_ROWS} AS\n" if is_answer else ""
                print(f"{naming}{statement.query.strip().removesuffix(';')}\n;\n", flush=True)
            if statement is statements[-1]:
                rows = connection.sql(statement.query, params=used or None)
            else:
                connection.execute(statement.query, used).fetchall()
        connection.register(_LAST_ROWS, connection.sql("SELECT 'Done.' AS outcome") if rows is None else rows)
        return self.runner.query("answer", f"SELECT * FROM {_LAST_ROWS}")

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """A fault in the user's SQL becomes an `InputError`, and Ctrl-C stops the running statement."""
        try:
            with interruptible(self.runner.interrupt):
                yield
        except (StepError, duckdb.Error) as error:
            cause = error.__cause__ if isinstance(error, StepError) else error
            if isinstance(cause, duckdb.InterruptException):
                raise KeyboardInterrupt from None
            hints = self._hints if isinstance(cause, duckdb.CatalogException) else []
            raise InputError("\n".join([str(cause).strip(), *hints])) from cause
        finally:
            self.runner.progress.stop()

    def _register(self, results: list[tuple[str, Result]]) -> list[str]:
        for number, (schema, result) in enumerate(results):
            self.runner.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}")
            for table, rows in result.lazy_rows().items():
                source, name = f"result_{number}_{table}", f"{identifier(schema)}.{identifier(table)}"
                self.runner.connection.register(source, rows)
                self.runner.execute(f"CREATE VIEW {name} AS FROM {source}")
        schemas = list(dict.fromkeys(schema for schema, _ in results))
        self.runner.execute(f"SET search_path = {literal(','.join(map(identifier, ['main', *schemas])))}")
        return schemas

    def _load_macros(self, text: str) -> None:
        """Also notes the hints for a query that names something that is not there."""
        self._hints = [
            f"The results have the schemas {', '.join(self._schemas)}."
            if self._schemas
            else f"To query results, give {option_name('db')} or {option_name('out')}."
        ]
        if not (wanted := macros_named_in(text)):
            return
        _, columns = stored_columns(self.runner)
        has_no_comments = self.options.results or (
            self.store and self.store.path and self.store.path.is_dir()
        )
        if has_no_comments and any(macro.name == "data_dictionary" for macro in wanted):
            install_here(self.runner, columns.keys())
        for macro in (each.fitted_to(columns) for each in wanted):
            if missing := macro.missing(columns):
                self._hints.append(f"{macro.name} needs {' and '.join(missing)}, which these results lack.")
            elif not (macro.kind == "VIEW" and f"main.{macro.name}" in columns):
                create_macro(self.runner, macro, temporary=True)


@contextmanager
def answered(text: str, options: QueryOptions) -> Iterator[tuple[Session, Table]]:
    """Run one query and yield its rows. What it writes is committed when the block ends."""
    session = Session(options)
    try:
        with session.explaining_errors():
            statements = split(session.runner.connection, text, may_write=options.write)
            named = {name for statement in statements for name in statement.named_parameters}
            for name in sorted(named):
                _value_of(name, options.values)
            for name in sorted(options.values.keys() - named):
                raise OptionError(f"${name} was given a value, but the query does not use it.")
            session.open()
            is_wrapped = options.write and all(each.type != StatementType.TRANSACTION for each in statements)
            if is_wrapped:
                session.runner.execute("BEGIN")
            yield session, session.answer(text, statements, options.values)
            if is_wrapped:
                session.runner.execute("COMMIT")
            session.release()
    except BaseException:
        session.runner.close()
        raise


def _value_of(name: str, values: Mapping[str, object]) -> object:
    if name not in values:
        raise OptionError(f"${name} has no value. Give it with {option_name('param', f'{name}=VALUE')}.")
    return values[name]


def _by_schema(given: object) -> list[tuple[str, Result]]:
    """One result, a list of them, or a dict that gives each a schema name of the user's choice."""
    if isinstance(given, dict):
        pairs = list(given.items())
    else:
        results = given if isinstance(given, list | tuple) else [given]
        pairs = [(getattr(result, "schema", ""), result) for result in results]
    if not all(isinstance(result, Result) for _, result in pairs):
        raise OptionError("results must be what an analysis returned, or a list or dict of those.")
    names = [f"{schema}.{table}" for schema, result in pairs for table in result]
    for name in sorted(name for name in names if names.count(name) > 1):
        raise OptionError(
            f"Two results have a table {name}. Name them, as in results={{'before': first, 'after': second}}."
        )
    return pairs
