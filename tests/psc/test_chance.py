"""Rules against shuffled data, over time, and as the edges of a network."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from maritime_sql import OptionError, psc_rules

CODES = ["01214", "01220", "07105", "07199", "10111", "10116", "11101", "14104"]


def worn_ships(seed, count=6000):
    """Ships differ greatly in their number of deficiencies, but no code has anything to do with another."""
    chance = np.random.default_rng(seed)
    sizes = chance.poisson(chance.gamma(0.7, 3, count))
    shares = np.arange(1, len(CODES) + 1)
    return [list(chance.choice(CODES, size, p=shares / shares.sum())) for size in sizes]


def table_of(baskets, **columns):
    return pa.table({"id": range(len(baskets)), "codes": [";".join(basket) for basket in baskets], **columns})


def count(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


@pytest.mark.parametrize("seed", range(3))
def test_wear_alone_gives_lift_but_beats_no_chance(seed):
    result = psc_rules(table_of(worn_ships(seed)), level="code", max_size=3)
    rules = result.rules.select("lift, shuffled_lift, p_adjusted, beats_chance").fetchall()
    lift, shuffled, p_adjusted, beats = map(np.array, zip(*rules, strict=True))
    assert (p_adjusted < 0.05).sum() > 50
    assert np.median(lift / shuffled) == pytest.approx(1, abs=0.02)
    assert not beats.any()
    assert "No rule beats chance" in " ".join(result.summary)


def test_a_planted_rule_beats_chance_and_is_printed_first():
    chance, baskets = random.Random(0), worn_ships(0)
    baskets = [[*each, "15109"] if "01214" in each and chance.random() < 0.6 else each for each in baskets]
    result = psc_rules(table_of(baskets), level="code", max_size=2)
    beating = result.rules.filter("beats_chance").select("list_sort(antecedent || consequent)").fetchall()
    assert {tuple(items) for (items,) in beating} == {("01214", "15109")}
    ((title, printed),) = result.previews()
    excess = [value for (value,) in printed.select("excess").fetchall()]
    assert "by excess" in title
    assert excess == sorted(excess, reverse=True)
    assert "15109" in " ".join(printed.select("where_found, also_found").fetchall()[0])


@pytest.mark.parametrize(
    "options", [{}, {"itemsets": "maximal"}, {"max_consequent": 2}, {"denominator": "touching"}]
)
def test_an_edge_has_the_figures_of_its_own_pair(options):
    # Only both of the first two together bring the third.
    baskets = [["01214", "07105", "15109"]] * 20 + [["01214"], ["07105"], ["15109"], []] * 30
    settings = {"level": "code", "min_confidence": 0.6, "min_support": 0.1} | options
    if "max_consequent" in options:
        settings["min_confidence"] = 0.4
    edges = psc_rules(table_of(baskets), **settings).network
    assert len(edges.fetchall()) == 6
    assert set(edges.select("count, support, confidence, round(lift, 9)").fetchall()) == {
        (20, 20 / 140, 0.4, 1.12)
    }
    if "max_consequent" not in options:
        assert set(edges.select("rule_size, rule_confidence").fetchall()) == {(3, 1)}


@pytest.mark.parametrize("options", [{}, {"by": "port"}, {"thresholds": ["0.02,0.3", "0.05,0.4"]}])
@pytest.mark.slow
def test_periods_equal_brute_force(options):
    chance, baskets = random.Random(1), worn_ships(1, 700)
    years = [chance.choice([2018, 2019, 2019, 2020, None]) for _ in baskets]
    ports = [chance.choice("AB") for _ in baskets]
    table = table_of(baskets, date=[year and f"{year}-06-13" for year in years], port=ports)
    result = psc_rules(table, stability="year", **options)
    sides = {
        rule_id: both for rule_id, *both in result.rules.select("rule_id, antecedent, consequent").fetchall()
    }
    rows = result.rule_periods.select(
        "rule_id, stratum, period, inspections, count, antecedent_count, consequent_count"
    )
    assert Counter(row[0] for row in rows.fetchall()) == dict.fromkeys(sides, 3) != {}
    for rule_id, stratum, period, *counts in rows.fetchall():
        own = [
            [code[:2] for code in basket]
            for basket, year, port in zip(baskets, years, ports, strict=True)
            if year == int(period) and stratum in (None, port)
        ]
        left, right = sides[rule_id]
        assert counts == [len(own), count(own, left + right), count(own, left), count(own, right)]


def test_a_rule_that_ends_is_counted_below_the_threshold_and_has_changed():
    def year(both):
        return (
            [["07105", "10111"]] * both + [["07105"]] * (40 - both) + [["01214", "11101"]] * 20 + [[]] * 140
        )

    table = table_of(
        year(30) + year(20) + year(2), date=[f"{y}-06-13" for y in (2018, 2019, 2020) for _ in range(200)]
    )
    result = psc_rules(table, stability="year")
    ids = {left: rule_id for rule_id, (left,) in result.rules.select("rule_id, antecedent").fetchall()}
    periods = result.rule_periods.filter(f"rule_id = {ids['07']}").select("period, count, meets_thresholds")
    assert periods.fetchall() == [("2018", 30, True), ("2019", 20, True), ("2020", 2, False)]
    tests = {row[0]: row[1:] for row in result.stability.select("rule_id, p_value, has_changed").fetchall()}
    # Pearson's statistic is the smaller here. With two degrees of freedom, its tail is exp(-x / 2).
    statistic = sum((both - 52 / 3) ** 2 for both in (30, 20, 2)) / (40 * 52 / 120 * 68 / 120)
    assert tests[ids["07"]] == (pytest.approx(np.exp(-statistic / 2), abs=2e-12), True)
    assert tests[ids["01"]] == (1, False)


@pytest.mark.slow
def test_steady_rules_have_honest_p_values():
    chance, baskets = random.Random(2), worn_ships(2, 3000)
    table = table_of(baskets, date=[f"2020-{chance.randint(1, 12):02}-13" for _ in baskets])
    tests = psc_rules(table, level="code", stability="month", max_size=3).stability
    p_values = np.array([p for (p,) in tests.select("p_value").fetchall()])
    assert 0.3 < np.median(p_values) < 0.8
    assert tests.filter("has_changed").fetchall() == []


def test_stability_needs_dates():
    with pytest.raises(OptionError, match="no inspection_date"):
        psc_rules(table_of([["07105"]]), stability="year")


@pytest.mark.slow
def test_the_default_count_for_codes_grows_with_the_history():
    table = pa.table({"id": np.arange(100_000), "code": np.full(100_000, 7105)})
    assert psc_rules(table, level="code").settings.select("min_count").fetchall() == [(50,)]
    assert psc_rules(table.slice(0, 99), level="code").settings.select("min_count").fetchall() == [(30,)]


@pytest.mark.slow
def test_wear_explains_neither_detention_nor_a_rule_with_an_attribute():
    baskets, chance = worn_ships(3), random.Random(3)
    old = [chance.random() < len(basket) / 8 for basket in baskets]
    detained = [chance.random() < len(basket) / 20 + 0.4 * ("01214" in basket) for basket in baskets]
    table = table_of(baskets, detained=detained, hull=["old" if each else "new" for each in old])

    def judged(**options):
        rules = psc_rules(table, level="code", **options).rules.filter("p_adjusted < 0.05")
        return {
            (*left, *right): beats
            for left, right, beats in rules.select("antecedent, consequent, beats_chance").fetchall()
        }

    for_detention = judged(target="detained", max_size=2)
    assert len(for_detention) == len(CODES)
    assert [rule for rule, beats in for_detention.items() if beats] == [("01214", "detained")]
    with_attribute = {
        rule: beats for rule, beats in judged(attribute="hull", max_size=3).items() if "hull=old" in rule
    }
    assert {(len(rule), beats) for rule, beats in with_attribute.items()} == {(2, True), (3, False)}
