import json
import os
import pty
import signal
import subprocess
import sys

import duckdb
import pyarrow.parquet
import pytest

from maritime_sql.catalog import COMMANDS
from maritime_sql.samples import NEW_YORK_AIS
from tests.conftest import ROOT

# A real run whose one step never ends.
ENDLESS = """
from maritime_sql.options.run import RunOptions
from maritime_sql.results.run import run
def endless(runner, source, options):
    runner.query("endless", "SELECT sum(sin(range)) FROM range(10000000000000)").materialize()
try:
    run(endless, None, RunOptions(out="out", db="new.duckdb", progress=True))
except KeyboardInterrupt:
    raise SystemExit(130)
"""


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [command.name for command in COMMANDS])
def test_help_has_an_example_and_imports_nothing_heavy(cli, command):
    done = cli(*command.split(), "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert f"maritime-sql {command}" in done.stdout.partition("Example:")[2]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"duckdb", "numpy", "pyarrow", "rich", "sqlglot"}


@pytest.mark.slow
def test_bad_input_gets_one_message_and_leaves_earlier_output(cli, tmp_path):
    stored = ["--out", "out", "--db", "out/a.duckdb"]
    cli("cooccur", NEW_YORK_AIS, "--min-count", 100, *stored)
    (tmp_path / "no_lat.csv").write_text("mmsi,ts,lon\n219000001,2024-01-01 00:00:00,5\n")
    before = files_in(tmp_path / "out")
    for arguments, named in [
        (["absent.parquet"], "absent.parquet"),
        (["no_lat.csv"], "lat"),
        ([NEW_YORK_AIS, "--slot", "5"], "--slot"),
        ([NEW_YORK_AIS, "--min-support", "nan"], "--min-support"),
        ([NEW_YORK_AIS, "--min-support", "0.1", "--min-count", "3"], "not both"),
        ([NEW_YORK_AIS, "--itemsets", "most"], "closed"),
        ([NEW_YORK_AIS, "--cell", "0,0"], "--cell"),
        ([NEW_YORK_AIS, "--divisions", "3,3"], "--bbox"),
        ([NEW_YORK_AIS, "--denominator", "touching"], "--itemsets all"),
        ([NEW_YORK_AIS, "--max-results", "50"], "--max-results"),
    ]:
        done = cli("cooccur", *arguments, *stored, code=2)
        assert done.stderr.count("\n") == 1
        assert named in done.stderr
        assert files_in(tmp_path / "out") == before


@pytest.mark.slow
def test_a_rerun_replaces_its_own_tables_and_adds_a_record(cli, tmp_path):
    stored = ["--out", "out", "--db", "a.duckdb", "--quiet"]
    assert cli("cooccur", NEW_YORK_AIS, "--min-count", 100, *stored).stdout == ""
    cli("cooccur", NEW_YORK_AIS, "--min-count", 150, "--no-rules", *stored)
    with duckdb.connect(tmp_path / "a.duckdb", read_only=True) as database:
        runs = database.sql("SELECT run_id, parameters, inputs FROM runs ORDER BY started_ts").fetchall()
        itemsets = database.sql("FROM cooccur.itemsets").fetchall()
        assert database.sql("FROM duckdb_tables() WHERE table_name = 'rules'").fetchall() == []
    assert [json.loads(parameters)["min_count"] for _, parameters, _ in runs] == [100, 150]
    assert NEW_YORK_AIS.name in runs[1][2]
    assert duckdb.read_parquet(str(tmp_path / "out/cooccur/itemsets.parquet")).fetchall() == itemsets
    assert not (tmp_path / "out/cooccur/rules.parquet").exists()
    ids = {
        pyarrow.parquet.read_metadata(path).metadata[b"run_id"]
        for path in (tmp_path / "out").rglob("*.parquet")
    }
    assert ids == {runs[1][0].encode()}


@pytest.mark.slow
def test_explain_shows_each_plan(cli):
    explained = cli("cooccur", NEW_YORK_AIS, "--min-count", 100, "--explain").stderr
    assert "join" in explained.partition(".pair_words:")[2].partition("\n-- ")[0].lower()


@pytest.mark.slow
def test_progress_names_the_step_and_ctrl_c_leaves_nothing(tmp_path):
    screen, terminal = pty.openpty()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS], stderr=terminal, cwd=tmp_path, env=environment
    ) as run:
        try:
            os.close(terminal)
            shown = b""
            while b" s  endless" not in shown:
                shown += os.read(screen, 100)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 130
        finally:
            run.kill()
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_the_terminal_cannot_show_is_no_error(cli, tmp_path):
    (tmp_path / "baskets.csv").write_text("Zo\u00eb,tug\nZoe\u0308,tug\n", encoding="utf-8")
    done = cli("rules", "baskets.csv", "--baskets", "--min-count", 2, env={"PYTHONIOENCODING": "ascii"})
    assert "Zo?, tug" in done.stdout
