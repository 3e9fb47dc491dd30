"""Each stage's header tells the truth about its SQL, and the runner follows it."""

import re

import pyarrow
import pytest
import sqlglot
from sqlglot import exp

from maritime_sql.engine import spark_dialect, stages
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import SQL_FOLDER, Step, without_comments
from maritime_sql.options.run import RunOptions
from tests.conftest import ROOT

STAGES = sorted(
    path.relative_to(SQL_FOLDER).with_suffix("").as_posix()
    for path in SQL_FOLDER.rglob("*.sql")
    if path.parent.name not in ("functions", "macros")
)
SOURCE = "".join(path.read_text() for path in (ROOT / "maritime_sql").rglob("*.py"))


def faults_of(stage):
    known, unread = set(stage.inputs), set(stage.inputs)
    for step in stage.steps:
        yield from (f"{step.name} reads the undeclared table {name}" for name in step.reads - known)
        yield from (f"{step.name} names {name} without braces" for name in tables_without_braces(step.step))
        known.add(step.name)
        unread = (unread - step.reads) | {step.name}
    yield from (f"nothing reads {name}" for name in unread - set(stage.outputs))
    yield from (f"no step makes {name}" for name in set(stage.outputs) - {step.name for step in stage.steps})
    for table, columns in stage.inputs.items():
        sql = "".join(without_comments(step.step.sql) for step in stage.steps)
        if not re.search(r"(SELECT|DISTINCT|\.|,)\s*\*|COLUMNS\(", sql):
            unused = set(columns) - set(re.findall(r"\w+", sql))
            yield from (f"{table}.{column} is declared and not used" for column in unused)


def tables_without_braces(step):
    bound = step.with_tables(dict.fromkeys(step.tables(), "declared")).with_parameters_as(lambda _: "1")
    try:
        query = sqlglot.parse_one(bound, read="duckdb")
    except sqlglot.ParseError:
        if step.is_portable:
            raise
        return set()  # sqlglot does not know all of DuckDB's syntax.
    own = {"declared", *(cte.alias for cte in query.find_all(exp.CTE))}
    return {table.name for table in query.find_all(exp.Table) if table.name and not table.db} - own


@pytest.mark.parametrize("name", STAGES)
def test_the_header_matches_the_sql(name):
    assert sorted(faults_of(stages.load_stage(name))) == []
    assert f'"{name}"' in SOURCE, "no module runs this stage"


EXAMPLE = """-- Sums up the even or the odd numbers.
-- inputs: numbers(n)
-- outputs: chosen,
--     total
-- portable: yes

-- step: marked. One row per number, whose '{braces}' stay text.
SELECT numbers.n, numbers.n % 2 = 0 AS is_even, '{numbers} $text' AS note FROM {numbers};

-- step: chosen (when even). The even numbers.
SELECT n, note FROM {marked} WHERE is_even;

-- step: chosen (unless even). The odd numbers.
SELECT n, note FROM {marked} WHERE NOT is_even;

-- step: total (view). One row.
SELECT sum(n) * $factor AS total, min(note) AS note FROM {chosen};
"""


@pytest.fixture
def write_stage(monkeypatch):
    def write(text):
        monkeypatch.setattr(stages, "read_sql", lambda _: text)
        stages.load_stage.cache_clear()
        return stages.load_stage("example")

    return write


@pytest.fixture
def runner(write_stage):
    write_stage(EXAMPLE)
    return DuckRunner(RunOptions())


def numbers(runner, fingerprint=None):
    table = runner.from_arrow("numbers", pyarrow.table({"n": [1, 2, 3, 4, 5]}))
    table.fingerprint = fingerprint
    return table


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("sum(n) * $factor AS total, min(note) AS note FROM {chosen}", "1 FROM {other}", "undeclared"),
        ("FROM {numbers}", "FROM numbers", "without braces"),
        ("-- step: total", "-- step: idle. Unused.\nSELECT 1;\n\n-- step: total", "nothing reads idle"),
        ("numbers(n)", "numbers(n, m)", "numbers.m is declared"),
        ("outputs: chosen", "outputs: absent, chosen", "no step makes absent"),
    ],
)
def test_a_false_header_is_noticed(write_stage, old, new, fault):
    assert list(faults_of(write_stage(EXAMPLE))) == []
    assert fault in " ".join(faults_of(write_stage(EXAMPLE.replace(old, new))))


@pytest.mark.parametrize(("even", "total"), [(True, 60), (False, 90)])
def test_conditions_choose_between_steps(runner, even, total):
    outputs = runner.run("example", numbers=numbers(runner), even=even, factor=10)
    assert outputs.total.record() == {"total": total, "note": "{numbers} $text"}


def test_a_known_output_needs_none_of_its_inputs(runner):
    chosen = runner.output("example", "chosen", numbers=numbers(runner), even=True)
    assert runner.output("example", "total", chosen=chosen, factor=1).row()[0] == 6


def test_a_table_lives_as_long_as_a_handle_or_a_view_needs_it(runner):
    def stored():
        names = runner.query("names", "SELECT table_name FROM duckdb_tables()").rows()
        return [name.rpartition("_")[0] for (name,) in names]

    total = runner.output("example", "total", numbers=numbers(runner), even=True, factor=1)
    assert stored() == ["chosen"]
    assert total.row()[0] == 6
    del total
    assert stored() == []


def test_fingerprints_follow_inputs_and_parameters(runner):
    def fingerprint(source, **arguments):
        return runner.output("example", "total", numbers=numbers(runner, source), **arguments).fingerprint

    cases = [("a", True, 1), ("a", True, 1), ("b", True, 1), ("a", False, 1), ("a", True, 2)]
    first, same, *others = (fingerprint(source, even=even, factor=factor) for source, even, factor in cases)
    assert first == same
    assert len({first, *others}) == 4
    assert fingerprint(None, even=True, factor=1) is None


def test_a_presorted_window_streams(runner):
    sql = "SELECT lag(n) OVER presorted FROM {numbers} WINDOW presorted AS (PARTITION BY n > 9 ORDER BY n)"
    lagged = runner.query("lagged", sql, numbers=numbers(runner))
    assert lagged.rows() == [(None,), (1,), (2,), (3,), (4,)]
    assert "streaming" in runner.connection.execute(f"EXPLAIN FROM {lagged}").fetchall()[0][1].lower()


def test_an_argument_of_a_formula_may_be_any_expression(runner):
    sql = "SELECT great_circle_m(0, 10 + 1, 0, 11), great_circle_m(0, 0, 2 - 1, 0)"
    assert runner.query("distances", sql).row() == (0, pytest.approx(111_195.08))
    spelt_out = spark_dialect.parse(Step("distances", sql), {}).sql("duckdb")
    assert "great_circle" not in spelt_out.lower()
    assert runner.connection.execute(spelt_out).fetchall() == [(0, pytest.approx(111_195.08))]
