"""`by`: rules within each value of a column, and the Mantel-Haenszel odds ratio."""

import math

import pyarrow
import pytest

from maritime_sql import InputError, OptionError, accidents, load_accidents

QUICK = {"method": "exact", "perturbations": 0, "min_lift": 1, "target": "severity=1"}


def table(strata):
    """Each stratum counts the accidents with the cause and a death, only the cause, only a death, or none."""
    kinds = [("swell", 1), ("swell", 0), (None, 1), (None, 0)]
    rows = [
        {"cause": cause, "severity": severity, "Vessel Type": name}
        for name, counts in strata.items()
        for (cause, severity), count in zip(kinds, counts, strict=True)
        for _ in range(count)
    ]
    return pyarrow.Table.from_pylist([row | {"id": number} for number, row in enumerate(rows)])


def pooled(result):
    return result.rule_pooled.to_arrow_table().to_pylist()[0]


def test_the_pooled_odds_ratio_of_the_berkeley_admissions():
    # Men against women in six departments. R's mantelhaen.test gives 0.9047, from 0.7719 to 1.0603.
    departments = [(512, 313, 89, 19), (353, 207, 17, 8), (120, 205, 202, 391)]
    departments += [(138, 279, 131, 244), (53, 138, 94, 299), (22, 351, 24, 317)]
    result = accidents(table(dict(zip("abcdef", departments, strict=True))), by="vessel_type", **QUICK)
    found = pooled(result)
    assert found["odds_ratio"] == pytest.approx(1198 * 1278 / (1493 * 557))
    interval = [found[name] for name in ("pooled_odds_ratio", "pooled_low", "pooled_high")]
    assert interval == pytest.approx([0.9047, 0.7719, 1.0603], abs=1e-4)
    assert found["verdict"] == "vanishes"
    first = result.rule_strata.filter("stratum = 'a'").to_arrow_table().to_pylist()[0]
    ratio, error = 512 * 19 / (313 * 89), math.sqrt(1 / 512 + 1 / 313 + 1 / 89 + 1 / 19)
    assert (first["count"], first["antecedent_count"], first["records"]) == (512, 825, 933)
    assert first["odds_ratio_high"] == pytest.approx(ratio * math.exp(1.959964 * error))
    assert first["verdict"] == "reverses"


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_rule_that_vanishes_for_one_value_is_marked(is_stored, tmp_path):
    source = table(
        {
            "Motorboat": (100, 100, 100, 2000),
            "KAYAK": (50, 50, 60, 40),
            "kayak ": (50, 50, 40, 60),
            "Ferry": (1, 0, 0, 1),
            "Tug": (0, 0, 3, 9),
            "Unknown": (2, 2, 2, 2),
            None: (1, 1, 1, 1),
        }
    )
    place = {"out": tmp_path} if is_stored else {}
    if is_stored:
        load_accidents(source, **place).close()
    result = accidents(None if is_stored else source, by="vessel type", **place, **QUICK)
    assert result.rule_strata.select("stratum, records, verdict").fetchall() == [
        ("motorboat", 2300, "holds"),
        ("kayak", 400, "vanishes"),
        ("tug", 12, "unclear"),
        (None, 12, "unclear"),
        ("ferry", 2, "unclear"),
    ]
    assert (pooled(result)["verdict"], pooled(result)["vanishes_in"]) == ("holds", ["kayak"])
    with pytest.raises((InputError, OptionError), match=r"^by: .*Vessel Type"):
        accidents(None if is_stored else source, by="flag", **place)


def test_a_column_with_too_many_values_is_refused():
    with pytest.raises(OptionError, match="300 different values"):
        accidents(table({f"hull {n}": (1, 0, 0, 1) for n in range(300)}), by="Vessel Type")
