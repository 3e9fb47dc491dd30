"""`psc rules` against brute force, efficient-apriori and the rules planted in the fixture."""

import csv
import random
from fractions import Fraction
from itertools import combinations

import duckdb
import pyarrow as pa
import pytest
from efficient_apriori import apriori

from maritime_sql import InputError, OptionError, psc_rules

CODES = ["01214", "01220", "07105", "07199", "10111", "10116", "11101", "14104"]


def random_baskets(seed, count=60):
    chance = random.Random(seed)
    return [chance.choices(CODES, k=chance.choice([0, 1, 2, 3, 5, 7])) for _ in range(count)]


def table_of(baskets, **columns):
    rows = [(number, code) for number, basket in enumerate(baskets) for code in basket or [None]]
    extra = {name: [values[number] for number, _ in rows] for name, values in columns.items()}
    return pa.table({"inspection_id": [n for n, _ in rows], "code": [c for _, c in rows], **extra})


def rules_of(relation, columns="count, antecedent_count"):
    rows = relation.select(f"antecedent, consequent, {columns}").fetchall()
    return {(tuple(left), tuple(right)): tuple(figures) for left, right, *figures in rows}


def dqcpea(baskets, support, confidence):
    """The kept sets with their count and denominator, and their rules, by the definition."""
    everything = left = [frozenset(basket) for basket in baskets]
    candidates, kept, rules = {frozenset([item]) for basket in baskets for item in basket}, {}, {}

    def count(items):
        return sum(items <= basket for basket in everything)

    while candidates:
        left = [basket for basket in left if any(candidate <= basket for candidate in candidates)]
        level = []
        for items in candidates:
            if not count(items) or count(items) < support * len(left):
                continue
            confident = {
                (tuple(sorted(items - {right})), (right,)): (count(items), count(items - {right}))
                for right in items
                if len(items) > 1 and count(items) >= confidence * count(items - {right})
            }
            if confident or len(items) == 1:
                level.append(items)
                kept[tuple(sorted(items))] = (count(items), len(left))
                rules |= confident
        candidates = {a | b for a, b in combinations(level, 2) if len(a | b) == len(a) + 1}
    return kept, rules


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_dqcpea_equals_its_definition(seed):
    baskets, level = random_baskets(seed), ("category", "code")[seed % 2]
    pairs = ["0.2,0.5", "0.25,0.6", "0.1,0.5"]
    result = psc_rules(table_of(baskets), paper=True, level=level, thresholds=pairs)
    items = [[code[:2] if level == "category" else code for code in basket] for basket in baskets]
    for setting, pair in enumerate(pairs, 1):
        kept, rules = dqcpea(items, *map(Fraction, pair.split(",")))
        sets = (
            result.itemsets.filter(f"setting_id = {setting}").select("items, count, denominator").fetchall()
        )
        assert {tuple(members): (count, total) for members, count, total in sets} == kept
        assert rules_of(result.rules.filter(f"setting_id = {setting}")) == rules
    assert result.rules.fetchall()


@pytest.mark.parametrize(("level", "support"), [("category", 0.2), ("code", 0.1)])
def test_paper_brings_the_published_thresholds(level, support):
    settings = psc_rules(table_of(random_baskets(1)), paper=True, level=level).settings
    assert settings.select("min_support, min_confidence").fetchall() == [(support, 0.5)]


@pytest.mark.slow
def test_several_thresholds_in_one_pass_equal_separate_runs():
    table, pairs = table_of(random_baskets(2, 200)), [(0.05, 0.6), (0.15, 0.3)]
    together = psc_rules(table, level="code", min_lift=0, thresholds=[f"{s},{c}" for s, c in pairs])
    assert "in 1 mining pass" in " ".join(together.summary)
    for setting, (support, confidence) in enumerate(pairs, 1):
        alone = psc_rules(table, level="code", min_lift=0, min_support=support, min_confidence=confidence)
        own = f"setting_id = {setting}"
        assert rules_of(together.rules.filter(own), "p_adjusted") == rules_of(alone.rules, "p_adjusted") != {}
        assert len(together.itemsets.filter(own).fetchall()) == len(alone.itemsets.fetchall())
    ids = [row[0] for row in together.rules.select("rule_id").fetchall()]
    assert ids == list(range(1, len(ids) + 1))


@pytest.mark.slow
def test_a_stratum_equals_a_run_on_its_rows():
    baskets, ports = random_baskets(3, 90), ["O'Hara; --", "Hull", None] * 30
    table = table_of(baskets, port=ports)
    result = psc_rules(table, by="port", min_lift=0, list_transactions=True)
    for setting, stratum in result.settings.select("setting_id, stratum").fetchall():
        own = [basket for basket, port in zip(baskets, ports, strict=True) if (port or "unknown") == stratum]
        alone = psc_rules(table_of(own), min_lift=0).rules
        assert rules_of(result.rules.filter(f"setting_id = {setting}"), "support") == rules_of(
            alone, "support"
        )
    listed = dict(result.rule_transactions.aggregate("rule_id, count(*)").fetchall())
    assert listed == dict(result.rules.select("rule_id, count").fetchall())
    assert len(result.settings.fetchall()) == 3


