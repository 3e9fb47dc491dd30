import math
import random
from collections import Counter
from fractions import Fraction

import pyarrow
import pytest

from maritime_sql import BudgetError, OptionError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.mining import apriori, summary
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.miner import mine
from maritime_sql.mining.transactions import count_items
from maritime_sql.options.rules import RulesOptions
from tests.mining import brute_force


def mined(baskets, tables=None, engine=None, **given):
    """Run the engine on sets of text, and return a function that queries its tables."""
    options = RulesOptions.from_given(given)
    runner = DuckRunner(options)
    rows = [{"basket": number, "item": item} for number, basket in enumerate(baskets) for item in basket]
    schema = pyarrow.schema({"basket": pyarrow.int64(), "item": pyarrow.string()})
    repeated = runner.from_arrow("baskets", pyarrow.Table.from_pylist(rows + rows[::3], schema))
    extras = {
        name: runner.from_arrow(name, pyarrow.table(columns)) for name, columns in (tables or {}).items()
    }
    config = MiningConfig.of(options)._replace(**engine or {})
    found = mine(runner, count_items(runner, repeated, len(baskets)), config, **extras)

    def query(sql):
        named = ", ".join(f"{name} AS (FROM {table})" for name, table in found.tables.items() if table)
        return runner.connection.sql(f"WITH {named} FROM ({sql})").fetchall()

    query.facts = found.facts
    query.summary = " ".join(summary.notes(found.facts))
    return query


def sets_of(query):
    rows = query("SELECT items, count, size FROM itemsets")
    assert all(items == sorted(items) and size == len(items) for items, _, size in rows)
    found = {frozenset(items): count for items, count, _ in rows}
    assert len(found) == len(rows)
    return found


def rules_of(query):
    rows = query("SELECT antecedent, consequent, count FROM rules")
    found = {(frozenset(left), frozenset(right)): count for left, right, count in rows}
    assert len(found) == len(rows)
    return found


def seeds(number):
    """The quick suite takes only the first few."""
    return [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 6)) for seed in range(number)]


def random_baskets(chance):
    """Overlapping habits with noise, so that there are ties, implications, and empty baskets."""
    items = "abcdefgh"[: chance.randint(4, 8)]
    habits = [set(chance.sample(items, chance.randint(0, len(items)))) for _ in range(chance.randint(2, 6))]
    noise = chance.choice([0, 0.03, 0.2])
    everywhere = {"h"} if chance.random() < 0.2 else set()
    return [
        frozenset((chance.choice(habits) ^ {item for item in items if chance.random() < noise}) | everywhere)
        for _ in range(chance.choice([12, 40, 300]))
    ] + [frozenset("a")]


def random_rule_options(chance):
    return {
        "min_confidence": chance.choice([0.0, 0.3, 0.75, 1.0]),
        "min_lift": chance.choice([0.0, 0.0, 1.0, 1.25]),
        "max_consequent": chance.choice([1, 1, 2, 9]),
        "keep_redundant": chance.random() < 0.3,
        "target": chance.choice([(), (), ("a",)]),
    }


def expected_rules(baskets, sets, given):
    thresholds = [Fraction(str(given[name])) for name in ("min_confidence", "min_lift")]
    return brute_force.rules(
        baskets, sets, *thresholds, given["max_consequent"], given["keep_redundant"], given["target"]
    )


