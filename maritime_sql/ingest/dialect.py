"""How a delimited file is laid out, judged from its first lines."""

import re
from collections import Counter, deque
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from maritime_sql.errors import InputError
from maritime_sql.ingest import limits, text
from maritime_sql.ingest.files import File
from maritime_sql.ingest.names import distinct_names
from maritime_sql.ingest.records import Record, records

_DELIMITERS = "\t;|,"
_JUDGED_RECORDS = 100
_VALUE = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ_+-]*")


class Dialect(NamedTuple):
    delimiter: str
    names: list[str]
    has_header: bool
    skipped_lines: int
    """The header and any title above it."""
    is_trimmed: bool
    """Its writer leaves out the empty cells that end a row."""


def find_dialect(file: File) -> Dialect | None:
    """None for a file that holds nothing."""
    with text.opened(file) as stream:
        block = next(text.blocks(file, stream), b"")
    text.check_is_text(file, block)
    lines = block.decode().replace("\r\n", "\n").split("\n")
    readings = {mark: _read(lines, mark) for mark in _DELIMITERS if mark.encode() in block}
    delimiter = max(readings, key=lambda mark: _evenness(readings[mark]), default=",")
    spaced = _read(lines, " ")
    head = readings.get(delimiter) or _read(lines, delimiter)
    if _evenness(head) <= 1 and _evenness(spaced) > 1.9:
        delimiter, head = " ", spaced
    rows = [record.cells for record in head if _filled(record.cells)]
    if not rows:
        return None
    if max(map(len, rows)) > limits.COLUMNS:
        raise InputError(
            f"{file.label} has more than {limits.COLUMNS:,} columns, so it is not read as a table."
        )
    at = _first_row(head)
    first = head[at].cells
    has_header = 2 * _values(first) < _filled(first)
    body = [record.cells for record in head[at + has_header :] if _filled(record.cells)]
    width = len(first) if has_header else Counter(map(len, body)).most_common(1)[0][0]
    is_trimmed = sum(len(row) < width for row in body) > 1 and all(row[-1] for row in body)
    names = distinct_names(first if has_header else [""] * width)
    skipped_lines = sum(record.lines for record in head[: at + has_header])
    return Dialect(delimiter, names, has_header, skipped_lines, is_trimmed)


def _read(lines: list[str], delimiter: str) -> list[Record]:
    return list(islice(records(deque(lines), delimiter, None), _JUDGED_RECORDS))


def _evenness(head: list[Record]) -> float:
    """The share of lines that the delimiter cuts, plus the share that it cuts into the commonest width."""
    rows = [record for record in head if record.text.strip() and not record.text.startswith("# ")]
    widths = Counter(len(record.cells) for record in rows if len(record.cells) > 1)
    return (widths.total() + max(widths.values())) / len(rows) if widths else 0


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _values(cells: list[str]) -> int:
    return sum(bool(_VALUE.fullmatch(cell)) for cell in cells)


def _first_row(head: list[Record]) -> int:
    """Where the table starts. A title fills fewer cells than the rows do, and a header names most columns."""
    usual = median_high(count for record in head if (count := _filled(record.cells)))
    wide = [at for at, record in enumerate(head) if 2 * _filled(record.cells) > usual]
    for at in wide[:20]:
        cells = head[at].cells
        if not _values(cells) and _filled(cells) >= usual:
            is_sparser = _filled(head[wide[0]].cells) < usual or head[wide[0]].text.startswith("#")
            return at if is_sparser and not _is_header(head[wide[0]].cells, usual) else wide[0]
    return wide[0]


def _is_header(cells: list[str], usual: int) -> bool:
    """A header may leave its first cell empty, as over the index of a data frame."""
    return not _values(cells) and not cells[0].strip() and _filled(cells) == usual - 1
