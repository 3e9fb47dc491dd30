"""`psc suggest` against its formula in plain Python, the planted rules, and held-out real data."""

import csv
import math

import pytest

from maritime_sql import InputError, OptionError, psc_suggest


def items_of(result):
    return [item for (item,) in result.suggestions.select("item").fetchall()]


@pytest.mark.slow
def test_scores_follow_the_documented_formula(synthetic):
    with synthetic.open() as file:
        history = [
            ({*filter(None, row["codes"].split(";"))}, {row["ship_type"], row["port"]})
            for row in csv.DictReader(file)
        ]
    weights = {"07105": 0.75 / 2**0.5, "10111": 0.75 / 2**0.5, "oil tanker": 0.35, "Port 2": 0.85}
    odds = {}
    for code in set().union(*(codes for codes, _ in history)) - weights.keys():
        odds[code] = base = sum(code in codes for codes, _ in history) / len(history)
        for clue, weight in weights.items():
            alike = [code in codes for codes, profile in history if clue in codes or clue in profile]
            odds[code] *= ((sum(alike) + 50 * base) / (len(alike) + 50) / base) ** weight
    best = sorted(odds, key=odds.get, reverse=True)[:10]
    result = psc_suggest(synthetic, found=["7105", "charts"], ship_type="313", port="port 2", top=10)
    assert items_of(result) == best
    scores = [score for (score,) in result.suggestions.select("score").fetchall()]
    assert scores == pytest.approx([odds[code] / math.fsum(odds.values()) for code in best], abs=1e-6)


@pytest.mark.slow
def test_an_old_bulk_carrier_with_a_fire_door_deficiency(synthetic, cli):
    result = psc_suggest(synthetic, ship_type="Bulk Carrier", age=25, found="fire door")
    because = dict(result.suggestions.select("item, antecedent").fetchall())
    assert because["07199"] == "07105"
    assert because["11101"] == "ship_type=bulk carrier & age_band=20 to <30"
    assert "11101" not in items_of(psc_suggest(synthetic, ship_type="oil tanker", age=3, found="07105"))
    assert "lifeboats" in cli("psc", "suggest", synthetic, "--ship-type", "bulker", "--age", 25).stdout


def test_the_rule_behind_a_suggestion_has_exact_counts(file_of):
    history = file_of("id,codes", "1,07105;10111", "2,07105;10111", "3,07105", "4,11101", "5,")
    rows = psc_suggest(history, found="07105").suggestions
    assert rows.select("item, antecedent, count, antecedent_count, base_rate").fetchall() == [
        ("10111", "07105", 2, 3, 0.4),
        ("11101", None, None, None, 0.2),
    ]


def test_categories(synthetic):
    found = items_of(psc_suggest(synthetic, found="07105", level="category", top=99))
    assert len(found) == 17
    assert "07" not in found


@pytest.mark.slow
def test_a_file_of_ships_equals_asking_one_by_one(synthetic, file_of):
    ships = file_of("ship name,ship type,age,codes", "Alpha,bulk carrier,25,7105", "Beta,oil tanker,2,")
    together = psc_suggest(synthetic, ships=ships).suggestions
    alone = {
        "Alpha": psc_suggest(synthetic, ship_type="bulk carrier", age=25, found="07105"),
        "Beta": psc_suggest(synthetic, ship_type="oil tanker", age=2),
    }
    for ship, result in alone.items():
        expected = result.suggestions.select("item, score").fetchall()
        assert together.filter(f"ship = '{ship}'").select("item, score").fetchall() == expected


@pytest.mark.parametrize(("age", "code"), [(4, "01101"), (5, "02101"), (14, "02101"), (31, "03101")])
def test_an_age_finds_the_inputs_own_band(file_of, age, code):
    history = file_of("id,age band,code", "1,YEAR<5,01101", "2,YEAR[5~15),02101", "3,YEAR>30,03101")
    assert items_of(psc_suggest(history, age=age))[0] == code


def test_what_the_history_lacks_is_said(file_of):
    history = file_of("id,age band,code", "1,YEAR[5~15),01101", "2,YEAR>30,03101")
    said = " ".join(psc_suggest(history, age=15, found="07105", flag="Malta").summary).partition("not used")[
        2
    ]
    assert all(text in said for text in ("age=15", "07105", "flag=Malta"))


def test_an_ambiguous_name_is_refused(synthetic):
    with pytest.raises(OptionError, match="07105 fire doors"):
        psc_suggest(synthetic, found="fire")


def test_evaluation_learns_nothing_from_the_later_period(file_of):
    earlier = [f"{n},2020-01-01,07105;{'10111' if n < 50 else '11101'}" for n in range(80)]
    later = [f"{n},2021-01-01,01214;01220" for n in range(80, 100)]
    result = psc_suggest(file_of("id,date,codes", *earlier, *later), evaluate=True)
    assert set(result.evaluation.select("cases, hits").fetchall()) == {(20, 0)}
    assert "after 2020-01-01" in " ".join(result.summary)


def test_evaluation_of_a_worked_example(file_of):
    # Each later ship has a rare pair. Its partner gives the hidden code away; the commonest code does not.
    codes = ["07105"] * 50 + ["01214;01220"] * 30
    earlier = [f"{n},2020-01-01,{found}" for n, found in enumerate(codes)]
    later = [f"{n},2021-01-01,01214;01220" for n in range(80, 100)]
    result = psc_suggest(file_of("id,date,codes", *earlier, *later), evaluate=True)
    assert dict(result.evaluation.filter("top = 1").select("method, hits").fetchall()) == {
        "commonest": 0,
        "suggest": 20,
    }


def test_too_little_to_evaluate(file_of):
    with pytest.raises(InputError, match="more inspections"):
        psc_suggest(file_of("id,code", "1,07105"), evaluate=True)


@pytest.mark.slow
def test_tokyo_top_five_beat_the_commonest_by_half(tokyo):
    rows = psc_suggest(tokyo, evaluate=True).evaluation.filter("top = 5")
    assert dict(rows.select("method, times_commonest").fetchall())["suggest"] >= 1.5