@pytest.mark.parametrize("seed", seeds(45))
def test_sets_and_rules_equal_brute_force(seed):
    chance = random.Random(seed)
    baskets, given = random_baskets(chance), random_rule_options(chance)
    kind = ["all", "closed", "maximal"][seed % 3]
    min_count, max_size = chance.randint(1, len(baskets) // 4), chance.choice([None, None, 1, 2, 3])
    with_rules = seed % 5 > 0
    query = mined(baskets, min_count=min_count, itemsets=kind, max_size=max_size, rules=with_rules, **given)

    def small(sets):
        return {items: count for items, count in sets.items() if len(items) <= (max_size or 99)}

    frequent = brute_force.frequent_sets(baskets, min_count)
    assert sets_of(query) == small(brute_force.of_kind(frequent, kind))
    assert ("--max-size" in query.summary) == (small(frequent) != frequent)
    if with_rules:
        assert rules_of(query) == expected_rules(baskets, small(frequent), given)


@pytest.mark.parametrize("seed", seeds(30))
def test_shrinking_denominators_equal_brute_force(seed):
    chance = random.Random(1000 + seed)
    baskets, given = random_baskets(chance), random_rule_options(chance)
    denominator, is_dqcpea = [("touching", False), ("containing", False), ("containing", True)][seed % 3]
    support, max_size = chance.choice(["0.1", "0.25", "0.4"]), chance.choice([None, None, 3])
    query = mined(
        baskets,
        engine={"confident_sets": is_dqcpea},
        min_support=float(support),
        denominator=denominator,
        max_size=max_size,
        **given,
    )
    set_confidence = Fraction(str(given["min_confidence"])) if is_dqcpea else None
    kept, levels = brute_force.shrinking_sets(
        baskets, denominator, Fraction(support), set_confidence, max_size or 99
    )
    assert sets_of(query) == kept
    unlimited, _ = brute_force.shrinking_sets(baskets, denominator, Fraction(support), set_confidence)
    assert query.facts["hid_larger_sets"] == (kept != unlimited)
    assert query("SELECT candidates, frequent, denominator FROM levels ORDER BY level") == levels
    assert rules_of(query) == expected_rules(baskets, kept, given)
    for size, count, support in query("SELECT size, count, support FROM itemsets"):
        assert support == count / levels[size - 1][2]


def test_long_bitmaps_in_batches_equal_brute_force(monkeypatch):
    monkeypatch.setattr(apriori, "_BATCH_CANDIDATES", 7)
    chance = random.Random(5)
    baskets = [frozenset(item for item in "abcdefg" if chance.random() < 0.6) for _ in range(4000)]
    assert sets_of(mined(baskets, min_count=200, rules=False)) == brute_force.frequent_sets(baskets, 200)


@pytest.mark.parametrize("seed", range(4))
def test_measures_equal_their_formulas(seed):
    chance = random.Random(seed)
    habits = ["ab", "bc", "cd", "a", "d", "abd", ""]
    baskets = [frozenset(chance.choice(habits)) for _ in range([8, 30, 200, 1500][seed])]
    total, items = len(baskets), len(frozenset().union(*baskets))
    query = mined(baskets, min_count=1, min_confidence=0.0, keep_redundant=True)
    rows = query(
        "SELECT antecedent, consequent, count, support, confidence, lift, leverage, conviction,"
        " confidence_low, confidence_high, p_value, p_adjusted FROM rules"
    )
    assert rows
    for left, right, joint, *measures, low, high, p_value, p_adjusted in rows:
        a, b = brute_force.count(baskets, set(left)), brute_force.count(baskets, set(right))
        conviction = None if joint == a else (1 - b / total) / (1 - joint / a)
        expected = [
            joint / total,
            joint / a,
            joint * total / a / b,
            joint / total - a * b / total**2,
            conviction,
        ]
        assert measures == pytest.approx(expected)
        for bound in (low, high):  # Wilson's bounds are where the score test's statistic is 1.96.
            assert (joint / a - bound) ** 2 == pytest.approx(1.959964**2 * bound * (1 - bound) / a, abs=1e-7)
        assert low < high
        ways = sum(math.comb(b, x) * math.comb(total - b, a - x) for x in range(joint, min(a, b) + 1))
        assert p_value == pytest.approx(ways / math.comb(total, a), rel=1e-8, abs=0)
        assert p_adjusted == pytest.approx(
            min(1, p_value * math.comb(items, len(left)) * (items - len(left)))
        )


def test_seven_of_twenty_five_meets_028():
    baskets = [frozenset("ab")] * 7 + [frozenset("a")] * 18
    query = mined(baskets, min_support=0.28, min_confidence=0.28)
    assert sets_of(query)[frozenset("ab")] == 7
    assert (frozenset("a"), frozenset("b")) in rules_of(query)
    assert frozenset("ab") not in sets_of(mined(baskets, min_support=0.2800000001))
    assert (frozenset("a"), frozenset("b")) not in rules_of(mined(baskets, min_confidence=0.2800000001))


@pytest.mark.parametrize("denominator", ["fixed", "containing"])
def test_exclusive_pairs_and_left_only_items(denominator):
    baskets = [frozenset("abcd")] * 3 + [frozenset("ac"), frozenset("bd")]
    tables = {"exclusive_pairs": {"item_a": ["d"], "item_b": ["b"]}, "left_only_items": {"item": ["a"]}}
    query = mined(baskets, tables, min_support=0.2, min_confidence=0.0, denominator=denominator)
    allowed = {s: n for s, n in brute_force.frequent_sets(baskets, 1).items() if not {"b", "d"} <= s}
    assert sets_of(query) == allowed
    assert rules_of(query) == brute_force.rules(baskets, allowed, 0, target="bcd")


@pytest.mark.parametrize(
    "given", [{"itemsets": "all"}, {"itemsets": "closed"}, {"denominator": "containing"}]
)
def test_transactions_behind_sets_and_rules(given):
    baskets = random_baskets(random.Random(3)) * 5
    query = mined(baskets, min_support=0.02, list_transactions=True, **given)
    for items, owner in [("items", "itemset"), ("antecedent || consequent", "rule")]:
        rows = query(
            f"SELECT any_value({items}), list(transaction_id ORDER BY transaction_id)"
            f" FROM {owner}s LEFT JOIN {owner}_transactions USING ({owner}_id) GROUP BY {owner}_id"
        )
        assert rows
        for members, listed in rows:
            assert listed == [number for number, basket in enumerate(baskets) if set(members) <= basket]


def test_a_crowd_is_one_closed_set_and_too_many_subsets():
    crowd = [frozenset(f"ship {number:02}" for number in range(40))] * 24
    query = mined(crowd, min_count=10, itemsets="closed")
    assert sets_of(query) == {crowd[0]: 24}
    assert len(rules_of(query)) == 40 * 39
    assert len(sets_of(mined(crowd, min_count=10, max_size=2))) == 40 + math.comb(40, 2)
    with pytest.raises(BudgetError, match=r"39 others .* itemsets='closed'"):
        mined(crowd, min_count=10)


@pytest.mark.slow
def test_the_budget_is_never_a_silent_cap():
    baskets = [frozenset("abcde") - {item} for item in "abcde"]
    assert len(sets_of(mined(baskets, min_count=1, rules=False, max_results=30))) == 30
    with pytest.raises(BudgetError, match="max_results=29"):
        mined(baskets, min_count=1, rules=False, max_results=29)
    with pytest.raises(BudgetError, match="rules"):
        mined(baskets, min_count=1, min_confidence=0.0, keep_redundant=True, max_results=30)


@pytest.mark.slow
def test_empty_results_keep_their_types_and_name_a_threshold():
    baskets = [frozenset("ab")] * 2 + [frozenset("a")] * 4 + [frozenset("b")]
    full, empty = mined(baskets, min_count=1, min_confidence=0.0), mined(baskets, min_count=7)
    for table in ("itemsets", "rules", "itemset_items", "rule_items"):
        assert empty(f"DESCRIBE {table}") == full(f"DESCRIBE {table}")
        assert not empty(f"FROM {table}")
    assert "--min-count 6 " in empty.summary
    assert "--min-support 0.28 " in mined(baskets, min_support=0.4).summary
    assert "--min-confidence 0.66 " in mined(baskets, min_count=1, min_confidence=0.9).summary
    assert "no item at all" in mined([frozenset()]).summary


def test_an_unknown_target_is_refused():
    with pytest.raises(OptionError, match="'z'"):
        mined([frozenset("ab")], target="z")


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_max_size_says_when_it_hid_a_crowd(kind):
    crowd = [frozenset("abcdefg")] * 3
    assert "--max-size 5 hid larger sets" in mined(crowd, max_size=5, itemsets=kind, rules=False).summary
    assert not mined(crowd, max_size=7, itemsets=kind, rules=False).summary


@pytest.mark.parametrize("denominator", ["fixed", "touching"])
def test_candidates_below_the_thresholds_are_counted(denominator):
    baskets = [frozenset(items) for items in ["abc", "abc", "ab", "ab", "ac", "bc", "ad", "d", "d", "e"]]
    given = {"min_support": 0.3, "min_confidence": 0.7, "denominator": denominator}
    query = mined(baskets, engine={"count_candidates": True}, **given)
    assert sets_of(query) == sets_of(mined(baskets, **given))
    assert query("SELECT level, count, candidates FROM candidate_supports") == [
        *[(1, count, 1) for count in (6, 5, 4, 3, 1)],
        *[(2, 4, 1), (2, 3, 2), (2, 1, 1), (2, 0, 2)],
        (3, 2, 1),
    ]
    pairs = query("SELECT confidence, rules FROM candidate_confidences WHERE size = 2")
    assert pairs == [(4 / 5, 1), (3 / 4, 2), (4 / 6, 1), (3 / 5, 1), (3 / 6, 1)]


def test_sparse_baskets_of_many_items_equal_a_plain_count():
    chance = random.Random(8)
    items = [f"item {number}" for number in range(150)]
    baskets = [frozenset(chance.sample(items, 3)) for _ in range(300)] + [frozenset(items[:4])] * 2
    counts = Counter(items for basket in baskets for items in brute_force.subsets(basket, range(1, 5)))
    assert sets_of(mined(baskets, min_count=2)) == {items: n for items, n in counts.items() if n >= 2}
