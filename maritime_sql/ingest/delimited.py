"""Delimited text, made safe for DuckDB's reader.

That reader can lose rows to a stray quote without an error. So a quick pass first proves that each line is
one row of the right width. Where it is not, a copy is made in which it is; only blocks at fault are parsed
in Python. Either way the row count is known beforehand, and row n is line n.
"""

import csv
import io
import re
from collections import deque
from pathlib import Path
from typing import IO, NamedTuple

from maritime_sql.errors import InputError
from maritime_sql.ingest import text
from maritime_sql.ingest.dialect import Dialect
from maritime_sql.ingest.files import File, Scratch
from maritime_sql.ingest.records import Record, fits, records

_QUOTED = re.compile(rb'"[^"\r\n]*"')


class Regular(NamedTuple):
    path: Path
    rows: int
    is_mended: bool
    """It is a copy with no header, and with one more column: the text of a line that is not a row."""


def regular(file: File, dialect: Dialect, scratch: Scratch) -> Regular:
    rows = _count_if_regular(file, dialect)
    if rows is not None:
        return Regular(file.path, rows, is_mended=False)
    with text.opened(file) as stream, scratch.writing() as copy:
        rows = _mend(file, dialect, stream, copy)
    scratch.release(file.path)
    return Regular(Path(copy.name), rows, is_mended=True)


def _regular_rows(block: bytes, dialect: Dialect, newline: bytes) -> int | None:
    """The block's rows, if its delimiters, quotes and line ends alone show each line to be one."""
    delimiter = dialect.delimiter.encode()
    marks = block.translate(None, bytes(range(1, 128)).translate(None, delimiter + b'"\r\n'))
    if not block.endswith(b"\n"):
        marks += newline
    if not marks.isascii():
        marks = marks.translate(None, bytes(range(128, 256)))
    if b'"' in marks:
        if b' "' in block and delimiter + b' "' in block:
            return None
        marks = _QUOTED.sub(b"", marks.replace(b'""', b""))
    line = delimiter * (len(dialect.names) - 1) + newline
    rows = len(marks) // len(line)
    return rows if len(dialect.names) > 1 and marks == line * rows else None


def _count_if_regular(file: File, dialect: Dialect) -> int | None:
    if dialect.skipped_lines > dialect.has_header:
        return None
    rows = -dialect.skipped_lines
    with text.opened(file) as stream:
        newline = b"\r\n" if b"\r\n" in file.start(1 << 16) else b"\n"
        for block in text.blocks(file, stream):
            text.check_is_text(file, block)
            if (more := _regular_rows(block, dialect, newline)) is None:
                return None
            rows += more
    return rows


def _mend(file: File, dialect: Dialect, stream: IO[bytes], copy: IO[bytes]) -> int:
    def more() -> str | None:
        line = text.next_line(file, stream)
        return text.decoded(file, line).rstrip("\r\n") if line else None

    for _ in range(dialect.skipped_lines):
        more()
    rows, width = 0, len(dialect.names)
    for block in text.blocks(file, stream):
        text.check_is_text(file, block)
        is_unended = not block.endswith(b"\n")
        block = block.replace(b"\r\n", b"\n") + b"\n" * is_unended
        if (count := _regular_rows(block, dialect, b"\n")) is not None:
            copy.write(block.replace(b"\n", dialect.delimiter.encode() + b"\n"))
            rows += count
            continue
        mended = io.StringIO()
        writer = csv.writer(mended, delimiter=dialect.delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
        lines = deque(line.rstrip("\r") for line in block.decode().split("\n")[:-1])
        for record in records(lines, dialect.delimiter, width, more):
            writer.writerows([_row(record, dialect), *[[""] * (width + 1)] * (record.lines - 1)])
            rows += record.lines
        if is_unended and _is_cut_short(record, dialect):
            raise InputError(
                f"{file.label} is truncated: it ends in the middle of line {rows + dialect.skipped_lines:,}. "
                "Fetch it again, or remove that line."
            )
        copy.write(mended.getvalue().encode())
    return rows


def _row(record: Record, dialect: Dialect) -> list[str]:
    cells, width = record.cells, len(dialect.names)
    if fits(cells, width) or (dialect.is_trimmed and len(cells) < width):
        return cells[:width] + [""] * (1 + max(0, width - len(cells)))
    is_blank = not "".join(cells).strip(" \t\x1a") or record.text.startswith("#")
    return [""] * width + ["" if is_blank else record.text]


def _is_cut_short(record: Record, dialect: Dialect) -> bool:
    is_row = len(record.cells) > 1 or record.text[:1].isdigit()
    return is_row and bool(_row(record, dialect)[-1]) and len(record.cells) < len(dialect.names)
