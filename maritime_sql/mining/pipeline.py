"""From transactions to itemsets and rules."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import OptionError
from maritime_sql.mining import apriori, shrinking
from maritime_sql.mining.measures import measure_rules
from maritime_sql.mining.rules import explain_no_rule, find_rules
from maritime_sql.mining.thresholds import exact, least_count, rounded_down
from maritime_sql.mining.tree import UNLIMITED, Level, Tree
from maritime_sql.options.mining import MiningOptions
from maritime_sql.units import counted


@dataclass
class Mined:
    tables: dict[str, str | None]
    summary: list[str]
    transactions: int
    items: int
    itemsets: int
    rules: int
    min_count: int
    """At level 1."""
    min_support: float | None
    min_confidence: float | None


def mine(
    runner: Runner,
    options: MiningOptions,
    transactions: int | None = None,
    *,
    min_size: int = 1,
    exclusive_pairs: bool = False,
    left_only_items: bool = False,
    confident_sets: bool = False,
    item_labels: bool = False,
    is_distinct: bool = False,
    screen: Callable[[], object] | None = None,
) -> Mined:
    """Mine `basket_items(basket, item)`. It is fastest where similar baskets have close keys.

    `transactions` includes the empty ones; None means that there are none. With no support or no
    confidence threshold in `options`, the co-occurrence paper's rule takes it from the data.

    - `exclusive_pairs`: the items of a row of `exclusive_pairs(item_a, item_b)` are never in one set.
    - `left_only_items`: the items in `left_only_items(item)` are never on the right of a rule.
    - `confident_sets`: under a shrinking denominator, a set also needs one confident rule (DQCPEA).
    - `item_labels`: items are keys, and `item_labels(item, label)` has their text.
    - `is_distinct`: `basket_items` is a table in which no item is repeated in a basket.
    - `screen` reads `wanted_baskets(node, basket)` and makes `passing(node)`. Only those sets are listed
      or give rules.
    """
    if exclusive_pairs and options.itemsets != "all":
        raise OptionError(f"--itemsets {options.itemsets} cannot mix items with their own groups; use all.")
    runner.distribute("basket_items")
    if is_distinct:
        runner.alias("basket_items", "entries")
    else:
        runner.table("mining/entries")
    filled = runner.table("mining/basket_sizes")
    transactions = filled if transactions is None else transactions
    runner.table("mining/item_counts")
    if not item_labels:
        runner.view("mining/own_labels", "item_labels")
    items, entries, highest_count = runner.row("mining/item_totals")
    _check_targets(runner, options)

    first_denominator = transactions if options.denominator == "fixed" else filled
    if options.min_support is not None:
        support = exact(options.min_support)
    else:
        support = Fraction(2 * entries, max(items * first_denominator, 1))
    min_count = options.min_count or least_count(support, first_denominator)
    frequent_items = runner.table("mining/items", min_count=min_count)
    runner.table("mining/excluded" if exclusive_pairs else "mining/nothing_excluded", "excluded")
    runner.table("mining/placed")
    runner.table("mining/pair_words")

    tree = Tree(runner, options.max_results, _max_surplus(options), _advice(options))
    max_size = options.max_size or UNLIMITED
    if options.denominator == "fixed":
        # Whether a set is closed shows one level above it.
        with runner.small_tables_in_parallel():
            apriori.search(tree, min_count, transactions, items, max_size + (options.itemsets != "all"))
        runner.alias("sets", "eligible_before")
    else:
        set_confidence = exact(options.min_confidence or 0) if confident_sets else None
        first_level = Level(items, frequent_items, filled)
        shrinking.search(tree, options.denominator, support, set_confidence, first_level, max_size)
        runner.table("mining/kept_sets", "eligible_before")

    if screen or options.list_transactions:
        _find_baskets(tree, min_size)
    if screen:
        screen()
        runner.table("mining/screened_sets", "eligible")
    else:
        runner.alias("eligible_before", "eligible")

    by_level = {"levels": len(tree.levels), "denominators": [level.denominator for level in tree.levels]}
    itemsets = _list_itemsets(tree, options, min_size, by_level)
    mined = Mined(
        tables={name: name for name in ("itemsets", "itemset_items", "levels")}
        | dict.fromkeys(("rules", "rule_items", "itemset_transactions", "rule_transactions")),
        summary=[],
        transactions=transactions,
        items=items,
        itemsets=itemsets,
        rules=0,
        min_count=min_count,
        min_support=None if options.min_count else float(support),
        min_confidence=options.min_confidence,
    )
    explanation = None
    if options.rules:
        if not left_only_items:
            runner.view("mining/no_left_only_items", "left_only_items")
        mined.rules, confidence = find_rules(tree, options, transactions)
        mined.min_confidence = float(confidence)
        runner.table("mining/counted_rules", **by_level)
        measure_rules(runner, transactions, items)
        mined.tables |= {"rules": "rules", "rule_items": "rule_items"}
        explanation = None if mined.rules else explain_no_rule(tree, options, transactions, confidence)
    if options.list_transactions:
        runner.view("mining/itemset_baskets")
        mined.tables["itemset_transactions"] = _list_transactions(runner, "itemset")
    if options.list_transactions and options.rules:
        runner.view("mining/rule_baskets")
        mined.tables["rule_transactions"] = _list_transactions(runner, "rule")

    mined.summary.append(_headline(options, mined))
    has_pair = len(tree.levels) > 1 and tree.levels[1].frequent > 0
    if not itemsets and min_size == 1 and not frequent_items:
        explanation = _lower_support(options, "item", highest_count, first_denominator)
    elif not has_pair and max_size > 1 and (min_size > 1 or options.rules):
        explanation = _explain_no_pair(runner, options, mined, first_denominator)
    mined.summary += [explanation] if explanation else []
    return mined


def _max_surplus(options: MiningOptions) -> int | None:
    """How far beyond the generators the search must go."""
    needs_all = options.itemsets == "all" or (options.rules and options.keep_redundant)
    if needs_all:
        return UNLIMITED if options.rules else None
    return min(options.max_consequent, UNLIMITED) if options.rules else 1


def _advice(options: MiningOptions) -> str:
    mends = []
    if options.itemsets == "all" and options.denominator == "fixed":
        mends.append("use --itemsets closed, which lists a crowd once")
    if options.rules and options.keep_redundant:
        mends.append("leave out --keep-redundant")
    mends += [f"raise --min-{'count' if options.min_count else 'support'}", "or set --max-size"]
    return f"To mend it, {', '.join(mends)}."


def _check_targets(runner: Runner, options: MiningOptions) -> None:
    known = Step("mining/known_target", "SELECT count(*) FROM item_labels WHERE label = $target")
    for target in options.target:
        if not runner.row(known, target=target)[0]:
            raise OptionError(f"--target: no transaction holds the item {target!r}.")


def _find_baskets(tree: Tree, min_size: int) -> None:
    """Make `wanted_baskets(node, basket)` for each generator. Every set shares its transactions with one."""
    runner = tree.runner
    runner.table("mining/wanted_generators", "wanted", min_size=min_size)
    runner.table("mining/generator_pairs", "wanted_words")
    for size in range(3, tree.size + 1):
        runner.append("mining/generator_children", "wanted_words", size=size)
    runner.table("mining/wanted_baskets")
    runner.drop("wanted_words")


def _list_itemsets(tree: Tree, options: MiningOptions, min_size: int, by_level: dict[str, object]) -> int:
    runner = tree.runner
    runner.view(
        "mining/all_listed" if options.itemsets == "all" else "mining/closed_listed",
        "listed",
        min_size=min_size,
        max_size=options.max_size or UNLIMITED,
        only_maximal=options.itemsets == "maximal",
    )
    runner.table("mining/numbered_itemsets")
    runner.table("mining/labels")
    found = runner.table("mining/itemsets", **by_level)
    runner.view("mining/itemset_items")
    candidates, frequent, _ = map(list, zip(*tree.levels, strict=True))
    runner.table("mining/levels", candidates=candidates, frequent=frequent, **by_level)
    return found


def _list_transactions(runner: Runner, owner: str) -> str:
    query = f"SELECT {owner}_id, basket AS transaction_id FROM {owner}_baskets ORDER BY 1, 2"
    runner.view(Step(f"mining/{owner}_transactions", query))
    return f"{owner}_transactions"


def _headline(options: MiningOptions, mined: Mined) -> str:
    kind = "frequent" if options.itemsets == "all" else options.itemsets
    threshold = f"count {mined.min_count:,}"
    if mined.min_support is not None:
        share = f"support {mined.min_support:.4g}"
        threshold = (
            f"{share} ({threshold})" if options.denominator == "fixed" else f"{options.denominator} {share}"
        )
    found = f"{counted(mined.itemsets, f'{kind} set')} at {threshold}"
    if options.rules:
        found += f", and {counted(mined.rules, 'rule')} at confidence {mined.min_confidence:.4g}"
        found += f" and lift {options.min_lift:g}" if options.min_lift else ""
    return f"Found {found}."


def _explain_no_pair(runner: Runner, options: MiningOptions, mined: Mined, denominator: int) -> str:
    (best_count,) = runner.row("mining/best_pair")
    if best_count >= mined.min_count:
        return "No pair is kept; lower the support or confidence threshold."
    return _lower_support(options, "pair", best_count, denominator)


def _lower_support(options: MiningOptions, what: str, best_count: int, denominator: int) -> str:
    if not best_count:
        return f"The input holds no {what} at all, so no threshold would give one."
    mend = f"--min-count {best_count}"
    if not options.min_count:
        mend = f"--min-support {rounded_down(best_count / denominator)}"
    return f"No {what} is that frequent. The highest count is {best_count:,}, so {mend} would give one."
