"""`--by`: each rule within each value of a column, such as the type of ship."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.bitmaps import fetch_bitmaps
from maritime_sql.analyses.accidents.names import is_unknown, key_of, spellings
from maritime_sql.analyses.accidents.patterns import Patterns
from maritime_sql.analyses.accidents.rules import Rules
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import BudgetError, OptionError, option_name

MOST_STRATA = 200


class Strata(NamedTuple):
    column: str
    blocks: Table
    sizes: Table


class RulesByStratum(NamedTuple):
    rule_strata: Table
    rule_pooled: Table
    top_pooled: Table
    facts: dict[str, Any]


def find_strata(runner: Runner, attributes: Table, column: str, patterns: Patterns) -> Strata:
    """Values that differ only in case or spacing are one stratum, and so are all the unknown ones."""
    values = runner.output("accidents/strata", "column_values", attributes=attributes, by_column=column)
    occurrences = {value: count for value, count in values.rows() if not is_unknown(value)}
    spelling = spellings(occurrences)
    named = {"value": list(occurrences), "stratum": [spelling[key_of(value)] for value in occurrences]}
    blocks, sizes = runner.run(
        "accidents/strata",
        "blocks",
        "stratum_sizes",
        attributes=attributes,
        spellings=runner.from_arrow(
            "spellings", pyarrow.table(named, pyarrow.schema(dict.fromkeys(named, "string")))
        ),
        members=patterns.members,
        by_column=column,
    ).values()
    if sizes.count() > MOST_STRATA:
        raise OptionError(
            f"{option_name('by')}: the column {column} has {sizes.count():,} different values, and at most "
            f"{MOST_STRATA} can be compared. Group them into classes first, or choose another column."
        )
    return Strata(column, blocks, sizes)


def stratify_rules(
    runner: Runner, rules: Rules, strata: Strata, pattern_items: Table, max_results: int
) -> RulesByStratum:
    if (n_rows := rules.rules.count() * strata.sizes.count()) > max_results:
        raise BudgetError(
            f"{option_name('by')} would give {n_rows:,} rows, one for each rule and value. Raise "
            f"{option_name('min_count')} or {option_name('max_results')}."
        )
    sides = runner.query("sides", "SELECT rule_id, antecedent, consequent FROM {rules}", rules=rules.rules)
    listed = sides.arrow()
    counts = fetch_bitmaps(runner, strata.blocks, pattern_items, rules.labels).count_rules(listed)
    rule, block = np.indices(counts.both.shape).reshape(2, -1)
    columns = {
        "rule_id": listed["rule_id"].take(rule),
        "block": block,
        "count": counts.both.ravel(),
        "antecedent_count": counts.left.ravel(),
        "consequent_count": counts.right.ravel(),
    }
    found = runner.run(
        "accidents/strata",
        "rule_strata",
        "rule_pooled",
        "top_pooled",
        "totals",
        counts=runner.from_arrow("counts", pyarrow.table(columns)),
        stratum_sizes=strata.sizes,
        rules=rules.rules,
        tested=rules.tested,
        top_rules=rules.top_rules,
        by_column=strata.column,
    )
    facts = {"strata": strata.sizes.count(), **found.totals.record()}
    return RulesByStratum(found.rule_strata, found.rule_pooled, found.top_pooled, facts)
