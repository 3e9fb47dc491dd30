import ast
import csv

import pytest

import maritime_sql


@pytest.mark.slow
def test_tokyo_baskets_give_the_published_rules(shared):
    result = maritime_sql.rules(
        shared / "data/psc/tokyo_mou_detentions_baskets.csv.gz",
        baskets=True,
        min_support=0.1,
        min_confidence=0.6,
        max_consequent=9,
        keep_redundant=True,
    )
    rows = result.rules.select("antecedent, consequent, support, confidence, lift").fetchall()
    found = {(frozenset(left), frozenset(right)): measures for left, right, *measures in rows}
    with (shared / "expected/rules_tokyo_baskets_s10_c60.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(rows) == len(expected) == 214
    for row in expected:
        support, confidence, lift = found[tuple(frozenset(ast.literal_eval(row[f"Item{n}"])) for n in (1, 2))]
        assert (f"{support:.2%}", f"{confidence:.2%}") == (row["Support"], row["Confidence"])
        assert lift == pytest.approx(float(row["Lift"]), abs=0.00051)


@pytest.mark.parametrize(
    ("name", "min_count", "expected"),
    [("chess", 1918, 254_944), ("mushroom", 813, 574_431), ("retail", 44, 19_836)],
)
@pytest.mark.slow
def test_fimi_counts(shared, name, min_count, expected):
    result = maritime_sql.rules(
        shared / f"data/fimi/{name}.dat.gz", baskets=True, min_count=min_count, rules=False
    )
    assert result.itemsets.aggregate("count(*), count(DISTINCT items)").fetchall() == [(expected, expected)]


def test_rows_and_baskets_give_the_same_rules(tmp_path):
    (tmp_path / "rows.csv").write_text('transaction,item\n1,"a, b"\n1,c\n1,c\n2,"a, b"\n3,c\n3,"a, b"\n')
    (tmp_path / "baskets.csv").write_text('"a, b",c,c\n"a, b"\nc,"a, b"\n')
    for name, baskets in (("rows.csv", False), ("baskets.csv", True)):
        rules = maritime_sql.rules(tmp_path / name, baskets=baskets).rules
        assert rules.select("antecedent, consequent, count, confidence").fetchall() == [
            (["c"], ["a, b"], 2, 1.0),
            (["a, b"], ["c"], 2, 2 / 3),
        ]
