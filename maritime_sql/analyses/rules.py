"""The rule engine on any table or basket file."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.ingest.baskets import read_transactions
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.miner import mine
from maritime_sql.mining.summary import conclusion, notes
from maritime_sql.mining.transactions import count_items
from maritime_sql.options.rules import RulesOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted

_PREVIEWS = {
    "itemsets": "Most frequent sets, with single items last",
    "rules": "Most confident rules, by the lower end of the 95% interval",
}


@public(RulesOptions)
def rules(runner: DuckRunner, source: object, options: RulesOptions) -> Findings:
    """Find frequent sets and association rules in (transaction, item) rows, or in a file of baskets.

    >>> import pyarrow, maritime_sql
    >>> items = ["tug", "barge", "tug", "barge", "tug"]
    >>> rows = pyarrow.table({"transaction": [1, 1, 2, 2, 3], "item": items})
    >>> maritime_sql.rules(rows, min_confidence=0.9).rules.select("antecedent, consequent, count").fetchall()
    [(['barge'], ['tug'], 2)]
    """
    baskets = read_transactions(runner, source, options)
    transactions = count_items(runner, baskets.rows, baskets.total)
    mined = mine(runner, transactions, MiningConfig.of(options))
    facts = mined.facts
    previews = []
    for table, title in _PREVIEWS.items():
        if mined.tables[table]:
            previews.append(Preview(title, runner.output("mining/previews", f"top_{table}", **mined.tables)))
    n_transactions, n_items = counted(facts["transactions"], "transaction"), counted(facts["items"], "item")
    found = conclusion(facts)
    summary = [*baskets.summary, f"The input holds {n_transactions} of {n_items}.", found, *notes(facts)]
    return Findings(
        "rules", mined.tables, summary, previews, facts={**baskets.facts, **facts}, conclusion=found
    )
