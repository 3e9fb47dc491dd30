"""Notes what a run read and how it was called, so that it can be found stale and repeated."""

import glob
import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_origin

from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.run import RunOptions

RUN_OPTIONS = {each.name for each in fields(EngineOptions)} - {"synthetic"}
"""The options that say where and how to run, and so change no result."""


def analysis_options(options: RunOptions) -> dict[str, Any]:
    """With absolute paths, because a scheduler starts jobs in a folder of its own choosing."""
    record = {name: value for name, value in options.as_record().items() if name not in RUN_OPTIONS}
    for name in _file_options(type(options)) & record.keys():
        value = record[name]
        record[name] = [*map(_absolute, value)] if isinstance(value, tuple) else _absolute(value)
    return record


def side_files(options_class: type[RunOptions], record: dict[str, Any]) -> list[str]:
    """The files that options such as `--ports` name."""
    values = [record.get(name) for name in sorted(_file_options(options_class))]
    named = [each for value in values for each in (value if isinstance(value, list | tuple) else [value])]
    return [each for each in named if isinstance(each, str) and Path(each).is_absolute()]


def source_texts(source: object, queries: Collection[str]) -> list[str] | None:
    """Its queries and absolute paths. None if some is in memory or on standard input, and so is gone."""
    members: list[Any] = (
        [] if source is None else list(source) if isinstance(source, list | tuple) else [source]
    )
    if not all(isinstance(each, str | os.PathLike) and each != "-" for each in members):
        return None
    return [each if each in queries else str(Path(each).expanduser().absolute()) for each in members]


def files_digest(paths: Sequence[str], stores: Sequence[str]) -> str | None:
    """Changes when one of these files changes, or when a folder or glob gains one. None if one is gone."""
    found = [sorted(_files_in(path, [*map(Path, stores)])) for path in paths]
    if not all(found):
        return None
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for files in found for file in files]
    return hashlib.blake2b(ascii(stamps).encode(), digest_size=16).hexdigest()


def _files_in(path: str, stores: Sequence[Path]) -> Iterator[Path]:
    """A store may lie among its own inputs."""
    matches = [path] if os.path.exists(path) else glob.glob(path, recursive=True)  # noqa: PTH110, PTH207
    for match in map(Path, matches):
        if match.is_file():
            yield match
            continue
        for below in glob.iglob("**", root_dir=match, recursive=True):  # noqa: PTH207
            file = match / below
            if file.is_file() and not any(
                file.is_relative_to(store) or file == Path(f"{store}.wal") for store in stores
            ):
                yield file


def _file_options(options_class: type[RunOptions]) -> set[str]:
    return {
        each.name
        for each in fields(options_class)
        if "option" in each.metadata and each.name not in RUN_OPTIONS
        if "FILE" in (each.metadata["option"].metavar or "")
        or any(get_origin(part) is os.PathLike for part in get_args(each.type))
    }


def _absolute(value: object) -> object:
    return str(Path(value).absolute()) if isinstance(value, str) and os.path.isfile(value) else value  # noqa: PTH113
