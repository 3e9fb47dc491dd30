"""The measures of a rule, however it was found."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table


def measure(runner: Runner, counted_rules: Table, transactions: int, items: int) -> Outputs:
    """The tables `rules`, `rule_items` and `measured`.

    `counted_rules` has `antecedent` and `consequent` (sorted lists of text), `count`, `antecedent_count`,
    `consequent_count` and `denominator`. Its other columns stay in `measured`, beside `rule_id`.
    `items` is the number of distinct items, which sets the correction for multiple tests.
    """
    return runner.run("mining/measures", counted_rules=counted_rules, transactions=transactions, items=items)
