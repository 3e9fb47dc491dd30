"""Finds the options that a command declares."""

import inspect
from dataclasses import Field, fields
from importlib import import_module
from typing import Any

from maritime_sql.catalog import Command
from maritime_sql.options.base import Options


def options_class(command: Command) -> type[Options]:
    module, _, name = command.options.rpartition(".")
    found: type[Options] = getattr(import_module(f"maritime_sql.options.{module}"), name)
    return found


def declared_options(command: Command) -> dict[str, Field[Any]]:
    """Those of the command line, the command's own before those that it inherits."""
    options = options_class(command)
    declared = {each.name: each for each in fields(options) if "option" in each.metadata}
    unused = getattr(options, "UNUSED", ())
    names = (name for owner in options.__mro__ for name in inspect.get_annotations(owner))
    return {name: declared[name] for name in names if name in declared and name not in unused}
