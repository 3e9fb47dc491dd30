"""Run the searches, and hand their rules and history to SQL."""

from typing import Any

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.search.evolution import Evolution, Generation
from maritime_sql.analyses.accidents.search.harvest import harvest
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Array, Space
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.options.accidents import AccidentsOptions

_ITEMS = pyarrow.list_(pyarrow.string())
_RULES = pyarrow.schema(
    {"antecedent": _ITEMS, "consequent": _ITEMS}
    | dict.fromkeys(("count", "antecedent_count", "consequent_count"), "int64")
)
_TYPES = {int: "int64", float: "double", bool: "bool"}
_HISTORY = pyarrow.schema(
    {"run": "int64"} | {name: _TYPES[kind] for name, kind in Generation.__annotations__.items()}
)


def run_searches(runner: Runner, space: Space, options: AccidentsOptions) -> int:
    """Make `found_rules` and `generations`, and return the number of left sides counted."""
    rules = [_RULES.empty_table()]
    history: list[dict[str, Any]] = []
    evaluations = 0
    is_wanted = options.method != "exact" and space.genes and len(space.rights)
    for run in range(1, options.runs + 1) if is_wanted else ():
        runner.progress.step = f"genetic search {run}"
        memory = Memory(space, options)
        generations = Evolution(memory, options, np.random.default_rng([options.seed, run])).run()
        history += [{"run": run, **generation._asdict()} for generation in generations]
        rules.append(rule_table(memory, *harvest(memory, options)))
        evaluations += memory.evaluations
    runner.register("searched_rules", pyarrow.concat_tables(rules))
    runner.table(Step("accidents/found_rules", "SELECT *, 'iga' AS found_by FROM searched_rules"))
    runner.register("history", pyarrow.Table.from_pylist(history, _HISTORY))
    runner.table(Step("accidents/generations", "SELECT * FROM history"))
    return evaluations


def rule_table(memory: Memory, cells: Array, rights: Array) -> pyarrow.Table:
    space, found = memory.space, memory.cells[cells]
    labels = pyarrow.array(space.labels, pyarrow.string())
    rows, items = space.items(found["genes"])
    places = np.arange(len(cells) + 1, dtype=np.int32)
    columns = [
        pyarrow.ListArray.from_arrays(np.searchsorted(rows, places).astype(np.int32), labels.take(items)),
        pyarrow.ListArray.from_arrays(places, labels.take(space.rights[rights])),
        found["joint"][places[:-1], rights],
        found["left"],
        space.right_counts[rights],
    ]
    return pyarrow.table(columns, schema=_RULES)
