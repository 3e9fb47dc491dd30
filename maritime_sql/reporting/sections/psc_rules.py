"""Deficiencies that go together."""

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.charts import BLUE, INK, amount, category, chart, layer, tips
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Row, Section, View
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.sections.columns import ID
from maritime_sql.reporting.sections.psc_network import network_figures
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import rule_label

_NOUNS = "inspections"
_MOST_SETTINGS = 30
_MOST_STABILITY_RULES = 12
_EXCESS = Column(
    "excess",
    "Excess",
    "count",
    "the inspections with both sides beyond what chance gives, when each inspection keeps its number "
    "of deficiencies.",
)
_BEATS_CHANCE = Column("beats_chance", "Beats chance", "flag", "yes if the excess is too large to be luck.")
_CHANGED = Column(
    "has_changed",
    "Changed over time",
    "flag",
    "yes if the confidence differs between periods by more than chance.",
)


def named(item: str | None, name: str | None) -> str:
    """A code with its name, or an attribute of the ship in words."""
    return " ".join(
        filter(None, [(item or "").replace("_band=", "=").replace("_", " ").replace("=", ": "), name])
    )


def section(stored: Stored) -> Section | None:
    if not stored.has("psc.itemsets", "psc.levels", "psc.settings", "psc.items"):
        return None
    names = {row["item"]: row["name"] for row in stored["psc.items"].records()}

    def name(item: str) -> str:
        return named(item, names.get(item))

    rows = stored.select("psc.settings", "setting_id").records()
    labels = {str(row["setting_id"]): _setting_label(row) if len(rows) > 1 else "" for row in rows}
    settings = [
        mined.Setting(row["min_support"], row["min_count"], labels[str(row["setting_id"])], row["setting_id"])
        for row in sorted(rows, key=lambda row: -row["inspections"])[:_MOST_SETTINGS]
    ]
    setting_column = [Column("setting_id", "Setting", spell=lambda number: labels[str(number)])] * (
        len(rows) > 1
    )
    found = Section(
        [Finding(stored.conclusion("psc rules"))],
        headline=(stored["psc.itemsets"].count(), "frequent sets of deficiencies"),
    )
    if len(settings) < len(rows):
        found.notes.append(
            f"The charts of rules show only the {len(settings)} largest of {len(rows):,} groups and settings."
        )
    if stored.has_rows("psc.rules"):
        rules = _rules(stored)
        found.findings = [_finding(stored, rules, name)]
        columns = [
            ID,
            *mined.side_columns(name),
            _BEATS_CHANCE,
            _EXCESS,
            *mined.measure_columns(_NOUNS),
            _CHANGED,
            *setting_column,
        ]
        caption = (
            "Rules that beat chance come first, and then those with the largest excess."
            if "excess" in rules.columns()
            else mined.SUREST_FIRST
        )
        found.parts += network_figures(stored, settings, name)
        found.parts += [
            Listing("psc-rules", "Rules", caption, columns, rules, "psc.rules"),
            *_stability(stored, rules, name),
        ]
    else:
        found.parts += mined.itemset_tables(stored, "psc", _NOUNS, name, setting_column)
    found.parts += mined.search_figures(stored, "psc", settings, _NOUNS)
    return found


def _finding(stored: Stored, rules: Table, name: mined.Namer) -> Finding:
    sound = stored.select(rules, "", stored.column_or("psc.rules", "beats_chance", "true"))
    if not sound.count():
        text = (
            "No rule is stronger than chance can explain, given that some inspections find many deficiencies."
        )
        return Finding(text, "psc-rules")
    rule = mined.simplest(stored, sound)
    nouns = "inspections of detained ships" if "detained_only" in stored.run("psc rules").caveats else _NOUNS
    text = mined.in_words(rule, f"{nouns} ({rule['stratum']})" if rule["stratum"] else nouns, name)
    return Finding(text, "psc-rules", rule["id"])


def _rules(stored: Stored) -> Table:
    order = "beats_chance DESC, excess DESC, surplus DESC, id"
    rules = mined.ordered_rules(stored, "psc", order)
    if not stored.has("psc.stability"):
        return rules
    sql = "SELECT rules.*, stability.has_changed FROM {rules} LEFT JOIN {stability} USING (rule_id)"
    return stored.select(stored.query(sql, rules=rules, stability=stored["psc.stability"]), order)


def _setting_label(row: Row) -> str:
    least = (
        f"count {row['min_count']:,}" if row["min_support"] is None else f"support {row['min_support']:.3g}"
    )
    confidence = None if row["min_confidence"] is None else f"confidence {row['min_confidence']:.3g}"
    return ", ".join(filter(None, [row["stratum"], least, confidence]))


def _stability(stored: Stored, rules: Table, name: mined.Namer) -> list[Chart]:
    if not stored.has_rows("psc.rule_periods"):
        return []
    views = []
    for rule in stored.first(rules, _MOST_STABILITY_RULES):
        periods = stored.select("psc.rule_periods", "position", f"rule_id = {rule['id']:d}").records()
        x, title = category("period", "Period", axis={"labelAngle": 0, "labelOverlap": True}), "Confidence"
        share = {"axis": {"format": "~%", "tickCount": 5}}
        spec = chart(
            periods,
            layer(
                "rule",
                {"color": INK},
                x=x,
                y=amount("confidence_low", title, **share),
                y2={"field": "confidence_high"},
            ),
            layer(
                "circle",
                {"color": BLUE, "size": 70, "opacity": 1},
                x=x,
                y=amount("confidence", title),
                tooltip=tips(("period", "Period"), ("confidence", title, ".0%"), ("count", "Count", ",d")),
            ),
            height=200,
        )
        views.append(View(spec, rule_label(rule, name), name=f"rule-{rule['id']}"))
    caption = "How often the right side held when the left side did, in each period, with 95% intervals."
    return [Chart("psc-stability", "A rule over time", caption, views)]
