"""A rule is redundant when a shorter left side gives its right side at least as confidently."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

_LONGEST = "SELECT coalesce(max(antecedent_size), 1) FROM {rules}"


def improving_rules(runner: Runner, rules: Table, subsets: Table) -> Table:
    """The rows of `rules(antecedent, antecedent_size, consequent, count, antecedent_count)` that are not.

    Sides are whole numbers, and `subsets(node, size, subset)` ties a left side to those with one item less.
    The shorter rules must be among the rows, whether they meet any threshold or not.
    """
    (longest,) = runner.query("mining/longest_left_side", _LONGEST, rules=rules).row()
    improving, shorter = [], None
    for size in range(1, longest + 1):
        judged = runner.run("mining/redundancy", rules=rules, subsets=subsets, shorter=shorter, size=size)
        improving.append(judged.improving)
        shorter = judged.judged
    return runner.union(improving)
