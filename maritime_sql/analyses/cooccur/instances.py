"""From fixes to instances: the ships seen in one cell in one time slot. No threshold plays a part here."""

from typing import NamedTuple

from maritime_sql.analyses.cooccur.grid import Grid
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.mining.transactions import INDEX_TABLES, Transactions, count_items

TOGETHER_S = 300
"""Ships are in an instance together if each has a fix there within one stretch of this length."""


class Instances(NamedTuple):
    transactions: Transactions
    """The instances as the rule engine takes them."""
    grid: Grid
    visits: Outputs
    """`spans`, `slot_totals` and `cell_centres`. Empty unless they were asked for."""


def find_instances(
    runner: Runner, fixes: Table, vessels: Table, grid: Grid, *, with_visits: bool, keep: bool
) -> Instances:
    """`keep` says that a store can keep the tables for later runs."""
    gridded = runner.run("cooccur/grid", "sightings", "labels", fixes=fixes, vessels=vessels, **grid.values)
    if not with_visits:
        return Instances(
            count_items(runner, gridded.sightings, None, gridded.labels, keep=keep), grid, Outputs()
        )

    def compute() -> dict[str, Table]:
        in_order = runner.output("cooccur/grid", "sorted_sightings", sightings=gridded.sightings.distribute())
        indexed = runner.run(
            "mining/transactions", "entries", *INDEX_TABLES, sorted_rows=in_order, labels=gridded.labels
        )
        values = grid.values | {"together_s": TOGETHER_S}
        visits = runner.run(
            "cooccur/visits", "spans", "slot_totals", sorted_sightings=in_order, **indexed, **values
        )
        del indexed["entries"]
        return {**indexed, **visits, "cell_centres": cell_centres(runner, indexed.shared, grid)}

    kept = runner.reuse("instances", list(gridded.values()), (grid.values, TOGETHER_S), compute)
    return Instances(Transactions(runner, gridded.sightings, kept, None, keep), grid, kept)


def cell_centres(runner: Runner, shared: Table, grid: Grid) -> Table:
    return runner.output("cooccur/grid", "cell_centres", shared=shared, **grid.values)
