"""Selection, crossover and mutation, each on a whole population at once."""

import numpy as np
from numpy.random import Generator

from maritime_sql.analyses.accidents.search.space import Array, Space, present

_LONGEST_NEWCOMER = 3


def random_antibodies(
    space: Space, number: int, chance: Generator, longest: int = _LONGEST_NEWCOMER
) -> Array:
    genes = chance.integers(1, space.alleles + 1, (number, space.genes), dtype=np.uint8)
    return _shortened(genes, chance, longest)


def newcomers(space: Space, number: int, chance: Generator) -> Array:
    """Half at random, and half taken from coded records."""
    from_data = _shortened(space.sample_records(number // 2, chance), chance, _LONGEST_NEWCOMER)
    return np.concatenate([random_antibodies(space, number - number // 2, chance), from_data])


def select(fitness: Array, number: int, chance: Generator) -> Array:
    """Roulette wheel: the rows of parents, each drawn in proportion to its fitness."""
    odds = fitness + 1e-12
    return chance.permutation(np.repeat(np.arange(len(odds)), chance.multinomial(number, odds / odds.sum())))


def cross(mothers: Array, fathers: Array, rate: float, chance: Generator) -> Array:
    """Uniform crossover, for a share of the pairs. The other offspring are copies of their mothers."""
    crossed = np.flatnonzero(chance.random(len(mothers)) < rate)
    from_father = chance.integers(2, size=(len(crossed), mothers.shape[1]), dtype=np.bool_)
    offspring = mothers.copy()
    offspring[crossed] = np.where(from_father, fathers[crossed], mothers[crossed])
    return offspring


def mutate(space: Space, antibodies: Array, rate: float, chance: Generator) -> None:
    """A mutant gains an item, which replaces any other level of its attribute; or loses one; or both."""
    mutants = np.flatnonzero(chance.random(len(antibodies)) < rate)
    kind = chance.random(len(mutants))
    losers, gainers = mutants[kind < 0.3], mutants[kind > 0.1]
    losers = losers[antibodies[losers].any(axis=1)]
    rows, genes = present(antibodies[losers])
    sizes = np.bincount(rows)
    antibodies[losers, genes[np.cumsum(sizes) - 1 - chance.integers(sizes)]] = 0
    items = chance.integers(len(space.gene_of), size=len(gainers))
    antibodies[gainers, space.gene_of[items]] = space.allele_of[items]


def _shortened(antibodies: Array, chance: Generator, longest: int) -> Array:
    """Keep a few genes of each row: a rule with every attribute in it would hold almost nowhere."""
    places = np.argsort(np.argsort(chance.random(antibodies.shape) + (antibodies == 0), axis=1), axis=1)
    short: Array = antibodies * (places <= chance.integers(longest, size=(len(antibodies), 1)))
    return short
