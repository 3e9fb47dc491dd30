"""The paper's ten steps. Steps 1 and 2, the parameters and the coding, come before."""

from typing import NamedTuple

import numpy as np

from maritime_sql.analyses.accidents.search import immunity, operators
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Array, distinct
from maritime_sql.options.accidents import AccidentsOptions

CLONES = 20
"""Offspring for each antibody of the population."""
_AGEING = 0.5
"""What is left of an antibody's claim to breed once it has had one offspring for each item."""


class Generation(NamedTuple):
    generation: int
    best_fitness: float
    mean_fitness: float
    entropy: float
    affinity: float
    refreshed: bool
    evaluations: int
    rules: int
    """Met so far that pass the thresholds, redundant ones included."""


class Evolution:
    """A population is an array of memory cells. An offspring too rare to be a cell dies at once."""

    def __init__(self, memory: Memory, options: AccidentsOptions, chance: np.random.Generator) -> None:
        self.memory, self.space, self.options, self.chance = memory, memory.space, options, chance
        self.claims = np.zeros(0)
        """Each cell's fitness, less what it has lost by breeding."""
        self.best_fitness = 0.0

    def run(self) -> list[Generation]:
        options, memory = self.options, self.memory
        # Steps 3 and 4: the first population, half from the data, and its support, confidence and fitness.
        population = self._survivors(operators.newcomers(self.space, options.population, self.chance))
        history = [self._record(0, population, refreshed=False)]
        for generation in range(1, options.generations + 1):
            offspring = self._survivors(self._breed(population))
            # Steps 6 to 8: offspring that are too alike are joined by new antibodies.
            refreshed = self._affinity(offspring) >= options.affinity_threshold
            if refreshed:
                fresh = operators.newcomers(self.space, options.population, self.chance)
                offspring = distinct(offspring, self._survivors(fresh))
            population = self._next_population(offspring)
            history.append(self._record(generation, population, refreshed))
            # Step 10.
            is_stale = (
                generation >= options.patience and history[-1 - options.patience].rules == memory.rules_met
            )
            if is_stale or len(memory.cells) > options.max_results // 2:
                break
        return history

    def _breed(self, population: Array) -> Array:
        """Step 5: selection, crossover and mutation."""
        number = CLONES * self.options.population
        if not len(population):
            return operators.newcomers(self.space, number, self.chance)
        parents = self.memory.cells[population]
        self.claims[population] *= _AGEING ** (CLONES / len(self.space.gene_of))
        mothers, fathers = parents["genes"][
            operators.select(parents["fitness"], 2 * number, self.chance)
        ].reshape(2, number, -1)
        offspring = operators.cross(mothers, fathers, self.options.crossover_rate, self.chance)
        operators.mutate(self.space, offspring, self.options.mutation_rate, self.chance)
        return offspring

    def _next_population(self, offspring: Array) -> Array:
        """Step 9: the highest polymerization fitness, among the best offspring and the best in memory."""
        claims, size = self.claims, self.options.population
        pool = distinct(offspring[_highest(claims[offspring], size)], _highest(claims, size))
        crowding = immunity.concentration(
            self._antibodies(pool), self.options.affinity_threshold, all_genes=self.options.paper
        )
        chosen: Array = pool[
            _highest(immunity.polymerization_fitness(claims[pool], crowding, self.options.correction), size)
        ]
        return chosen

    def _survivors(self, antibodies: Array) -> Array:
        cells = self.memory.meet(antibodies)
        newest = self.memory.cells["fitness"][len(self.claims) :]
        self.claims = np.concatenate([self.claims, newest])
        self.best_fitness = float(newest.max(initial=self.best_fitness))
        return distinct(cells[cells >= 0])

    def _antibodies(self, population: Array) -> Array:
        """The left side's genes, and the gene that names the right side."""
        cells = self.memory.cells
        return np.column_stack([cells["genes"][population], cells["right"][population] + 1])

    def _affinity(self, population: Array) -> float:
        return immunity.affinity(self._antibodies(population), all_genes=self.options.paper)

    def _record(self, generation: int, population: Array, refreshed: bool) -> Generation:
        fit = self.memory.cells["fitness"][population] if len(population) else np.zeros(1)
        entropy = immunity.entropy(self._antibodies(population), all_genes=self.options.paper)
        counts = self.memory.evaluations, self.memory.rules_met
        return Generation(
            generation, self.best_fitness, float(fit.mean()), entropy, 1 / (1 + entropy), refreshed, *counts
        )


def _highest(values: Array, number: int) -> Array:
    """The places of the largest values. Ties go to the earliest, so that every processor picks the same."""
    if len(values) <= number:
        return np.arange(len(values))
    least = np.partition(values, -number)[-number]
    return np.concatenate([np.flatnonzero(values > least), np.flatnonzero(values == least)])[:number]
