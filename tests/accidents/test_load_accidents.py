"""Every way of writing the same accidents loads the same, and nothing is lost."""

import csv
import random

import duckdb
import pytest

from maritime_sql import InputError, OptionError, accidents, load_accidents, sql
from maritime_sql.samples import SYNTHETIC_ACCIDENTS

NAMES = ["improper lookout", "fog", "people on gunwale, bow, or transom", 'master\'s "error" $1', "疲劳"]


def severities(result):
    return result.records.select("severity, severity_name").fetchall()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", ["flags", "columns", ";", "|", ",", "rows"])
def test_every_form_loads_the_same(form, seed, tmp_path):
    chance = random.Random(seed)
    records = [
        (f"a{n:02}", chance.sample(NAMES, chance.randint(0, 3)), chance.randint(0, 3)) for n in range(60)
    ]

    def spelt(name):
        return chance.choice([name, name.upper(), f" {name.title().replace(' ', '  ')} "])

    def missing():
        return chance.choice(["", "Unknown", "UNKNOWN", "NULL", "None; not at fault"])

    def cells(causes):
        if form == "flags":
            return [
                [
                    chance.choice(["1", "yes", "1.0", "1E+00"] if name in causes else ["0", "", "Unknown"])
                    for name in NAMES
                ]
            ]
        if form == "columns":
            return [[*map(spelt, causes), *(missing() for _ in range(3 - len(causes)))]]
        if form == "rows":
            return [[spelt(cause)] for cause in causes] or [[missing()]]
        return [[form.join(map(spelt, causes)) or missing()]]

    header = {"flags": NAMES, "columns": ["Cause 1", "CAUSE_2", "cause3"]}.get(form, ["Cause"])
    rows = [[key, *row, severity] for key, causes, severity in records for row in cells(causes)]
    chance.shuffle(rows)
    with (tmp_path / "a.csv").open("w", newline="", encoding=chance.choice(["utf-8", "utf-8-sig"])) as file:
        csv.writer(file, delimiter=chance.choice(",;\t")).writerows(
            [["Accident ID", *header, "SEVERITY"], *rows]
        )
    result = load_accidents(tmp_path / "a.csv")
    assert set(result.causes.fetchall()) == {(key, cause) for key, causes, _ in records for cause in causes}
    assert result.records.select("accident_id, severity").fetchall() == [
        (key, level) for key, _, level in records
    ]


def test_a_comma_within_a_name_is_not_a_list(saved):
    path = saved('id,cause\n1,"Ice, drifting"\n2,Swell\n')
    assert load_accidents(path).causes.fetchall() == [("1", "ice, drifting"), ("2", "swell")]
    assert len(load_accidents(path, separator=",").causes.fetchall()) == 3


def test_text_severity_needs_the_users_order(saved):
    path = saved("id,cause,severity\n1,fog,Very Serious\n2,fog,none\n3,fog,MINOR\n4,fog,unknown\n")
    assert severities(load_accidents(path, severity_order="none,minor,very serious")) == [
        (2, "very serious"),
        (0, "none"),
        (1, "minor"),
        (None, None),
    ]
    with pytest.raises(InputError, match="severity_order"):
        load_accidents(path)
    with pytest.raises(InputError, match="lacks the severity 'Very Serious'"):
        load_accidents(path, severity_order="none,minor")


@pytest.mark.slow
def test_severity_from_casualties_or_an_expression(saved):
    path = saved("id,cause,Deaths,Number Injured\n1,fog,2,1\n2,fog,0.0,10\n3,fog,0,\n4,fog,,\n")
    assert severities(load_accidents(path)) == [(2, "fatal"), (1, "injury"), (0, "no casualty"), (None, None)]
    assert severities(load_accidents(path, severity='"Number Injured" > 9'))[:2] == [(0, "no"), (1, "yes")]
    assert [level for level, _ in severities(load_accidents(path, severity="-deaths"))] == [-2, 0, 0, None]
    assert set(severities(load_accidents(path, severity="none"))) == {(None, None)}
    for broken in ("dead > 0", "deaths >", "1; SELECT 2", "$x"):
        with pytest.raises(OptionError, match=r"^severity: "):
            load_accidents(path, severity=broken)


def test_five_levels_are_refused(saved):
    with pytest.raises(InputError, match=r"5 levels .* at most 4"):
        load_accidents(saved("cause,severity\n" + "".join(f"fog,{level}\n" for level in range(5))))


def test_rows_add_up(saved):
    rows = "".join(f"{n},{n % 2},0\n" for n in range(20))
    result = load_accidents(saved(f"id,fog,ice\n{rows},1,0\n21,#REF!,0\n22,1,0,1,1\n"))
    assert "23 rows: 20 kept, 3 rejected" in result.summary[0]
    assert result.rejects.select("row_number").fetchall() == [(22,), (23,), (24,)]


