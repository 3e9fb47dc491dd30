"""`psc profile` against a worked example."""

import statistics

import numpy as np
import pytest

from maritime_sql import OptionError, psc_profile

# Five inspections, eight deficiencies (07105 twice on one ship) and two detentions.
EXAMPLE = (
    'id,Ship Type,Year of build,date,DWT,GT,detained,Owner\'s "agent",codes',
    "1,Bulk carrier,1989,2020-03-01,4999,500,yes,North,07105;07105;10111",
    "2,340,1990,2020-03-02,5000,499,no,North,11101",
    "3,BULK CARRIER,1999,2020-03-03,,3000,no,South,",
    "4,Oil tanker,2011,2020-03-04,250000,150000,yes,South,01214 01220 14104",
    "5,Fish factory,2015,2020-03-05,900,800,no,South,99101",
)


def groups(result, dimension, columns):
    rows = result.profile.filter(f"dimension = '{dimension}'").select(f"value, {columns}").fetchall()
    return {value: tuple(figures) for value, *figures in rows}


def test_the_six_indicators(file_of):
    result = psc_profile(file_of(*EXAMPLE))
    assert groups(result, "ship_type", "inspections, stp, def, det, ave_def, ave_det, def_per_det") == {
        "bulk carrier": (3, 60, 50, 50, 4 / 3, 1 / 3, 4),
        "oil tanker": (1, 20, 37.5, 50, 3, 1, 3),
        "Fish factory": (1, 20, 12.5, 0, 1, 0, None),
    }


def test_bands_hold_their_lower_edge_and_come_in_order(file_of):
    result = psc_profile(file_of(*EXAMPLE), tonnage_bands="500,1000")
    expected = {
        "build_decade": [("1980s", 1), ("1990s", 2), ("2010s", 2)],
        "age_band": [("5 to <10", 2), ("20 to <30", 1), ("30+", 2)],
        "deadweight_band": [("<5,000", 2), ("5,000 to <10,000", 1), ("200,000+", 1), ("unknown", 1)],
        "tonnage_band": [("<500", 1), ("500 to <1,000", 2), ("1,000+", 2)],
    }
    for dimension, bands in expected.items():
        assert [(value, n) for value, (n,) in groups(result, dimension, "inspections").items()] == bands


def test_intervals(file_of):
    columns = "ave_det_low, ave_det_high, ave_def_low, ave_def_high, deficiency_rate"
    # The bounds on the mean count are the means from which 1.6 is 1.96 standard errors away.
    dispersion = statistics.variance([3, 1, 0, 3, 1]) / 1.6
    low, high = sorted(np.roots([1, -2 * 1.6 - 1.96**2 * dispersion / 5, 1.6**2]))
    # Wilson's interval on 2 of 5 is 0.1176 to 0.7693.
    expected = (0.1176, 0.7693, low, high, 0.8)
    assert groups(psc_profile(file_of(*EXAMPLE)), "all", columns)["all"] == pytest.approx(expected, abs=1e-4)


def test_any_column(file_of):
    result = psc_profile(file_of(*EXAMPLE), by='Owner\'s "agent"')
    assert groups(result, "owner_s_agent", "inspections, deficiencies") == {"North": (2, 4), "South": (3, 4)}


def test_without_outcomes_the_detention_figures_are_null(file_of):
    result = psc_profile(file_of("id,code", "1,07105", "2,"))
    assert groups(result, "all", "ave_def, det, ave_det, def_per_det") == {"all": (0.5, None, None, None)}


@pytest.mark.slow
def test_only_detentions_is_said(file_of, cli):
    only = file_of("id,detained,code", "1,Y,07105", "2,Y,10111", name="only.csv")
    assert "Its detention rates mean nothing" in cli("psc", "profile", only).stdout
    assert "mean nothing" not in " ".join(psc_profile(file_of(*EXAMPLE)).summary)


def test_bands_must_rise(file_of):
    with pytest.raises(OptionError, match="rising"):
        psc_profile(file_of(*EXAMPLE), age_bands="10,5")


def test_the_ratio_of_totals_stands_beside_the_mean_of_detained_ships(file_of):
    result = psc_profile(file_of(*EXAMPLE))
    assert groups(result, "all", "def_per_det, ave_def_detained") == {"all": (4, 3)}
    assert "A detained ship had 3.0. The PSC paper's Def/Det is 4.0" in " ".join(result.summary)


def test_codes_per_category_stand_beside_the_papers(file_of):
    table = psc_profile(file_of(*EXAMPLE, "6,Tug,2015,2020-03-05,900,800,no,South,17101")).category_profile
    rows = {row[0]: row[1:] for row in table.select("category, codes, paper_codes, deficiencies").fetchall()}
    assert [rows[category] for category in ("01", "02", "07", "17")] == [
        (2, 100, 2),
        (0, 33, 0),
        (1, 26, 2),
        (1, None, 1),
    ]
    assert table.sum("paper_codes").fetchall() == [(568,)]


@pytest.mark.parametrize(("last", "mean"), [("4", 16 / 4), ("0", 12 / 3)])
def test_a_blank_count_is_zero_unless_zeros_are_written(file_of, last, mean):
    rows = ["Hull,N,3", "Hull,Y,9", "Vigo,N,", f"Vigo,N,{last}"]
    result = psc_profile(file_of("port,detention,No. of deficiencies", *rows))
    assert groups(result, "all", "inspections, ave_def, ave_def_detained") == {"all": (4, mean, 9)}
    assert result.category_profile.fetchall() == []


def test_periods_come_in_the_order_of_time(file_of):
    rows = ["1,2020-10-13,07105", "2,2020-10-14,", "3,2020-02-13,", "4,2019-12-13,", "5,,"]
    result = psc_profile(file_of("id,date,code", *rows), by=["month", "quarter"])
    assert list(groups(result, "month", "1")) == ["2019-12", "2020-02", "2020-10", "unknown"]
    assert list(groups(result, "quarter", "1")) == ["2019-Q4", "2020-Q1", "2020-Q4", "unknown"]
