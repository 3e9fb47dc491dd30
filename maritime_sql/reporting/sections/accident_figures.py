"""The charts behind the accident findings: causes, weights, strata, and the genetic search."""

from collections.abc import Callable

from maritime_sql.reporting.charts import (
    BLUE,
    INK,
    ORANGE,
    amount,
    category,
    chart,
    coloured,
    dashed_line,
    layer,
    tips,
)
from maritime_sql.reporting.parts import Chart, Row, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, sentences
from maritime_sql.units import counted

_POINTS = 400
_MOST_CAUSES = 40
_MOST_STRATA = 25


def severity_name(row: Row) -> str:
    """Names a figure's view of the accidents of one severity."""
    return "any-severity" if row["severity"] is None else f"severity-{row['severity']}"


def _matrix(rows: list[Row], value: str, title: str, number_format: str, table: str) -> View:
    """Causes down and factors across."""
    causes = list(dict.fromkeys(row["cause"] for row in rows))
    shown = [
        {key: row[key] for key in ("cause", "factor", value)}
        for row in rows
        if row["cause"] in causes[:_MOST_CAUSES]
    ]
    place = {"x": category("factor", axis={"labelAngle": -30}), "y": category("cause")}
    ink = {"condition": {"test": f"datum.{value} > 0.6", "value": "white"}, "value": INK}
    spec = chart(
        shown,
        layer(
            "rect",
            color=amount(value, title, scale={"scheme": "blues", "domain": [0, 1]}, legend=None),
            **place,
        ),
        layer("text", {"fontSize": 10.5}, text=amount(value, format=number_format), color=ink, **place),
        height=18 * len(causes[:_MOST_CAUSES]),
    )
    return View(spec, note=only_top(_MOST_CAUSES, len(causes), "causes", table))


def cause_figures(stored: Stored, outcome: Callable[[Row], str]) -> list[Chart]:
    figures = []
    if stored.has_rows("accidents.factor_causes"):
        by_outcome: dict[str, list[Row]] = {}
        for row in stored.select(
            "accidents.factor_causes", "severity DESC, share DESC, factor, cause", "share >= 0.02"
        ).records():
            by_outcome.setdefault(outcome(row), []).append(row)
        views = [
            _matrix(rows, "share", "Share", ".0%", "accidents.factor_causes")._replace(
                label=label, name=severity_name(rows[0])
            )
            for label, rows in by_outcome.items()
        ]
        caption = (
            "The share of each factor that comes from each recorded cause. Shares under 2% are left out."
        )
        figures.append(Chart("accidents-causes", "The causes behind each factor", caption, views, True))
    if stored.has_rows("accidents.weights"):
        weights = stored["accidents.weights"]
        if stored.has_rows("accidents.factor_causes"):
            sql = "SELECT * FROM {weights} SEMI JOIN {seen} USING (cause)"
            weights = stored.query(sql, weights=weights, seen=stored["accidents.factor_causes"])
        weights = stored.select(weights, "factor, weight DESC, cause")
        caption = "How much each cause counts towards each factor. The weights of one cause add up to 1."
        view = _matrix(weights.records(), "weight", "Weight", ".2~f", "accidents.weights")
        figures.append(Chart("accidents-weights", "Weights of causes", caption, [view], True))
    return figures


def strata_figures(stored: Stored, rules: dict[int, str]) -> list[Chart]:
    """A forest plot for each of these rules, which are given by id and label."""
    if not stored.has_rows("accidents.rule_strata"):
        return []
    views = []
    for rule_id, label in rules.items():
        own = f"rule_id = {rule_id:d}"
        strata = stored.select(
            "accidents.rule_strata", "records DESC, stratum", f"{own} AND odds_ratio_low > 0"
        ).records()
        rows = [
            {
                "name": row["stratum"] or "unknown",
                "ratio": row["odds_ratio"],
                "low": row["odds_ratio_low"],
                "high": row["odds_ratio_high"],
            }
            for row in strata[:_MOST_STRATA]
        ] + [
            {
                "name": "All, pooled",
                "ratio": row["pooled_odds_ratio"],
                "low": row["pooled_low"],
                "high": row["pooled_high"],
            }
            for row in stored.select("accidents.rule_pooled", "", f"{own} AND pooled_low > 0").records()
        ]
        y, title = category("name"), "Odds ratio"
        tooltip = tips(("name", "Group"), ("ratio", title, ".2f"))
        spec = chart(
            rows,
            layer(
                "rule",
                {"color": INK},
                y=y,
                x=amount("low", title, scale={"type": "log"}),
                x2={"field": "high"},
            ),
            layer(
                "square",
                {"color": BLUE, "size": 70, "opacity": 1},
                y=y,
                x=amount("ratio", title),
                tooltip=tooltip,
            ),
            dashed_line("x", 1),
            height=24 * max(len(rows), 3),
        )
        views += [
            View(
                spec,
                label,
                only_top(_MOST_STRATA, len(strata), "groups", "accidents.rule_strata"),
                f"rule-{rule_id}",
            )
        ] * bool(rows)
    caption = (
        "The odds ratio says how many times higher the odds of the outcome are with the rule's left side "
        "than "
        "without it. Where the 95% interval crosses 1, the rule is not shown to hold in that group. "
        "A group with too few cases for a ratio is left out."
    )
    by = stored.run("accidents").facts["by"].replace("_", " ")
    return [Chart("accidents-by", f"A rule within each {by}", caption, views)] if views else []


def search_figures(stored: Stored) -> list[Chart]:
    generations = stored.summary(
        "convergence", generations=stored["accidents.generations"], points=_POINTS
    ).records()
    if not generations:
        return []
    runs = generations[0]["runs"]
    mean = f"The mean of {counted(runs, 'run')}." if runs > 1 else ""
    colours = {"Best": BLUE, "Mean": ORANGE}
    fitness = [
        {"generation": row["generation"], "series": name, "fitness": row[f"{name.lower()}_fitness"]}
        for row in generations
        for name in colours
    ]
    x = amount(
        "generation",
        "Generation",
        scale={"nice": False},
        axis={"format": "d", "tickMinStep": 1, "tickCount": 6},
    )
    style = {"point": len(generations) < 20}
    lines = layer("line", style, x=x, y=amount("fitness", "Fitness"), color=coloured("series", colours))
    progress = [
        View(
            chart(
                generations,
                layer(
                    "line",
                    style | {"color": BLUE},
                    x=x,
                    y=amount(field, title),
                    tooltip=tips((field, title, ",.3~f")),
                ),
                height=200,
            ),
            title,
        )
        for field, title in (("rules", "Rules met"), ("entropy", "Entropy of the population"))
    ]
    on_fitness = sentences("The search breeds rules over generations. Fitness is its score for a rule.", mean)
    on_progress = sentences(
        "Rules are counted before redundant ones go. A flat line means that little is left to find.", mean
    )
    return [
        Chart(
            "accidents-fitness",
            "Convergence of the genetic search",
            on_fitness,
            [View(chart(fitness, lines, height=220))],
            True,
        ),
        Chart("accidents-progress", "Progress of the search", on_progress, progress, True),
    ]
