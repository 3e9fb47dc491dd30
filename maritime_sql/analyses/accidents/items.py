"""The items that rules are made of, and those that may be on a rule's right side."""

from collections.abc import Sequence
from typing import NamedTuple

from maritime_sql.analyses.accidents.names import key_of
from maritime_sql.analyses.accidents.patterns import Census
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, OptionError, option_name


class Item(NamedTuple):
    label: str
    kind: str
    """`cause`, `factor` or `severity`."""
    attribute: str
    records: int


def list_items(table: Table) -> list[Item]:
    """In order of kind and attribute, so the grades of one factor are neighbours."""
    items = [Item(*row) for row in table.rows()]
    graded = {item.label for item in items if item.kind != "cause"}
    for item in items:
        if item.kind == "cause" and item.label in graded:
            raise InputError(
                f"The cause {item.label!r} looks like a factor's grade or a severity. Give it another name."
            )
    return items


def find_targets(items: Sequence[Item], census: Census, given: Sequence[str]) -> list[str]:
    """The labels of the items that the user's words name. By default, the severities or else all items."""
    if not given:
        return [item.label for item in items if item.kind == "severity"] or [item.label for item in items]
    names = {f"severity={severity}": (name, f"severity={name}") for severity, name, _ in census.severities}
    wanted = set()
    for target in given:
        found = {
            item.label
            for item in items
            if key_of(target) in map(key_of, (item.label, item.attribute, *names.get(item.label, ())))
        }
        if not found:
            attributes = list(dict.fromkeys(item.attribute for item in reversed(items)))
            raise OptionError(
                f"{option_name('target')}: no accident has {target!r}. "
                f"Choose from {', '.join(attributes[:30])}."
            )
        wanted |= found
    return [item.label for item in items if item.label in wanted]
