"""The shell, through a pipe and at a terminal."""

import os
import pty
import select
import subprocess
import sys

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import maritime_sql
from maritime_sql import samples
from maritime_sql.commands.prompt import NameCompleter
from tests.conftest import ROOT

SCRIPT = """CREATE TEMP TABLE mine AS
SELECT 'a;
b' AS text;
.format csv
SELECT len(text) AS size, round(distance_m(0, 0, 1, 0)) AS metres FROM mine; -- a comment
.export last.json
.tables
.describe ports.ports
.macros
SELECT port FROM ports.ports
"""


@pytest.mark.slow
def test_a_piped_script_keeps_its_state_and_has_the_macros(cli, store, place, tmp_path):
    store("ports", ports="SELECT 'Brest' AS port")
    printed = cli("sql", "--from", *place.values(), stdin=SCRIPT).stdout
    assert "size,metres\n4,111195.0\n" in printed and printed.endswith("port\nBrest\n")
    assert '"size":4' in (tmp_path / "last.json").read_text()
    assert "ports.ports" in printed and "port,VARCHAR," in printed
    assert "distance_m" in printed and "trip_lines" not in printed


@pytest.mark.parametrize("mistake", ["SELECT nothing;", ".tabels", "DROP TABLE a;", ".format xml"])
@pytest.mark.slow
def test_a_mistake_ends_a_piped_script(cli, mistake):
    done = cli("sql", stdin=f"SELECT 41 + 1;\n{mistake}\nSELECT 42 + 1;\n", code=2)
    assert "42" in done.stdout and "43" not in done.stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("FROM cooccur.it", ["cooccur.itemsets"]),
        ("FROM item", ["items", "cooccur.itemsets"]),
        ("SELECT a.VESS", ["vessel_id"]),
        ("sel", ["SELECT"]),
    ],
)
def test_completion(typed, offered):
    completer = NameCompleter(["cooccur.itemsets", "items", "vessel_id", "SELECT"])
    assert [each.text for each in completer.get_completions(Document(typed), CompleteEvent())] == offered


class Terminal:
    def __init__(self, folder, *arguments):
        self.screen, keyboard = pty.openpty()
        settings = {"XDG_STATE_HOME": str(folder), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(
            [sys.executable, ROOT / "cli.py", "sql", *arguments],
            stdin=keyboard,
            stdout=keyboard,
            stderr=keyboard,
            env=os.environ | settings,
        )
        os.close(keyboard)
        self.type("", "sql>")

    def type(self, keys, *awaited):
        os.write(self.screen, keys.encode())
        shown = b""
        for text in map(str.encode, awaited):
            while text not in shown:
                assert select.select([self.screen], [], [], 60)[0], shown
                shown += os.read(self.screen, 65536)
            shown = shown.partition(text)[2]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)


@pytest.mark.slow
def test_at_a_terminal_it_completes_recalls_survives_errors_and_blocks_no_writer(store, tmp_path):
    store("ports", ports="SELECT 'Brest' AS port")
    db = tmp_path / "results.duckdb"
    with Terminal(tmp_path, "--db", db) as terminal:
        terminal.type("SELECT nothing;\r", "Error:", "sql>")
        terminal.type("SELECT upper(port)\rFROM ports.po\t", "rts")
        terminal.type(";\r", "BREST", "sql>")
        store("ports", ports="SELECT 'Vigo' AS port")
        terminal.type(".quit\r")
        assert terminal.process.wait(60) == 0
    with Terminal(tmp_path, "--db", db) as terminal:
        terminal.type("\x1b[A", "quit")
        terminal.type("\x1b[A", "upper")
        terminal.type("\r", "VIGO")


@pytest.mark.slow
def test_stale_results_are_named(cli, tmp_path):
    db = tmp_path / "a.duckdb"
    maritime_sql.load_accidents(samples.SYNTHETIC_ACCIDENTS, db=db).close()
    maritime_sql.accidents(db=db, method="exact", perturbations=0).close()
    assert cli("sql", "SELECT 1", "--from", db).stderr == ""
    (tmp_path / "more.csv").write_text("id,cause,severity\nnew,fog,1\n")
    maritime_sql.load_accidents(tmp_path / "more.csv", db=db).close()
    assert "`accidents` are stale" in cli("sql", "SELECT 1", "--from", db).stderr
    assert cli("sql", "--db", db, stdin="SELECT 1;\nSELECT 2;").stderr.count("stale") == 1
    with pytest.warns(UserWarning, match="stale"):
        maritime_sql.sql("SELECT 1", db=db)
