"""The rule engine on any table or basket file."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.ingest.baskets import read_baskets
from maritime_sql.mining import mine
from maritime_sql.options.rules import RulesOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted


@public(RulesOptions)
def rules(runner: DuckRunner, source: object, options: RulesOptions) -> Findings:
    """Find frequent sets and association rules in (transaction, item) rows, or in a file of baskets.

    >>> import pyarrow, maritime_sql
    >>> items = ["tug", "barge", "tug", "barge", "tug"]
    >>> rows = pyarrow.table({"transaction": [1, 1, 2, 2, 3], "item": items})
    >>> maritime_sql.rules(rows, min_confidence=0.9).rules.select("antecedent, consequent, count").fetchall()
    [(['barge'], ['tug'], 2)]
    """
    mined = mine(runner, options, read_baskets(runner, source, options))
    previews = [Preview("Most frequent sets", "rules/top_itemsets")]
    previews += [Preview("Most confident rules", "rules/top_rules")] if options.rules else []
    read = f"Read {counted(mined.transactions, 'transaction')} of {counted(mined.items, 'item')}."
    return Findings("rules", mined.tables, [read, *mined.summary], previews)
