"""The immune genetic algorithm, numbered by the ten steps of the accident paper.

Steps 1 and 2, the parameters and the coding, are done before this.
"""

from typing import NamedTuple

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search import immunity, operators
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import distinct

CLONES = 20
"""Offspring for each antibody of the population."""
_AGEING = 0.5
"""The share of an antibody's priority that is left once it has had one offspring for each item."""


class Generation(NamedTuple):
    generation: int
    best_fitness: float
    mean_fitness: float
    entropy: float
    affinity: float
    refreshed: bool
    evaluations: int
    rules: int
    """The rules met so far that pass the thresholds, redundant ones included."""


class Evolution:
    """A population is an array of memory entries. An offspring too rare to be an entry dies at once."""

    def __init__(self, memory: Memory, config: SearchConfig, rng: np.random.Generator) -> None:
        self.memory, self.space, self.config, self.rng = memory, memory.space, config, rng
        self.priorities = np.zeros(0)
        """Each entry's fitness, lowered each time that it breeds."""
        self.best_fitness = 0.0

    def run(self) -> list[Generation]:
        config, memory = self.config, self.memory
        # Steps 3 and 4: the first population, half from the data, and its support, confidence and fitness.
        population = self._survivors(operators.newcomers(self.space, config.population, self.rng))
        history = [self._record(0, population, refreshed=False)]
        for generation in range(1, config.generations + 1):
            offspring = self._survivors(self._breed(population))
            # Steps 6 to 8: offspring that are too alike are joined by new antibodies.
            refreshed = self._affinity(offspring) >= config.affinity_threshold
            if refreshed:
                fresh = operators.newcomers(self.space, config.population, self.rng)
                offspring = distinct(offspring, self._survivors(fresh))
            population = self._next_population(offspring)
            history.append(self._record(generation, population, refreshed))
            # Step 10.
            has_converged = (
                generation >= config.patience and history[-1 - config.patience].rules == memory.rules_met
            )
            if has_converged or len(memory.entries) > config.max_results // 2:
                break
        return history

    def _breed(self, population: Array) -> Array:
        """Step 5: selection, crossover and mutation."""
        number = CLONES * self.config.population
        if not len(population):
            return operators.newcomers(self.space, number, self.rng)
        parents = self.memory.entries[population]
        self.priorities[population] *= _AGEING ** (CLONES / len(self.space.gene_of))
        mothers, fathers = parents["genes"][
            operators.select(parents["fitness"], 2 * number, self.rng)
        ].reshape(2, number, -1)
        offspring = operators.cross(mothers, fathers, self.config.crossover_rate, self.rng)
        operators.mutate(self.space, offspring, self.config.mutation_rate, self.rng)
        return offspring

    def _next_population(self, offspring: Array) -> Array:
        """Step 9: the highest polymerization fitness, among the best offspring and the best in memory."""
        priorities, size = self.priorities, self.config.population
        pool = distinct(offspring[_highest(priorities[offspring], size)], _highest(priorities, size))
        crowding = immunity.concentration(
            self._antibodies(pool), self.config.affinity_threshold, all_genes=self.config.paper
        )
        chosen: Array = pool[
            _highest(
                immunity.polymerization_fitness(priorities[pool], crowding, self.config.correction), size
            )
        ]
        return chosen

    def _survivors(self, antibodies: Array) -> Array:
        entries = self.memory.meet(antibodies)
        newest = self.memory.entries["fitness"][len(self.priorities) :]
        self.priorities = np.concatenate([self.priorities, newest])
        self.best_fitness = float(newest.max(initial=self.best_fitness))
        return distinct(entries[entries >= 0])

    def _antibodies(self, population: Array) -> Array:
        """The left side's genes, and the gene that names the right side."""
        entries = self.memory.entries
        return np.column_stack([entries["genes"][population], entries["right"][population] + 1])

    def _affinity(self, population: Array) -> float:
        return immunity.affinity(self._antibodies(population), all_genes=self.config.paper)

    def _record(self, generation: int, population: Array, refreshed: bool) -> Generation:
        fit = self.memory.entries["fitness"][population] if len(population) else np.zeros(1)
        entropy = immunity.entropy(self._antibodies(population), all_genes=self.config.paper)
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