def test_a_count_is_not_taken_for_a_cause(saved):
    path = saved("fog,passengers\n" + "1,0\n0,1\n" * 10 + "1,2\n")
    with pytest.raises(InputError, match=r"passengers .* also holds 2"):
        load_accidents(path)
    assert len(load_accidents(path, causes="fog").records.fetchall()) == 21


def test_an_id_that_only_repeats_does_not_merge_accidents(saved):
    path = saved("id,cause,severity\n1,fog,0\n1,ice,2\n")
    with pytest.raises(InputError, match="differ in severity"):
        load_accidents(path)
    assert severities(load_accidents(path, column="accident=id")) == [(2, "2")]
    assert len(severities(load_accidents(path, column="accident=none"))) == 2


def test_missing_columns_are_named(saved):
    path = saved("ship,note\nA,fog\n")
    with pytest.raises(InputError, match="the option causes"):
        load_accidents(path)
    with pytest.raises(InputError, match="no column 'why'"):
        load_accidents(path, causes="note,why")


@pytest.mark.parametrize("store", ["db", "out"])
@pytest.mark.slow
def test_loads_append_and_a_repeat_changes_nothing(saved, tmp_path, store):
    place = tmp_path / "store"
    first = saved("cause,severity\n" + "Sea Ice,1\n" * 3, "first.csv")
    second = saved("cause,severity\nSEAICE,1\nfog,0\n", "second.csv")
    for path in (first, second, first):
        load_accidents(path, **{store: place}).close()
    result = accidents(**{store: place}, min_count=4, min_lift=1)
    assert result.rules.select("antecedent, count, support").fetchall() == [(["sea ice"], 4, 0.8)]


@pytest.mark.slow
def test_a_load_that_contradicts_the_store_changes_nothing(saved, tmp_path):
    db = tmp_path / "a.duckdb"
    load_accidents(saved("id,cause,severity\n1,fog,1\n"), db=db).close()
    with pytest.raises(InputError, match="already stored with other causes"):
        load_accidents(saved("id,cause,severity\n1,ice,1\n2,ice,1\n"), db=db)
    with pytest.raises(InputError, match="not one scale"):
        load_accidents(saved("id,cause,deaths\n3,ice,1\n"), db=db)
    with duckdb.connect(db) as connection:
        assert connection.sql("FROM accidents.causes").fetchall() == [("1", "fog")]


