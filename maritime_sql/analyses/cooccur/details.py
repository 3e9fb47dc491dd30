"""When and where each set of ships met, and whether they were there at the same moment."""

from itertools import count

from maritime_sql.analyses.cooccur.grid import Grid
from maritime_sql.engine.runner import Runner

_TOGETHER_S = 300


def add_details(runner: Runner, grid: Grid) -> None:
    """Make `details`, which is `itemsets` with more columns.

    It needs `visits`, `slot_counts` and `cell_centres`.
    """
    for step in ("stays", "day_counts", "main_cells", "set_times"):
        runner.table(f"cooccur/{step}", together_s=_TOGETHER_S, **grid.values)
    _count_together(runner)
    runner.table("cooccur/details")
    runner.drop("visits", "stays", "prefixes", "shared_spans")


def _count_together(runner: Runner) -> None:
    """Narrow each instance's shared moments member by member, once for all sets that start alike."""
    runner.table("cooccur/first_prefixes", "prefixes")
    runner.table("cooccur/first_overlaps", "shared_spans")
    for member in count(2):
        runner.table("cooccur/next_prefixes", "prefixes", member=member)
        spans = runner.table("cooccur/next_overlaps", "shared_spans")
        (runner.table if member == 2 else runner.append)("cooccur/together", "together", member=member)
        if not spans:
            return
