"""Coding, rules and ranking, against worked examples and brute force in fractions."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import duckdb
import pyarrow
import pytest

from fixtures.make_accidents import PLANTED, write
from maritime_sql import BudgetError, InputError, OptionError, accidents
from maritime_sql.samples import SYNTHETIC_ACCIDENTS


def table(records):
    causes = pyarrow.array([sorted(each) for each, _ in records], pyarrow.list_(pyarrow.string()))
    severities = pyarrow.array([severity for _, severity in records], pyarrow.int64())
    return pyarrow.table({"id": range(len(records)), "causes": causes, "severity": severities})


def rules_of(result):
    rows = result.rules.select("antecedent, consequent[1], count, antecedent_count").fetchall()
    return {(frozenset(left), right): (count, left_count) for left, right, count, left_count in rows}


@pytest.fixture
def weights_file(tmp_path):
    def make(rows):
        path = tmp_path / "weights.csv"
        path.write_text("cause,factor,weight\n" + "".join(f"{c},{f},{w}\n" for c, f, w in rows))
        return path

    return make


def code(causes, weights):
    scores = Counter()
    for cause, factor, weight in weights:
        if cause in causes:
            scores[factor] += Fraction(weight, sum(w for c, _, w in weights if c == cause))
    top = max(scores.values(), default=0)
    return {f"{f}={max(math.floor(3 * score / top + Fraction(1, 2)), 1)}" for f, score in scores.items()}


def brute_force(records, weights, min_count, min_lift, keep_redundant):
    baskets = [
        causes | code(causes, weights) | ({f"severity={s}"} if s is not None else set())
        for causes, s in records
    ]
    counts = Counter(
        frozenset(part) for b in baskets for n in range(1, len(b) + 1) for part in combinations(b, n)
    )
    alone = [code(causes, weights) for causes, _ in records if len(causes) == 1]
    feeds = {(cause, factor) for cause, factor, _ in weights}
    found = {}
    for items, count in counts.items():
        if count < min_count or any((a, b.partition("=")[0]) in feeds for a in items for b in items):
            continue
        for right in items if len(items) > 1 and not any(items <= each for each in alone) else ():
            left = items - {right}
            confidence = Fraction(count, counts[left])
            shorter = [frozenset(part) for n in range(1, len(left)) for part in combinations(left, n)]
            if (
                (records[0][1] is None or right.startswith("severity"))
                and confidence * len(records) >= Fraction(str(min_lift)) * counts[frozenset([right])]
                and (
                    keep_redundant
                    or all(Fraction(counts[s | {right}], counts[s]) < confidence for s in shorter)
                )
            ):
                found[left, right] = (count, counts[left])
    return found


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
@pytest.mark.slow
def test_both_searches_equal_brute_force(seed, weights_file):
    chance = random.Random(seed)
    weights = [
        (c, f, chance.randint(1, 3)) for c in "abcde" for f in chance.sample("wxyz", chance.randint(1, 2))
    ]
    records = [
        (
            {c for c in "abcdef" if chance.random() < 0.35},
            None if seed % 3 == 2 else chance.choice([0, 0, 1, 2, 3]),
        )
        for _ in range(200)
    ]
    settings = {"min_count": 3, "min_lift": (1.25, 1)[seed % 2], "keep_redundant": seed == 3}
    expected = brute_force(records, weights, **settings)
    assert len(expected) > 20
    for method in ("iga", "exact"):
        result = accidents(
            table(records), weights=weights_file(weights), method=method, perturbations=0, **settings
        )
        assert rules_of(result) == expected
        assert result.rules.select("found_by").distinct().fetchall() == [(method,)]
    assert [cause for cause, _ in result.unweighted_causes.fetchall()] == ["f"]
    assert "for 1 cause: f (" in " ".join(result.summary)


@pytest.mark.slow
def test_coding_of_a_worked_example(weights_file):
    weights = weights_file([("a", "x", 2), ("a", "y", 1), ("B", "Y", 9), ("b", "z", 1)])
    records = table([({"a"}, 0), ({"b"}, 1), ({"a", "b"}, 1), (set(), 0)])
    levels = lambda result: [level for *_, level in result.coded.fetchall()]  # noqa: E731
    # a: 1.5 rounds up. b: 0.33 is still 1. Both: 3 * (2/3) / (37/30) is 1.62.
    result = accidents(records, weights=weights)
    assert levels(result) == [3, 2, 0, 0, 3, 1, 2, 3, 1, 0, 0, 0]
    assert levels(accidents(records, weights=weights, paper=True)) == [3, 2, 0, 0, 3, 0, 2, 3, 0, 0, 0, 0]
    assert levels(accidents(records, weights=weights, bits=3))[:3] == [7, 4, 0]
    worst = result.ranking.filter("severity = 1").select("rank, factor, mean_level, lift").fetchall()
    assert worst == [(1, "z", 1, 2), (2, "y", 3, 1.5), (3, "x", 1, 0.8)]


@pytest.fixture(scope="module")
def sample():
    return accidents(SYNTHETIC_ACCIDENTS)


def test_the_fixture_is_what_its_generator_writes(tmp_path):
    write(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_text() == SYNTHETIC_ACCIDENTS.read_text()


def test_the_planted_rules_are_found_and_fatigue_leads(sample):
    assert {(frozenset(rule.causes), f"severity={rule.severity}") for rule in PLANTED} <= rules_of(
        sample
    ).keys()
    assert sample.ranking.select("severity, factor, same_rank_share").fetchall()[0] == (3, "fatigue", 1)
    order = sample.rules.select("severity, lift").fetchall()
    assert order == sorted(order, reverse=True)
    key_rules = sample.rules.filter("is_key").select("antecedent").fetchall()
    assert (["fatigue"],) in key_rules and len(key_rules) < len(order) / 2
    assert "model-labelled" in " ".join(sample.summary)


def recount(result):
    connection = duckdb.connect()
    connection.register("items", result.record_items.to_arrow_table())
    connection.register("rules", result.rules.to_arrow_table())
    return connection.sql("""
        WITH lists AS (SELECT list(item ORDER BY item) AS items FROM items GROUP BY accident_id),
        baskets AS (SELECT items, count(*) AS n FROM lists GROUP BY items)
        SELECT antecedent, consequent[1], sum(n) FILTER (list_has_all(items, consequent)), sum(n)
        FROM rules JOIN baskets ON list_has_all(items, antecedent) GROUP BY ALL""").fetchall()


@pytest.mark.slow
def test_a_cut_short_search_has_exact_counts_and_is_completed(sample):
    effort = {"population": 4, "generations": 2}
    partial = accidents(SYNTHETIC_ACCIDENTS, method="iga", **effort)
    assert rules_of(partial).items() < rules_of(sample).items()
    assert {(frozenset(left), right): tuple(counts) for left, right, *counts in recount(partial)} == rules_of(
        partial
    )
    completed = accidents(SYNTHETIC_ACCIDENTS, **effort)
    assert rules_of(completed) == rules_of(sample)
    assert len(completed.rules.filter("found_by = 'iga'").fetchall()) == len(rules_of(partial)) > 0


@pytest.mark.slow
def test_one_seed_gives_one_result_in_any_row_order(sample, tmp_path):
    header, *lines = SYNTHETIC_ACCIDENTS.read_text().splitlines()
    (tmp_path / "reversed.csv").write_text("\n".join([header, *reversed(lines)]))
    again = accidents(tmp_path / "reversed.csv", threads=1)
    assert {name: again[name].fetchall() for name in again} == {
        name: sample[name].fetchall() for name in sample
    }
    assert accidents(SYNTHETIC_ACCIDENTS, seed=1).generations.fetchall() != sample.generations.fetchall()


@pytest.mark.slow
def test_a_population_that_is_too_alike_is_refreshed():
    for threshold, share in ((0, 1), (1, 0)):
        history = accidents(SYNTHETIC_ACCIDENTS, method="iga", affinity_threshold=threshold).generations
        assert history.filter("generation > 0").aggregate("avg(refreshed::INT)").fetchall() == [(share,)]


def test_perturbed_weights_unsettle_only_close_ranks(sample):
    assert sample.ranking.filter("rank_low < rank_high AND same_rank_share < 1").fetchall()
    steady = accidents(SYNTHETIC_ACCIDENTS, weight_noise=0, method="exact")
    widths = [
        each.ranking.aggregate("sum(lift_high - lift_low)").fetchall()[0][0] for each in (steady, sample)
    ]
    assert 0 < widths[0] < widths[1]


@pytest.mark.slow
def test_paper_settings():
    result = accidents(SYNTHETIC_ACCIDENTS, paper=True)
    assert (frozenset(["fatigue=3"]), "severity=3") in rules_of(result)
    assert not result.rules.filter("support < 0.2 OR confidence < 0.8 OR level <> 'factor'").fetchall()
    assert result.record_items.filter("item = 'resources=0'").fetchall()
    assert result.generations.aggregate("max(run)").fetchall() == [(10,)]


@pytest.mark.slow
def test_targets_levels_and_sizes():
    for method in ("iga", "exact"):
        result = accidents(
            SYNTHETIC_ACCIDENTS, target=["Seamanship", "severity=3"], max_size=2, method=method
        )
        rules = rules_of(result)
        assert {right.partition("=")[0] for _, right in rules} == {"seamanship", "severity"}
        assert all(len(left) == 1 and "severity" not in str(left) for left, _ in rules)
    assert accidents(SYNTHETIC_ACCIDENTS, level="cause").rules.select("level").distinct().fetchall() == [
        ("cause",)
    ]
    with pytest.raises(OptionError, match="no accident has 'luck'"):
        accidents(SYNTHETIC_ACCIDENTS, target="luck")


@pytest.mark.slow
def test_past_the_budget_only_the_genetic_search_answers():
    with pytest.raises(BudgetError, match="method='iga'"):
        accidents(SYNTHETIC_ACCIDENTS, method="exact", max_results=200)
    result = accidents(SYNTHETIC_ACCIDENTS, max_results=200)
    assert rules_of(result) and "passed its budget" in " ".join(result.summary)


@pytest.mark.parametrize(
    "records",
    [
        [({"fatigue", "weather"}, 1)] * 3,
        [(set(), 1), (set(), 2)],
        [({"fog"}, None)],
        [({"fog"}, 0), ({"fog"}, 1)],
        [],
    ],
    ids=["identical", "no cause", "one record", "constant cause", "empty"],
)
@pytest.mark.slow
def test_degenerate_data_gives_finite_results(records, sample):
    result = accidents(table(records), min_count=1, min_lift=0)
    for name in sample:
        assert result[name].types == sample[name].types
        assert all(math.isfinite(v) for row in result[name].fetchall() for v in row if isinstance(v, float))
    assert rules_of(result) == rules_of(accidents(table(records), min_count=1, min_lift=0, method="exact"))


@pytest.mark.slow
def test_the_search_ends_where_every_subset_is_frequent():
    records = table([({f"c{n}" for n in range(40)}, 1)] * 3 + [(set(), 0)])
    assert len(rules_of(accidents(records, min_count=1, min_lift=1.2, max_results=20_000))) == 40


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("fog", "x", 0)], "no weight above zero"),
        ([("fog", "x", 1), ("fog", "y", -1)], "row 3 .* negative"),
        ([("fog", "x", "nan")], "finite number"),
        ([("fog", "x", 1), ("FOG", "x", 2)], "second weight"),
        ([("fog", "Severity", 1)], "called severity"),
        ([("rain", "x", 1)], "none of the data's causes"),
    ],
)
def test_bad_weights_are_refused(rows, message, weights_file):
    with pytest.raises(InputError, match=message):
        accidents(table([({"fog"}, 1)]), weights=weights_file(rows))


def test_causes_that_no_shipped_table_covers_are_mined_themselves():
    result = accidents(table([({"fatigue", "ice"}, 1)] * 30 + [({"swell"}, 0)] * 60))
    assert "No shipped weights cover" in " ".join(result.summary)
    assert (frozenset(["ice"]), "severity=1") in rules_of(result) and not result.coded.fetchall()


def test_an_unknown_severity_does_not_dilute_a_rule():
    result = accidents(table([({"ice"}, 1)] * 30 + [({"ice"}, None)] * 5 + [(set(), 0)] * 30))
    assert rules_of(result) == {(frozenset(["ice"]), "severity=1"): (30, 30)}
    assert "left out of rules: 5" in " ".join(result.summary)


@pytest.mark.slow
@pytest.mark.parametrize(("files", "rows", "weights"), [("uscg*", 78_316, "brm"), ("maib*", 709, "hfacs")])
def test_real_data_needs_no_options(shared, files, rows, weights):
    result = accidents(shared / "data" / "accidents" / files)
    assert f"{rows:,} kept, 0 rejected" in result.summary[0] and f"weights {weights}" in " ".join(
        result.summary
    )
    assert {(frozenset(left), right): tuple(counts) for left, right, *counts in recount(result)} == rules_of(
        result
    )
    assert 0 < len(result.rules.filter("is_key").fetchall()) < 60
