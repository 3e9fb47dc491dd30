"""The reading path on its own: rows, their origin, and values."""

import csv
import gzip
import io
import random
import zipfile

import pyarrow
import pytest

from maritime_sql import InputError, OptionError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.ingest import files, limits, text
from maritime_sql.ingest.baskets import read_transactions
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.reading import TimedReadingOptions
from maritime_sql.options.rules import RulesOptions


def read(source, **given):
    options = TimedReadingOptions(**given)
    return read_table(DuckRunner(options), source, options)


def select(table, columns, view=None):
    return table.runner.query("test", f"SELECT {columns} FROM {{given}}", given=view or table.rows).rows()


def values(kind, written, **given):
    table = read(pyarrow.table({"v": written}), **given)
    sql = getattr(table, kind)("v")
    return [value for (value,) in select(table, f"CAST({sql} AS VARCHAR)" if kind == "time" else sql)]


@pytest.mark.parametrize("seed", range(12))
def test_cells_come_back_as_the_csv_module_wrote_them(seed, write, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 2_000)
    rng = random.Random(seed)
    pieces = ["a", "b c", ",", ";", '"', "é", "x", "y"] + ["\n"] * (seed % 3)
    rows = [
        [f"r{number}", *("z" + "".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(3))]
        for number in range(300)
    ]
    saved = io.StringIO()
    csv.writer(saved, delimiter=",;"[seed % 2]).writerows([["id", "a", "b", "c"], *rows])
    table = read(write(saved.getvalue()))
    assert select(table, "id, a, b, c") == list(map(tuple, rows))
    assert select(table, "*", table.bad_lines) == []


def test_rows_keep_their_line_numbers_and_bad_lines_are_listed(write):
    path = write(
        'Title\n\nid,note,n\n1,"two\nlines",5\n\n2,b\n3,c,7,,\n4,d,8,9\nid,note,n\n5,"open,9\n6,e,1\n'
    )
    table = read(path)
    assert select(table, "_row, id, note") == [
        (4, "1", "two\nlines"),
        (8, "3", "c"),
        (11, "5", "open"),
        (12, "6", "e"),
    ]
    assert select(table, "row_number, row_text", table.bad_lines) == [(7, "2,b"), (9, "4,d,8,9")]


@pytest.mark.parametrize(
    "title", ["sep=,", "Detentions,,,\n,,,", "# Source: a, b, c, d\n# Made: 2024", "Made,2024-01-31"]
)
def test_a_title_above_rows_of_merged_cells(title, write):
    rows = "".join(f"{number},A,x,c1\n,,,c2\n,,,c3\n" for number in range(9))
    table = read(write(f"{title}\nimo,name,flag,code\n{rows}"))
    assert (list(table.columns), len(select(table, "code"))) == (["imo", "name", "flag", "code"], 27)


def test_two_stray_quotes_do_not_join_rows(write):
    table = read(write('id,name,n\n1,"PI,5\n2,KAI,6\n3,PI",7\n'))
    assert select(table, "id, n") == [("1", "5"), ("2", "6"), ("3", "7")]


def test_a_writer_that_leaves_out_trailing_cells(write):
    assert select(read(write("a,b,c\nx,1\ny,2,3\nz,4\nw")), "a, c") == [
        ("x", None),
        ("y", "3"),
        ("z", None),
        ("w", None),
    ]


def test_files_are_matched_by_column_name(write, tmp_path):
    write("Ship Name,code\nA,07105\n", "in/year=2023/a.csv")
    write("code;ship_name;extra\n01101;B;x\n", "in/year=2024/b.csv")
    write("# Notes", "in/README.md")
    table = read(tmp_path / "in")
    assert select(table, '"Ship Name", code, extra, year') == [
        ("A", "07105", None, "2023"),
        ("B", "01101", "x", "2024"),
    ]


