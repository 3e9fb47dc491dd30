"""Factors that go with the worst accidents, and the genetic search behind them."""

from collections import defaultdict

from maritime_sql.reporting.charts import BLUE, ORANGE, amount, bars, chart, coloured, layer, tips
from maritime_sql.reporting.parts import Column, Figure, Row, Section, Table, View
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import listed, only_top, percent, sentences
from maritime_sql.units import counted

_MOST_FACTORS = 15
_POINTS = 400
_MORE_COLUMNS = [Column("level", "Level"), Column("found_by", "Found by")]


def section(stored: Stored) -> Section | None:
    if not stored.has("accidents.rules", "accidents.ranking", "accidents.generations"):
        return None
    ranking: dict[str, list[Row]] = defaultdict(list)
    names = {}
    for row in stored.top(
        "accidents.ranking", "severity DESC, rank, factor", stored.count("accidents.ranking")
    ):
        ranking[_severity(row)].append(row)
        if row["severity_name"] not in (None, str(row["severity"])):
            names[f"severity={row['severity']}"] = f"severity={row['severity']} ({row['severity_name']})"
    rules = mined.top_rules(stored, "accidents", lambda item: names.get(item, item), "is_key DESC, rule_id")
    for rule in rules:
        rule["found_by"] = "genetic search" if rule["found_by"] == "iga" else "exact search"
    parts: list[Figure | Table] = [_ranking(ranking)] if ranking else []
    parts += mined.rule_tables(
        stored, "accidents", rules, _MORE_COLUMNS, "key rules first, then severity and lift"
    )
    parts += _convergence(stored.rows("report/convergence", points=_POINTS))
    finding = sentences(
        _on_ranking(next(iter(ranking.values()))[0]) if ranking else "",
        mined.in_words(rules[0], "accidents") if rules else stored.conclusion("accidents", "Found"),
    )
    number = (stored.count("accidents.rules"), "accident rules")
    return Section("accidents", "Accidents", finding, parts, number, _notes(stored))


def _notes(stored: Stored) -> list[str]:
    coding = [line for line in stored.summary("accidents") if line.startswith("Coded with")]
    levels = "An item such as fatigue=3 is a factor and its level; a higher level or severity is worse."
    return [sentences(*coding, levels)] if coding else []


def _severity(row: Row) -> str:
    if row["severity"] is None:
        return "All accidents"
    name = "" if row["severity_name"] in (None, str(row["severity"])) else f" ({row['severity_name']})"
    return f"Severity {row['severity']}{name}"


def _on_ranking(first: Row) -> str:
    if first["severity"] is None or first["lift"] is None:
        return f"The strongest factor is {first['factor']}."
    return (
        f"In the worst accidents, of {_severity(first).lower()}, the factor that stands out most is "
        f"{first['factor']}, at {first['lift']:.2f} times its level in all accidents."
    )


def _ranking(ranking: dict[str, list[Row]]) -> Figure:
    views = []
    for label, rows in ranking.items():
        shown = rows[:_MOST_FACTORS]
        if rows[0]["severity"] is None:
            spec = bars(shown, "factor", "mean_level", "Mean level", ".2f")
        else:
            spec = bars(shown, "factor", "lift", "Mean level, relative to all accidents", ".2f", reference=1)
        note = sentences(
            _stability(shown), only_top(len(shown), len(rows), "factors", "rank", "accidents.ranking")
        )
        views.append(View(spec, label, note))
    caption = "How strongly each factor is present. A factor that goes with an outcome need not cause it."
    return Figure("accidents-ranking", "Factor ranking", caption, views)


def _stability(rows: list[Row]) -> str:
    first = rows[0]
    if first["same_rank_share"] is None:
        return ""
    unsteady = [row["factor"] for row in rows if row["rank_low"] != row["rank_high"]]
    return sentences(
        f"With the weights perturbed, {first['factor']} stays first in "
        f"{percent(first['same_rank_share'])} of trials.",
        f"The rank of {listed(unsteady, 6)} can change." if unsteady else "",
    )


def _convergence(generations: list[Row]) -> list[Figure]:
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
    on_fitness = sentences("The fitness of the rules in each generation.", mean)
    on_progress = sentences(
        "Rules are counted before redundant ones go. A level count means that little is left to find.", mean
    )
    return [
        Figure(
            "accidents-fitness",
            "Convergence of the genetic search",
            on_fitness,
            [View(chart(fitness, lines, height=220))],
            True,
        ),
        Figure("accidents-progress", "Progress of the search", on_progress, progress, True),
    ]
