"""The macros and views in `sql/macros/`, which make stored results easy to query from any DuckDB client."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.functions import functions_called, with_prefixed_calls
from maritime_sql.engine.steps import SQL_FOLDER, Step, literal, read_sql, without_comments
from maritime_sql.units import DEGREE_M

Columns = Mapping[str, Collection[str]]
"""The column names of each `schema.table`."""

_STORED_TABLE = re.compile(r"(?:FROM|JOIN) (\w+)\.(\w+)")
_OPTIONAL_PART = re.compile(r" *-- optional\n.*?(?= *-- (?:optional|end)\n)", re.DOTALL)
_PSC_NAMES = Path(__file__).parent.parent / "reference" / "psc_names.csv"


class Macro(NamedTuple):
    name: str
    """Those that start with `_` only serve the others."""
    kind: str
    """MACRO, MACRO TABLE or VIEW."""
    description: str
    example: str
    definition: str

    @property
    def tables(self) -> dict[str, set[str]]:
        """The columns that it reads from each stored table. The files write these as `table.column`."""
        rest = re.sub(r"'[\w.]+'", "", _STORED_TABLE.sub("", self.definition))
        return {
            f"{schema}.{table}": set(re.findall(rf"\b{table}\.(\w+)", rest))
            for schema, table in _STORED_TABLE.findall(self.definition)
        }

    def missing(self, stored: Columns) -> list[str]:
        """The tables that it needs and cannot use. DuckDB refuses a definition that does not bind."""
        return [name for name, used in self.tables.items() if name not in stored or used - set(stored[name])]

    def fitted_to(self, stored: Columns) -> "Macro":
        """The macro without those of its `-- optional` parts whose tables are missing."""

        def kept(part: re.Match[str]) -> str:
            return "" if self._replace(definition=part[0]).missing(stored) else part[0]

        return self._replace(definition=_OPTIONAL_PART.sub(kept, self.definition))


@cache
def all_macros() -> dict[str, Macro]:
    """Every macro and view, each after those that it calls."""
    macros = {path.stem: _read(path.stem) for path in sorted((SQL_FOLDER / "macros").glob("*.sql"))}
    # The engine's functions are stored with a leading underscore, so that they replace none of the user's.
    text = "".join(read_sql(f"macros/{name}") for name in macros)
    for name, rest in functions_called(text, set()):
        definition = with_prefixed_calls(f"CREATE OR REPLACE MACRO {name}{rest}", "_")
        macros[f"_{name}"] = Macro(f"_{name}", "MACRO", "Serves other macros.", "", definition)
    return {macro.name: macro for name in macros for macro in _called(macros, name, set())}


def macros_named_in(sql: str) -> list[Macro]:
    """Those that the SQL may use, each after those that it calls."""
    return list(_called(all_macros(), sql.lower(), set()))


def create_macro(runner: DuckRunner, macro: Macro, *, temporary: bool = False) -> None:
    if temporary:
        runner.execute(macro.definition.replace("CREATE OR REPLACE", "CREATE OR REPLACE TEMP", 1))
    else:
        comment = macro.description + (f" Example: {macro.example}" if macro.example else "")
        runner.execute(
            f"{macro.definition};\nCOMMENT ON {macro.kind} main.{macro.name} IS {literal(comment)}"
        )


def _called(macros: Mapping[str, Macro], sql: str, seen: set[str]) -> Iterator[Macro]:
    for name in sorted(macros.keys() & re.findall(r"\w+", sql)):
        if name not in seen:
            seen.add(name)
            yield from _called(macros, without_comments(macros[name].definition), seen)
            yield macros[name]


def _read(name: str) -> Macro:
    header, create, rest = read_sql(f"macros/{name}").partition("CREATE OR REPLACE")
    description, _, example = " ".join(line[3:] for line in header.splitlines()).partition(" Example: ")
    definition = Step(name, with_prefixed_calls(create + rest, "_")).with_parameters_as(
        lambda key: literal(_constants()[key])
    )
    kind = "VIEW" if rest.startswith(" VIEW") else "MACRO TABLE" if " AS TABLE" in rest else "MACRO"
    return Macro(name, kind, description, example, definition)


@cache
def _constants() -> dict[str, object]:
    with _PSC_NAMES.open(encoding="utf-8", newline="") as lines:
        names = {row[0]: row[1] for row in csv.reader(lines) if len(row[0]) == 2}
    return {"degree_m": DEGREE_M, "categories": list(names), "category_names": list(names.values())}
