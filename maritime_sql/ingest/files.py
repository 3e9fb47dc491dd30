"""From what the user named to plain files: folders, globs, standard input and archives."""

import filecmp
import glob
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, NamedTuple, cast

from maritime_sql.engine.runner import Runner
from maritime_sql.errors import InputError, MaritimeError, StorageError
from maritime_sql.ingest import limits

BLOCK_BYTES = 1 << 18

_PACKINGS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
_COMPANIONS = re.compile(
    r"^[._]|^~\$|^(readme|licen[sc]e|thumbs\.db|desktop\.ini)"
    r"|\.(md|pdf|html?|xml|docx?|png|jpe?g|crc|md5|sha\d*|duckdb|wal|py|ipynb|sql|toml|ya?ml)$",
    re.IGNORECASE,
)


class File(NamedTuple):
    label: str
    """What the user calls it."""
    path: Path

    def start(self, size_bytes: int = 8) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size_bytes)


class Scratch:
    """A folder for unpacked and mended copies, made at first need."""

    def __init__(self, parent: Path) -> None:
        self._parent = parent
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(dir=self._parent)
            with (Path(self._folder.name) / os.urandom(8).hex()).open("wb") as stream:
                yield stream
        except OSError as error:
            raise StorageError(
                f"Cannot write a working copy ({error.strerror}). Free some space, or use another --temp-dir."
            ) from error

    def holds(self, path: Path) -> bool:
        return self._folder is not None and path.parent == Path(self._folder.name)

    def release(self, path: Path) -> None:
        if self.holds(path):
            path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


def sql_path(path: Path) -> str:
    """The path as DuckDB must be given it, which would otherwise expand `*`, `?` and `[`."""
    return glob.escape(str(path.absolute()))


def plain_files(runner: Runner, names: Sequence[str], scratch: Scratch, notes: list[str]) -> Iterator[File]:
    """Each file once, unpacked only when its turn comes."""
    by_size: dict[int, list[File]] = {}
    listed = []
    for file in (file for name in names for file in _named(name, scratch)):
        if not os.access(file.path, os.R_OK):
            raise InputError(f"Cannot read {file.label}: permission denied.")
        size_bytes = file.path.stat().st_size
        alike = by_size.setdefault(size_bytes, [])
        twin = next((other for other in alike if _is_copy(file, other)), None)
        if twin is None:
            alike.append(file)
            listed.append(file)
            runner.inputs.append({"path": file.label, "bytes": size_bytes})
        elif size_bytes and not twin.path.samefile(file.path):
            notes.append(f"Left out {file.label}, a copy of {twin.label}.")
    for file in listed:
        for inner in _unpacked(file, scratch, limits.ARCHIVE_DEPTH):
            # A download often lies beside its unpacked copy.
            alike = [] if inner == file else by_size.get(inner.path.stat().st_size, [])
            if twin := next((other for other in alike if _is_copy(inner, other)), None):
                notes.append(f"Left out {inner.label}, a copy of {twin.label}.")
            else:
                yield inner


def partition_values(label: str) -> dict[str, str]:
    """The columns that Hive-style folders, such as `day=2024-01-31/`, stand for."""
    return dict(part.split("=") for part in PurePath(label).parent.parts if re.fullmatch(r"\w+=[^=]*", part))


def _is_copy(file: File, other: File) -> bool:
    # Equal files in two partitions hold different rows.
    is_same_partition = partition_values(file.label) == partition_values(other.label)
    return is_same_partition and other.path.exists() and filecmp.cmp(file.path, other.path, shallow=False)


def _named(name: str, scratch: Scratch) -> list[File]:
    path = Path(name).expanduser()
    if name == "-":
        return [_copied("standard input", sys.stdin.buffer, scratch)]
    if re.match(r"\w{2,}://", name):
        raise InputError(f"{name} is not a local file. Download it first.")
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return [File(name, path)]
    if os.path.isdir(path):  # noqa: PTH112
        found = [each for each in sorted(path.rglob("*")) if each.is_file()]
        files = [File(str(each), each) for each in found if _is_data(each.relative_to(path))]
        if not files:
            raise InputError(f"The folder {name} holds no data file.")
        return files
    if os.path.exists(path):  # noqa: PTH110
        with path.open("rb") as pipe:
            return [_copied(name, pipe, scratch)]
    matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
    if not matches:
        raise InputError(
            f"No file matches {name}." if glob.escape(name) != name else f"There is no file {name}."
        )
    return [file for match in matches if Path(match).exists() for file in _named(match, scratch)]


def _is_data(path: PurePath) -> bool:
    is_hidden = any(folder.startswith((".", "_")) and "=" not in folder for folder in path.parent.parts)
    return not is_hidden and not _COMPANIONS.search(path.name)


def _unpacked(file: File, scratch: Scratch, depth: int) -> Iterator[File]:
    start = file.start()
    packing = next((name for magic, name in _PACKINGS.items() if start.startswith(magic)), None)
    if not packing and not start.startswith(b"PK\x03\x04"):
        yield file
        return
    if not depth:
        raise InputError(f"{file.label} is packed more than {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
    if packing:
        with _unpacking(file), _opened(file.path, packing) as stream:
            inner = _copied(file.label, stream, scratch, _most_unpacked_bytes(file))
        yield from _unpacked(inner, scratch, depth - 1)
        return
    import zipfile

    with _unpacking(file):
        archive = zipfile.ZipFile(file.path)
    with archive:
        if sum(member.file_size for member in archive.infolist()) > _most_unpacked_bytes(file):
            raise _too_large(file.label)
        if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
            yield file
            return
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and _is_data(PurePath(member)):
                with _unpacking(file), archive.open(member) as stream:
                    inner = _copied(f"{file.label}/{member}", stream, scratch)
                yield from _unpacked(inner, scratch, depth - 1)


def _opened(path: Path, packing: str) -> IO[bytes]:
    from importlib import import_module

    if packing == "zstd":
        return cast(IO[bytes], import_module("pyarrow").input_stream(str(path), compression="zstd"))
    return cast(IO[bytes], import_module(packing).open(path))


@contextmanager
def _unpacking(file: File) -> Iterator[None]:
    try:
        yield
    except MaritimeError:
        raise
    except Exception as error:  # Each format's library has exceptions of its own.
        raise _damaged(file.label, error) from error


def _damaged(label: str, error: Exception) -> InputError:
    return InputError(f"Cannot unpack {label}: it is truncated or damaged ({error}). Fetch it again.")


def _most_unpacked_bytes(file: File) -> int:
    return max(limits.ALWAYS_UNPACKED_BYTES, limits.UNPACK_RATIO * file.path.stat().st_size)


def _too_large(label: str) -> InputError:
    return InputError(
        f"{label} unpacks to more than {limits.UNPACK_RATIO} times its size, which no real table does. "
        "If it is sound, unpack it first."
    )


def _copied(label: str, stream: IO[bytes], scratch: Scratch, most_bytes: float = float("inf")) -> File:
    with scratch.writing() as copy:
        while True:
            try:
                block = stream.read(BLOCK_BYTES)
            except OSError as error:
                raise _damaged(label, error) from error
            if not block:
                return File(label, Path(copy.name))
            copy.write(block)
            if copy.tell() > most_bytes:
                raise _too_large(label)
