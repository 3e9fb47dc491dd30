"""The figures and tables of the rule engine, for every analysis that uses it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maritime_sql.engine.tables import Table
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
from maritime_sql.reporting.parts import Chart, Column, Listing, Row, Spec, View
from maritime_sql.reporting.sections.columns import ID
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import percent, quoted
from maritime_sql.units import listed

Namer = Callable[[str], str]

_ROUND_SHARES = [step * 10.0**power for power in range(-9, 1) for step in (1, 2, 5)]
_FIRST_RULES = 1000
SUREST_FIRST = "The rules come in order of how far their confidence, at its lowest, is above the base rate."


class Setting(NamedTuple):
    """One pass of the engine. Only `psc rules` stores several, each with an id."""

    min_support: float | None
    min_count: int | None
    label: str = ""
    id: int | None = None

    def rows_of(self, stored: Stored, table: str, order: str = "") -> Table:
        return stored.select(table, order, "true" if self.id is None else f"setting_id = {self.id:d}")


def setting_of(stored: Stored, command: str) -> Setting:
    parameters = stored.run(command).parameters
    return Setting(parameters.get("min_support"), parameters.get("min_count"))


def search_figures(stored: Stored, schema: str, settings: Sequence[Setting], nouns: str) -> list[Chart]:
    """Support curves, and itemsets per level. `nouns` says what the transactions are."""
    curves, levels = [], []
    for setting in settings:
        by_level = setting.rows_of(stored, f"{schema}.levels", "level").records()
        itemsets = setting.rows_of(stored, f"{schema}.itemsets")
        if points := stored.summary("support_curves", itemsets=itemsets).records():
            least = setting.min_support
            if least is None:
                least = (setting.min_count or 0) / by_level[0]["denominator"]
            curves.append(View(_support_curves(points, least), setting.label))
        if any(row["candidates"] for row in by_level):
            levels.append(View(_level_bars(by_level), setting.label))
    on_curves = (
        f"A set's support is the share of {nouns} that hold it. Each curve has the sets of one size, from "
        "the "
        "most frequent down. The dashed line is the threshold."
    )
    on_levels = (
        "The search looks at sets of one size at each level. It counted the candidates, and kept the "
        "frequent ones."
    )
    figures = [
        Chart(f"{schema}-support", "Support curves", on_curves, curves, True),
        Chart(f"{schema}-levels", "Sets at each level of the search", on_levels, levels, True),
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


def _level_bars(levels: list[Row]) -> Spec:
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


def support_column(nouns: str) -> Column:
    return Column("support", "Support", "percent", f"the count as a share of all {nouns}.")


def side_columns(name: Namer | None) -> list[Column]:
    """With no `name`, the items are ships."""
    sides = {"antecedent": "If", "consequent": "Then"}
    return [Column(key, heading, "list" if name else "ships", spell=name) for key, heading in sides.items()]


def measure_columns(nouns: str) -> list[Column]:
    return [
        Column("count", "Count", "count", f"the {nouns} with both sides."),
        support_column(nouns),
        Column(
            "confidence", "Confidence", "percent", "how often the right side holds when the left side does."
        ),
        Column(
            "confidence_low", "At lowest", "percent", "the lower end of a 95% interval on the confidence."
        ),
        Column("base_rate", "Base rate", "percent", f"how often the right side holds in all {nouns}."),
        Column(
            "lift",
            "Lift",
            "number",
            "the confidence divided by the base rate; 1 means that the sides are unrelated.",
        ),
        Column(
            "p_adjusted",
            "Adjusted p-value",
            "probability",
            "the probability that chance alone gives so strong a rule, allowing for the number of "
            "rules tried.",
        ),
    ]


def ordered_rules(stored: Stored, schema: str, order: str = "surplus DESC, id", **added: str) -> Table:
    return stored.select(
        f"{schema}.rules", order, id="rule_id", surplus="confidence_low - base_rate", **added
    )


def itemset_tables(
    stored: Stored, schema: str, nouns: str, name: Namer, more: Sequence[Column] = ()
) -> list[Listing]:
    """One table, or none without sets."""
    table = f"{schema}.itemsets"
    columns = [
        ID,
        Column("items", "Items", "list", spell=name),
        Column("size", "Size", "count"),
        Column("count", "Count", "count", f"the {nouns} with every item."),
        support_column(nouns),
        *more,
    ]
    rows = stored.select(table, "count DESC, id", id="itemset_id")
    listing = Listing(f"{schema}-itemsets", "Frequent sets", "The most frequent first.", columns, rows, table)
    return [listing] if rows.count() else []


def simplest(stored: Stored, rules: Table) -> Row:
    """Among the first rules, the first with the shortest left side: the best one for a sentence."""
    return min(stored.first(rules, _FIRST_RULES), key=lambda rule: len(rule["antecedent"]))


def in_words(rule: Row, nouns: str, name: Namer) -> str:
    left, right = (
        listed([quoted(name(item)) for item in rule[side]]) for side in ("antecedent", "consequent")
    )
    return (
        f"Of the {rule['antecedent_count']:,} {nouns} with {left}, {percent(rule['confidence'])} also had "
        f"{right}, against {percent(rule['base_rate'])} of all."
    )
