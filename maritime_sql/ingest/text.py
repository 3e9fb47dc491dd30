"""Text files as UTF-8 bytes, in blocks of whole lines."""

import codecs
import shutil
from collections.abc import Iterator
from typing import IO

from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.ingest import limits
from maritime_sql.ingest.files import BLOCK_BYTES, File, Scratch


class EncodingError(InputError):
    def __init__(self, cause: str) -> None:
        examples = " or ".join(option_name("encoding", name) for name in ("cp1252", "utf-16"))
        super().__init__(f"{cause} Name its encoding, such as {examples}.")
        self.cause = cause


def as_utf8(file: File, encoding: str, scratch: Scratch) -> File:
    """The file itself, or a copy if it has another encoding or ends its lines with CR alone."""
    try:
        is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        "".encode(encoding)
    except LookupError:
        raise OptionError(
            f"{option_name('encoding')}: {encoding!r} is unknown. Try cp1252, utf-16 or gb18030."
        ) from None
    start = file.start(BLOCK_BYTES)
    if is_utf8 and (b"\n" in start or b"\r" not in start):
        return file
    with file.path.open(encoding=encoding) as text, scratch.writing() as copy:
        try:
            while block := text.read(BLOCK_BYTES):
                copy.write(block.encode())
        except UnicodeError as error:
            raise _undecodable(file, encoding) from error
    scratch.release(file.path)
    return file.copied_to(copy)


def without_mark(file: File, scratch: Scratch) -> File:
    """The file itself, or a copy if it starts with a byte order mark."""
    if not file.head.startswith(codecs.BOM_UTF8):
        return file
    with opened(file) as stream, scratch.writing() as copy:
        shutil.copyfileobj(stream, copy)
    return file.copied_to(copy)


def opened(file: File) -> IO[bytes]:
    """The file, past any byte order mark."""
    stream = file.open()
    if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        stream.seek(0)
    return stream


def blocks(file: File, stream: IO[bytes]) -> Iterator[bytes]:
    """Blocks of whole lines, from where the stream stands. The caller may read lines in between."""
    while block := stream.read(BLOCK_BYTES):
        yield block if block.endswith(b"\n") else block + next_line(file, stream)


def next_line(file: File, stream: IO[bytes]) -> bytes:
    line = stream.readline(limits.LINE_BYTES)
    if len(line) == limits.LINE_BYTES:
        raise InputError(
            f"{file.label} has a line of more than {limits.LINE_BYTES:,} bytes, so it is not read as a table."
        )
    return line


def decoded(file: File, block: bytes) -> str:
    try:
        return block.decode()
    except UnicodeError as error:
        raise _undecodable(file, "UTF-8") from error


def check_is_text(file: File, block: bytes) -> None:
    if b"\0" in block:
        raise EncodingError(f"{file.label} holds zero bytes, so it is damaged or not UTF-8 text.")
    if not block.isascii():
        decoded(file, block)


def _undecodable(file: File, encoding: str) -> EncodingError:
    return EncodingError(f"{file.label} is not {encoding} text.")
