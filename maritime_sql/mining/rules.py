"""Rules from the tree of sets: every split of a set into two sides, less the redundant and the weak."""

from fractions import Fraction

from maritime_sql.engine.steps import Step
from maritime_sql.errors import BudgetError
from maritime_sql.mining.thresholds import as_parameters, exact, rounded_down
from maritime_sql.mining.tree import UNLIMITED, Tree
from maritime_sql.options.mining import MiningOptions

_SPLITS_PER_RESULT = 10
"""Possible rules are only rows of integers, so many more of them than of results are affordable."""


def find_rules(tree: Tree, options: MiningOptions, transactions: int) -> tuple[int, Fraction]:
    """Make the table `passing_rules`, and return its rows and the confidence threshold."""
    runner = tree.runner
    _split_sets(tree, options)
    confidence = _mean_confidence(tree) if options.min_confidence is None else exact(options.min_confidence)
    if options.keep_redundant:
        runner.alias("splits", "useful_splits")
    else:
        _drop_redundant(tree)
    runner.view("mining/possible_rules")
    found = runner.table(
        "mining/passing_rules",
        transactions=transactions,
        **as_parameters("confidence", confidence),
        **as_parameters("lift", min(options.min_lift, transactions + 1)),
    )
    if found > options.max_results:
        raise _refusal(f"There are {found:,} rules", options)
    return found, confidence


def explain_no_rule(tree: Tree, options: MiningOptions, transactions: int, threshold: Fraction) -> str | None:
    """The thresholds that would give a rule, or None where no set can be split into one."""
    confidence, lift = tree.runner.row("mining/best_rule", transactions=transactions)
    if confidence is None:
        return None
    mends = [f"--min-confidence {rounded_down(confidence)}"] if confidence < threshold else []
    if options.min_lift and (mends or lift >= options.min_lift):
        mends.append("--min-lift 0")
    elif options.min_lift:
        mends.append(f"--min-lift {rounded_down(lift)} --min-confidence 0")
    return f"No rule meets the thresholds; {' '.join(mends)} would give one."


def _split_sets(tree: Tree, options: MiningOptions) -> None:
    runner = tree.runner
    runner.table("mining/right_sides", any_target=not options.target, targets=[*options.target] or [""])
    runner.table(
        "mining/first_splits",
        "latest_splits",
        max_size=options.max_size or UNLIMITED,
        max_consequent=options.max_consequent,
    )
    splits = runner.table("mining/splits", keep_redundant=options.keep_redundant)
    for _ in range(1, min(options.max_consequent, tree.size - 1)):
        if splits > _SPLITS_PER_RESULT * options.max_results:
            raise _refusal(f"The sets split into over {splits:,} possible rules", options)
        runner.table("mining/wider_splits", "latest_splits")
        splits += runner.append("mining/splits", "splits", keep_redundant=options.keep_redundant)
    runner.drop("latest_splits")


def _drop_redundant(tree: Tree) -> None:
    """Carry the best confidence for each right side from short left sides to longer ones."""
    runner = tree.runner
    runner.table("mining/no_judged_splits", "judged_splits")
    (longest,) = runner.row(Step("mining/longest", "SELECT coalesce(max(antecedent_size), 1) FROM splits"))
    for size in range(1, longest + 1):
        runner.table("mining/judged_splits", size=size)
        (runner.table if size == 1 else runner.append)("mining/improving_splits", "useful_splits")
    runner.drop("judged_splits", "splits")


def _mean_confidence(tree: Tree) -> Fraction:
    """The co-occurrence paper's threshold: the mean confidence among the rules of the largest sets."""
    rows = tree.runner.rows("mining/largest_confidences")
    total = sum((Fraction(summed, antecedent_count) for antecedent_count, summed, _ in rows), Fraction(0))
    return total / max(sum(rules for *_, rules in rows), 1)


def _refusal(cause: str, options: MiningOptions) -> BudgetError:
    mends = ["raise --min-confidence or the support threshold", "set --max-size or --target"]
    mends += ["lower --max-consequent"] if options.max_consequent > 1 else []
    mends += ["leave out --keep-redundant"] if options.keep_redundant else []
    return BudgetError(
        f"{cause}, too many for --max-results {options.max_results:,}. "
        f"To mend it, {', '.join(mends)}, or use --no-rules."
    )
