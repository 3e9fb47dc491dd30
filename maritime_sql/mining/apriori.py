"""Apriori with a fixed denominator: each level is a self-join of the bitmaps of the level before."""

import math

from maritime_sql.mining.tree import UNLIMITED, Level, Tree

_WIDEST_WORDS = 16
_BATCH_CANDIDATES = 4_000_000
"""Bounds the memory of one join, and how far a level can overshoot the budget."""


def search(tree: Tree, min_count: int, transactions: int, items: int, max_size: int) -> None:
    runner = tree.runner
    frequent = tree.plant()
    tree.levels.append(Level(items, frequent, transactions))
    if frequent < 2 or max_size < 2:
        return
    tree.check_budget(runner.table("mining/frequent_pairs", "counted", min_count=min_count))
    (pair_words,) = runner.row("mining/pair_width")
    tree.levels.append(Level(math.comb(frequent, 2), tree.grow(), transactions))
    width = min(math.ceil(pair_words), _WIDEST_WORDS)
    while tree.size < max_size and runner.table("mining/families"):
        from maritime_sql.mining import level_sql

        candidates, most_children = runner.row("mining/family_totals")
        if tree.max_surplus in (None, UNLIMITED):
            _refuse_certain_explosion(tree, most_children, min_count, max_size)
        runner.table((level_sql.packed_pairs if tree.size == 2 else level_sql.next_bitmaps)(width), "bitmaps")
        joined = level_sql.joined_level(width)
        batches = math.ceil(candidates / _BATCH_CANDIDATES)
        found = 0
        for batch in range(batches):
            add = runner.append if batch else runner.table
            found += add(joined, "counted", min_count=min_count, batch=batch, batches=batches)
            tree.check_budget(found)
        tree.levels.append(Level(candidates, tree.grow(), transactions))
    runner.drop("bitmaps", "counted", "new_links")


def _refuse_certain_explosion(tree: Tree, most_children: int, min_count: int, max_size: int) -> None:
    """Stop now if one crowd of items alone has more subsets than the budget allows."""

    def explodes(joiners: int) -> bool:
        most_added = min(joiners, max_size - tree.size + 1, 64)
        return sum(math.comb(joiners, added) for added in range(1, most_added + 1)) > tree.max_results

    # An exclusive pair could split the crowd.
    if explodes(most_children) and not tree.runner.count("excluded"):
        for joiners, label in tree.runner.rows("mining/certain_crowd", min_count=min_count):
            if explodes(joiners):
                crowd = f"{label} and {joiners + tree.size - 2} others"
                raise tree.refusal(f"{crowd} are frequent together, so each of their subsets is too")
