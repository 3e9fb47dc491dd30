"""How a delimited file is laid out, judged from its first lines."""

import re
from collections import Counter, deque
from itertools import islice, pairwise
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
    """Where the table starts. A title has fewer cells than the rows do, or fills few of them."""
    rows = [(at, record) for at, record in enumerate(head) if _filled(record.cells)]
    # Under merged cells most rows fill only one, so go by the fuller ones.
    usual = sorted(_filled(record.cells) for _, record in rows)[len(rows) * 9 // 10]
    width = min(usual, Counter(len(record.cells) for _, record in rows).most_common(1)[0][0])
    for (at, record), (_, following) in pairwise(rows):
        cells, filled = record.cells, _filled(record.cells)
        # The Danish header starts with "# " too, but values follow it.
        is_comment = record.text.startswith("# ") and (
            following.text.startswith("#") or not _values(following.cells)
        )
        is_caption = filled < usual and not cells[-1].strip() and (_values(cells) or cells[0].endswith(":"))
        if len(cells) >= width and 2 * filled > width and not (is_comment or is_caption):
            return at
    return rows[-1 if len(rows[-1][1].cells) > len(rows[0][1].cells) else 0][0]
