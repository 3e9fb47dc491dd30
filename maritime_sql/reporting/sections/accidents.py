"""Factors that go with the worst accidents."""

from collections import defaultdict

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.charts import bars
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Row, Section, View
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.sections.accident_figures import (
    cause_figures,
    search_figures,
    severity_name,
    strata_figures,
)
from maritime_sql.reporting.sections.columns import ID
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent, rule_label, sentences
from maritime_sql.units import listed

_NOUNS = "accidents"
_MOST_FACTORS = 15
_MOST_PLOTTED_RULES = 12
_RULE_ORDER = "is_key DESC, id"
_CAUSES = Column("main_causes", "Causes behind the factors", "list")
_MORE_COLUMNS = [
    Column(
        "chance_lift",
        "Lift by chance",
        "number",
        "the lift that the grading of factors gives even when the causes are shuffled.",
    ),
    Column(
        "is_key",
        "Key rule",
        "flag",
        "yes if the rule is on the short list of those that chance does not explain.",
    ),
    Column(
        "verdict", "Within groups", meaning="whether the rule still holds when like is compared with like."
    ),
]
_COMPARISON_COLUMNS = [
    Column("outcome", "Accidents"),
    Column("factor", "Factor"),
    Column("given_rank", "Your rank", "count"),
    Column("rank", "Rank in the data", "count"),
    Column("rank_low", "At best", "count"),
    Column("rank_high", "At worst", "count"),
    Column("agrees", "Agrees", "flag", "yes if your rank is within the range that the data allows."),
]


class Words:
    """Puts coded items such as `fatigue=3` into words."""

    def __init__(self, stored: Stored, ranking: list[Row]) -> None:
        self._top_grade = 2 ** stored.run("accidents").parameters.get("bits", 2) - 1
        self._factors = {row["factor"] for row in ranking}
        self._severities = {str(row["severity"]): row for row in ranking if row["severity"] is not None}
        self._worst = max(map(int, self._severities), default=None)

    def severity(self, row: Row) -> str:
        if row["severity"] is None:
            return "any severity"
        worst = "the worst" if row["severity"] == self._worst else ""
        name = "" if row["severity_name"] in (None, str(row["severity"])) else row["severity_name"]
        about = ", ".join(filter(None, [name, worst]))
        return f"severity {row['severity']}" + (f" ({about})" if about else "")

    def outcome(self, row: Row) -> str:
        """A heading for the accidents of a row's severity."""
        words = self.severity(row)
        return words[0].upper() + words[1:]

    def item(self, item: str) -> str:
        name, _, grade = item.rpartition("=")
        if name == "severity" and grade in self._severities:
            return self.severity(self._severities[grade])
        return (
            f"{name} at grade {grade} of {self._top_grade}"
            if name in self._factors and grade.isdecimal()
            else item
        )


def section(stored: Stored) -> Section | None:
    if not stored.has("accidents.rules", "accidents.ranking", "accidents.generations"):
        return None
    ranking = stored.select("accidents.ranking", "severity DESC, rank, factor").records()
    words = Words(stored, ranking)
    found = Section([], headline=(stored["accidents.rules"].count(), "accident rules"))
    if ranking:
        found.findings.append(
            Finding(_on_ranking(ranking[0], words), "accidents-ranking", severity_name(ranking[0]))
        )
        found.parts += [_ranking(ranking, words), *_comparison(stored, words)]
    if stored.has_rows("accidents.rules"):
        rules = _rules(stored)
        first = stored.first(rules, _MOST_PLOTTED_RULES)
        found.findings.append(_on_rule(first[0], words))
        columns = [
            ID,
            *mined.side_columns(words.item),
            _CAUSES,
            *mined.measure_columns(_NOUNS),
            *_MORE_COLUMNS,
        ]
        caption = "Key rules come first, then the worst severity, then the highest lift."
        found.parts.append(Listing("accidents-rules", "Rules", caption, columns, rules, "accidents.rules"))
        found.parts += strata_figures(stored, {rule["id"]: rule_label(rule, words.item) for rule in first})
    else:
        found.findings.append(Finding(stored.conclusion("accidents")))
    found.parts += [*cause_figures(stored, words.outcome), *search_figures(stored)]
    if stored.has_rows("accidents.weights"):
        found.notes.append(
            "A factor is a broad kind of cause. Weights turn the recorded causes of an accident into a "
            "grade for "
            "each factor, and a higher grade means that the factor was more strongly present."
        )
    return found


