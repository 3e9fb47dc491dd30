"""Runs the genetic searches, and hands their rules and history to SQL."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.evolution import Evolution, Generation
from maritime_sql.analyses.accidents.search.extraction import extract_rules
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Space
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

_ITEMS = pyarrow.list_(pyarrow.string())
_RULES = pyarrow.schema(
    {"antecedent": _ITEMS, "consequent": _ITEMS}
    | dict.fromkeys(("count", "antecedent_count", "consequent_count"), "int64")
)
_TYPES = {int: "int64", float: "double", bool: "bool"}
_HISTORY = pyarrow.schema(
    {"run": "int64"} | {name: _TYPES[kind] for name, kind in Generation.__annotations__.items()}
)


class Searched(NamedTuple):
    rules: Table
    generations: Table
    evaluations: int
    """The number of left sides that were counted."""


def run_searches(runner: Runner, space: Space, config: SearchConfig) -> Searched:
    rules = [_RULES.empty_table()]
    history: list[dict[str, Any]] = []
    evaluations = 0
    is_wanted = config.method != "exact" and space.genes and len(space.rights)
    for run in range(1, config.runs + 1) if is_wanted else ():
        runner.progress.step = f"genetic search {run}"
        memory = Memory(space, config)
        generations = Evolution(memory, config, np.random.default_rng([config.seed, run])).run()
        history += [{"run": run, **generation._asdict()} for generation in generations]
        rules.append(rule_table(memory, *extract_rules(memory, config)))
        evaluations += memory.evaluations
    found = runner.from_arrow("genetic_rules", pyarrow.concat_tables(rules))
    return Searched(
        runner.query("found_rules", "SELECT *, 'iga' AS found_by FROM {found}", found=found),
        runner.from_arrow("generations", pyarrow.Table.from_pylist(history, _HISTORY)),
        evaluations,
    )


def rule_table(memory: Memory, entries: Array, rights: Array) -> pyarrow.Table:
    space, found = memory.space, memory.entries[entries]
    labels = pyarrow.array(space.labels, pyarrow.string())
    rows, items = space.items(found["genes"])
    places = np.arange(len(entries) + 1, dtype=np.int32)
    columns = [
        pyarrow.ListArray.from_arrays(np.searchsorted(rows, places).astype(np.int32), labels.take(items)),
        pyarrow.ListArray.from_arrays(places, labels.take(space.rights[rights])),
        found["joint"][places[:-1], rights],
        found["left"],
        space.right_counts[rights],
    ]
    return pyarrow.table(columns, schema=_RULES)
