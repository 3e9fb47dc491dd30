"""Delimited text, made safe for DuckDB's reader.

That reader can lose rows to a stray quote without an error. So a quick pass first proves that each line is
one row of the right width. Where it is not, a copy is made in which it is; only blocks at fault are parsed
in Python. Either way the row count is known beforehand, and row n is line n.
"""

import csv
import io
import re
from collections import deque
from typing import IO, NamedTuple

from maritime_sql.errors import InputError
from maritime_sql.ingest import text
from maritime_sql.ingest.dialect import Dialect
from maritime_sql.ingest.files import File, Scratch
from maritime_sql.ingest.records import PADDING, Record, fits, mark_of, records

_QUOTED = re.compile(rb'"[^"\r\n]*"')


class Regular(NamedTuple):
    file: File
    dialect: Dialect
    rows: int
    is_repaired: bool
    """It is a copy with no header, and with one more column: the text of a line that is not a row."""


def regular(file: File, dialect: Dialect, scratch: Scratch) -> Regular:
    if as_it_is := if_regular(file, dialect):
        return as_it_is
    with text.opened(file) as stream, scratch.writing() as copy:
        rows = _repair(file, dialect, stream, copy)
    scratch.release(file.path)
    return Regular(file.copied_to(copy), dialect, rows, is_repaired=True)


def _regular_rows(block: bytes, dialect: Dialect, newline: bytes) -> int | None:
    """The block's rows, if its delimiters, quotes and line ends alone show each line to be one."""
    if dialect.delimiter == PADDING:
        return None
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


def if_regular(file: File, dialect: Dialect) -> Regular | None:
    if dialect.skipped_lines > dialect.has_header:
        return None
    rows = -dialect.skipped_lines
    with text.opened(file) as stream:
        newline = b""
        for block in text.blocks(file, stream):
            newline = newline or (b"\r\n" if b"\r\n" in block else b"\n")
            text.check_is_text(file, block)
            if (more := _regular_rows(block, dialect, newline)) is None:
                return None
            rows += more
    return Regular(file, dialect, rows, is_repaired=False)


def _repair(file: File, dialect: Dialect, stream: IO[bytes], copy: IO[bytes]) -> int:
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
        repaired = io.StringIO()
        writer = csv.writer(
            repaired, delimiter=mark_of(dialect.delimiter), lineterminator="\n", quoting=csv.QUOTE_ALL
        )
        lines = deque(line.rstrip("\r") for line in block.decode().split("\n")[:-1])
        for record in records(lines, dialect.delimiter, width, more):
            writer.writerows([_row(record, dialect), *[[""] * (width + 1)] * (record.lines - 1)])
            rows += record.lines
        if is_unended and _is_cut_short(record, dialect):
            raise InputError(
                f"{file.label} is truncated: it ends in the middle of line {rows + dialect.skipped_lines:,}. "
                "Fetch it again, or remove that line."
            )
        copy.write(repaired.getvalue().encode())
    return rows


def _row(record: Record, dialect: Dialect) -> list[str]:
    values, width = record.values, len(dialect.names)
    if dialect.delimiter == " " and not fits(values, width):
        values = record.text.split()
    if fits(values, width) or (dialect.is_trimmed and len(values) < width):
        return values[:width] + [""] * (1 + max(0, width - len(values)))
    is_blank = not "".join(values).strip(" \t\x1a") or record.text.startswith("#")
    return [""] * width + ["" if is_blank else record.text]


def _is_cut_short(record: Record, dialect: Dialect) -> bool:
    is_row = len(record.values) > 1 or record.text[:1].isdigit()
    return is_row and bool(_row(record, dialect)[-1]) and len(record.values) < len(dialect.names)
