"""Calls a command's public function with what the command line gave, and prints the result."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import maritime_sql
from maritime_sql.catalog import Command, options_class
from maritime_sql.commands.printing import print_result


def call_command(command: Command, given: dict[str, Any]) -> None:
    """`given` has the options that were typed, and may have `source`, `config` and `quiet`."""
    if config := given.pop("config", None):
        from maritime_sql.commands.config import read_config

        given = read_config(Path(config), command) | given
    source, quiet = given.pop("source", None) or None, given.pop("quiet", False)
    if "progress" in options_class(command).__dataclass_fields__:
        given |= {"progress": sys.stderr.isatty() and not quiet, "exits_after": True}
    if command.handler:
        import_module(f"maritime_sql.commands.{command.handler}").run(source, given, quiet)
        return
    with getattr(maritime_sql, command.function)(*([source] if command.argument else []), **given) as result:
        if not quiet:
            print_result(result, given, can_store=command.argument == "FILE")
