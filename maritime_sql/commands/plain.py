"""Reads a well-formed command line without Typer, which takes a quarter of a small run to load.

Anything else, such as `--help`, an unknown flag or an unusual number, is left to Typer.
"""

import re
from collections.abc import Sequence
from typing import Any, get_origin

from maritime_sql.catalog import COMMANDS, Command
from maritime_sql.commands.declared import declared_options, flags_of
from maritime_sql.options.base import kind_of

_NUMBERS = {int: r"-?[0-9]{1,18}", float: r"-?[0-9]+(\.[0-9]+)?"}


def read_plain_call(arguments: list[str]) -> tuple[Command, dict[str, Any]] | None:
    """
    >>> read_plain_call(["psc", "rules", "a.csv", "--min-count=3", "--quiet"])[1]
    {'min_count': 3, 'quiet': True, 'source': ['a.csv']}
    """
    for command in COMMANDS:
        words = command.name.split()
        if arguments[: len(words)] == words:
            given = _given(command, arguments[len(words) :])
            return None if given is None else (command, given)
    return None


def _given(command: Command, arguments: list[str]) -> dict[str, Any] | None:
    switches: dict[str, tuple[str, bool]] = {"--quiet": ("quiet", True)}
    valued: dict[str, tuple[str, Any]] = {"--config": ("config", str)}
    for name, declared in declared_options(command).items():
        if (kind := kind_of(declared.type)) is bool:
            switches |= {flag: (name, not at) for at, flag in enumerate(flags_of(declared))}
        else:
            valued[flags_of(declared)[0]] = (name, kind)
    given: dict[str, Any] = {}
    sources, rest = [], iter(arguments)
    for argument in rest:
        flag, equals, joined = argument.partition("=")
        if argument == "-" or not argument.startswith("-"):
            sources.append(argument)
        elif argument in switches:
            given.update([switches[argument]])
        elif flag not in valued or (text := joined if equals else next(rest, None)) is None:
            return None
        else:
            name, kind = valued[flag]
            if kind in _NUMBERS and not re.fullmatch(_NUMBERS[kind], text):
                return None
            is_repeated = get_origin(kind) is Sequence
            given[name] = (
                kind(text) if kind in _NUMBERS else [*given.get(name, ()), text] if is_repeated else text
            )
    if not sources:
        return given
    if command.takes_a_list:
        return given | {"source": sources}
    return given | {"source": sources[0]} if command.argument and len(sources) == 1 else None
