"""Apriori as the papers run it: each level drops transactions, and support is a share of those left.

The threshold then falls from level to level, so a kept set may have subsets that were not kept.
"""

from fractions import Fraction

from maritime_sql.engine.steps import Step
from maritime_sql.mining.thresholds import as_parameters, least_count
from maritime_sql.mining.tree import Level, Tree


def search(
    tree: Tree,
    denominator: str,
    support: Fraction,
    set_confidence: Fraction | None,
    first_level: Level,
    max_size: int,
) -> None:
    """Fill the tree with the kept sets and all their subsets; the table `kept` says which are which."""
    runner = tree.runner
    runner.table(Step("mining/kept_level", "SELECT [code] AS codes, count FROM items"))
    runner.table(_copy("kept_level"), "kept")
    tree.levels.append(first_level)
    while len(tree.levels) < max_size and (unions := runner.row("mining/pasted_bound")[0]):
        size = len(tree.levels) + 1
        # Each candidate is the union of at most this many pairs.
        if unions // (size * (size - 1) // 2) > tree.max_results:
            raise tree.refusal(f"Level {size} would paste {unions:,} pairs of sets")
        if not (candidates := runner.table("mining/pasted", "wanted")):
            break
        runner.table("mining/wanted_words")
        (left,) = runner.row(f"mining/{denominator}")
        kept = runner.table("mining/wanted_counts", "kept_level", min_count=least_count(support, left))
        if set_confidence is not None:
            _count_faces(tree, "kept_level", size - 1)
            kept = runner.table(
                "mining/confident_sets", "kept_level", **as_parameters("confidence", set_confidence)
            )
        runner.append(_copy("kept_level"), "kept")
        tree.levels.append(Level(candidates, kept, left))
        tree.size = size - 1
        tree.check_budget(sum(level.frequent for level in tree.levels))
    _plant_with_subsets(tree)


def _plant_with_subsets(tree: Tree) -> None:
    """Rules need the count of every left side, kept or not."""
    runner = tree.runner
    largest = sum(level.frequent > 0 for level in tree.levels)
    runner.table(Step("mining/known", "SELECT * FROM kept WHERE len(codes) = $size"), size=largest)
    for size in range(largest - 1, 1, -1):
        runner.table(Step("mining/larger", "SELECT * FROM known WHERE len(codes) = $size"), size=size + 1)
        _count_faces(tree, "larger", size)
        runner.append(_copy("wanted_counts"), "known")
        tree.check_budget(runner.count("known"))
    tree.plant()
    for size in range(2, largest + 1):
        runner.table("mining/known_level", "counted", size=size)
        tree.grow()


def _count_faces(tree: Tree, sets: str, face_size: int) -> None:
    """Count, into `wanted_counts`, the subsets of one item less and the kept sets of their size."""
    tree.runner.alias(sets, "in_hand")
    tree.runner.table("mining/faces")
    tree.runner.table("mining/wanted_faces", "wanted", size=face_size)
    tree.runner.table("mining/wanted_words")
    tree.runner.table("mining/wanted_counts", min_count=1)


def _copy(table: str) -> Step:
    return Step(f"mining/{table}", f"SELECT codes, count FROM {table}")
