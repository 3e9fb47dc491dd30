"""The paper's measures of antibodies. A row is an antibody, a column a gene, and 0 an absent gene."""

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array
from maritime_sql.analyses.accidents.search.space import present

_STEEPNESS = 4
"""Below this, a common left side that says nothing is as fit as a rare one that says much."""


def fitness(count: Array, confidence: Array, min_count: int, min_confidence: Array) -> Array:
    """Rises with support and with confidence, from 0 towards 1. It is 1/4 at both thresholds."""
    sharp, needed = confidence**_STEEPNESS, min_confidence**_STEEPNESS
    fit: Array = count / (count + min_count) * sharp / np.maximum(sharp + needed, 1e-300)
    return fit


def entropy(antibodies: Array, *, all_genes: bool = False) -> float:
    """The mean Shannon entropy, in bits, of the genes that any of the antibodies has.

    >>> entropy(np.array([[1, 2, 0, 0], [1, 3, 1, 0]]))
    0.6666666666666666
    """
    genes = antibodies if all_genes else antibodies[:, antibodies.any(axis=0)]
    if not genes.size:
        return 0.0
    counts = np.bincount((genes + np.arange(genes.shape[1]) * (int(genes.max()) + 1)).ravel())
    shares = counts[counts > 0] / len(genes)
    return float((shares * np.log2(1 / shares)).sum() / genes.shape[1])


def affinity(antibodies: Array, *, all_genes: bool = False) -> float:
    """How alike a whole population is."""
    return 1 / (1 + entropy(antibodies, all_genes=all_genes))


def pair_affinities(antibodies: Array, *, all_genes: bool = False) -> Array:
    """The affinity of every two antibodies. Between two, a gene's entropy is 1 if they differ, else 0."""
    rows, genes = present(antibodies)
    values = antibodies[rows, genes] * np.int64(antibodies.shape[1]) + genes
    sizes = np.count_nonzero(antibodies, axis=1).astype(np.int16)
    either = sizes[:, None] + sizes - _shared(rows, genes, len(antibodies))
    differing = either - _shared(rows, values, len(antibodies))
    compared = antibodies.shape[1] if all_genes else np.maximum(either, 1)
    alike: Array = compared / (compared + differing).astype(np.float64)
    return alike


def concentration(antibodies: Array, threshold: float, *, all_genes: bool = False) -> Array:
    """For each antibody, the share of the population whose affinity with it is above the threshold."""
    alike = pair_affinities(antibodies, all_genes=all_genes) > threshold
    shares: Array = np.count_nonzero(alike, axis=1) / len(antibodies)
    return shares


def polymerization_fitness(fit: Array, concentrations: Array, correction: float) -> Array:
    held_back: Array = fit * np.exp(-correction * concentrations)
    return held_back


def _shared(rows: Array, traits: Array, antibodies: int) -> Array:
    """How many traits each two rows have in common."""
    numbers = np.unique(traits, return_inverse=True)[1]
    words = np.zeros((int(numbers.max(initial=0)) // 64 + 1, antibodies), np.uint64)
    np.bitwise_or.at(words, (numbers // 64, rows), np.uint64(1) << (numbers % 64).astype(np.uint64))
    shared = np.zeros((antibodies, antibodies), np.int16)
    for word in words:
        shared += np.bitwise_count(word[:, None] & word)
    return shared
