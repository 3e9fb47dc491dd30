"""Unpacks compressed files and archives, one file at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO, cast

from maritime_sql.errors import InputError, MaritimeError
from maritime_sql.ingest import limits
from maritime_sql.ingest.files import BLOCK_BYTES, File, Scratch
from maritime_sql.ingest.folders import Skipped, reason_to_skip, refuse_table_formats
from maritime_sql.ingest.formats import Format, format_of

_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def unpacked(
    file: File, scratch: Scratch, skipped: Skipped, depth: int = limits.ARCHIVE_DEPTH
) -> Iterator[tuple[File, Format]]:
    """The plain files within a file, which may be that file itself."""
    kind = format_of(file)
    if kind == "zip" and _is_workbook(file):
        kind = "workbook"
    if kind in ("text", "parquet", "arrow", "workbook"):
        yield file, kind
        return
    if (depth <= 0 and kind != "tar") or depth < -1:
        raise InputError(f"{file.label} is packed more than {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
    for inner in _members(file, kind, scratch, skipped):
        yield from unpacked(inner, scratch, skipped, depth - 1)
    scratch.release(file.path)


def copied(file: File, stream: IO[bytes], scratch: Scratch, most_bytes: float = float("inf")) -> File:
    """A working copy of the stream, which goes by the file's label."""
    with scratch.writing() as copy:
        while True:
            with _unpacking(file):
                block = stream.read(BLOCK_BYTES)
            if not block:
                return file.copied_to(copy)
            copy.write(block)
            if copy.tell() > most_bytes:
                raise _too_large(file)


def _members(file: File, kind: Format, scratch: Scratch, skipped: Skipped) -> Iterator[File]:
    if kind not in ("zip", "tar"):
        with _unpacking(file), _decompressed(file, kind) as stream:
            inner = copied(file, stream, scratch, _most_unpacked_bytes(file))
        yield inner
        return
    with _unpacking(file):
        if kind == "zip":
            archive = import_module("zipfile").ZipFile(file.path)
            members = [
                (each.filename, each.file_size, each) for each in archive.infolist() if not each.is_dir()
            ]
        else:
            archive = import_module("tarfile").open(file.path, "r:")
            members = [(each.name, each.size, each) for each in archive.getmembers() if each.isfile()]
    with archive:
        if sum(size_bytes for _, size_bytes, _ in members) > _most_unpacked_bytes(file):
            raise _too_large(file)
        refuse_table_formats(
            file.label, {part for name, _, _ in members for part in PurePosixPath(name).parts}
        )
        for name, _, member in sorted(members, key=lambda member: member[0]):
            inner = file._replace(label=f"{file.label}/{PurePosixPath(name)}")
            if reason := next(filter(None, map(reason_to_skip, PurePosixPath(name).parts)), None):
                skipped[inner.label] = reason
                continue
            with _unpacking(file), (archive.open if kind == "zip" else archive.extractfile)(member) as stream:
                inner = copied(inner, stream, scratch)
            yield inner


def _is_workbook(file: File) -> bool:
    with _unpacking(file), import_module("zipfile").ZipFile(file.path) as archive:
        names = set(archive.namelist())
        if sum(member.file_size for member in archive.infolist()) > _most_unpacked_bytes(file):
            raise _too_large(file)
    if "word/document.xml" in names:
        raise InputError(f"{file.label} is a Word document, which is not a supported format. Name a table.")
    return bool(_WORKBOOK_MEMBERS & names)


def _decompressed(file: File, compression: Format) -> IO[bytes]:
    if compression == "zstd":
        return cast(IO[bytes], import_module("pyarrow").input_stream(str(file.path), compression="zstd"))
    return cast(IO[bytes], import_module(compression).open(file.path))


@contextmanager
def _unpacking(file: File) -> Iterator[None]:
    try:
        yield
    except MaritimeError:
        raise
    except Exception as error:  # Each format's library has exceptions of its own.
        raise InputError(
            f"Cannot unpack {file.label}: it is truncated or damaged ({error}). Fetch it again."
        ) from error


def _most_unpacked_bytes(file: File) -> int:
    return max(limits.ALWAYS_UNPACKED_BYTES, limits.UNPACK_RATIO * file.size_bytes)


def _too_large(file: File) -> InputError:
    return InputError(
        f"{file.label} unpacks to more than {limits.UNPACK_RATIO} times its size, which no real table does. "
        "If it is sound, unpack it first."
    )
