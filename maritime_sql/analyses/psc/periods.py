"""Counts sets and rules within each period, whether or not they are frequent there."""

from fractions import Fraction

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import BudgetError, option_name
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.thresholds import as_parameters

_MOST_PERIODS = 1000


def rules_by_period(
    runner: Runner,
    rules: Table,
    baskets: Table,
    labels: Table,
    periods: Table,
    setting: MiningConfig,
    inspections: int,
) -> Outputs:
    """`rule_periods` and `stability`."""
    sets = runner.output("psc/stability", "rule_sets", rules=rules)
    counted = count_sets(runner, sets, baskets, labels, periods)
    support = (
        Fraction(setting.min_count or 0, inspections) if setting.min_support is None else setting.min_support
    )
    return runner.run(
        "psc/stability",
        "rule_periods",
        "stability",
        rules=rules,
        **counted,
        **as_parameters("support", support),
        **as_parameters("confidence", setting.min_confidence or 0),
        **as_parameters("lift", min(setting.min_lift, inspections + 1)),
    )


def count_sets(runner: Runner, sets: Table, baskets: Table, labels: Table, periods: Table) -> Outputs:
    """`period_sizes`, and `set_counts(items, position, count)` for `sets(items)`, where they occur."""
    period_sizes = runner.output("psc/stability", "period_sizes", periods=periods)
    if period_sizes.count() > _MOST_PERIODS:
        raise BudgetError(
            f"{option_name('stability')} would have {period_sizes.count():,} periods, and the limit is "
            f"{_MOST_PERIODS:,}. Use year, quarter or month."
        )
    prepared = runner.run(
        "psc/stability",
        *("bitmaps", "numbered_sets", "set_sizes"),
        sets=sets,
        baskets=baskets,
        labels=labels,
        periods=periods,
        period_sizes=period_sizes,
    )
    sizes = [size for (size,) in prepared.set_sizes.rows()] or [1]
    counts = [runner.query("psc/set_counts", _self_join(size), portable=False, **prepared) for size in sizes]
    return Outputs(period_sizes=period_sizes, set_counts=runner.union(counts).materialize())


def _self_join(size: int) -> str:
    """SQL that counts the sets of one size, by joining the bitmaps of their items."""
    joins = "".join(
        f"    INNER JOIN {{bitmaps}} AS b{k} ON s.item_nos[{k}] = b{k}.item AND b1.block = b{k}.block\n"
        for k in range(2, size + 1)
    )
    common = " & ".join(f"b{k}.bits" for k in range(1, size + 1))
    return (
        "SELECT s.items, c.position, c.count\nFROM (\n"
        f"    SELECT s.set_no, b1.position, CAST(sum(bit_count({common})) AS BIGINT) AS count\n"
        "    FROM {numbered_sets} AS s\n"
        f"    INNER JOIN {{bitmaps}} AS b1 ON s.item_nos[1] = b1.item\n{joins}"
        f"    WHERE len(s.item_nos) = {size}\n    GROUP BY s.set_no, b1.position\n"
        ") AS c\nINNER JOIN {numbered_sets} AS s ON c.set_no = s.set_no"
    )