@pytest.mark.slow
def test_the_command_line_loads_then_analyses(cli):
    assert "1,032 kept" in cli("load", "accidents", SYNTHETIC_ACCIDENTS, "--db", "a.duckdb").stdout
    assert "fatigue=3" in cli("accidents", "--db", "a.duckdb", "--out", "results").stdout
    assert (
        "--severity is for reading" in cli("accidents", "--db", "a.duckdb", "--severity", "x", code=2).stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_newest_first", [False, True])
def test_a_file_without_ids_that_has_grown_adds_only_its_new_rows(tmp_path, is_newest_first):
    rows = ["fog,1", "fatigue,2", "fog,1", "alcohol,3", "fog,1", "fatigue,0", "fog,1"]
    path, db = tmp_path / "log.csv", tmp_path / "safety.duckdb"

    def stored_after(lines):
        path.write_text("\n".join(["cause,severity", *(lines[::-1] if is_newest_first else lines)]))
        load_accidents(path, db=db).close()
        query = "SELECT cause, severity FROM accidents.records NATURAL JOIN accidents.causes"
        return sorted(f"{cause},{severity}" for cause, severity in sql(query, db=db).fetchall())

    for length in (3, 5, 5, 7, 3, 7):
        found = stored_after(rows[:length])
    assert found == sorted(rows)
    other = ["ice,1", "alcohol,3", "fog,1"]
    assert stored_after(other) == sorted(rows + other)


def test_a_row_of_totals_is_no_accident(saved):
    loaded = load_accidents(saved("id,fog,fatigue,severity\na,1,0,1\nb,1,1,2\nTotal,2,1,3\n"))
    assert loaded.records.select("accident_id").fetchall() == [("a",), ("b",)]
    assert loaded.rejects.select("row_number").fetchall() == [(4,)]


@pytest.mark.parametrize("heading", ["Passengers Killed", "crewFatalities", "Lives lost", "Persons missing"])
def test_a_casualty_column_is_a_severity_and_never_a_cause(saved, heading):
    loaded = load_accidents(
        saved(f"id,fog,Deaths (crew),{heading},non_fatal_injuries\na,1,0,1,0\nb,0,1,0,0\nc,0,0,0,1\n")
    )
    assert loaded.causes.fetchall() == [("a", "fog")]
    assert [name for _, name in severities(loaded)] == ["fatal", "fatal", "injury"]


def test_words_for_no_information_are_not_causes(saved):
    words = ["N.I.", "n/k", "No data", "NOT AVAILABLE", "tbd", "no", "Nil", "Under investigation", "fog"]
    rows = "".join(f"{number},{word}\n" for number, word in enumerate(words))
    assert load_accidents(saved(f"id,cause\n{rows}")).causes.fetchall() == [("8", "fog")]


def test_an_unreadable_casualty_count_is_unknown_and_never_zero(saved):
    cases = {
        "3 passengers,0,0": "fatal",
        "several,0,0": None,
        "-1,0,0": None,
        "?,4,0": None,
        "1,many,0": "fatal",
        "0,2+,0": "injury",
        "0,0,80000": None,
        "none,,yes": "vessel lost",
        "0,,no": "no casualty",
    }
    rows = "".join(f"{number},fog,{counts}\n" for number, counts in enumerate(cases))
    loaded = load_accidents(saved(f"id,cause,deaths,injuries,loss\n{rows}"))
    assert [name for _, name in severities(loaded)] == list(cases.values())
    assert "Could not read 5 casualty counts" in " ".join(loaded.summary)


@pytest.mark.parametrize("heading", ["EventNo", "Casualty Ref", "MaibOccurrenceId"])
def test_an_id_is_found_and_the_other_columns_are_kept(saved, heading):
    loaded = load_accidents(saved(f"{heading},cause,Hull,Flag\nx,fog,Ferry,NA\nx,fog,Tug,\ny,ice,,\n"))
    assert loaded.causes.fetchall() == [("x", "fog"), ("y", "ice")]
    assert loaded.attributes.fetchall() == [("x", "Flag", "NA"), ("x", "Hull", "Ferry"), ("x", "Hull", "Tug")]


def test_a_column_with_few_values_is_no_id(saved):
    rows = "".join(f"{number % 3},fog\n" for number in range(300))
    assert len(load_accidents(saved(f"event no,cause\n{rows}")).records.fetchall()) == 300


def test_ids_that_start_again_in_each_file_are_not_fused(saved):
    files = [saved("id,cause\n1,fog\n", "2023.csv"), saved("id,cause\n1,ice\n", "2024.csv")]
    with pytest.raises(InputError, match="Several files have the id '1'"):
        load_accidents(files)
    assert len(load_accidents(files, column="accident=none").records.fetchall()) == 2


@pytest.mark.slow
@pytest.mark.parametrize("store", ["db", "out"])
@pytest.mark.parametrize("has_ids", [True, False])
def test_a_corrected_file_is_refused_until_the_user_says_what_to_do(saved, tmp_path, store, has_ids):
    place = {store: tmp_path / "store"}

    def file(name, rows):
        lines = [f"{name[0]}{number}," * has_ids + row for number, row in enumerate(rows)]
        return saved("\n".join(["id," * has_ids + "cause,severity,hull", *lines]), name)

    def stored():
        query = """SELECT concat_ws(',', cause, severity, value)
        FROM accidents.records NATURAL JOIN accidents.causes NATURAL JOIN accidents.attributes
        WHERE attribute = 'hull'"""
        return sorted(row for (row,) in sql(query, **place).fetchall())

    other, wrong = ["swell,0,yacht", "swell,1,tug"], ["fog,1,tug", "ice,2,ferry", "fire,0,tug", "fog,0,tug"]
    right = ["fog,1,tug", "alcohol,3,barge", *wrong[2:]]
    for name, rows in (("other.csv", other), ("may.csv", wrong)):
        load_accidents(file(name, rows), **place).close()
    with pytest.raises(InputError, match=r"update=True .* replace=True"):
        load_accidents(file("may_corrected.csv", right), **place)
    assert stored() == sorted(other + wrong)
    load_accidents(file("may_corrected.csv", right), update=True, **place).close()
    assert stored() == sorted(other + right)
    load_accidents(file("may.csv", wrong), replace=True, **place).close()
    assert stored() == sorted(wrong)
    if not has_ids:
        load_accidents(file("june.csv", right), as_new=True, **place).close()
        assert stored() == sorted(wrong + right)


@pytest.mark.slow
def test_two_years_of_similar_accidents_without_ids_are_not_taken_for_copies(saved, tmp_path):
    chance = random.Random(0)
    for year in (2023, 2024):
        rows = "".join(f"{chance.choice('abcdef')},{chance.randint(0, 3)}\n" for _ in range(200))
        loaded = load_accidents(saved(f"cause,severity\n{rows}", f"{year}.csv"), db=tmp_path / "a.duckdb")
    assert "Added 200 records" in " ".join(loaded.summary)
