"""`load psc`: every form of input gives the same two tables, and nothing is lost."""

import json
import random
import runpy

import pyarrow as pa
import pytest

from maritime_sql import InputError, load_psc, psc_profile, psc_rules

INSPECTIONS = [("A", True, "bulk carrier"), ("B", False, "oil tanker"), ("C", False, "tugboat")]
DEFICIENCIES = [("A", "07105", "07"), ("A", "07105", "07"), ("A", "10111", "10"), ("C", "01214", "01")]
HEADER = "inspection_id,detained,ship_type,code"
FORMS = {
    "one a row": [
        [HEADER, "A,Y,340,7105", "C,N,Tug,1214", "A,Y,340,10111", "B,N,Oil Tanker,", "A,Y,340,07105"]
    ],
    "lists": [[HEADER, 'A,yes,340,"07105, 7105.0; 10111"', "B,no,313,[]", "C,no,385,['01214']"]],
    "lists of text": [
        [HEADER, "A,1,340,07105 - Doors; 07105 - Doors|10111 Charts", "B,0,313,nil", "C,0,385,1214"]
    ],
    "first row only": [[HEADER, "A,1,340,07105", ",,,07105", ",,,10111", "B,0,313,", "C,0,385,01214"]],
    "two tables": [
        ["ID,Detention,Type of ship", "A,TRUE,340", "B,FALSE,313", "C,FALSE,385"],
        ["Inspection No.,Deficiency code", "A,7105", "A,7105", "A,10111", "C,1214"],
    ],
    "a column a code": [
        [
            "id,detained,ship_type,code 1,code 2,code 3",
            "A,x,340,7105,7105,10111",
            "B,,313,,,",
            "C,,385,1214,,",
        ]
    ],
}


def tables_of(result):
    return (
        result.inspections.select("inspection_id, detained, ship_type").fetchall(),
        result.deficiencies.select("inspection_id, code, category").fetchall(),
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_tables(file_of, form):
    files = [file_of(*lines, name=f"{number}.csv") for number, lines in enumerate(FORMS[form])]
    assert tables_of(load_psc(files)) == (INSPECTIONS, DEFICIENCIES)


def test_typed_lists_and_numbers():
    lists = pa.table({"id": ["A", "B", "C"], "codes": [[7105, 7105, 10111], [], [1214]]})
    floats = pa.table({"id": [*"AAABC"], "code": [7105.0, 7105.0, 10111.0, float("nan"), 1214.0]})
    for table in (lists, floats):
        inspections, deficiencies = tables_of(load_psc(table))
        assert (len(inspections), deficiencies) == (3, DEFICIENCIES)


def test_spellings_are_one_code_even_after_30000_rows(file_of):
    rows = [f"{number},10111" for number in range(30_000)]
    result = load_psc(file_of("id,code", *rows, "x,07105", "y,7105", "z,7105.0"))
    assert dict(result.deficiencies.aggregate("code, count(*)").fetchall()) == {"10111": 30_000, "07105": 3}


@pytest.mark.parametrize("bad", ["710", "071055", "7105.5", "-7105", "fire", "0710", "00123", "07105x"])
def test_a_malformed_code_is_a_reject_and_an_unknown_one_is_kept(file_of, bad):
    result = load_psc(file_of("id,code", "1,17999", "1,07105", f"2,{bad}"))
    assert result.deficiencies.select("code").fetchall() == [("07105",), ("17999",)]
    ((reason, row),) = result.rejects.select("reason, row_text").fetchall()
    assert reason == "malformed code"
    assert bad in row
    assert "3 rows: 2 kept, 1 rejected" in " ".join(result.summary)
    assert len(result.inspections.fetchall()) == 2


def test_a_bad_code_in_a_list_costs_no_other(file_of):
    result = load_psc(file_of("id,codes", "1,07105;71;10111", "2,11101", "3,11101"))
    assert len(result.deficiencies.fetchall()) == 4
    assert len(result.rejects.fetchall()) == 1


def test_a_number_in_a_codes_text_is_no_code(file_of):
    result = load_psc(file_of("id,code", '1,"14108 - 15 PPM alarm, 2008 rules (13.05.2019)"'))
    assert result.deficiencies.select("code").fetchall() == [("14108",)]


def test_spellings_of_detained(file_of):
    said = ["Yes", "y", "TRUE", "1", "No", "n", "false", "0", "", "perhaps"]
    result = load_psc(file_of("id,detained,code", *(f"{n},{text},07105" for n, text in enumerate(said))))
    assert [row[0] for row in result.inspections.select("detained").fetchall()] == [
        *[True] * 4,
        *[False] * 4,
        *[None] * 2,
    ]
    assert "perhaps" in " ".join(result.summary)


@pytest.mark.parametrize("stray", [",10111", "Total,"])
def test_a_row_without_an_inspection_is_a_reject(file_of, stray):
    result = load_psc(file_of("id,code", "1,07105", stray, "2,11101"))
    assert result.rejects.select("reason").fetchall() == [("no inspection id",)]
    assert len(result.deficiencies.fetchall()) == 2


def test_rows_with_lists_need_no_id(file_of):
    rows = ["tug,07105;10111", "tug,07105;10111", "bulker,"]
    forwards = tables_of(load_psc(file_of("ship type,codes", *rows)))
    assert forwards == tables_of(load_psc(file_of("ship type,codes", *rows[::-1])))
    assert list(map(len, forwards)) == [3, 4]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["ship type,code", "tug,07105", "tug,10111"], "inspection_id=NAME"),
        (["id,code", "1,fire", "2,smoke", "3,07105"], "malformed code"),
        (["id,imo,code", "1,9500091,07105", "1,9587788,10111"], "two ships"),
        (["id,date,code", "1,01/02/2024,07105"], "time_format"),
        (["id,remark", "1,none"], "code=NAME"),
    ],
)
def test_refusals_name_the_cause(file_of, lines, message):
    with pytest.raises(InputError, match=message):
        psc_profile(file_of(*lines))


