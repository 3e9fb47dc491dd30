"""What every command shares: --config, completion and --help."""

import json
import shlex

import pytest
from typer.testing import CliRunner

import maritime_sql
from maritime_sql import OptionError
from maritime_sql.catalog import COMMANDS, GROUPS
from maritime_sql.commands.builder import build_command
from maritime_sql.commands.config import read_config
from maritime_sql.commands.declared import options_class
from maritime_sql.commands.groups import app

BY_NAME = {command.name: command for command in COMMANDS}


def config(tmp_path, text, command):
    (tmp_path / "job.toml").write_text(text, encoding="utf-8-sig")
    return read_config(tmp_path / "job.toml", BY_NAME[command])


@pytest.mark.slow
def test_a_job_runs_from_any_folder_and_the_command_line_wins(cli, tmp_path):
    job = tmp_path / "job"
    job.mkdir()
    (job / "baskets.csv").write_text("a,b\na,b\na,c\n")
    (job / "job.toml").write_text(
        'out = "results"\n[rules]\nfiles = ["baskets.csv"]\nbaskets = true\nmin-count = 1\nmax_size = 1\n'
        '[sql]\nquery = "SELECT items FROM rules.itemsets ORDER BY 1"\nformat = "json"\n'
    )
    cli("rules", "--config", "job/job.toml", "--min-count", 2)
    assert json.loads(cli("sql", "--config", "job/job.toml").stdout) == [{"items": ["a"]}, {"items": ["b"]}]
    assert maritime_sql.sql("SELECT count(*) FROM runs", out=job / "results").fetchall() == [(1,)]


def test_inner_sections_win_and_other_commands_keys_are_passed_over(tmp_path):
    text = (
        'threads = 1\nslot = "2h"\n[psc]\nthreads = 2\nquiet = true\n[psc.rules]\nthreads = 3\nrules = false'
    )
    assert config(tmp_path, text, "psc rules") == {"threads": 3, "quiet": True, "rules": False}
    assert config(tmp_path, text, "psc profile") == {"threads": 2, "quiet": True}
    assert config(tmp_path, text, "cooccur") == {"threads": 1, "slot": "2h"}


def test_toml_values_become_what_the_command_line_takes(tmp_path):
    text = 'start = 2020-12-03\nbbox = [-74.1, 40, -73, 41]\nports = "none"\ncolumn = { lon = "X" }'
    expected = {"start": "2020-12-03", "bbox": "-74.1,40,-73,41", "ports": "none", "column": ["lon=X"]}
    assert config(tmp_path, text, "trips") == expected
    assert config(tmp_path, 'ports = "mine.csv"', "trips") == {"ports": str(tmp_path / "mine.csv")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min-cuont = 3", "Did you mean min_count"),
        ("[coocur]\nslot = '1h'", "Did you mean cooccur"),
        ("[trips]\nslot = '1h'", r"'slot' under \[trips\]"),
        ("slot = 1h", "not TOML.*line 1"),
        ("files = 3", "quoted text"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    with pytest.raises(OptionError, match=message):
        config(tmp_path, text, "cooccur")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("c", ["cooccur", "clusters", "cache"]),
        ("psc s", ["suggest"]),
        ("cooccur --min-sl", ["--min-slots"]),
        ("psc rules --level c", ["category", "code"]),
    ],
)
def test_completion(cli, typed, offered):
    words = {"COMP_WORDS": f"maritime-sql {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert cli(env={"_MARITIME_SQL_COMPLETE": "complete_bash", **words}).stdout.split() == offered


@pytest.mark.parametrize("name", ["", *GROUPS, *BY_NAME])
def test_help_has_an_example(name):
    shown = CliRunner().invoke(app, [*name.split(), "--help"], catch_exceptions=False).output
    assert f"maritime-sql {name}" in shown.partition("Example:")[2]
    assert "[[" not in shown


@pytest.mark.parametrize("command", COMMANDS, ids=BY_NAME)
def test_the_example_has_valid_options(command):
    options = options_class(command)
    arguments = shlex.split(options.EXAMPLE.removeprefix(command.name))
    parsed = build_command(command).make_context(command.name, arguments).params
    given = {
        name: value for name, value in parsed.items() if value not in (None, (), []) and name != "source"
    }
    assert options.from_given(given).as_record().keys() >= given.keys()
