"""The field resolver, and the parts of the table reader that other readers build on."""

import json
import random

import pyarrow
import pytest

import maritime_sql
from maritime_sql import InputError, OptionError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.ingest import checks, values
from maritime_sql.ingest.fields import Field, resolve
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.reading import ReadingOptions

FIELDS = [
    Field("report_id", ["id"]),
    Field("code", ["deficiencies", "defect"], checks.matching(r"\d{5}", "five-digit codes"), required=True),
    Field("day", ["date"], checks.dates, pattern="date"),
    Field("detained", [], checks.booleans),
    Field("tonnage", ["gt"], checks.numbers(1, 500_000)),
]


def read(source, rows_from=None, **given):
    options = ReadingOptions(**given)
    return read_table(DuckRunner(options), source, options, rows_from=rows_from)


def select(raw, columns):
    return raw.runner.query("test", f"SELECT {columns} FROM {{given}}", given=raw.rows).rows()


def test_the_likeliest_column_whose_values_fit_is_taken(write):
    header = "PscReportId;Deficiencies;Defect;Date;VisitDate;Detained;GT (tons);Note"
    found = resolve(read(write(f"{header}\n1;2;07105;7;2024-01-31;yes;34 492;x\n")), FIELDS)
    assert found.columns == {
        "report_id": "PscReportId",
        "code": "Defect",
        "day": "VisitDate",
        "detained": "Detained",
        "tonnage": "GT (tons)",
    }
    assert (list(found.misfits), found.unused) == (["Date", "Deficiencies"], ["Deficiencies", "Date", "Note"])


def test_an_empty_column_is_the_last_resort(write):
    assert resolve(read(write("code,defect\n,07105\n")), FIELDS).get("code") == "defect"
    assert resolve(read(write("id,code\nx,\n")), FIELDS).get("code") == "code"


def test_two_guesses_that_differ_are_not_decided(write):
    found = resolve(read(write("code,start date,end date\n07105,2024-01-30,2024-01-31\n")), FIELDS)
    with pytest.raises(InputError, match="start date, end date could be day"):
        found.require("day")


def test_a_refusal_gives_the_cause_and_the_option(write):
    path = write("Deficiencies,Other\n2,3\n")
    with pytest.raises(InputError, match=r"Deficiencies does not fit.*'2'.*five-digit codes.*code=NAME"):
        resolve(read(path), FIELDS)
    assert resolve(read(path, column=["code=deficiencies"]), FIELDS).columns == {"code": "Deficiencies"}


def test_the_column_option(write):
    path = write("id,code\n1,07105\n")
    assert resolve(read(path, column=["report_id=none"]), FIELDS).columns == {"code": "code"}
    with pytest.raises(InputError, match=r"day=when.*no such column.*id, code"):
        resolve(read(path, column=["day=when"]), FIELDS)
    with pytest.raises(OptionError, match="no field 'colour'"):
        resolve(read(path, column=["colour=id"]), FIELDS)


def test_a_nested_list_gives_rows_that_share_their_records_number(write):
    records = [
        {"id": 1, "ship": {"name": "A"}, "port": {"name": "P"}, "defects": [{"code": "a"}, {"code": "b"}]},
        {"id": 2, "ship": {"name": "B"}, "port": None, "defects": []},
        {"id": 3, "ship": {"name": "C"}},
    ]
    path = write(json.dumps({"count": 3, "inspections": records}))
    assert select(read(path, "defect"), '_row, id, "ship.name", "port.name", code') == [
        (1, "1", "A", "P", "a"),
        (1, "1", "A", "P", "b"),
        (2, "2", "B", None, None),
        (3, "3", "C", None, None),
    ]
    assert select(read(path), '"defects.code"') == [(["a", "b"],), ([],), (None,)]
    assert select(read(write(json.dumps(records[0])), "defect"), "id, code") == [("1", "a"), ("1", "b")]


def test_files_by_header(write):
    paths = [
        write(content, f"{n}.csv") for n, content in enumerate(["a,b\nx,1\n", "a,c\ny,2\n", "B;A\n3;z\n"])
    ]
    tables = [(sorted(each.columns), sorted(select(each, "a"))) for each in read(paths).by_header()]
    assert tables == [(["a", "b"], [("x",), ("z",)]), (["a", "c"], [("y",)])]


@pytest.mark.parametrize(("other", "expected"), [("PA", "NA"), ("Panama", None)])
def test_na_is_namibia_among_codes(other, expected):
    raw = read(pyarrow.table({"flag": ["NA", other]}))
    assert select(raw, raw.country("flag")) == [(expected,), (other,)]


def test_python_and_sql_know_the_same_missing_words():
    raw = read(pyarrow.table({"word": [word.upper() for word in values.MISSING]}))
    assert (set(select(raw, raw.text("word"))), raw.sample["word"].values) == ({(None,)}, [])


def test_the_imo_check_digit():
    numbers = [str(number) for number in random.Random(0).sample(range(1_000_000, 10_000_000), 300)]
    expected = [
        sum((7 - at) * int(digit) for at, digit in enumerate(n[:6])) % 10 == int(n[6]) for n in numbers
    ]
    raw = read(pyarrow.table({"imo": [*numbers, "907472", "abcdefg", None]}))
    assert any(expected)
    assert [valid for (valid,) in select(raw, "is_valid_imo(imo)")] == [*expected, False, False, None]


@pytest.mark.parametrize(
    "content",
    [
        "port,country,lon,lat\nWalvis Bay,NA,14°30'E,22°57'S",
        "Port,Name,Country,Coordinates\n46650,Walvis Bay,NA,2257S 01430E",
        "Main Port Name;Country Code;Latitude_degrees;Latitude_minutes;Latitude_hemisphere;Longitude\n"
        "Walvis Bay;NA;22;57;S;14,5",
    ],
)
def test_lists_of_ports(content, write):
    with maritime_sql.load_ports(write(content)) as result:
        assert result.ports.fetchall() == [("Walvis Bay", "NA", 14.5, -22.95)]


@pytest.mark.slow
def test_a_side_file_inherits_no_reading_option(write):
    fixes = "".join(f"Ørn|2024-02-01 10:0{minute}|10.{minute:03}|55\n" for minute in range(9))
    ais = write(f"craft|ts|east|lat\n{fixes}".encode("utf-16"))
    options = {
        "encoding": "utf-16",
        "delimiter": "|",
        "column": ["vessel_id=craft", "lon=east"],
        "min_stop": "0",
    }
    with maritime_sql.trips(ais, ports=write("port,lon,lat\nTromsø,10,55\n", "p.csv"), **options) as result:
        assert result.port_calls.select("port").fetchall() == [("Tromsø",)]
    for content, hint in (
        (b"port,lon,lat\nTroms\xf8,10,55\n", "Save it as UTF-8"),
        (b"port,a\nx,1\n", "header lon"),
    ):
        with pytest.raises(InputError, match=hint):
            maritime_sql.trips(ais, ports=write(content, "p.csv"), **options)
