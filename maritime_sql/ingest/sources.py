"""From the names that the user gave to plain files, each of them once."""

import filecmp
import glob
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.errors import InputError
from maritime_sql.ingest.archives import copied, unpacked
from maritime_sql.ingest.files import File, Scratch, partition_values
from maritime_sql.ingest.folders import Finder, Skipped
from maritime_sql.ingest.formats import Format
from maritime_sql.ingest.names import listing

_COMPARED_BYTES = 1 << 16
# DuckDB takes a backslash for a separator, and needs names in UTF-8.
_UNUSABLE_NAME = re.compile("[\ud800-\udfff]" if os.sep == "\\" else "[\\\\\ud800-\udfff]")


def plain_files(
    runner: Runner, names: Sequence[str], scratch: Scratch, skipped: Skipped
) -> Iterator[tuple[File, Format]]:
    """Each file once, unpacked only when its turn comes."""
    outputs = [getattr(runner.options, name, None) for name in ("out", "db", "state")]
    finder = Finder([Path(each).expanduser() for each in outputs if each], skipped)
    originals, listed = _Originals(), []
    for name in names:
        found = list(_named(name, finder, scratch))
        if not found and not listed:
            others = f" Left out: {listing(f'{Path(each).name} ({why})' for each, why in skipped.items())}."
            raise InputError(f"{name} holds no data file.{others if skipped else ''}")
        for file in found:
            if not os.access(file.path, os.R_OK):
                raise InputError(f"Cannot read {file.label}: permission denied.")
            size_bytes = file.path.stat().st_size
            if not (twin := originals.twin_of(file, size_bytes)):
                originals.add(file, size_bytes)
                listed.append(file)
                runner.inputs.append({"path": file.label, "bytes": size_bytes})
            elif not twin.path.samefile(file.path):
                skipped[file.label] = f"a copy of {twin.label}" if size_bytes else "empty"
    for file in listed:
        for inner, kind in unpacked(file, scratch, skipped):
            # A download often lies beside its unpacked copy.
            if inner != file and (twin := originals.twin_of(inner, inner.path.stat().st_size)):
                skipped[inner.label] = f"a copy of {twin.label}"
            else:
                yield inner, kind


class _Originals:
    """Finds a file's twin without comparing all pairs. A file is opened only if another has its size."""

    def __init__(self) -> None:
        self._unread: dict[int, list[File]] = {}
        self._by_start: dict[tuple[int, int], list[File]] = {}

    def add(self, file: File, size_bytes: int) -> None:
        self._unread.setdefault(size_bytes, []).append(file)

    def twin_of(self, file: File, size_bytes: int) -> File | None:
        if size_bytes not in self._unread:
            return None
        while self._unread[size_bytes]:
            other = self._unread[size_bytes].pop()
            if other.path.exists():
                self._by_start.setdefault((size_bytes, _start_hash(other)), []).append(other)
        alike = self._by_start.get((size_bytes, _start_hash(file)), ())
        return next(
            (each for each in alike if each.path.exists() and filecmp.cmp(file.path, each.path, False)), None
        )


def _start_hash(file: File) -> int:
    # Equal files in two partitions hold different rows.
    return hash((file.start(_COMPARED_BYTES), *partition_values(file.label).items()))


def _named(name: str, finder: Finder, scratch: Scratch) -> Iterator[File]:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path's own tests raise on an overlong name)
    if name == "-":
        yield copied(File("standard input", Path()), sys.stdin.buffer, scratch)
    elif re.match(r"\w{2,}://", name):
        raise InputError(f"{name} is not a local file. Download it first.")
    elif os.path.isfile(path):  # noqa: PTH113
        yield _file(name, Path(path), scratch)
    elif os.path.isdir(path):  # noqa: PTH112
        yield from (_file(each, Path(each), scratch) for each in finder.in_folder(path))
    elif os.path.exists(path):  # noqa: PTH110
        with Path(path).open("rb") as pipe:
            yield copied(File(name, Path()), pipe, scratch)
    elif glob.escape(name) != name:
        yield from (_file(each, Path(each), scratch) for each in finder.matching(path))
    else:
        raise InputError(f"There is no file {name}.")


def _file(label: str, path: Path, scratch: Scratch) -> File:
    if not _UNUSABLE_NAME.search(label):
        return File(label, path, path)
    with path.open("rb") as stream:
        return copied(File(os.fsencode(label).decode(errors="replace"), path, path), stream, scratch)
