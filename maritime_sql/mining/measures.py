"""The measures of a rule, however it was found."""

from maritime_sql.engine.runner import Runner
from maritime_sql.mining.thresholds import WILSON_Z


def measure_rules(runner: Runner, transactions: int, items: int) -> int:
    """Make `rules` and `rule_items` from `counted_rules`, and return the number of rules.

    `counted_rules` has `antecedent` and `consequent` (sorted lists of text), `count`, `antecedent_count`,
    `consequent_count` and `denominator`. Its other columns stay in `measured_rules`, beside `rule_id`.
    `items` is the number of distinct items, which sets the correction for multiple tests.
    """
    runner.table("mining/fisher", transactions=transactions)
    found = runner.table("mining/measured_rules", transactions=transactions, items=items, z=WILSON_Z)
    runner.view("mining/rules")
    runner.view("mining/rule_items")
    return found
