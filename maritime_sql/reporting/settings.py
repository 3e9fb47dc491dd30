"""A run's parameters as a reader wants them: those that shape the result, spelt as options."""

from dataclasses import fields
from importlib import import_module
from pathlib import PurePath
from typing import Any

from maritime_sql.catalog import COMMANDS
from maritime_sql.errors import flag_of
from maritime_sql.options.engine import EngineOptions
from maritime_sql.results.record import Run

_HOUSEKEEPING = {each.name for each in fields(EngineOptions)}


def input_names(run: Run) -> list[str]:
    """The names of a run's input files. The page may go to a client, so it names no folder."""
    return [PurePath(path).name for path in _input_paths(run)]


def summary_of(run: Run) -> list[str]:
    """The sentences that a run printed, with no folder in them."""
    lines = run.summary
    for path in _input_paths(run):
        lines = [line.replace(path, PurePath(path).name) for line in lines]
    return lines


def _input_paths(run: Run) -> list[str]:
    return [str(each["path"]) for each in run.inputs if each.get("path")]


def settings(run: Run) -> dict[str, str]:
    return {flag_of(name): _text(value, run) for name, value in _shaping(run).items()}


def changed_settings(run: Run) -> dict[str, str]:
    """Those that were not the default, or that the run took from the data."""
    defaults = _defaults(run.command)
    changed = {}
    for name, value in _shaping(run).items():
        if name in defaults and value != defaults[name]:
            flag = flag_of(f"no_{name}" if value is False else name)
            changed[flag] = "" if isinstance(value, bool) else _text(value, run)
    return changed


def _shaping(run: Run) -> dict[str, Any]:
    return {
        name: value
        for name, value in run.parameters.items()
        if name not in _HOUSEKEEPING and value not in (None, [])
    }


def _defaults(command: str) -> dict[str, object]:
    for known in COMMANDS:
        if known.name == command:
            module, _, name = known.options.rpartition(".")
            declared = fields(getattr(import_module(f"maritime_sql.options.{module}"), name))
            return {
                each.name: list(each.default) if isinstance(each.default, tuple) else each.default
                for each in declared
            }
    return {}


def _text(value: object, run: Run) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.6g}"
        case list():
            return ", ".join(_text(each, run) for each in value)
        case str() if PurePath(value).is_absolute() or PurePath(value).name in input_names(run):
            return PurePath(value).name
    return str(value)
