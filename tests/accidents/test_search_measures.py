"""The immune measures on worked examples, and the operators."""

import math

import numpy as np
import pytest

from maritime_sql.analyses.accidents.search import immunity, operators
from maritime_sql.analyses.accidents.search.index import UNSEEN, Index
from maritime_sql.analyses.accidents.search.space import Space

FOUR = np.array([[1, 2, 0, 0], [1, 2, 0, 0], [1, 3, 1, 0], [1, 0, 0, 0]])


def test_entropy_is_the_mean_over_the_genes_present():
    by_gene = [0, 1.5, 0.75 * math.log2(4 / 3) + 0.25 * 2]
    assert immunity.entropy(FOUR) == pytest.approx(sum(by_gene) / 3)
    assert immunity.entropy(FOUR, all_genes=True) == pytest.approx(sum(by_gene) / 4)
    assert immunity.affinity(FOUR) == pytest.approx(1 / (1 + sum(by_gene) / 3))


def test_affinity_concentration_and_polymerization_fitness():
    assert immunity.pair_affinities(FOUR)[0] == pytest.approx([1, 1, 3 / 5, 2 / 3])
    assert immunity.pair_affinities(FOUR, all_genes=True)[0] == pytest.approx([1, 1, 2 / 3, 4 / 5])
    crowding = immunity.concentration(FOUR, 0.6)
    assert crowding.tolist() == [0.75, 0.75, 0.25, 0.75]
    held_back = immunity.polymerization_fitness(np.array([0.8, 0.8, 0.4, 0]), crowding, 2)
    assert held_back == pytest.approx([0.8 * math.exp(-1.5), 0.8 * math.exp(-1.5), 0.4 * math.exp(-0.5), 0])


@pytest.mark.parametrize("all_genes", [False, True])
def test_pair_affinity_is_the_affinity_of_a_population_of_two(all_genes):
    chance = np.random.default_rng(1)
    antibodies = chance.integers(4, size=(12, 150)) * (chance.random((12, 150)) < 0.3)
    expected = [
        [immunity.affinity(np.array([a, b]), all_genes=all_genes) for b in antibodies] for a in antibodies
    ]
    assert immunity.pair_affinities(antibodies, all_genes=all_genes) == pytest.approx(np.array(expected))


def test_fitness_rises_with_support_and_confidence():
    fit = immunity.fitness(np.array([[10], [30], [90]]), np.array([0.1, 0.4, 0.9]), 30, np.array(0.4))
    assert fit[1, 1] == pytest.approx(0.25)
    assert (np.diff(fit, axis=0) > 0).all() and (np.diff(fit, axis=1) > 0).all()


def one_record_space():
    """Five attributes of three levels, and a record that has the second level of each."""
    bitmaps = np.array([[0], [1], [0]] * 5 + [[1]], np.uint64)
    genes, clashes = np.repeat(np.arange(5), 3), np.zeros((16, 16), bool)
    return Space(list("abcdefghijklmnop"), bitmaps, np.array([1]), genes, np.array([15]), clashes, 1, 1)


def test_half_of_the_first_population_comes_from_the_data():
    at_random, from_data = np.split(operators.newcomers(one_record_space(), 200, np.random.default_rng(0)), 2)
    assert set(from_data.ravel()) == {0, 2} and set(at_random.ravel()) == {0, 1, 2, 3}
    assert from_data.any(axis=1).all()


def test_selection_crossover_and_mutation_follow_their_rates():
    chance = np.random.default_rng(0)
    assert np.bincount(operators.select(np.array([0, 1, 3.0]), 4000, chance)) == pytest.approx(
        [0, 1000, 3000], abs=90
    )
    offspring = operators.cross(np.ones((1000, 30), np.uint8), np.full((1000, 30), 2, np.uint8), 0.3, chance)
    assert np.mean(offspring.min(axis=1) != offspring.max(axis=1)) == pytest.approx(0.3, abs=0.05)
    parents = np.tile(np.array([1, 0, 0, 2, 0], np.uint8), (1000, 1))
    for rate, low, high in ((0, 0, 0), (0.5, 0.38, 0.52)):
        mutants = parents.copy()
        operators.mutate(one_record_space(), mutants, rate, chance)
        changes = (mutants != parents).sum(axis=1)
        assert low <= np.mean(changes > 0) <= high and changes.max() <= 2


def test_the_index_agrees_with_a_dict():
    chance, index = np.random.default_rng(0), Index(slots=4)
    keys = chance.permutation(np.arange(1, 3001, dtype=np.uint64) * np.uint64(64))
    for start in range(0, 2000, 250):
        index.add(keys[start : start + 250], np.arange(start, start + 250))
    assert index.find(keys).tolist() == [*range(2000), *[UNSEEN] * 1000]
