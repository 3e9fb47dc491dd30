import json

import pytest

import maritime_sql
from maritime_sql import InputError, OptionError


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM psc.a",
        "/* tidy up */ drop table psc.a",
        "CREATE TABLE temp_copy AS FROM psc.a",
        "CREATE TABLE wide AS PIVOT psc.a ON x",
        "SELECT 'é'; COPY psc.a TO 'copy.csv'",
        "EXPLAIN ANALYZE COPY psc.a TO 'copy.csv'",
        "WITH two AS (SELECT 2) INSERT INTO psc.a FROM two",
        "EXPORT DATABASE 'dump'",
        "ATTACH 'other.duckdb'",
    ],
)
def test_nothing_changes_without_write(store, place, tmp_path, monkeypatch, statement):
    monkeypatch.chdir(tmp_path)
    store("psc", a="SELECT 1 AS x")
    before = contents(tmp_path)
    with pytest.raises(OptionError, match="only reads"):
        maritime_sql.sql(statement, **place)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "query",
    [
        "-- é\nCREATE TEMP TABLE t AS FROM psc.a; FROM t; -- the end",
        "CREATE OR REPLACE TEMPORARY MACRO one() AS 1; SELECT one()",
        "SET VARIABLE n = 1; SELECT getvariable('n')",
        "PIVOT psc.a ON x",
        "WITH b AS (FROM psc.a) PIVOT b ON x",
        "SELECT count(*) FROM (DESCRIBE psc.a)",
        "SELECT x FROM psc.a WHERE 'drop table' <> ';'",
    ],
)
def test_reading_statements_run(store, place, query):
    store("psc", a="SELECT 1 AS x")
    assert maritime_sql.sql(query, **place).fetchall() == [(1,)]


def test_writes_succeed_together_or_not_at_all(store, tmp_path):
    store("psc", a="SELECT 1 AS x")
    db = tmp_path / "results.duckdb"
    with pytest.raises(InputError, match="stop here"):
        maritime_sql.sql("DELETE FROM psc.a; SELECT error('stop here')", db=db, write=True)
    maritime_sql.sql("INSERT INTO psc.a VALUES (2); INSERT INTO psc.a VALUES (3)", db=db, write=True)
    assert maritime_sql.sql("FROM psc.a ORDER BY x", db=db).fetchall() == [(1,), (2,), (3,)]


@pytest.mark.slow
def test_a_query_comes_from_a_file_or_standard_input(cli, tmp_path):
    query = "-- A comment\r\nSELECT $name AS name;\r\n"
    (tmp_path / "my query.sql").write_text(query, encoding="utf-8-sig")
    for source, stdin in (("my query.sql", None), ("-", query)):
        done = cli("sql", source, "--param", "name=Ø'Neil; --=", "--format", "json", stdin=stdin)
        assert json.loads(done.stdout) == [{"name": "Ø'Neil; --="}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a query"),
        (["-", "--quiet"], "no statement"),
        (["absent.sql"], "Cannot read absent.sql"),
        (["SELEC 1"], "syntax error"),
        (["SELECT $ship"], "--param ship=VALUE"),
        (["SELECT 1", "--param", "shp=1"], "does not use it"),
        (["FROM groups_at('2020-01-01')"], "needs clusters.groups"),
        (["SELECT 1", "--write"], "--write needs --db"),
        (["SELECT 1", "--export", "rows.xls"], "must end in"),
        (["SELECT 1", "--format", "geojson"], "no place"),
        (["SELECT CAST(if(i < 300000, '1', 'x') AS INT) FROM range(300001) t(i)", "--format", "csv"], "'x'"),
    ],
)
def test_a_mistake_gets_one_message_and_no_rows(cli, arguments, message):
    done = cli("sql", *arguments, code=2, stdin="")
    assert message in done.stderr
    assert not done.stdout


def test_a_table_is_aligned_and_says_when_it_is_cut(cli):
    query = (
        "SELECT * FROM (VALUES ('浙岱渔', 1234567.125), ('a' || chr(27), NULL), ('c', 3)) t(name, distance_m)"
    )
    done = cli("sql", query, "--max-rows", 2)
    assert done.stdout.splitlines() == [
        "name     distance_m",
        "------  -----------",
        "浙岱渔  1234567.125",
        "a",
    ]
    assert "first 2 rows" in done.stderr


def test_times_are_utc_in_any_zone(cli):
    done = cli("sql", "SELECT TIMESTAMPTZ '2020-01-01 12:00:00+02:00' AS ts", env={"TZ": "Asia/Tokyo"})
    assert "2020-01-01 10:00:00+00" in done.stdout
