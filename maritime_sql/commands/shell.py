"""The shell that `sql` opens when it is given no query."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import duckdb

from maritime_sql.commands.answers import held_printout, write_answer
from maritime_sql.engine.steps import literal
from maritime_sql.errors import InputError, MaritimeError, OptionError
from maritime_sql.options.query import SqlOptions
from maritime_sql.querying.session import Session
from maritime_sql.querying.statements import query_text, split
from maritime_sql.results.display import exact_table
from maritime_sql.results.installing import stored_columns
from maritime_sql.results.macros import Macro, all_macros

_HELP = """End a statement with a semicolon. Tab completes a name, the Up arrow recalls a statement,
Ctrl-R searches the history, and Ctrl-C stops a query.

.tables           List the tables.
.describe TABLE   Explain each column of a table.
.macros           List the macros and views that work on these results.
.format NAME      Print rows as table, csv, json, jsonl or geojson.
.export FILE      Run the last query again, and write its rows to a file.
.read FILE        Run the statements in a file.
.quit             Leave. Ctrl-D does the same."""
_COMMANDS = [line.split()[0] for line in _HELP.splitlines() if line.startswith(".")] + [".help"]
_DESCRIBE = """SELECT column_name AS "column", data_type AS type, column_comment AS meaning
FROM data_dictionary WHERE lower({name}) IN (lower(schema_name || '.' || table_name), lower(table_name))"""


def is_complete(text: str) -> bool:
    """Whether this is a dot command, or SQL whose last token is a semicolon.

    >>> [is_complete(text) for text in ("SELECT 1; -- one", "SELECT 'a;", "SELECT 1 -- ;", ".help")]
    [True, False, False, True]
    """
    starts = _token_starts(text)
    return text.lstrip().startswith(".") or not starts or text.encode()[starts[-1] :].startswith(b";")


def _token_starts(text: str) -> list[int]:
    return [start for start, kind in duckdb.tokenize(text) if kind != duckdb.token_type.comment]


class Shell:
    def __init__(self, options: SqlOptions, quiet: bool) -> None:
        self._options, self._quiet = options, quiet
        self._session = Session(options)
        self._last_query: str | None = None
        self._said: set[str] = set()

    def run(self) -> None:
        """At a terminal an error is printed and the shell goes on. In a piped script it ends the run."""
        is_interactive = sys.stdin.isatty()
        try:
            self._with_results(lambda: None)
            for text in self._typed() if is_interactive else _piped():
                if text.strip().rstrip(";") in (".quit", ".exit"):
                    break
                try:
                    self._with_results(lambda: self._obey(text.strip()))  # noqa: B023
                except (MaritimeError, KeyboardInterrupt) as error:
                    if not is_interactive:
                        raise
                    print(f"Error: {error}" if str(error) else "Stopped.", file=sys.stderr)
        finally:
            self._session.runner.close()

    def _with_results(self, action: Callable[[], object]) -> None:
        """A database is open only while a statement runs, so that an idle shell blocks no load."""
        session = self._session
        try:
            with session.explaining_errors():
                session.open()
                for sentence in session.stale_sentences:
                    if sentence not in self._said:
                        print(sentence, file=sys.stderr)
                self._said = set(session.stale_sentences)
                action()
        finally:
            if not self._options.write:
                session.release()

    def _typed(self) -> Iterator[str]:
        from maritime_sql.commands.prompt import typed_statements

        names: list[str] = []
        self._with_results(lambda: names.extend(self._names()))
        if not self._quiet:
            print(
                "End a statement with a semicolon. Type .help for help, and .quit to leave.", file=sys.stderr
            )
        return typed_statements(names, is_complete)

    def _names(self) -> list[str]:
        """What Tab completes."""
        tables = self._tables()
        columns = sorted({column for names in tables.values() for column in names})
        listed = "SELECT upper(keyword_name) FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        keywords = [word for (word,) in self._session.runner.query("keywords", listed).rows()]
        return [*tables, *(macro.name for macro in self._macros()), *columns, *keywords, *_COMMANDS]

    def _tables(self) -> dict[str, list[str]]:
        _, columns = stored_columns(self._session.runner)
        return {name.removeprefix("main."): columns[name] for name in sorted(columns) if name[0] != "_"}

    def _macros(self) -> list[Macro]:
        _, columns = stored_columns(self._session.runner)
        public = (macro for macro in all_macros().values() if not macro.name.startswith("_"))
        return [macro for macro in public if not macro.fitted_to(columns).missing(columns)]

    def _obey(self, text: str) -> None:
        word, _, argument = text.rstrip(";").partition(" ")
        match word, argument.strip().strip("'\""):
            case ".help", _:
                print(_HELP)
            case ".tables", _:
                _print_table(["table", "columns"], list(self._tables().items()))
            case ".macros", _:
                _print_table(["name", "example"], [(each.name, each.example) for each in self._macros()])
            case ".describe", name if name:
                self._answer(_DESCRIBE.format(name=literal(name)), self._options)
            case ".format", name if name:
                self._options = replace(self._options, format=name)  # type: ignore[arg-type]
            case ".export", path if path:
                if self._last_query is None:
                    raise OptionError(".export writes the rows of the last query, and there is none yet.")
                self._answer(self._last_query, replace(self._options, export=path, format="table"))
            case ".read", path if path:
                self._answer(query_text(Path(path)), self._options)
            case _ if word.startswith("."):
                raise OptionError(f"{text!r} is not a complete command. Type .help to list the commands.")
            case _ if _token_starts(text.rstrip(";")):
                self._last_query = self._answer(text, self._options) or self._last_query

    def _answer(self, text: str, options: SqlOptions) -> str | None:
        """Print the rows of each statement. Returns the last one if it is a query that can be run again."""
        session = self._session
        statements = split(session.runner.connection, text, may_write=options.write)
        for statement in statements:
            with held_printout() as printout:
                answer = session.answer(statement.query, [statement], options.values)
                note = write_answer(session.runner, answer, statement.query, options, printout)
            if note and not self._quiet:
                print(note, file=sys.stderr)
        return statements[-1].query if statements[-1].type == duckdb.StatementType.SELECT else None


def _print_table(names: list[str], rows: list[tuple[str, object]]) -> None:
    print("\n".join(exact_table(names, rows).lines()))


def _piped() -> Iterator[str]:
    script, text = query_text("-"), ""
    if not script.strip():
        raise InputError("Give a query: SQL, the name of a .sql file, or statements on standard input.")
    for line in script.splitlines(keepends=True):
        text += line
        if is_complete(text):
            yield text
            text = ""
    yield text
