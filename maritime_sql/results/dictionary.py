"""The comment of every table and column, from `sql/dictionary/<schema>.toml`.

A table's section has its own comment under `_`, and one for each column. `_like` names sections, as
`file.section`, whose comments it takes over. `_other` covers columns that come from the user's input.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import SQL_FOLDER, identifier, literal


def comments_of(name: str) -> dict[str, str]:
    """The section of a `schema.table`, with all that it takes over."""
    schema, _, table = name.partition(".")
    own = dict(_sections(schema).get(table, {}))
    taken: dict[str, str] = {}
    for other in own.pop("_like", []):
        taken |= comments_of(other)
    return taken | own


def is_described(name: str, column: str) -> bool:
    return not comments_of(name).keys().isdisjoint({column, "_other"})


def comment_on(runner: DuckRunner, kind: str, catalog: str, name: str, columns: Iterable[str]) -> None:
    """Describe the TABLE or VIEW `schema.table`. The catalog tells it from a step's table of that name."""
    comments = comments_of(name)
    target = ".".join(map(identifier, [catalog, *name.split(".", 1)]))
    # A comment also marks the table as the package's own.
    statements = [f"COMMENT ON {kind} {target} IS {literal(comments.get('_', 'Made by maritime-sql.'))}"]
    for column in columns:
        if comment := comments.get(column, comments.get("_other")):
            statements.append(f"COMMENT ON COLUMN {target}.{identifier(column)} IS {literal(comment)}")
    runner.execute(";\n".join(statements))


@cache
def _sections(schema: str) -> dict[str, dict[str, Any]]:
    path = SQL_FOLDER / "dictionary" / f"{schema}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
