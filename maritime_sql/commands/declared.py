"""Finds the options that a command declares."""

import inspect
from dataclasses import Field, fields
from typing import Any

from maritime_sql.catalog import Command, options_class
from maritime_sql.errors import flag_of
from maritime_sql.options.base import kind_of


def declared_options(command: Command) -> dict[str, Field[Any]]:
    """Those of the command line, the command's own before those that it inherits."""
    options = options_class(command)
    declared = {each.name: each for each in fields(options) if "option" in each.metadata}
    unused = getattr(options, "UNUSED", ())
    names = (name for owner in options.__mro__ for name in inspect.get_annotations(owner))
    return {name: declared[name] for name in names if name in declared and name not in unused}


def flags_of(declared: Field[Any]) -> list[str]:
    """The option's flag and, for a switch that is not off by default, the flag that turns it off."""
    name = declared.name.removesuffix("_")
    can_be_on = kind_of(declared.type) is bool and declared.default is not False
    return [flag_of(name), *([flag_of(f"no_{name}")] if can_be_on else [])]
