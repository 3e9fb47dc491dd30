"""A key rule beats chance as the data was coded, and the ranking's intervals include sampling error."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pyarrow
import pytest

from maritime_sql import accidents
from maritime_sql.analyses.accidents.shuffling import contingency, trade_causes, upper_tail

TIERS = {
    "unsafe acts": ["decision errors", "skill based errors", "perceptual errors", "routine violations"],
    "preconditions": [
        "physical environment",
        "communications",
        "personal readiness",
        "adverse mental states",
    ],
    "supervision": ["inadequate supervision", "planned inappropriate operations", "supervisory violations"],
    "organization": ["organizational climate", "organizational process", "resource management"],
}
QUICK = {"method": "exact", "perturbations": 0}


def independent_causes(rng, records):
    return {cause: rng.random(records) < rng.uniform(0.2, 0.4) for tier in TIERS.values() for cause in tier}


def key_rules(result):
    return result.rules.filter("is_key").select("antecedent, consequent[1]").fetchall()


@pytest.mark.slow
def test_rules_that_the_coding_makes_are_not_key_rules():
    result = accidents(pyarrow.table(independent_causes(np.random.default_rng(0), 3000)), **QUICK)
    strong = result.rules.filter("level = 'factor' AND count >= 100").select("lift, chance_lift").fetchall()
    assert len(strong) > 5 and all(lift == pytest.approx(by_chance, rel=0.2) for lift, by_chance in strong)
    assert not key_rules(result) and not result.rules.filter("p_adjusted < 0.05").fetchall()
    assert "None is a key rule" in result.run.conclusion and "none is a key rule" in repr(result)


@pytest.mark.slow
def test_at_most_one_run_in_twenty_finds_a_key_rule_in_noise():
    tables = (pyarrow.table(independent_causes(np.random.default_rng(seed), 700)) for seed in range(20))
    assert sum(bool(key_rules(accidents(table, **QUICK))) for table in tables) <= 1


def test_accidents_with_no_cause_count_in_the_shuffles_where_grade_zero_is_an_item():
    causes = independent_causes(np.random.default_rng(0), 1000)
    table = pyarrow.table({cause: values & (np.arange(1000) % 2 == 0) for cause, values in causes.items()})
    rules = accidents(table, paper=True, min_support=0.02, min_confidence=0, max_size=2, **QUICK).rules
    lifts = rules.filter("consequent[1] LIKE '%=0' AND count >= 35").select("lift, chance_lift").fetchall()
    assert lifts and all(lift == pytest.approx(by_chance, rel=0.35) for lift, by_chance in lifts)


@pytest.mark.slow
def test_a_rule_planted_between_two_factors_is_found():
    rng = np.random.default_rng(1)
    causes = independent_causes(rng, 1000)
    planted = rng.random(1000) < 0.15
    for tier, names in TIERS.items():
        for name in names:
            causes[name][planted] = tier in ("supervision", "organization")
    result = accidents(pyarrow.table(causes), level="factor", min_lift=1.2, **QUICK)
    assert (["supervision=3"], "organization=3") in key_rules(result)


def test_trading_keeps_both_margins_and_reaches_every_table_equally_often():
    record_of, rng = np.array([0, 0, 1, 1, 2]), np.random.default_rng(0)
    causes, seen = np.array([0, 1, 0, 2, 1]), Counter()
    for _ in range(1500):
        causes = trade_causes(record_of, causes, 6, rng)
        seen[tuple(tuple(sorted(causes[record_of == record])) for record in range(3))] += 1
    pairs = list(combinations(range(3), 2))
    every = [
        (a, b, (c,)) for a in pairs for b in pairs for c in range(3) if sorted((*a, *b, c)) == [0, 0, 1, 1, 2]
    ]
    assert seen.keys() == set(every)
    assert list(seen.values()) == pytest.approx([1500 / len(every)] * len(every), rel=0.2)


@pytest.mark.parametrize(("both", "odds_ratio"), [(45, 1), (60, 1), (60, 2.5), (80, 2.5), (40, 3), (30, 0.3)])
def test_the_p_value_is_that_of_fishers_noncentral_distribution(both, odds_ratio):
    left, right, records = 110, 150, 700
    ways = [
        math.comb(right, n) * math.comb(records - right, left - n) * odds_ratio**n for n in range(left + 1)
    ]
    observed = contingency(np.array([both]), np.array([left]), np.array([right]), records)
    (found,) = upper_tail(observed, np.array([odds_ratio], float), np.zeros(1))
    assert found == pytest.approx(sum(ways[both:]) / sum(ways), rel=0.25)


@pytest.mark.slow
def test_the_rankings_intervals_match_the_sampling_error_of_a_share():
    def interval(records):
        table = pyarrow.table(
            {"fog": [n % 5 < 2 for n in range(records)], "ice": [True, False] * (records // 2)}
        )
        ranking = accidents(table, method="exact", perturbations=1000).ranking.filter("factor = 'fog'")
        return ranking.select("mean_level_low, mean_level_high, rank_low, rank_high").fetchall()[0]

    for records, ranks in ((100, (1, 2)), (2500, (2, 2))):
        margin = 1.645 * math.sqrt(0.4 * 0.6 / records)
        low, high, *found_ranks = interval(records)
        assert (0.4 - low, high - 0.4) == pytest.approx((margin, margin), rel=0.2)
        assert tuple(found_ranks) == ranks
