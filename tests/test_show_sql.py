"""The script of `--show-sql` gives the run's tables in a plain DuckDB, or says what came from Python."""

import re

import duckdb
import pytest

from maritime_sql.samples import NEW_YORK_AIS, SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS

DAY = (NEW_YORK_AIS, "--end", "2020-12-02")
ALL_SQL = {
    "load ais": DAY,
    "trips": DAY,
    "cooccur": (*DAY, "--min-count", 5),
    "encounters": (*DAY, "--port-distance", "1km"),
    "events": (*DAY, "--min-gap", "1h"),
    "rules": ("baskets.csv", "--baskets"),
}
MAY_USE_PYTHON = {
    "load psc": (SYNTHETIC_INSPECTIONS,),
    "load accidents": (SYNTHETIC_ACCIDENTS,),
    "clusters": (*DAY, "--min-size", 3),
    "psc profile": (SYNTHETIC_INSPECTIONS,),
    "psc rules": (SYNTHETIC_INSPECTIONS,),
    "psc suggest": (SYNTHETIC_INSPECTIONS, "--age", 20),
    "accidents": (SYNTHETIC_ACCIDENTS,),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", [*ALL_SQL, *MAY_USE_PYTHON])
def test_the_script_replays(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "baskets.csv").write_text("a,b\na,b,it's\nb\n")
    arguments = (ALL_SQL | MAY_USE_PYTHON)[command]
    script = cli(*command.split(), *arguments, "--show-sql", "--out", "out").stdout
    in_sql, from_python, _ = re.split(r"(-- The table \w+ came from Python)|\Z", script, maxsplit=1)
    connection = duckdb.connect()
    for statement in connection.extract_statements(in_sql):
        connection.execute(statement).fetchall()
    if from_python:
        assert command in MAY_USE_PYTHON
        return
    tables = re.findall(r"^-- (\w+)\.(\w+) is (.+)", script, re.MULTILINE)
    assert len(tables) == len(list((tmp_path / "out").glob("[!.]*/*.parquet")))
    for schema, table, name in tables:
        stored = connection.sql(f"FROM 'out/{schema}/{table}.parquet' ORDER BY ALL").fetchall()
        assert connection.sql(f"FROM {name} ORDER BY ALL").fetchall() == stored, table
