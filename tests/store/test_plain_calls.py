"""A command line means the same with and without Typer."""

import random
from collections.abc import Sequence
from typing import get_origin

import pytest
from typer.testing import CliRunner

from maritime_sql.catalog import COMMANDS
from maritime_sql.commands import builder
from maritime_sql.commands.declared import declared_options, flags_of
from maritime_sql.commands.groups import app
from maritime_sql.commands.plain import read_plain_call
from maritime_sql.options.base import kind_of


def random_arguments(command, rng):
    pieces = [["--quiet"], ["--config", "a.toml"]]
    for declared in declared_options(command).values():
        flag, kind = rng.choice(flags_of(declared)), kind_of(declared.type)
        values = {int: ["0", "-3", "12"], float: ["1", "-0.25"]}.get(
            kind, ["-74,40", "a=b", " x ", "", "--db"]
        )
        for _ in range(2 if get_origin(kind) is Sequence else 1):
            value = rng.choice(values)
            pieces.append([flag] if kind is bool else rng.choice([[flag, value], [f"{flag}={value}"]]))
    chosen = rng.choices(pieces, k=8)
    chosen += [["a b.csv"], ["-"]][: 2 if command.takes_a_list else bool(command.argument)]
    return [*command.name.split(), *(word for piece in rng.sample(chosen, len(chosen)) for word in piece)]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.function)
def test_typer_reads_the_same(command, monkeypatch):
    calls, rng = [], random.Random(command.name)
    monkeypatch.setattr(builder, "call_command", lambda *call: calls.append(call))
    for _ in range(4):
        arguments = random_arguments(command, rng)
        assert CliRunner().invoke(app, arguments).exit_code == 0, arguments
        assert read_plain_call(arguments) == calls.pop()


@pytest.mark.parametrize(
    "line",
    ["", "load", "trips --help", "trips --db", "trips --nothing", "trips --quiet=1", "rules --min-count 1e3",
     "sql a b", "report a", "trips -- -a"],
)  # fmt: skip
def test_all_else_is_left_to_typer(line):
    assert read_plain_call(line.split()) is None


def test_a_plain_call_does_not_import_typer(cli):
    imports = cli("sql", "SELECT 1", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "duckdb" in imports
    assert "typer" not in imports
