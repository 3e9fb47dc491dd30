"""Named SQL steps, and the quoting of names and values that generated SQL needs."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import maritime_sql_queries

SQL_FOLDER = Path(maritime_sql_queries.__file__).parent

# Quoted text and comments come first, so that nothing inside them is taken for a placeholder.
_SKIPPED = r"""'[^']*'|"[^"]*"|--[^\n]*"""
_TOKEN = re.compile(_SKIPPED + r"|\$([A-Za-z_]\w*)")
_TABLE = re.compile(_SKIPPED + r"|\{(\w+)\}(\s+AS\b)?")


class Step(NamedTuple):
    """A query with `$name` parameters and `{name}` tables."""

    name: str
    sql: str
    is_portable: bool = True
    """Whether Spark may run it."""

    def used(self, values: Mapping[str, object]) -> dict[str, object]:
        """The values that this step refers to; DuckDB refuses any other."""
        return {name: values[name] for name in _TOKEN.findall(self.sql) if name}

    def with_parameters_as(self, spell: Callable[[str], str]) -> str:
        return _TOKEN.sub(lambda token: spell(token[1]) if token[1] else token[0], self.sql)

    def tables(self) -> frozenset[str]:
        return frozenset(name for name, _ in _TABLE.findall(self.sql) if name)

    def with_tables(self, names: Mapping[str, str]) -> "Step":
        """
        >>> Step("", "FROM {fixes} JOIN {fixes} AS later").with_tables({"fixes": "fixes_7"}).sql
        'FROM fixes_7 AS fixes JOIN fixes_7 AS later'
        """

        def spell(token: re.Match[str]) -> str:
            return names[token[1]] + (token[2] or f" AS {token[1]}") if token[1] else token[0]

        return self._replace(sql=_TABLE.sub(spell, self.sql))


def without_comments(sql: str) -> str:
    return re.sub(_SKIPPED, lambda token: "" if token[0].startswith("--") else token[0], sql)


@cache
def read_sql(name: str) -> str:
    """The text of `sql/<name>.sql`."""
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8").rstrip()


def identifier(name: str) -> str:
    """
    >>> print(identifier('Ship "name"; --'))
    "Ship ""name\"\"; --"
    """
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    """A value as SQL, for the places where DuckDB binds none, and for `--show-sql`.

    >>> print(literal(["O'Neil", None]), literal(0.28))
    ['O''Neil', NULL] CAST('0.28' AS DOUBLE)
    """
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case int():
            return f"({value})" if value < 0 else str(value)
        case float():
            return f"CAST('{float(value)!r}' AS DOUBLE)"
        case datetime():
            return f"TIMESTAMP '{value}'"
        case date():
            return f"DATE '{value}'"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case _:
            return "'" + str(value).replace("'", "''") + "'"
