"""Keeps what an analysis has worked out about each set, as that is the same at every threshold."""

from collections.abc import Callable
from itertools import count

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

_UNKNOWN = "SELECT sets.* FROM {sets} ANTI JOIN {known} ON sets.codes = known.codes"
_DESCRIBED = (
    "SELECT sets.*, known.* EXCLUDE (codes) FROM {sets} INNER JOIN {known} ON sets.codes = known.codes"
)


def describe_sets(
    runner: Runner,
    name: str,
    sets: Table,
    inputs: list[Table],
    config: object,
    describe: Callable[[Table], Table],
) -> Table:
    """`sets(codes, ...)` with further columns, which `describe` gives in one row per `codes` of its argument.

    A description may depend only on the codes, `inputs` and `config`. The store keeps descriptions in
    layers: each run reads the earlier layers, and adds one with the sets that they lack.
    """
    described, unknown = [], sets
    is_new = False

    def compute() -> dict[str, Table]:
        nonlocal is_new
        is_new = True
        return {"known": describe(unknown)}

    for layer in count():
        known = runner.reuse(name, inputs, (config, layer), compute).known
        known.fingerprint = None  # Which sets a layer holds depends on the runs that came before.
        described.append(
            runner.query("mining/described", _DESCRIBED, sets=unknown, known=known).materialize()
        )
        if is_new or described[-1].count() == unknown.count():
            break
        unknown = runner.query("mining/unknown", _UNKNOWN, sets=unknown, known=known).materialize()
    return runner.union(described)