def test_clean_inspections_count_and_a_repeated_code_counts_once():
    table = table_of([["07105", "07105", "10111"], ["07105"], [], []])
    sets = psc_rules(table, level="code", min_count=1).itemsets.select("items, count, support").fetchall()
    assert sorted(sets) == [(["07105"], 2, 0.5), (["07105", "10111"], 1, 0.25), (["10111"], 1, 0.25)]


def test_both_levels_never_join_a_code_to_its_category():
    result = psc_rules(table_of(random_baskets(4)), level="both", min_count=3, min_lift=0, max_size=3)
    sets = [items for (items,) in result.itemsets.select("items").fetchall()]
    assert ["07", "10111"] in sets
    assert not any(len(item) == 5 and item[:2] in items for items in sets for item in items)


def test_planted_rules_are_found_with_the_defaults(synthetic):
    result = psc_rules(synthetic, level="code")
    found = rules_of(result.rules, "confidence")
    assert found[("10111",), ("10116",)][0] == pytest.approx(0.6, abs=0.07)
    assert found[("01308",), ("01220",)][0] == pytest.approx(0.55, abs=0.08)
    edge = result.network.filter("source = '10111' AND target = '10116'")
    assert edge.select("source_name, rule_size, confidence").fetchall() == [
        ("charts", 2, found[("10111",), ("10116",)][0])
    ]


def test_attributes_stand_only_on_the_left(synthetic):
    found = rules_of(psc_rules(synthetic, level="code", attribute=["Ship Type", "age"]).rules, "confidence")
    assert found[("age_band=20 to <30", "ship_type=bulk carrier"), ("11101",)][0] == pytest.approx(
        0.3, abs=0.08
    )
    assert not any("=" in right for _, (right,) in found)


def test_detention_rules_carry_the_base_rate(synthetic):
    with synthetic.open() as file:
        rows = list(csv.DictReader(file))
    detained = [row["detained"] == "true" for row in rows]
    with_ism = [outcome for outcome, row in zip(detained, rows, strict=True) if "15109" in row["codes"]]
    found = rules_of(psc_rules(synthetic, level="code", target="detained").rules, "confidence, base_rate")
    assert found[("15109",), ("detained",)] == (sum(with_ism) / len(with_ism), sum(detained) / len(rows))
    assert {right for _, right in found} == {("detained",)}


def test_an_unknown_outcome_is_not_a_release():
    table = table_of([["07105"]] * 3 + [[]], detained=[True, False, None, False])
    found = psc_rules(table, target="detained").rules
    assert rules_of(found, "confidence, base_rate") == {(("07",), ("detained",)): (1 / 2, 1 / 3)}


def test_a_target_may_lack_its_zero(synthetic):
    assert {right for _, right in rules_of(psc_rules(synthetic, target="7199").rules)} == {("07199",)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "detained"}, "detained=NAME"),
        ({"target": "07105", "level": "category"}, "level='code'"),
        ({"by": "owner"}, "no column 'owner'"),
        ({"thresholds": "20,50"}, "from 0 to 1"),
        ({"thresholds": "0.2,0.5", "min_support": 0.1}, "not both"),
    ],
)
def test_refusals_name_the_fix(options, message):
    with pytest.raises((OptionError, InputError), match=message):
        psc_rules(table_of(random_baskets(0)), **options)


def test_only_clean_inspections_give_empty_tables():
    result = psc_rules(table_of([[], []]))
    assert result.rules.fetchall() == result.network.fetchall() == []
    assert "confidence" in result.rules.columns


@pytest.mark.slow
def test_row_order_and_threads_change_nothing():
    table = table_of(random_baskets(5, 200), flag=["A", "B"] * 100)
    backwards = table.take(list(range(len(table)))[::-1])
    first, second = psc_rules(table, by="flag", threads=1), psc_rules(backwards, by="flag", threads=2)
    for name in ("rules", "itemsets", "rule_items", "network", "settings"):
        assert first[name].fetchall() == second[name].fetchall() != []


@pytest.mark.parametrize(("level", "digits", "count"), [("category", 2, 224), ("code", 5, 30)])
@pytest.mark.slow
def test_tokyo_rules_equal_efficient_apriori(tokyo, level, digits, count):
    codes = f"list(DISTINCT left(code, {digits})) FILTER (code IS NOT NULL)"
    rows = duckdb.read_parquet(str(tokyo)).aggregate(codes, "inspection_id").fetchall()
    baskets = [tuple(items or ()) for (items,) in rows]
    _, expected = apriori(baskets, min_support=(count - 0.5) / len(baskets), min_confidence=0.1)
    ours = psc_rules(tokyo, level=level, min_count=count, min_confidence=0.1, min_lift=0, keep_redundant=True)
    assert rules_of(ours.rules) == {
        (rule.lhs, rule.rhs): (rule.count_full, rule.count_lhs) for rule in expected if len(rule.rhs) == 1
    }