@pytest.mark.parametrize("store", ["db", "out"])
@pytest.mark.slow
def test_load_appends_and_a_second_load_changes_nothing(file_of, tmp_path, store):
    place = {store: tmp_path / "store"}
    ships, codes = (file_of(*lines, name=f"{n}.csv") for n, lines in enumerate(FORMS["two tables"]))
    flawed = file_of("id,agent,code", "C,North,1214", "B,South,", "B,South,oops", name="flawed.csv")
    for path in (ships, codes, flawed):
        with load_psc(path, **place) as result:
            once = {name: table.fetchall() for name, table in result.items()}
    for path in (flawed, codes, ships):
        with load_psc(path, **place) as result:
            assert {name: table.fetchall() for name, table in result.items()} == once
            assert tables_of(result) == (INSPECTIONS, DEFICIENCIES)
    assert len(once["rejects"]) == 1


def test_deficiencies_of_an_unlisted_inspection_are_kept_and_told(file_of):
    ships = file_of("id,deficiencies", "A,1", "B,0", name="ships.csv")
    result = load_psc([ships, file_of("id,inspection id,code", "1,A,07105", "2,Z,10111")])
    assert result.inspections.select("inspection_id, n_deficiencies").fetchall() == [
        ("A", 1),
        ("B", 0),
        ("Z", 1),
    ]
    assert "lacks 1 id of deficiencies, such as Z" in " ".join(result.summary)
    with pytest.raises(InputError, match="share none"):
        load_psc([ships, file_of("inspection id,code", "Z,10111")])


def test_an_id_that_numbers_rows_is_not_the_inspections(file_of):
    rows = ["1,9500091,2020-01-31,07105,a", "2,IMO 9500091,2020-01-31,10111,b", "3,9587788,2020-01-31,11101,"]
    result = load_psc(file_of("id,imo,date,code,remark", *rows))
    assert result.inspections.select("inspection_id, n_deficiencies, remark").fetchall() == [
        ("9500091-2020-01-31", 2, "a; b"),
        ("9587788-2020-01-31", 1, None),
    ]


def test_overlapping_files_count_an_inspection_once(file_of):
    files = [file_of(*FORMS[form][0], name=f"{form}.csv") for form in ("one a row", "lists")]
    assert tables_of(load_psc(files)) == (INSPECTIONS, DEFICIENCIES)


@pytest.mark.slow
def test_analyses_give_the_same_from_the_database(synthetic, tmp_path):
    db = tmp_path / "psc.duckdb"
    load_psc(synthetic, db=db).close()
    assert psc_profile(db=db).profile.fetchall() == psc_profile(synthetic).profile.fetchall()
    assert psc_rules(db=db).rules.fetchall() == psc_rules(synthetic).rules.fetchall()


def test_names_come_from_the_codes_file_then_the_input_then_the_paper(file_of):
    rows = ["1,03107 - WATER/WEATHERTIGHT CONDITIONS - Doors (Register (R))", "1,10103 - Radar", "1,10111"]
    codes = file_of("Code,Description", "10103,Radar écran", name="codes.csv", encoding="cp1252")
    with pytest.raises(InputError, match="codes_encoding='cp1252'"):
        load_psc(file_of("id,deficiency", *rows), codes=codes)
    result = load_psc(file_of("id,deficiency", *rows), codes=codes, codes_encoding="cp1252")
    names = dict(result.codes.select("code, name").fetchall())
    assert [names[code] for code in ("03107", "10103", "10111")] == ["Doors", "Radar écran", "charts"]
    assert [len(result[name].fetchall()) for name in ("categories", "ship_types")] == [18, 23]


