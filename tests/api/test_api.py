"""What a Python caller can rely on, for every public function."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow
import pytest

import maritime_sql
from maritime_sql import InputError, MaritimeError, OptionError, StorageError, samples
from maritime_sql.catalog import COMMANDS

ROOT = Path(__file__).resolve().parents[2]
BASKETS = pyarrow.table({"transaction": [1, 1, 2, 2, 3], "item": ["tug", "barge", "tug", "barge", "tug"]})
ONE_DAY = f"FROM '{samples.NEW_YORK_AIS}' LIMIT 20000"
CALLS = {
    "load_ais": (ONE_DAY, {}),
    "trips": (ONE_DAY, {}),
    "cooccur": (ONE_DAY, {}),
    "clusters": (ONE_DAY, {}),
    "encounters": (ONE_DAY, {}),
    "events": (ONE_DAY, {}),
    "load_ports": ("SELECT 'Brest' AS name, -4.5 AS lon, 48.4 AS lat", {}),
    "load_psc": (f"FROM '{samples.SYNTHETIC_INSPECTIONS}'", {}),
    "psc_profile": (f"FROM '{samples.SYNTHETIC_INSPECTIONS}'", {}),
    "psc_rules": (f"FROM '{samples.SYNTHETIC_INSPECTIONS}'", {}),
    "psc_suggest": (f"FROM '{samples.SYNTHETIC_INSPECTIONS}'", {"found": "07105"}),
    "load_accidents": (f"FROM '{samples.SYNTHETIC_ACCIDENTS}'", {}),
    "accidents": (f"FROM '{samples.SYNTHETIC_ACCIDENTS}'", {}),
    "rules": ("SELECT 1 AS transaction, unnest(['tug', 'barge']) AS item", {}),
}


@pytest.fixture
def connection():
    """With settings of its own, and tables named like the package's steps."""
    with duckdb.connect() as own:
        own.execute("SET TimeZone = 'Asia/Tokyo'; SET threads = 1; SET VARIABLE mine = 1")
        own.execute("CREATE TABLE positions AS SELECT 1; CREATE TEMP TABLE rules AS SELECT 2")
        own.execute("CREATE MACRO distance_m(x) AS 3")
        yield own


def state(connection):
    queries = (
        "SELECT name, value FROM duckdb_settings()",
        "SELECT database_name, current_database(), current_schema() FROM duckdb_databases()",
        "SELECT catalog_name, schema_name FROM information_schema.schemata",
        "SELECT table_catalog, table_schema, table_name FROM information_schema.tables",
        "SELECT name FROM duckdb_variables()",
        "SELECT *, distance_m(0) FROM positions, rules",
    )
    return [sorted(connection.execute(query).fetchall()) for query in queries]


def test_every_analysis_is_covered_here():
    assert {command.function for command in COMMANDS if command.argument == "FILE"} == set(CALLS)


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_the_callers_connection_is_left_as_it_was(connection, capfd, recwarn, tmp_path, name):
    query, options = CALLS[name]
    function = getattr(maritime_sql, name)
    connection.execute(f"CREATE TEMP TABLE given AS {query}")
    before = state(connection)
    with (
        function(
            connection.table("given"), connection=connection, db=tmp_path / "a.duckdb", **options
        ) as shared,
        function(connection.table("given").to_arrow_table(), **options) as alone,
    ):
        assert list(shared) == list(alone)
        for table in shared:
            assert sorted(shared[table].fetchall(), key=str) == sorted(alone[table].fetchall(), key=str), (
                table
            )
    assert state(connection) == before
    assert capfd.readouterr() == ("", "")
    assert not recwarn


def test_results_join_the_callers_tables(connection):
    itemsets = maritime_sql.rules(BASKETS, connection=connection).itemsets
    own = connection.sql("SELECT 2 AS size, 'pair' AS word")
    assert itemsets.join(own, "size").select("word, items").fetchall() == [("pair", ["barge", "tug"])]


def test_sql_has_the_macros_on_a_connection_and_leaves_none(connection):
    before = state(connection)
    answer = maritime_sql.sql("SELECT *, distance_m(0, 0, 0, 0) FROM positions", connection=connection)
    assert answer.fetchall() == [(1, 0)]
    assert state(connection) == before


