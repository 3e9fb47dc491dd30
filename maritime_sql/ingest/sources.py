"""From the names that the user gave to plain files, each of them once."""

import glob
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.archives import copied, unpacked
from maritime_sql.ingest.files import File, Scratch, partition_values
from maritime_sql.ingest.folders import OUTPUT, Finder, Skipped
from maritime_sql.ingest.formats import Format
from maritime_sql.ingest.names import listing

# DuckDB takes a backslash for a separator, and needs names in UTF-8.
_UNUSABLE_NAME = re.compile("[\ud800-\udfff]" if os.sep == "\\" else "[\\\\\ud800-\udfff]")


def plain_files(
    runner: Runner, names: Sequence[str], scratch: Scratch, skipped: Skipped
) -> Iterator[tuple[File, Format]]:
    """Each file once, unpacked only when its turn comes."""
    outputs = [getattr(runner.options, name, None) for name in ("out", "db", "state")]
    finder = Finder([Path(each).expanduser() for each in outputs if each], skipped)
    originals = _Originals()
    listed: list[File] = []
    for name in names:
        found = list(_named(name, finder, scratch))
        if not found and not listed:
            others = f" Left out: {listing(f'{Path(each).name} ({why})' for each, why in skipped.items())}."
            hint = f" To read it as a store, use {option_name('from_')}." * (OUTPUT in skipped.values())
            raise InputError(f"{name} holds no data file.{others if skipped else ''}{hint}")
        for file in found:
            if not (twin := originals.twin_of(file)):
                originals.add(file)
                listed.append(file)
                runner.inputs.append({"path": file.label, "bytes": file.size_bytes})
            elif not twin.path.samefile(file.path):
                skipped[file.label] = f"a copy of {twin.label}" if file.size_bytes else "empty"
    for file in listed:
        for inner, kind in unpacked(file, scratch, skipped):
            # A download often lies beside its unpacked copy.
            if inner is not file and (twin := originals.twin_of(inner)):
                skipped[inner.label] = f"a copy of {twin.label}"
            else:
                yield inner, kind


class _Originals:
    """Finds a file's twin without comparing pairs. A file is read only if another has its size and start."""

    def __init__(self) -> None:
        self._unread: dict[object, list[File]] = {}
        self._by_content: dict[object, File] = {}

    def add(self, file: File) -> None:
        self._unread.setdefault(_outline(file), []).append(file)

    def twin_of(self, file: File) -> File | None:
        outline = _outline(file)
        if outline not in self._unread:
            return None
        while self._unread[outline]:
            other = self._unread[outline].pop()
            if other.path.exists():
                self._by_content[outline, _digest(other)] = other
        twin = self._by_content.get((outline, _digest(file)))
        return twin if twin and twin.path.exists() else None


def _outline(file: File) -> object:
    # Equal files in two partitions hold different rows.
    return file.size_bytes, file.head, *partition_values(file.label).items()


def _digest(file: File) -> bytes:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _named(name: str, finder: Finder, scratch: Scratch) -> Iterator[File]:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path's own tests raise on an overlong name)
    if name == "-":
        yield copied(File("standard input", Path(), None), sys.stdin.buffer, scratch)
    elif re.match(r"\w{2,}://", name):
        raise InputError(f"{name} is not a local file. Download it first.")
    elif os.path.isfile(path):  # noqa: PTH113
        yield _file(name, Path(path), scratch)
    elif os.path.isdir(path):  # noqa: PTH112
        yield from (_file(each, Path(each), scratch) for each in finder.in_folder(path))
    elif os.path.exists(path):  # noqa: PTH110
        with Path(path).open("rb") as pipe:
            yield copied(File(name, Path(), None), pipe, scratch)
    elif glob.escape(name) != name:
        yield from (_file(each, Path(each), scratch) for each in finder.matching(path))
    else:
        raise InputError(f"There is no file {name}.")


def _file(label: str, path: Path, scratch: Scratch) -> File:
    try:
        file = File(label, path, path).at(path)
    except OSError as error:
        raise InputError(
            f"Cannot read {label}: {(error.strerror or 'it cannot be opened').lower()}."
        ) from error
    if not _UNUSABLE_NAME.search(label):
        return file
    with file.open() as stream:
        return copied(file._replace(label=os.fsencode(label).decode(errors="replace")), stream, scratch)
