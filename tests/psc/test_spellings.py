"""Ship types and flags match in their usual spellings."""

import pytest

from maritime_sql import load_psc, psc_profile, psc_suggest
from maritime_sql.analyses.psc.reference import reference_rows
from maritime_sql.analyses.psc.spellings import flags_of, ship_types_of


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("PA", "PA|pan|PANAMA|Republic of Panama|PA - Panama"),
        ("KR", "Korea, Republic of|South Korea|Republic of Korea|KOR"),
        ("KP", "Korea, Democratic People's Republic of|Korea (North)|DPRK"),
        ("HK", "Hong Kong, China|Hong Kong|China (Hong Kong)"),
        ("TW", "Taiwan, Province of China|Taiwan|Republic of China"),
        ("VC", "St. Vincent & Grenadines|Saint Vincent and the Grenadines"),
        ("IM", "Isle of Man (GB)|Isle of Man"),
        ("TR", "Türkiye|Turkiye|Turkey"),
        ("DM", "Dominica"),
        ("DO", "Dominican Republic"),
        ("CG", "Congo"),
        (None, "Ship registration withdrawn|Flag A|Republic"),
    ],
)
def test_flags(code, spellings):
    assert {meaning.code for meaning in flags_of(dict.fromkeys(spellings.split("|"), 1)).values()} == {code}


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("oil tanker", "313|Crude Oil Tanker|OIL TANKER|Tanker, oil|313 - Oil tanker"),
        ("Ro-Ro passenger ship", "RoPax|Passenger/Ro-Ro Ship (Vehicles)"),
        ("container ship", "Containership|Container Ship (Fully Cellular)|container vessel"),
        ("tanker", "80|84.0|1024|Tanker|Tanker - Hazard A (Major)"),
        ("cargo ship", "70|Cargo|Cargo, all ships of this type"),
        ("passenger ship", "60|Passenger|371"),
        ("tugboat", "52|31|Tug|Towing"),
        ("High speed cargo", "High speed cargo|HIGH SPEED CARGO"),
    ],
)
def test_ship_types(name, spellings):
    assert {meaning.name for meaning in ship_types_of(dict.fromkeys(spellings.split("|"), 1)).values()} == {
        name
    }


def test_a_files_own_numbering_is_not_read_as_ais_types():
    own = dict.fromkeys(map(str, range(1, 32)), 1)
    assert [meaning.name for meaning in ship_types_of(own).values()] == list(own)


def test_all_23_types_of_the_paper_are_told_apart_and_printed(file_of):
    types = reference_rows("psc_ship_types")
    rows = [
        f"{code}-{n},{written},07105" for code, name, *_ in types for n, written in enumerate((code, name))
    ]
    result = psc_profile(file_of("id,ship type,code", *rows))
    expected = {(name, 2) for _, name, *_ in types}
    assert len(expected) == 23
    assert (
        set(result.profile.filter("dimension = 'ship_type'").select("value, inspections").fetchall())
        == expected
    )
    assert len(next(result.previews())[1].fetchall()) == 1 + 23


def test_a_flag_has_one_spelling_across_loads(file_of, tmp_path):
    first = file_of("id,flag,code", "a,PA,07105", "b,NA,07105", "c,LR,", name="first.csv")
    second = file_of("id,flag,code", "a,Panama,07105", "d,PANAMA,10111", name="second.csv")
    load_psc(first, out=tmp_path / "store").close()
    result = load_psc(second, out=tmp_path / "store")
    assert result.inspections.select("flag, flag_code").fetchall() == [
        ("Panama", "PA"),
        ("NA", "NA"),
        ("LR", "LR"),
        ("Panama", "PA"),
    ]
    assert result.run.facts["differing"] == 0


@pytest.mark.slow
def test_a_question_may_spell_them_another_way(file_of):
    rows = [
        "oil tanker,Panama,14104",
        "gas carrier,Panama,14104",
        "chemical tanker,Malta,07105",
        "tug,Malta,10111",
    ]
    history = file_of("id,type,flag,code", *(f"{n},{row}" for n, row in enumerate(rows)))

    def first_rule(source=history, **asked):
        return (
            psc_suggest(source, **asked)
            .suggestions.select("item, antecedent, count, antecedent_count")
            .fetchall()[0]
        )

    assert first_rule(flag="PAN") == ("14104", "flag=Panama", 2, 2)
    assert first_rule(ship_type="80") == first_rule(ship_type="Tanker") == ("14104", "ship_type=tanker", 2, 3)
    from_ais = file_of("id,type,code", "1,80,14104", "2,70,07105", name="ais.csv")
    assert first_rule(from_ais, ship_type="LNG carrier") == ("14104", "ship_type=tanker", 1, 1)
