"""Port state control: indicators, rules with their network, and what to inspect next."""

from maritime_sql.reporting.charts import bars
from maritime_sql.reporting.parts import Column, Figure, Row, Section, Table, View
from maritime_sql.reporting.sections import mined, psc_profile
from maritime_sql.reporting.sections.psc_network import network_figures
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, sentences

_MOST_SETTINGS = 12

_SUGGESTION_COLUMNS = [
    Column("ship", "Ship"),
    Column("rank", "Rank", "count"),
    Column("check", "Check", "list"),
    Column("because", "Because of", "list"),
    Column("count", "Count", "count"),
    Column("confidence", "Confidence", "percent"),
    Column("base_rate", "Base rate", "percent"),
    Column("lift", "Lift", "number"),
]


def section(stored: Stored) -> Section | None:
    found = Section("psc", "Port state control", "")
    parts: list[Figure | Table] = []
    findings = []
    if stored.first_of("psc.profile"):
        profile = psc_profile.Profile(stored)
        findings.append(profile.finding())
        parts += profile.parts()
        found.notes += profile.notes()
        found.figure = (profile.total["inspections"], "inspections")
    if stored.has("psc.itemsets", "psc.levels", "psc.settings", "psc.items"):
        finding, rule_parts = _rules(stored, found.notes)
        findings.append(finding)
        parts += rule_parts
        found.figure = found.figure or (stored.count("psc.itemsets"), "frequent sets of deficiencies")
    if stored.first_of("psc.evaluation"):
        parts.append(_evaluation(stored))
        found.figure = found.figure or (stored.top("psc.evaluation", "top", 1)[0]["cases"], "cases held out")
    if stored.first_of("psc.suggestions"):
        finding, table = _suggestions(stored)
        findings += [] if findings else [finding]
        parts.append(table)
        found.figure = found.figure or (stored.count("psc.suggestions"), "suggestions")
    if not parts and not findings:
        return None
    found.parts, found.finding = parts, sentences(*findings) or stored.conclusion("psc suggest", "Learnt")
    return found


def _named(item: str | None, name: str | None) -> str:
    return " ".join(filter(None, [item, name]))


def _rules(stored: Stored, notes: list[str]) -> tuple[str, list[Figure | Table]]:
    names = {row["item"]: row["name"] for row in stored.all_of("psc.items")}

    def name(item: str) -> str:
        return _named(item, names.get(item))

    rows = stored.top("psc.settings", "setting_id", stored.count("psc.settings"))
    labels = {row["setting_id"]: _setting_label(row) if len(rows) > 1 else "" for row in rows}
    largest = sorted(rows, key=lambda row: -row["inspections"])[:_MOST_SETTINGS]
    if len(largest) < len(rows):
        notes.append(
            f"The charts of rules show only the {len(largest)} largest of {len(rows):,} strata and settings."
        )
    settings = [
        mined.Setting(row["min_support"], row["min_count"], labels[row["setting_id"]], row["setting_id"])
        for row in largest
    ]
    rules = [row | {"setting": labels[row["setting_id"]]} for row in mined.top_rules(stored, "psc", name)]
    parts: list[Figure | Table] = [
        *network_figures(stored, settings, name),
        *mined.rule_tables(stored, "psc", rules, [Column("setting", "Setting")] * (len(rows) > 1)),
        *mined.search_figures(stored, "psc", settings),
    ]
    if not rules:
        sets = mined.itemset_tables(
            stored, "psc", name, [Column("setting_id", "Setting", "id")] * (len(rows) > 1)
        )
        return stored.conclusion("psc rules", "Found"), [*parts, *sets]
    rule = mined.simplest(rules)
    nouns = f"inspections ({rule['stratum']})" if rule["stratum"] else "inspections"
    return mined.in_words(rule, nouns), parts


def _setting_label(row: Row) -> str:
    least = (
        f"count {row['min_count']:,}" if row["min_support"] is None else f"support {row['min_support']:.3g}"
    )
    confidence = None if row["min_confidence"] is None else f"confidence {row['min_confidence']:.3g}"
    return ", ".join(filter(None, [row["stratum"], least, confidence]))


def _evaluation(stored: Stored) -> Figure:
    rows = stored.all_of("psc.evaluation")
    own = stored.parameters("psc suggest").get("top")
    views = []
    for top in sorted({row["top"] for row in rows}, key=lambda top: (top != own, top)):
        methods = [row for row in rows if row["top"] == top]
        spec = bars(methods, "method", "hit_rate", "Hits", ".1%", interval=("hit_rate_low", "hit_rate_high"))
        views.append(View(spec, f"The top {top}"))
    caption = (
        f"How often each method's list held a deficiency that was hidden from it, in {rows[0]['cases']:,} "
        "held-out cases, with 95% intervals."
    )
    return Figure("psc-evaluation", "How good the suggestions are", caption, views)


def _suggestions(stored: Stored) -> tuple[str, Table]:
    rows = stored.top("psc.suggestions", "ship, rank")
    for row in rows:
        row["check"] = [_named(row["item"], row["name"])]
        row["because"] = [_named(row["antecedent"], row["antecedent_name"])] if row["antecedent"] else None
    columns = _SUGGESTION_COLUMNS[0 if len({row["ship"] for row in rows}) > 1 else 1 :]
    caption = only_top(len(rows), stored.count("psc.suggestions"), "suggestions", "ship", "psc.suggestions")
    finding = f"The first thing to check is {rows[0]['check'][0]}."
    return finding, Table("psc-suggestions", "What to inspect next", columns, rows, caption)