def test_column_names_stay_data(write):
    table = read(write('"a""; DROP TABLE x; --",$b\'s {0},rowid,rowid\nx,y,7,8\n'))
    assert list(table.columns) == ['a"; DROP TABLE x; --', "$b's {0}", "rowid (2)", "rowid (3)"]
    assert select(table, ", ".join([*map(table.text, table.columns), "_row"])) == [("x", "y", "7", "8", 2)]


def test_values():
    assert (
        values("number", ["1.5", " 1,5 ", "\u22122", "nan", "inf", "x", None]) == [1.5, 1.5, -2] + [None] * 4
    )
    assert values("whole_number", ["34,492", "34.492", "1 234 567", "12.6", "1,234.00"]) == [
        34492,
        34492,
        1234567,
        13,
        1234,
    ]
    assert values("id", ["219000001.0", "007", '="07105"', " A.0 ", "NULL"]) == [
        "219000001",
        "007",
        "07105",
        "A.0",
        None,
    ]
    assert values("boolean", ["Yes", "-1", "no", "0.0", "maybe"]) == [True, True, False, False, None]


@pytest.mark.parametrize(
    ("written", "options", "expected"),
    [
        (
            ["2024-07-01 12:00", "2024-07-01T12:00Z"],
            {"timezone": "Europe/Oslo"},
            ["2024-07-01 10:00", "2024-07-01 12:00"],
        ),
        (["2024-07-01 12:00:00", "2024-07-01 12:00+02"], {}, ["2024-07-01 12:00", "2024-07-01 10:00"]),
        (["01/02/2024", "13/02/2024"], {}, ["2024-02-01 00:00", "2024-02-13 00:00"]),
        (["01/02/2024", "01/13/2024"], {}, ["2024-01-02 00:00", "2024-01-13 00:00"]),
        (["01/02/2024"], {"time_format": "%m/%d/%Y"}, ["2024-01-02 00:00"]),
        (["01/02/2024"], {"time_format": "%m/%d/%Y %H:%M"}, ["2024-01-02 00:00"]),
        (["0229 10:00"], {"time_format": "%m%d %H:%M"}, ["2000-02-29 10:00"]),
        ([1719835200, 1719835200000], {"timezone": "Asia/Tokyo"}, ["2024-07-01 12:00"] * 2),
        ([45474.5], {}, ["2024-07-01 12:00"]),
        (["2024-02-30", "epoch", "2024-07-01 12:00 CET"], {}, [None] * 3),
    ],
)
def test_times(written, options, expected):
    assert [time and time[:16] for time in values("time", written, **options)] == expected


@pytest.mark.parametrize("written", [["01/02/2024", "03/02/2024"], ["13/02/2024", "02/14/2024"]])
def test_day_and_month_are_not_guessed(written):
    with pytest.raises(InputError, match="time_format"):
        values("time", written)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_another_encoding_must_be_named(encoding, write):
    path = write("name,n\nØrn,1\n".encode(encoding))
    with pytest.raises(InputError, match="encoding"):
        read(path)
    assert select(read(path, encoding=encoding), "name") == [("Ørn",)]
    with pytest.raises(OptionError, match="encoding"):
        read(path, encoding="klingon")


def test_limits(write, monkeypatch):
    with pytest.raises(InputError, match="line of more than"):
        read(write("a,b\n1," + "x" * (limits.LINE_BYTES + files.BLOCK_BYTES)))
    with pytest.raises(InputError, match="more than 5,000 columns"):
        read(write(("a," * limits.COLUMNS + "a\n") * 2))
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 100_000)
    content, packed = b"a,b\n" * 1_000_000, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", content)
    for each in (gzip.compress(content), packed.getvalue()):
        with pytest.raises(InputError, match="more than 200 times"):
            read(write(each))


def test_a_workbook(tmp_path):
    from datetime import datetime

    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    for month in (1, 2):
        sheet = book.create_sheet(f"M{month}")
        for row in (
            ["Title"],
            [],
            ["mmsi", "when", "lon"],
            [219000001, datetime(2024, month, 3, 4, 5, 6), -74.123456789],
        ):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read(tmp_path / "a.xlsx")
    assert select(table, f"_row, mmsi, {table.time('when')}, {table.number('lon')}") == [
        (4, "219000001", datetime(2024, month, 3, 4, 5, 6), -74.123456789) for month in (1, 2)
    ]
    assert "Sheet" in table.summary[0]
    assert len(select(read(tmp_path / "a.xlsx", sheet="M2"), "mmsi")) == 1


