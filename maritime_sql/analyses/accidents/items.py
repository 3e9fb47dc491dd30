"""The items that rules are made of, and the question that both searches answer."""

from typing import NamedTuple

from maritime_sql.analyses.accidents.names import key_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError, OptionError
from maritime_sql.options.accidents import AccidentsOptions


class Item(NamedTuple):
    label: str
    kind: str
    attribute: str
    records: int


class Question(NamedTuple):
    items: list[Item]
    """The levels of one attribute are neighbours."""
    targets: list[str]
    records: int
    min_count: int


def pose(
    runner: Runner, options: AccidentsOptions, records: int, min_count: int, has_weights: bool
) -> Question:
    """Make `pattern_items`, `accident_items`, `held_items` and `exclusive_pairs`."""
    runner.table(
        "accidents/pattern_items",
        with_factors=options.level != "cause",
        with_causes=options.level != "factor" or not has_weights,
        with_level_zero=options.paper,
    )
    runner.table("accidents/accident_items")
    runner.table("accidents/exclusive_pairs")
    runner.view("accidents/held_items")
    in_order = "SELECT * FROM accident_items ORDER BY kind, attribute, item"
    items = [Item(*row) for row in runner.rows(Step("accidents/listed_items", in_order))]
    levels = {item.label for item in items if item.kind != "cause"}
    for item in items:
        if item.kind == "cause" and item.label in levels:
            raise InputError(
                f"The cause {item.label!r} reads like a level of a factor or the severity. Rename it."
            )
    return Question(items, _targets(runner, items, options), records, min_count)


def _targets(runner: Runner, items: list[Item], options: AccidentsOptions) -> list[str]:
    if not options.target:
        return [item.label for item in items if item.kind == "severity"] or [item.label for item in items]
    named = Step("accidents/severity_names", "SELECT 'severity=' || severity, severity_name FROM severities")
    names = {label: (name, f"severity={name}") for label, name in runner.rows(named)}
    wanted = set()
    for target in options.target:
        found = {
            item.label
            for item in items
            if key_of(target) in map(key_of, (item.label, item.attribute, *names.get(item.label, ())))
        }
        if not found:
            attributes = list(dict.fromkeys(item.attribute for item in reversed(items)))
            raise OptionError(
                f"--target: no accident has {target!r}. There are: {', '.join(attributes[:30])}."
            )
        wanted |= found
    return [item.label for item in items if item.label in wanted]
