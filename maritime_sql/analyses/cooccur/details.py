"""When and where each set of ships met, and whether they were there at the same moment."""

from maritime_sql.analyses.cooccur.grid import Grid
from maritime_sql.engine.runner import Runner

_TOGETHER_S = 300


def add_details(runner: Runner, grid: Grid) -> None:
    """Make `details`, which is `itemsets` with more columns. It needs `slot_counts` and `cell_centres`."""
    for step in ("visits", "stays", "day_counts", "main_cells", "set_times"):
        runner.table(f"cooccur/{step}", together_s=_TOGETHER_S, **grid.values)
    _count_together(runner)
    runner.table("cooccur/details")
    runner.drop("visits", "stays", "shared_spans")


def _count_together(runner: Runner) -> None:
    """Narrow each instance's shared moments member by member. Few survive the first two."""
    member = 2
    runner.table("cooccur/first_overlaps", "shared_spans")
    runner.table("cooccur/together", member=member)
    while runner.table("cooccur/next_overlaps", "shared_spans", member=(member := member + 1)):
        runner.append("cooccur/together", "together", member=member)
