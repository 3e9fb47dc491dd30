"""NiaARM, with its documented differential evolution, on the coded records for a fixed time."""

import time

import pandas
from niaarm import Dataset, NiaARM
from niapy.algorithms.basic import DifferentialEvolution
from niapy.task import OptimizationType, Task


class TimedTask(Task):
    def __init__(self, problem: NiaARM, seconds: float) -> None:
        super().__init__(problem, optimization_type=OptimizationType.MAXIMIZATION)
        self.ends_s = time.perf_counter() + seconds

    def stopping_condition(self) -> bool:
        return time.perf_counter() > self.ends_s


def coded_frame(record_items: pandas.DataFrame) -> pandas.DataFrame:
    """One categorical column an attribute, whose values are the items."""
    cells = record_items.assign(attribute=record_items["item"].str.split("=").str[0])
    return (
        cells.pivot(index="accident_id", columns="attribute", values="item").fillna("absent").astype(object)
    )


def search(
    frame: pandas.DataFrame, seconds: float, seed: int
) -> tuple[set[tuple[tuple[str, ...], str]], int]:
    """Its rules and evaluations. To be generous, a rule counts with any of its items on the right."""
    data = Dataset(frame.copy())
    problem = NiaARM(data.dimension, data.features, data.transactions, ("support", "confidence"))
    task = TimedTask(problem, seconds)
    DifferentialEvolution(
        population_size=50, differential_weight=0.5, crossover_probability=0.9, seed=seed
    ).run(task)
    rules = set()
    for rule in problem.rules:
        items = {feature.categories[0] for feature in (*rule.antecedent, *rule.consequent)} - {"absent"}
        rules |= {(tuple(sorted(items - {right})), right) for right in items}
    return rules, task.evals
