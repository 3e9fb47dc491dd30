"""Tests rules against accidents whose causes are shuffled and then coded like the real ones.

A grade is relative to the accident's other factors, so the coding alone ties grades together. The shuffled
accidents show by how much.
"""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.arrays import Array, arrays_of
from maritime_sql.analyses.accidents.bitmaps import blocks_by_severity, fetch_bitmaps
from maritime_sql.analyses.accidents.coding import Coding
from maritime_sql.analyses.accidents.patterns import Patterns, find_patterns
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

_WANTED_RECORDS = 30_000
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 2, 100
_FIRST_ROUNDS, _ROUNDS_BETWEEN = 20, 3
_COUNTS = ("count", "antecedent_count", "consequent_count")
_TESTS = pyarrow.schema(
    {"rule_id": "int64", "chance_lift": "double", "chance_odds_ratio": "double", "p_value": "double"}
)


def compare_with_shuffles(
    runner: Runner,
    rules: pyarrow.Table,
    patterns: Patterns,
    coding: Coding,
    labels: Sequence[str],
    records: int,
    seed: int,
) -> tuple[Table, int]:
    """For each rule, its lift and odds ratio by chance and its p-value; and the number of shuffles."""
    if not len(rules):
        return runner.from_arrow("shuffle_tests", _TESTS.empty_table()), 0
    shuffles = min(max(math.ceil(_WANTED_RECORDS / records), _FEWEST_SHUFFLES), _MOST_SHUFFLES)
    shuffled = _shuffled_patterns(runner, patterns, records, shuffles, np.random.default_rng(seed))
    items = coding.run(runner, shuffled, "pattern_items", drawn_weights=coding.drawn_weights(runner))
    blocks = blocks_by_severity(runner, shuffled.patterns)
    counts = fetch_bitmaps(runner, blocks, items.pattern_items, labels).count_rules(rules)
    both, left, right = (each.sum(axis=1, dtype=np.float64) for each in counts)

    by_chance = contingency(both, left, right, shuffles * records) + 0.5
    odds_ratios = by_chance[0] * by_chance[3] / (by_chance[1] * by_chance[2])
    count, left_count, right_count = (rules[name].to_numpy() for name in _COUNTS)
    observed = contingency(count, left_count, right_count, records)
    p_values = upper_tail(observed, odds_ratios, (1 / by_chance).sum(axis=0))
    lifts = pyarrow.array(both * shuffles * records / np.maximum(left * right, 1), mask=left * right == 0)
    tests = pyarrow.table([rules["rule_id"], lifts, odds_ratios, p_values], schema=_TESTS)
    return runner.from_arrow("shuffle_tests", tests), shuffles


def contingency(both: Array, left: Array, right: Array, records: "Array | int") -> Array:
    """Four rows: the accidents with both sides of a rule, only its left, only its right, and neither."""
    return np.array([both, left - both, right - both, records - left - right + both], np.float64)


def upper_tail(observed: Array, odds_ratios: Array, log_odds_variances: Array) -> Array:
    """The probability of so many accidents with both sides, if each odds ratio is the true one.

    This is the signed likelihood-ratio test with a continuity correction. The odds ratios are estimates, so
    their variances are added to those of the observed tables.
    """
    left, right, records = observed[0] + observed[1], observed[0] + observed[2], observed.sum(axis=0)
    # The expected count is the root of a quadratic, written so that it is stable at an odds ratio of 1.
    linear, constant = records + (odds_ratios - 1) * (left + right), odds_ratios * left * right
    root = np.sqrt(np.maximum(linear**2 + 4 * (1 - odds_ratios) * constant, 0))
    expected = np.maximum(contingency(2 * constant / (linear + root), left, right, records), 1e-9)
    corrected = np.maximum(contingency(observed[0] - 0.5, left, right, records), 1e-9)
    deviance = np.maximum(2 * (corrected * np.log(corrected / expected)).sum(axis=0), 0)
    inflation = 1 + log_odds_variances / (1 / expected).sum(axis=0)
    z_scores = np.sign(corrected[0] - expected[0]) * np.sqrt(deviance / inflation)
    return np.array([math.erfc(z / math.sqrt(2)) / 2 for z in z_scores])


def trade_causes(record_of: Array, causes: Array, rounds: int, rng: np.random.Generator) -> Array:
    """The Curveball algorithm: random pairs of accidents deal out anew the causes that only one of them has.

    The arrays have one entry per cause of an accident. Each accident keeps its number of causes, and each
    cause its number of accidents.
    """
    causes = causes.copy()
    for _ in range(rounds):
        pair_of = (rng.permutation(record_of.max() + 1) // 2)[record_of]
        keys = pair_of * (causes.max() + 1) + causes
        order = np.argsort(keys)
        is_repeat = np.flatnonzero(np.diff(keys[order]) == 0)
        free = np.delete(order, np.concatenate([is_repeat, is_repeat + 1]))
        dealt = np.argsort(pair_of[free] << 32 | rng.permutation(len(free)))
        causes[free] = causes[free[dealt]]
    return causes


def _shuffled_patterns(
    runner: Runner, patterns: Patterns, records: int, shuffles: int, rng: np.random.Generator
) -> Patterns:
    """The patterns of several shuffles together. The accidents with no cause take no part in the trading."""
    listed = runner.output("accidents/patterns", "mined_causes", **patterns._asdict())
    record_of, cause_names = arrays_of(listed)
    names = pyarrow.array(cause_names).dictionary_encode()
    states = [trade_causes(record_of, names.indices.to_numpy(), _FIRST_ROUNDS, rng)]
    while len(states) < shuffles:
        states.append(trade_causes(record_of, states[-1], _ROUNDS_BETWEEN, rng))
    ids = (np.arange(shuffles)[:, None] * records + record_of).ravel()
    causes = pyarrow.table({"accident_id": ids, "cause": names.dictionary.take(np.concatenate(states))})
    numbered = "SELECT range AS accident_id, CAST(NULL AS INTEGER) AS severity FROM range($records)"
    return find_patterns(
        runner,
        runner.query("shuffled_records", numbered, records=shuffles * records),
        runner.from_arrow("shuffled_causes", causes),
        has_severity=False,
    )
