"""The figures and tables of the rule engine, for every analysis that uses it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maritime_sql.engine.steps import Step
from maritime_sql.reporting.charts import (
    BLUE,
    GREY,
    amount,
    category,
    chart,
    coloured,
    dashed_line,
    layer,
    tips,
)
from maritime_sql.reporting.parts import Column, Figure, Row, Spec, Table, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import listed, only_top, percent, quoted, sentences

Namer = Callable[[str], str]

SUREST_FIRST = "confidence_low - base_rate DESC, rule_id"
_SUREST = "how surely their confidence is above the base rate"
_ROUND_SHARES = [step * 10.0**power for power in range(-9, 1) for step in (1, 2, 5)]
_RULE_COLUMNS = [
    Column("antecedent", "If", "list"),
    Column("consequent", "Then", "list"),
    Column("count", "Count", "count"),
    Column("support", "Support", "percent"),
    Column("confidence", "Confidence", "percent"),
    Column("base_rate", "Base rate", "percent"),
    Column("lift", "Lift", "number"),
    Column("p_adjusted", "Adjusted p", "tiny"),
]


class Setting(NamedTuple):
    """One pass of the engine. Only `psc rules` stores several, each with an id."""

    min_support: float | None
    min_count: int | None
    label: str = ""
    id: int | None = None


def setting_of(stored: Stored, command: str) -> Setting:
    parameters = stored.parameters(command)
    return Setting(parameters.get("min_support"), parameters.get("min_count"))


def search_figures(stored: Stored, schema: str, settings: Sequence[Setting]) -> list[Figure]:
    """Support curves, and itemsets per level."""
    curves, levels = [], []
    for setting in settings:
        own = "" if setting.id is None else f" WHERE setting_id = {setting.id:d}"
        stored.runner.view(Step("report/setting_itemsets", f"SELECT * FROM {schema}.itemsets{own}"))
        by_level = stored.rows(Step("report/levels", f"SELECT * FROM {schema}.levels{own} ORDER BY level"))
        if points := stored.rows("report/support_curves"):
            least = setting.min_support
            if least is None:
                least = (setting.min_count or 0) / by_level[0]["denominator"]
            curves.append(View(_support_curves(points, least), setting.label))
        if any(row["candidates"] for row in by_level):
            levels.append(View(_levels(by_level), setting.label))
    on_curves = "The sets of each size, from the most frequent down. The dashed line is the threshold."
    on_levels = "The candidates that each level of the search counted, and those that were frequent."
    if stored.parameters({"psc": "psc rules"}.get(schema, schema)).get("itemsets", "all") != "all":
        on_levels += " A closed set can be larger than the level that found it."
    figures = [
        Figure(f"{schema}-support", "Support curves", on_curves, curves, True),
        Figure(f"{schema}-levels", "Itemsets per level", on_levels, levels, True),
    ]
    return [figure for figure in figures if figure.views]


def _support_curves(points: list[Row], least: float) -> Spec:
    sizes = sorted({point["size"] for point in points})
    shades = {"scheme": {"name": "viridis", "extent": [0.1, 0.85]}}
    colour = amount(
        "size", "Set size", scale=shades, legend={"type": "gradient", "format": "d", "gradientLength": 160}
    )
    if len(sizes) <= 8:
        colour = {"field": "size", "type": "ordinal", "title": "Set size", "scale": shades}
    colour["legend"] = colour.get("legend", {}) | {"titleOrient": "left", "columns": 6}
    decades = [10**power for power in range(len(str(max(point["rank"] for point in points))))]
    channels = {
        "x": amount(
            "rank", "Rank", scale={"type": "log", "nice": False}, axis={"format": ",d", "values": decades}
        ),
        "y": amount(
            "support",
            "Support",
            scale={"type": "log", "nice": False, "padding": 10},
            axis={"format": ".2~p", "values": _ROUND_SHARES},
        ),
        "color": colour,
    }
    tooltip = tips(
        ("size", "Size"), ("rank", "Rank", ",d"), ("support", "Support", ".3~p"), ("count", "Count", ",d")
    )
    return chart(
        points,
        layer("line", {"strokeWidth": 1.6}, detail={"field": "size"}, **channels),
        layer("circle", {"size": 14, "opacity": 1}, tooltip=tooltip, **channels),
        *([dashed_line("y", least)] if least else []),
    )


def _levels(levels: list[Row]) -> Spec:
    colours = {"Candidates": GREY, "Frequent": BLUE}
    rows = [
        {"level": row["level"], "series": name, "sets": row[name.lower()]}
        for row in levels
        for name in colours
    ]
    decades = [0, *(10**power for power in range(len(str(max(row["sets"] or 0 for row in rows)))))]
    bar = layer(
        "bar",
        x=category("level", "Level", axis={"labelAngle": 0, "labelOverlap": True}),
        xOffset=category("series"),
        y=amount("sets", "Sets", scale={"type": "symlog"}, axis={"format": ",d", "values": decades}),
        color=coloured("series", colours),
        tooltip=tips(("level", "Level"), ("series", "Series"), ("sets", "Sets", ",d")),
    )
    return chart(rows, bar)


def top_rules(stored: Stored, schema: str, name: Namer, order: str = SUREST_FIRST) -> list[Row]:
    """With names in place of items."""
    rules = stored.top(f"{schema}.rules", order) if stored.has(f"{schema}.rules") else []
    return [
        row | {side: list(map(name, row[side])) for side in ("antecedent", "consequent")} for row in rules
    ]


def rule_tables(
    stored: Stored, schema: str, rules: list[Row], more: Sequence[Column] = (), order: str = _SUREST
) -> list[Table]:
    """One table, or none without rules."""
    if not rules:
        return []
    caption = sentences(
        "Confidence is how often the right side holds when the left does, and the base rate how often it "
        "holds at all. Click a heading to sort.",
        only_top(len(rules), stored.count(f"{schema}.rules"), "rules", order, f"{schema}.rules"),
    )
    columns = [Column("rule_id", "Id", "id"), *_RULE_COLUMNS, *more]
    return [Table(f"{schema}-rules", "Rules", columns, rules, caption)]


def itemset_tables(stored: Stored, schema: str, name: Namer, more: Sequence[Column] = ()) -> list[Table]:
    """One table, or none without sets."""
    table = f"{schema}.itemsets"
    sets = [
        row | {"items": list(map(name, row["items"]))} for row in stored.top(table, "count DESC, itemset_id")
    ]
    columns = [
        Column("itemset_id", "Id", "id"),
        Column("items", "Items", "list"),
        Column("size", "Size", "count"),
    ]
    columns += [Column("count", "Count", "count"), Column("support", "Support", "percent"), *more]
    caption = only_top(len(sets), stored.count(table), "sets", "count", table)
    return [Table(f"{schema}-itemsets", "Frequent sets", columns, sets, caption)] if sets else []


def simplest(rules: list[Row]) -> Row:
    """The first of those with the shortest left side: the best one for a sentence."""
    return min(rules, key=lambda rule: len(rule["antecedent"]))


def in_words(rule: Row, nouns: str) -> str:
    left, right = (listed(list(map(quoted, rule[side])), 4) for side in ("antecedent", "consequent"))
    return (
        f"Of the {rule['antecedent_count']:,} {nouns} with {left}, {percent(rule['confidence'])} also had "
        f"{right}, against {percent(rule['base_rate'])} of all."
    )