def test_a_failed_run_leaves_the_connection_as_it_was(connection, tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb") as blocked:
        blocked.execute("CREATE TABLE runs (other INTEGER)")
    before = state(connection)
    with pytest.raises(StorageError):
        maritime_sql.rules(BASKETS, connection=connection, db=tmp_path / "a.duckdb")
    assert state(connection) == before


@pytest.mark.slow
def test_the_callers_own_file_may_be_the_db_and_be_named_like_a_schema(tmp_path):
    with duckdb.connect(tmp_path / "cooccur.duckdb") as own:
        found = maritime_sql.cooccur(own.sql(ONE_DAY), connection=own, db=tmp_path / "cooccur.duckdb")
        assert own.execute("FROM cooccur.cooccur.itemsets").fetchall() == found.itemsets.fetchall() != []
        assert "another name" in found.summary[-1]


@pytest.mark.parametrize("name", CALLS)
def test_mistakes_raise_the_packages_exceptions(name, tmp_path):
    function, options = getattr(maritime_sql, name), CALLS[name][1]
    with pytest.raises(OptionError, match="Did you mean threads"):
        function(thread=1)
    for source in (tmp_path / "absent.csv", 42, pyarrow.table({"unrelated": [[1.5]]})):
        with pytest.raises(InputError):
            function(source, **options)
    closed = duckdb.connect()
    closed.close()
    for bad in (closed, "a.duckdb"):
        with pytest.raises(MaritimeError):
            function(BASKETS, connection=bad, **options)


@pytest.mark.slow
def test_no_error_that_python_can_raise_spells_an_option_as_a_flag():
    """Messages call `option_name`, which gives the keyword or the flag."""
    paths = [path for path in (ROOT / "maritime_sql").rglob("*.py") if path.parent.name != "commands"]
    flags = [
        f"{path.relative_to(ROOT)}:{part.lineno}"
        for path in paths
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in maritime_sql.__all__
        for part in ast.walk(call)
        if isinstance(part, ast.Constant) and re.search(r"(?<![\w-])--[a-z]", str(part.value))
    ]
    assert flags == []


def test_a_result_names_its_tables_and_outlives_its_name():
    with maritime_sql.rules(BASKETS) as result:
        assert "itemsets" in result and "itemsets" in dir(result)
        with pytest.raises(AttributeError, match="It has itemsets"):
            _ = result.itemset
    with pytest.raises(StorageError, match="closed"):
        _ = result.itemsets
    assert len(maritime_sql.rules(BASKETS).itemsets.fetchall()) == 3


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.function)
def test_a_function_shows_its_options_and_a_docstring(command):
    function = getattr(maritime_sql, command.function)
    assert "out" in inspect.signature(function).parameters
    assert function.__doc__


@pytest.mark.slow
def test_a_type_checker_sees_options_and_results(tmp_path):
    pytest.importorskip("mypy")
    lines = [
        "import maritime_sql",
        *(f"maritime_sql.{command.function}" for command in COMMANDS),
        "maritime_sql.cooccur('a.csv', min_count=3).itemsets.fetchall()",
        "maritime_sql.sql('SELECT 1', db='a.duckdb').fetchall()",
        "maritime_sql.cooccur('a.csv', min_count='3')",
        "maritime_sql.sql('SELECT 1', database='a.duckdb')",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    check = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "use.py"]
    report = subprocess.run(check, cwd=ROOT, capture_output=True, text=True).stdout
    faulty = [int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line]
    assert faulty == [len(lines) - 1, len(lines)], report


def modules_with_examples():
    for module in pkgutil.walk_packages(maritime_sql.__path__, "maritime_sql."):
        if ">>>" in Path(module.module_finder.find_spec(module.name).origin).read_text(encoding="utf-8"):
            yield module.name


@pytest.mark.parametrize("name", list(modules_with_examples()))
@pytest.mark.slow
def test_docstring_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed


@pytest.mark.slow
def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(manual, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed
