"""The SQL macros in `sql/functions/`, which any step may call.

DuckDB gets each as a temporary macro when a step first calls it. For Spark, sqlglot puts the body in place.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from maritime_sql.engine.steps import SQL_FOLDER, without_comments

_DEFINITION = re.compile(r"^CREATE MACRO (\w+)(\(.*?);$", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"\b(\w+)\(")


class Function(NamedTuple):
    name: str
    definition: str
    """What follows the name: the parameters, AS and the body."""


@cache
def all_functions() -> dict[str, Function]:
    return {
        name: Function(name, definition)
        for path in sorted((SQL_FOLDER / "functions").glob("*.sql"))
        for name, definition in _DEFINITION.findall(without_comments(path.read_text(encoding="utf-8")))
    }


def functions_called(sql: str, known: set[str]) -> Iterator[Function]:
    """The functions that the SQL needs, each after those that it calls. Adds their names to `known`."""
    functions = all_functions()
    for name in sorted(functions.keys() & _CALL.findall(sql)):
        if name not in known:
            known.add(name)
            yield from functions_called(functions[name].definition, known)
            yield functions[name]


def with_prefixed_calls(sql: str, prefix: str) -> str:
    """
    >>> with_prefixed_calls("SELECT square(abs(x))", "_")
    'SELECT _square(abs(x))'
    """
    return _CALL.sub(lambda call: prefix + call[0] if call[1] in all_functions() else call[0], sql)
