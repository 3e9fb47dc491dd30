"""The results of `rules`, on any table or baskets."""

from maritime_sql.reporting.parts import Finding, Listing, Section
from maritime_sql.reporting.sections import mined
from maritime_sql.reporting.sections.columns import ID
from maritime_sql.reporting.stored import Stored

_NOUNS = "transactions"


def section(stored: Stored) -> Section | None:
    if not stored.has("rules.itemsets", "rules.levels"):
        return None
    found = Section(
        [Finding(stored.conclusion("rules"))], headline=(stored["rules.itemsets"].count(), "frequent sets")
    )
    if stored.has_rows("rules.rules"):
        rules = mined.ordered_rules(stored, "rules")
        rule = mined.simplest(stored, rules)
        columns = [ID, *mined.side_columns(str), *mined.measure_columns(_NOUNS)]
        found.findings = [Finding(mined.in_words(rule, _NOUNS, str), "rules-rules", rule["id"])]
        found.parts.append(Listing("rules-rules", "Rules", mined.SUREST_FIRST, columns, rules, "rules.rules"))
        found.headline = (rules.count(), "rules")
    found.parts += mined.search_figures(stored, "rules", [mined.setting_of(stored, "rules")], _NOUNS)
    found.parts += mined.itemset_tables(stored, "rules", _NOUNS, str)
    return found
