"""Frequent sets: the search for them, and the list of those that the user asked for."""

from fractions import Fraction
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import OptionError, option_name
from maritime_sql.mining.apriori import Apriori
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.thresholds import exact, least_count
from maritime_sql.mining.transactions import Transactions, pair_bitmaps
from maritime_sql.mining.tree import Tree


class FrequentSets(NamedTuple):
    """What a search found. `sql/mining/tree.sql` describes the rows."""

    transactions: Transactions
    tree: Tree
    sets: Table
    """Every set of the tree."""
    subsets: Table
    eligible: Table
    """The sets that may be listed and give rules. An analysis can narrow them by a test of its own."""
    pair_words: Table
    min_count: int
    """The threshold at level 1."""
    support: Fraction
    has_larger_sets: bool
    """Whether a search for all sets stopped at `max_size` while there were more."""

    @property
    def denominators(self) -> list[int]:
        return [level.denominator for level in self.tree.levels]


def find_sets(
    runner: Runner, transactions: Transactions, config: MiningConfig, exclusive_pairs: Table | None = None
) -> FrequentSets:
    """The items of a row of `exclusive_pairs(item_a, item_b)`, given by their text, are never in one set."""
    if exclusive_pairs and config.itemsets != "all":
        raise OptionError(
            f"{option_name('itemsets', config.itemsets)} cannot mix items with their own groups. "
            f"Use {option_name('itemsets', 'all')}."
        )
    _check_targets(runner, transactions, config)
    is_fixed = config.denominator == "fixed"
    denominator = transactions.total if is_fixed else transactions.n_filled
    if config.min_support is None:
        # The co-occurrence paper's threshold is twice the mean support of single items.
        support = Fraction(2 * transactions.n_entries, max(transactions.n_items * denominator, 1))
    else:
        support = exact(config.min_support)
    min_count = config.min_count or least_count(support, denominator)

    tree = Tree(runner, config, transactions, min_count)
    needs_rare_pairs = config.count_candidates or not is_fixed
    pairs = pair_bitmaps(runner, transactions, min_count, 1 if needs_rare_pairs else min_count)
    excluded = exclusive_pairs and runner.output(
        "mining/apriori",
        "excluded",
        exclusive_pairs=exclusive_pairs,
        items=transactions.items,
        min_count=min_count,
    )
    if is_fixed:
        with runner.small_tables_in_parallel():
            apriori = Apriori(tree, transactions, pairs, excluded, min_count)
            # Whether a set is closed shows one level above it.
            apriori.search(config.size_limit + (config.itemsets != "all"))
            has_larger = config.itemsets == "all" and apriori.has_larger_sets()
        eligible = runner.union(tree.sets)
    else:
        from maritime_sql.mining.shrinking import ShrinkingApriori

        shrinking = ShrinkingApriori(tree, transactions, pairs.pair_words, excluded, support)
        eligible, has_larger = shrinking.search(), shrinking.has_larger_sets()
    sets, subsets = runner.union(tree.sets), runner.union(tree.subsets)
    return FrequentSets(
        transactions, tree, sets, subsets, eligible, pairs.pair_words, min_count, support, has_larger
    )


def list_sets(runner: Runner, found: FrequentSets, config: MiningConfig) -> tuple[Outputs, bool]:
    """The outputs of `sql/mining/itemsets.sql`, and whether `max_size` hid larger sets."""
    closures, hid_larger_sets = _closures(runner, found, config), found.has_larger_sets
    if closures and config.max_size:
        (largest,) = runner.output("mining/itemsets", "largest_closure", closures=closures).row()
        hid_larger_sets = largest > config.max_size
    histograms = found.tree.count_histograms
    listed = runner.run(
        "mining/itemsets",
        *("labels", "numbered", "itemsets", "itemset_items", "levels"),
        *(["candidate_supports"] if histograms else []),
        eligible=found.eligible,
        closures=closures,
        items=found.transactions.items,
        count_histograms=runner.union(histograms) if histograms else None,
        rare_items=found.tree.rare_items,
        min_size=config.min_size,
        max_size=config.size_limit,
        candidates=[level.candidates for level in found.tree.levels],
        frequent=[level.frequent for level in found.tree.levels],
        denominators=found.denominators,
    )
    return listed, hid_larger_sets


def count_sets(runner: Runner, found: FrequentSets, config: MiningConfig) -> int:
    """How many sets `list_sets` would list."""
    sizes = {"min_size": config.min_size, "max_size": config.size_limit}
    closures = _closures(runner, found, config)
    return runner.output(
        "mining/itemsets", "numbered", eligible=found.eligible, closures=closures, **sizes
    ).count()


def _closures(runner: Runner, found: FrequentSets, config: MiningConfig) -> Table | None:
    if config.itemsets == "all":
        return None
    inputs = {"eligible": found.eligible, "subsets": found.subsets}
    return runner.output("mining/itemsets", "closures", **inputs, only_maximal=config.itemsets == "maximal")


def _check_targets(runner: Runner, transactions: Transactions, config: MiningConfig) -> None:
    sql = "SELECT label FROM {items} WHERE label = $target"
    for target in config.target:
        if not runner.query("mining/known_target", sql, items=transactions.items, target=target).rows():
            raise OptionError(f"{option_name('target')}: no transaction holds the item {target!r}.")
