"""Selection, crossover and mutation, each on a whole population at once."""

import numpy as np
from numpy.random import Generator

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.space import Space, present

_LONGEST_NEWCOMER = 3


def random_antibodies(space: Space, number: int, rng: Generator, longest: int = _LONGEST_NEWCOMER) -> Array:
    genes = rng.integers(1, space.alleles + 1, (number, space.genes), dtype=np.uint8)
    return _shortened(genes, rng, longest)


def newcomers(space: Space, number: int, rng: Generator) -> Array:
    """Half at random, and half taken from coded records."""
    from_data = _shortened(space.sample_records(number // 2, rng), rng, _LONGEST_NEWCOMER)
    return np.concatenate([random_antibodies(space, number - number // 2, rng), from_data])


def select(fitness: Array, number: int, rng: Generator) -> Array:
    """Roulette wheel: the rows of parents, each drawn in proportion to its fitness."""
    odds = fitness + 1e-12
    return rng.permutation(np.repeat(np.arange(len(odds)), rng.multinomial(number, odds / odds.sum())))


def cross(mothers: Array, fathers: Array, rate: float, rng: Generator) -> Array:
    """Uniform crossover, for a share of the pairs. The other offspring are copies of their mothers."""
    crossed = np.flatnonzero(rng.random(len(mothers)) < rate)
    from_father = rng.integers(2, size=(len(crossed), mothers.shape[1]), dtype=np.bool_)
    offspring = mothers.copy()
    offspring[crossed] = np.where(from_father, fathers[crossed], mothers[crossed])
    return offspring


def mutate(space: Space, antibodies: Array, rate: float, rng: Generator) -> None:
    """A mutant gains an item, which replaces any other grade of its attribute; or loses one; or both."""
    mutants = np.flatnonzero(rng.random(len(antibodies)) < rate)
    kind = rng.random(len(mutants))
    losers, gainers = mutants[kind < 0.3], mutants[kind > 0.1]
    losers = losers[antibodies[losers].any(axis=1)]
    rows, genes = present(antibodies[losers])
    sizes = np.bincount(rows)
    antibodies[losers, genes[np.cumsum(sizes) - 1 - rng.integers(sizes)]] = 0
    items = rng.integers(len(space.gene_of), size=len(gainers))
    antibodies[gainers, space.gene_of[items]] = space.allele_of[items]


def _shortened(antibodies: Array, rng: Generator, longest: int) -> Array:
    """Keep a few genes of each row: a rule with every attribute in it would hold almost nowhere."""
    places = np.argsort(np.argsort(rng.random(antibodies.shape) + (antibodies == 0), axis=1), axis=1)
    short: Array = antibodies * (places <= rng.integers(longest, size=(len(antibodies), 1)))
    return short
