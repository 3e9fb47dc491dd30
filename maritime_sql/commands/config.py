"""Options from a TOML file: `--config FILE`."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import Field
from datetime import date
from difflib import get_close_matches
from keyword import iskeyword
from pathlib import Path
from typing import Any, get_args, get_origin

from maritime_sql.catalog import COMMANDS, GROUPS, Command
from maritime_sql.commands.declared import declared_options
from maritime_sql.errors import OptionError
from maritime_sql.options.base import kind_of

_INPUT_KEYS = {"SHIP": "ship", "FILE": "files", "QUERY": "query"}


def read_config(path: Path, command: Command) -> dict[str, Any]:
    """The command's options, with its argument as `source`. Paths are relative to the file.

    Keys at the top, or under `[psc]` or `[load]`, apply to each command there that has such an option.
    """
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise OptionError(f"--config: cannot read {path}: {error.strerror}.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise OptionError(f"--config: {path} is not TOML in UTF-8: {error}.") from error
    declared, own_keys, found = declared_options(command), _keys(command), {}
    for section, key, value in _entries(table, ""):
        if not (_is_under(command, section) and key in own_keys):
            _check_known(path, section, key)
        elif key in declared:
            found[key] = _as_declared(value, declared[key], path.parent)
        elif key == "quiet":
            found[key] = value is True
        else:
            found["source"] = _source(value, key, path)
    return found


def _entries(table: dict[str, Any], section: str) -> Iterator[tuple[str, str, Any]]:
    """Each section's own keys come before those of the sections within it, which so take their place."""
    names = {*GROUPS, *(command.name for command in COMMANDS)}
    inner = {key: f"{section} {key}".strip() for key, value in table.items() if isinstance(value, dict)}
    inner = {key: name for key, name in inner.items() if name in names}
    yield from ((section, _option_named(key), value) for key, value in table.items() if key not in inner)
    for key, name in inner.items():
        yield from _entries(table[key], name)


def _option_named(key: str) -> str:
    name = key.replace("-", "_")
    return f"{name}_" if iskeyword(name) else name


def _is_under(command: Command, section: str) -> bool:
    return not section or f"{command.name} ".startswith(f"{section} ")


def _keys(command: Command) -> set[str]:
    return {
        "quiet",
        *declared_options(command),
        *([_INPUT_KEYS[command.argument]] if command.argument else []),
    }


def _check_known(path: Path, section: str, key: str) -> None:
    """A misspelt key must not pass for one that is meant for another command."""
    known = set() if section else {*GROUPS, *(command.name for command in COMMANDS)}
    for command in COMMANDS:
        if _is_under(command, section):
            if key in _keys(command):
                return
            known |= _keys(command)
    place = f" under [{section.replace(' ', '.')}]" if section else ""
    hint = "".join(f" Did you mean {near.replace(' ', '.')}?" for near in get_close_matches(key, known, 1))
    raise OptionError(f"--config: {path} has the unknown key {key!r}{place}.{hint}")


def _as_declared(value: Any, declared: Field[Any], folder: Path) -> object:
    """TOML's dates, numbers, lists and tables, for options that the command line takes as text."""
    kind = kind_of(declared.type)
    if kind is not str and get_origin(kind) is not Sequence:
        return value
    if isinstance(value, dict):
        value = [f"{name}={_text(each)}" for name, each in value.items()]
    parts = [_text(each) for each in (value if isinstance(value, list) else [value])]
    if kind is not str:
        return parts
    text = ",".join(parts)
    is_path = any(get_origin(each) is os.PathLike for each in get_args(declared.type))
    is_keyword = text in (declared.metadata["option"].metavar or "").split("|")
    return _beside(folder, text) if is_path and not is_keyword else text


def _source(value: Any, key: str, path: Path) -> str | list[str]:
    parts = value if isinstance(value, list) and key == "files" else [value]
    if not all(isinstance(part, str) for part in parts):
        raise OptionError(f"--config: in {path}, {key} must be quoted text.")
    if key == "files":
        return [_beside(path.parent, part) for part in parts]
    beside = _beside(path.parent, value)
    return beside if value.lower().endswith(".sql") and "\n" not in value else str(value)


def _text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


def _beside(folder: Path, name: str) -> str:
    """A scheduler starts jobs in a folder of its own choosing."""
    return name if name == "-" else str(folder / os.path.expanduser(name))  # noqa: PTH111
