"""Weights as a matrix or from labels, the causes behind a factor, and the comparison of rankings."""

import pyarrow
import pytest

from fixtures.make_accidents import write_labels
from maritime_sql import InputError, OptionError, accidents
from maritime_sql.analyses.accidents.labelled_sample import share_labels
from maritime_sql.samples import SYNTHETIC_ACCIDENTS

QUICK = {"method": "exact", "perturbations": 0}
RECORDS = pyarrow.table({"causes": ["fog", "ice", "fog; ice", "ice"], "severity": [1, 0, 1, 0]})
EXPECTED = [("fog", "planning", 0.25), ("fog", "watchkeeping", 0.75), ("ice", "planning", 1)]


def weights_of(result):
    return result.weights.select("cause, factor, weight").fetchall()


@pytest.mark.parametrize(
    "text",
    [
        "cause,factor,weight\nfog,planning,1\nfog,watchkeeping,3\nice,planning,2\n",
        "Cause,Planning,Watchkeeping\nFog,1,3\nIce,2,\n",
        ";Planning;Watchkeeping;Total;Note\nFog;0,25;0,75;1;thick\nIce;1;-;1;\nTotal;1,25;0,75;2;\n",
        "Reason,Planning,Watchkeeping\nFog,25%,75%\nIce,100%,0%\n",
        ",cause,planning,watchkeeping\n0,fog,1,3\n1,ice,2,NaN\n",
        "Factor,Fog,Ice\nPlanning,1,2\nWatchkeeping,3,0\n",
    ],
    ids=["list", "matrix", "totals and notes", "percent", "from pandas", "causes across the top"],
)
@pytest.mark.slow
def test_every_form_of_weights_reads_the_same(text, saved):
    result = accidents(RECORDS, weights=saved(text, "weights.csv"), **QUICK)
    assert weights_of(result) == EXPECTED and result.run.caveats == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cause,planning\nfog,1\nice,much\n", "row 3 .* finite number"),
        ("cause,factor\nfog,planning\n", "estimate_weights"),
        ("cause,note\nfog,thick\n", "needs the columns"),
    ],
)
def test_a_bad_matrix_is_refused(text, message, saved):
    with pytest.raises(InputError, match=message):
        accidents(RECORDS, weights=saved(text, "weights.csv"))


def test_weights_do_not_inherit_the_options_of_the_accidents(tmp_path, saved):
    (tmp_path / "a.csv").write_text("why,severity\nbrume épaisse,1\n", encoding="cp1252")
    weights = saved("cause,factor,weight\nbrume épaisse,météo,1\n", "weights.csv")
    result = accidents(tmp_path / "a.csv", encoding="cp1252", column="cause=why", weights=weights, **QUICK)
    assert weights_of(result) == [("brume épaisse", "météo", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "cause,factor\n" + "fog,watchkeeping\n" * 3 + "Fog,planning\nice,planning\nice,unknown\n",
        "id,causes,factors\n1,fog,watchkeeping; "
        "planning\n2,fog,watchkeeping\n3,fog,watchkeeping\n4,ice,planning\n",
        "cause,planning,watchkeeping,deaths\nfog,1,1,0\nfog,0,1,1\nfog,0,1,0\nice,1,0,0\n",
    ],
    ids=["one label per row", "lists", "0/1 columns"],
)
def test_an_estimated_weight_is_a_share_of_the_labels(text, saved):
    result = accidents(RECORDS, estimate_weights=saved(text, "sample.csv"), **QUICK)
    assert weights_of(result) == EXPECTED
    interval = result.weights.filter("factor = 'watchkeeping'").select("labels, weight_low, weight_high")
    assert interval.fetchall() == [pytest.approx((4, 0.3006, 0.9544), abs=1e-4)]


def test_a_label_on_two_causes_goes_to_the_one_that_explains_it():
    labels = {(("a",), "x"): 10, (("b",), "y"): 10, (("a", "b"), "x"): 5, (("a", "b"), "y"): 5}
    assert share_labels(labels) == [
        ("a", "x", pytest.approx(1), pytest.approx(15)),
        ("b", "y", pytest.approx(1), pytest.approx(15)),
    ]


@pytest.mark.slow
def test_fewer_labels_give_wider_intervals(saved):
    records = pyarrow.concat_tables([RECORDS] * 500)

    def width(copies):
        sample = saved("cause,factor\n" + "fog,x\nfog,y\nfog,y\nice,x\nice,x\nice,y\n" * copies, "sample.csv")
        ranking = accidents(records, estimate_weights=sample, method="exact", bits=4).ranking
        return ranking.aggregate("sum(lift_high - lift_low)").fetchall()[0][0]

    assert width(2) > 3 * width(500)


def test_the_labelled_sample_is_what_its_generator_writes(tmp_path):
    write_labels(tmp_path / "again.csv")
    shipped = SYNTHETIC_ACCIDENTS.with_name("accident_labels_synthetic.csv")
    assert (tmp_path / "again.csv").read_text() == shipped.read_text()


def test_the_causes_behind_a_factor(saved):
    weights = saved("cause,planning,watchkeeping\nfog,1,3\nice,1,\n", "weights.csv")
    result = accidents(RECORDS, weights=weights, min_count=1, **QUICK)
    # Planning has grade 1 with fog alone, and grade 3 with both, of which fog gives 0.25 / 1.25.
    shares = result.factor_causes.filter("severity = 1 AND factor = 'planning'")
    assert shares.select("rank, cause, records, share, overall_share").fetchall() == [
        (1, "ice", 1, pytest.approx(2.4 / 4), pytest.approx(8.4 / 10)),
        (2, "fog", 2, pytest.approx(1.6 / 4), pytest.approx(1.6 / 10)),
    ]
    named = result.rules.filter("antecedent = ['planning=1']").select("main_causes")
    assert named.fetchall() == [(["fog"],)]
    assert "watchkeeping ranks first" in " ".join(result.summary) and "fog (100%)" in " ".join(result.summary)


def test_the_shipped_weights_do_not_call_impairment_fatigue():
    causes = ["alcohol use", "drug use", "sudden medical condition", "carbon monoxide exposure", "weather"]
    result = accidents(pyarrow.table({"cause": causes, "deaths": [1, 1, 1, 1, 0]}), **QUICK)
    assert not result.coded.filter("factor = 'fatigue' AND level > 0").fetchall()
    assert result.ranking.filter("factor = 'impairment' AND severity = 1").select("rank").fetchall() == [(1,)]
    assert result.run.caveats == ["illustrative_weights"]


@pytest.mark.slow
def test_a_ranking_is_compared_among_its_own_factors(saved):
    records = pyarrow.table(
        {
            name: [n < count for n in range(1000)]
            for name, count in zip("abcde", range(900, 0, -200), strict=True)
        }
    )
    given = saved("Factor,Rank\nE,3\nb,1\nc,4\nA,2\n", "experts.csv")
    for ranking in (given, "b,a,e,c", ["b", "a", "e", "c"]):
        result = accidents(records, compare_ranking=ranking, method="exact", perturbations=20)
        rows = result.ranking_comparison.select("factor, given_rank, rank, agrees").fetchall()
        assert rows == [("b", 1, 2, False), ("a", 2, 1, False), ("e", 3, 4, False), ("c", 4, 3, False)]
        assert result.run.facts["comparison"]["correlation"] == pytest.approx(1 - 6 * 4 / (4 * 15))
    with pytest.raises(OptionError, match="no factor 'luck'"):
        accidents(records, compare_ranking="a,luck")