def _rules(stored: Stored) -> Table:
    rules = stored["accidents.rules"]
    if stored.has("accidents.rule_pooled"):
        sql = "SELECT rules.*, pooled.verdict FROM {rules} LEFT JOIN {pooled} USING (rule_id)"
        rules = stored.query(sql, rules=rules, pooled=stored["accidents.rule_pooled"])
    return stored.select(rules, _RULE_ORDER, id="rule_id")


def _causes(row: Row) -> str:
    return f" (mainly from {listed(row['main_causes'])})" if row.get("main_causes") else ""


def _on_ranking(first: Row, words: Words) -> str:
    factor = first["factor"] + _causes(first)
    if first["severity"] is None or first["lift"] is None:
        return f"The strongest factor is {factor}."
    return (
        f"In accidents of {words.severity(first)}, the factor that stands out most is {factor}. It is "
        f"{first['lift']:.1f} times as strong there as in all accidents."
    )


def _on_rule(rule: Row, words: Words) -> Finding:
    if not rule["is_key"]:
        return Finding("No rule is stronger than chance can explain.", "accidents-rules")
    left, right = (listed(list(map(words.item, rule[side]))) for side in ("antecedent", "consequent"))
    text = (
        f"Of the {rule['antecedent_count']:,} accidents with {left}{_causes(rule)}, "
        f"{percent(rule['confidence'])} had "
        f"{right}, against {percent(rule['base_rate'])} of all accidents."
    )
    is_doubtful = rule.get("verdict") in ("vanishes", "reverses")
    return Finding(
        text + f" This {rule.get('verdict')} when like is compared with like." * is_doubtful,
        "accidents-rules",
        rule["id"],
    )


def _ranking(ranking: list[Row], words: Words) -> Chart:
    by_outcome: dict[str, list[Row]] = defaultdict(list)
    for row in ranking:
        by_outcome[words.outcome(row)].append(row)
    views = []
    for label, rows in by_outcome.items():
        shown = rows[:_MOST_FACTORS]
        value, title, reference = (
            ("mean_level", "Mean grade", None)
            if rows[0]["severity"] is None
            else ("lift", "Mean grade, relative to all accidents", 1)
        )
        interval = (
            (f"{value}_low", f"{value}_high")
            if all(row.get(f"{value}_low") is not None for row in shown)
            else None
        )
        points = [{"name": [row["factor"], *filter(None, [_causes(row).strip()])]} | row for row in shown]
        spec = bars(points, "name", value, title, ".2f", interval=interval, reference=reference)
        spec["layer"][0]["encoding"]["y"]["axis"] = {
            "labelLimit": {"expr": "max(130, 0.45 * (containerSize()[0] || 960))"}
        }
        note = sentences(_stability(shown), only_top(len(shown), len(rows), "factors", "accidents.ranking"))
        views.append(View(spec | {"height": 34 * max(len(shown), 3)}, label, note, severity_name(rows[0])))
    caption = (
        "How strongly each factor is present. Whiskers, where drawn, are 90% intervals. A factor that goes "
        "with an "
        "outcome need not cause it."
    )
    return Chart("accidents-ranking", "Factor ranking", caption, views)


def _stability(rows: list[Row]) -> str:
    first = rows[0]
    if first["same_rank_share"] is None:
        return ""
    unsteady = [row["factor"] for row in rows if row["rank_low"] != row["rank_high"]]
    return sentences(
        f"When the ranking is repeated with random changes, {first['factor']} stays first in "
        f"{percent(first['same_rank_share'])} of trials.",
        f"The rank of {listed(unsteady)} can change." if unsteady else "",
    )


def _comparison(stored: Stored, words: Words) -> list[Listing]:
    table = "accidents.ranking_comparison"
    if not stored.has_rows(table):
        return []
    rows = stored.select(table, "severity DESC, given_rank, factor").records()
    rows = [row | {"id": number, "outcome": words.outcome(row)} for number, row in enumerate(rows, 1)]
    return [
        Listing(
            "accidents-comparison",
            "The ranking beside yours",
            "",
            _COMPARISON_COLUMNS,
            stored.from_rows(rows),
            table,
        )
    ]
