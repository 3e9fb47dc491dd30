"""The results of `rules`, on any table or baskets."""

from maritime_sql.reporting.parts import Figure, Section, Table
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import sentences


def section(stored: Stored) -> Section | None:
    if not stored.has("rules.itemsets", "rules.levels"):
        return None
    rules = mined.top_rules(stored, "rules", str)
    finding = sentences(
        stored.conclusion("rules", "Found"),
        mined.in_words(mined.simplest(rules), "transactions") if rules else "",
    )
    parts: list[Figure | Table] = [
        *mined.rule_tables(stored, "rules", rules),
        *mined.search_figures(stored, "rules", [mined.setting_of(stored, "rules")]),
        *mined.itemset_tables(stored, "rules", str),
    ]
    number = (
        (stored.count("rules.rules"), "rules") if rules else (stored.count("rules.itemsets"), "frequent sets")
    )
    return Section("rules", "Association rules", finding, parts, number)