@pytest.mark.parametrize("seed", range(4))
def test_a_respelt_file_loads_the_same(file_of, seed):
    chance = random.Random(seed)
    rows = [(n, chance.choice([1214, 7105, 10111]), n % 3 == 0) for n in chance.choices(range(1, 30), k=80)]
    clean = file_of("inspection_id,code,detained", *(f"{n},{code:05},{held}" for n, code, held in rows))
    chance.shuffle(rows)
    spelt = [
        (
            chance.choice([f"{n}", f"{n}.0"]),
            chance.choice([f"{code}", f" {code:05}", f"{code}.0"]),
            chance.choice(["Yes", "y", "1"] if held else ["NO", "0"]),
        )
        for n, code, held in rows
    ]
    header = ("Inspection ID", " CODE", "Detention")
    lines = map(chance.choice(";\t|").join, [header, *spelt])
    respelt = file_of(*lines, name="respelt.csv", encoding="utf-8-sig")
    assert tables_of(load_psc(respelt)) == tables_of(load_psc(clean))


def test_the_fixture_is_what_its_generator_writes(synthetic, tmp_path):
    runpy.run_path(str(synthetic.with_name("make_psc.py")))["write"](tmp_path / "made.csv", 4000, 0)
    assert (tmp_path / "made.csv").read_text().splitlines() == synthetic.read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "inspections", "deficiencies", "detentions", "clean"),
    [
        ("tokyo_mou_detlist_2026_06.csv", 158, 578, 158, 0),
        ("tokyo_mou_inspections_2019-08-01.csv", 77, 233, 1, 20),
        ("tokyo_mou_detentions.parquet", 22_394, 63_014, 22_394, 16),
    ],
)
@pytest.mark.slow
def test_real_files(shared, name, inspections, deficiencies, detentions, clean):
    path = shared / "data" / "psc" / name
    result = load_psc(path)
    totals = "count(*), sum(n_deficiencies), count_if(detained), count_if(n_deficiencies = 0)"
    assert result.inspections.aggregate(totals).fetchall() == [(inspections, deficiencies, detentions, clean)]
    assert len(result.deficiencies.fetchall()) == deficiencies
    assert result.rejects.fetchall() == []
    assert psc_rules(path, max_size=1).levels.select("denominator").fetchall()[0] == (inspections,)


@pytest.mark.slow
def test_counts_without_codes_do_not_pass_for_clean_inspections(file_of):
    counts = file_of("id,number_of_deficiencies", "1,3", "2,0", name="counts.csv")
    with pytest.raises(InputError, match="no codes"):
        psc_rules(counts)
    result = psc_rules([counts, file_of("id,date,code", "3,2020-01-13,07105")])
    assert result.itemsets.select("count, support").fetchall() == [(1, 0.5)]
    assert "1 inspection is left out" in " ".join(result.summary)


def test_a_wrong_check_digit_is_marked_and_counted(file_of):
    result = load_psc(file_of("id,imo,code", "1,9074729,07105", "2,9074728,", "3,,"))
    assert result.inspections.select("imo_is_valid").fetchall() == [(True,), (False,), (None,)]
    assert "1 inspection has an IMO number with a wrong check digit, such as 9074728" in " ".join(
        result.summary
    )


@pytest.mark.slow
def test_columns_are_chosen_by_their_values_and_named(file_of):
    header = "MouInspectionId,ShipId,DateOfFirstVisit,Code,DefectiveItemCode,isGroundDetention,Age,Remark"
    path = file_of(header, "9,4,2025-05-02Z,17,7105,true,old,x", "9,4,2025-05-02Z,30,11117,false,old,x")
    assert load_psc(path).deficiencies.fetchall() == [("9", "07105", "07", True), ("9", "11117", "11", False)]
    (columns,) = psc_profile(path).run.facts["columns"]
    assert columns["unused"] == ["ShipId", "Code", "Age", "Remark"]
    assert {"Code", "Age"} <= set(columns["misfits"])
    assert "Remark" in " ".join(psc_profile(path).summary)


def test_nested_json(file_of):
    records = [
        {"id": key, "ship": {"name": key, "type": kind}, "detention": held}
        | {"defects": [{"code": code} for owner, code, _ in DEFICIENCIES if owner == key]}
        for key, held, kind in INSPECTIONS
    ]
    assert tables_of(load_psc(file_of(json.dumps(records), name="input.json"))) == (INSPECTIONS, DEFICIENCIES)


@pytest.mark.parametrize(
    "lines",
    [
        ["port,deficiencies", "Hull,3", "Vigo,4", "Total,7"],
        ["office,imo,date,deficiencies", "A,9074729,2020-01-13,3", "B,9176187,2020-01-14,4", "Sum,,,7"],
    ],
)
def test_a_total_of_the_counts_is_a_reject(file_of, lines):
    result = load_psc(file_of(*lines))
    assert sorted(result.inspections.select("n_deficiencies").fetchall()) == [(3,), (4,)]
    assert len(result.rejects.fetchall()) == 1


@pytest.mark.parametrize("built", ["1999", "1999-03-11", "11/03/1999", "19990311", "36230"])
def test_spellings_of_the_year_of_build(file_of, built):
    result = load_psc(file_of("id,keel laid,code", f"1,{built},07105"))
    assert result.inspections.select("build_year").fetchall() == [(1999,)]
