"""A plain genetic algorithm and random search, on the product's own counting, memory and operators."""

import numpy as np

from maritime_sql.analyses.accidents.search import operators
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.memory import Memory

_PATIENCE = 200
"""A search that makes nothing new for this many rounds has converged, and cannot use its budget."""


def plain_genetic(memory: Memory, config: SearchConfig, chance: np.random.Generator, evaluations: int):
    """Offspring replace parents. No concentration, refresh, recall from memory or negative selection."""
    population = operators.random_antibodies(memory.space, config.population, chance)
    for _ in _rounds(memory, evaluations):
        entries = memory.meet(population, screen=False)
        fitness = np.zeros(len(entries))
        fitness[entries >= 0] = memory.entries["fitness"][entries[entries >= 0]]
        mothers, fathers = (population[operators.select(fitness, len(entries), chance)] for _ in range(2))
        population = operators.cross(mothers, fathers, config.crossover_rate, chance)
        operators.mutate(memory.space, population, config.mutation_rate, chance)


def random_search(memory: Memory, config: SearchConfig, chance: np.random.Generator, evaluations: int):
    """Left sides of one to five items, each length as likely as another."""
    for _ in _rounds(memory, evaluations):
        memory.meet(operators.random_antibodies(memory.space, config.population, chance, 5), screen=False)


def _rounds(memory: Memory, evaluations: int):
    idle = 0
    while memory.evaluations < evaluations and idle < _PATIENCE:
        before = memory.evaluations
        yield
        idle = idle + 1 if memory.evaluations == before else 0