@pytest.mark.parametrize(
    ("content", "is_by_line", "expected"),
    [
        ("a b \n\nb c  d\r\n", True, [["a", "b"], ["b", "c", "d"]]),
        ("1 2 \n2\t3  4\n", True, [["1", "2"], ["2", "3", "4"]]),
        ("fire door\nfire door\tcharts\n", True, [["fire door"], ["charts", "fire door"]]),
        ('a, b;c\n"d;e";f\ng;h\n', True, [["a, b", "c"], ["d;e", "f"], ["g", "h"]]),
        ("sep=;\na\u00a0b;c\na b;d\n", True, [["a b", "c"], ["a b", "d"]]),
        ("A,B,C\n1,0,1\n0,0,0\n0,1,\n", False, [["A", "C"], [], ["B"]]),
        ("ship;A;B\nx;True;False\ny;True;True\n", False, [["A"], ["A", "B"]]),
        ("A,B,C\n1,0,1\n0,1,1\n", True, [["A", "C"], ["B", "C"]]),
        ("A,B,C\n1.0E+00,0,1\n\uff10,1,1\n", False, [["A", "C"], ["B", "C"]]),
        ("tid,A,B\n7,yes,no\n8,no,yes\n", False, [["A"], ["B"]]),
        (
            '{"id": 1, "items": [{"product": "a"}, {"product": "b"}]}\n{"id": 2, "items": []}',
            False,
            [["a", "b"], []],
        ),
        ('\ufeffa b,"c, ""d"""\n,,\nb, c,\n', True, [["a b", 'c, "d"'], ["b", "c"]]),
        ("order;product\n1;a\n1.0;b\n2;\n3;07105\n", False, [["a", "b"], [], ["07105"]]),
        ("1,a\n1,b\n2,c\n", False, [["a", "b"], ["c"]]),
        ('{"id": 1, "items": ["a", "b"]}\n{"id": 2, "items": []}\n', False, [["a", "b"], []]),
    ],
)
def test_baskets(content, is_by_line, expected, write):
    options = RulesOptions(baskets=is_by_line)
    runner = DuckRunner(options)
    baskets = read_transactions(runner, write(content), options)
    assert baskets.total == len(expected)
    listed = "SELECT list(item ORDER BY item) FROM {given} GROUP BY basket ORDER BY basket"
    found = runner.query("test", listed, given=baskets.rows).rows()
    assert [items for (items,) in found] == [items for items in expected if items]


def test_baskets_given_as_a_table_are_refused(write):
    options = RulesOptions()
    with pytest.raises(InputError, match="baskets=True"):
        read_transactions(DuckRunner(options), write("a,b\nc,d,e\nf,g\n"), options)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1,0,1\n0,1,1\n1,1,0\n", {"baskets": True}, "no header"),
        ("1,0,1\n0,1,1\n", {}, "no header"),
        ("A,B,C\n" + "1,0,1\n" * 2_000 + "1,0,2\n", {}, "Row 2,002 .* '2' in the column C"),
    ],
    ids=["as lines", "no header", "a count"],
)
def test_a_matrix_is_not_misread(content, options, message, write):
    options = RulesOptions(**options)
    with pytest.raises(InputError, match=message):
        read_transactions(DuckRunner(options), write(content), options)


def test_wide_digits_and_loose_accents_read_as_the_usual_ones(write):
    raw = read(write("id,size,name\n\uff11\uff12,\uff0d\uff14\uff0e\uff15,Zoe\u0308\n12,-4.5,Zo\u00eb\n"))
    cells = f"{raw.id('id')}, {raw.number('size')}, {raw.text('name')}"
    assert select(raw, cells) == [("12", -4.5, "Zo\u00eb")] * 2
