"""Splits a query or a file into statements, and tells which of them only read."""

import os
import re
import sys
from pathlib import Path

import duckdb
from duckdb import Statement, StatementType

from maritime_sql.errors import InputError, OptionError, option_name

_READING = {StatementType.SELECT, StatementType.SET, StatementType.VARIABLE_SET}
_READING_STARTS = re.compile(
    r"create (or replace )?temp(orary)? |(explain (analy[sz]e )?)?(select|from|pivot|unpivot) |pragma |call "
)


def query_text(query: object) -> str:
    if query == "-":
        return _decoded(sys.stdin.buffer.read(), "standard input")
    if isinstance(query, os.PathLike) or (isinstance(query, str) and _names_a_file(query)):
        try:
            return _decoded(Path(query).read_bytes(), str(query))
        except OSError as error:
            raise InputError(f"Cannot read {query}: {error.strerror}.") from error
    if not isinstance(query, str):
        raise InputError("Give a query: SQL, the name of a .sql file, or - for standard input.")
    return query


def split(connection: duckdb.DuckDBPyConnection, text: str, *, may_write: bool) -> list[Statement]:
    """All are checked before any runs."""
    statements = connection.extract_statements(text)
    if not statements:
        raise InputError("The query holds no statement.")
    for statement in statements:
        if not may_write and not _only_reads(statement):
            raise OptionError(
                f"`{_words(statement).split()[0].upper()}` can change things, and this command only reads. "
                f"Use {option_name('write', True)} to change a database, {option_name('export')} to write "
                "rows to a file, or CREATE TEMP for a temporary table."
            )
    return statements


def _only_reads(statement: Statement) -> bool:
    words = _words(statement)
    if statement.type in (StatementType.MULTI, StatementType.EXPLAIN) and " with " in f" {words}":
        return not re.search(r"\b(insert|update|delete|merge|copy|create) ", words)
    return statement.type in _READING or bool(_READING_STARTS.match(words))


def _words(statement: Statement) -> str:
    """Its keywords in lower case, without names, values or comments."""
    text = statement.query.encode()
    starts = (start for start, kind in duckdb.tokenize(statement.query) if kind == duckdb.token_type.keyword)
    word = re.compile(rb"\w*")
    return "".join(f"{found[0].decode().lower()} " for start in starts if (found := word.match(text, start)))


def _names_a_file(query: str) -> bool:
    return query.lower().endswith(".sql") and (" " not in query or os.path.isfile(query))  # noqa: PTH113


def _decoded(content: bytes, origin: str) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{origin} is not UTF-8 text. Save it as UTF-8.")
    return text
