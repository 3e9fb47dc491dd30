"""How a delimited file is laid out, judged from its first lines."""

import re
from collections import Counter, deque
from itertools import islice, pairwise
from typing import NamedTuple

from maritime_sql.errors import InputError
from maritime_sql.ingest import limits, text
from maritime_sql.ingest.files import File
from maritime_sql.ingest.hints import with_value
from maritime_sql.ingest.names import distinct_names
from maritime_sql.ingest.records import PADDING, Record, records

DELIMITERS = "\t;|,"
_JUDGED_RECORDS = 100
_NUMBER = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ_+-]*")


class Dialect(NamedTuple):
    delimiter: str
    names: list[str]
    has_header: bool
    skipped_lines: int
    """The header and any title above it."""
    is_trimmed: bool
    """Its writer leaves out the empty values that end a row."""


def find_dialect(file: File, delimiter: str | None) -> Dialect | None:
    """None for a file that holds nothing."""
    with text.opened(file) as stream:
        block = next(text.blocks(file, stream), b"")
    text.check_is_text(file, block)
    lines = block.decode().replace("\r\n", "\n").split("\n")
    delimiter = delimiter or _delimiter(file, lines, [mark for mark in DELIMITERS if mark.encode() in block])
    head = _read(lines, delimiter)
    rows = [record.values for record in head if _filled(record.values)]
    if not rows:
        return None
    if max(map(len, rows)) > limits.COLUMNS:
        raise InputError(
            f"{file.label} has more than {limits.COLUMNS:,} columns, so it is not read as a table."
        )
    at = _first_row(head)
    first = head[at].values
    has_header = _is_header(first)
    body = [record.values for record in head[at + has_header :] if _filled(record.values)]
    width = len(first) if has_header else Counter(map(len, body)).most_common(1)[0][0]
    is_trimmed = sum(len(row) < width for row in body) > 1 and all(row[-1] for row in body)
    names = distinct_names(first if has_header else [""] * width)
    skipped_lines = sum(record.lines for record in head[: at + has_header])
    return Dialect(delimiter, names, has_header, skipped_lines, is_trimmed)


def _delimiter(file: File, lines: list[str], marks: list[str]) -> str:
    evenness = {mark: _evenness(_read(lines, mark)) for mark in marks}
    best = max(evenness, key=evenness.__getitem__, default=",")
    if evenness.get(best, 0) > 1:
        return best
    single, padded = _read(lines, " "), _read(lines, PADDING)
    if max(_evenness(single), _evenness(padded)) <= 1.9:
        return best
    if _evenness(single) != _evenness(padded):
        return " " if _evenness(single) > _evenness(padded) else PADDING
    if [record.values for record in single if record.text] == [
        record.values for record in padded if record.text
    ]:
        return " "
    first = next(record for record in padded if record.values)
    if "  " in first.text.strip() and not _is_header(first.values):
        raise InputError(
            f"In {file.label}, two spaces in a row may be padding, or may stand around an empty value. "
            f"Use {with_value('delimiter', ' ')} if each space divides two values, "
            f"or {with_value('delimiter', PADDING)} if they are padding."
        )
    return PADDING


def _is_header(values: list[str]) -> bool:
    return 2 * _numbers(values) < _filled(values)


def _read(lines: list[str], delimiter: str) -> list[Record]:
    return list(islice(records(deque(lines), delimiter, None), _JUDGED_RECORDS))


def _evenness(head: list[Record]) -> float:
    """The share of lines that the delimiter cuts, plus the share that it cuts into the commonest width."""
    rows = [record for record in head if record.text.strip() and not record.text.startswith("# ")]
    widths = Counter(len(record.values) for record in rows if len(record.values) > 1)
    return (widths.total() + max(widths.values())) / len(rows) if widths else 0


def _filled(values: list[str]) -> int:
    return sum(bool(value.strip()) for value in values)


def _numbers(values: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(value)) for value in values)


def _first_row(head: list[Record]) -> int:
    """Where the table starts. A title has fewer values than the rows do, or fills few of them."""
    rows = [(at, record) for at, record in enumerate(head) if _filled(record.values)]
    # Under merged cells most rows fill only one, so go by the fuller ones.
    usual = sorted(_filled(record.values) for _, record in rows)[len(rows) * 9 // 10]
    width = min(usual, Counter(len(record.values) for _, record in rows).most_common(1)[0][0])
    for (at, record), (_, following) in pairwise(rows):
        values, filled = record.values, _filled(record.values)
        # The Danish header starts with "# " too, but values follow it.
        is_comment = record.text.startswith("# ") and (
            following.text.startswith("#") or not _numbers(following.values)
        )
        is_caption = (
            filled < usual and not values[-1].strip() and (_numbers(values) or values[0].endswith(":"))
        )
        if len(values) >= width and 2 * filled > width and not (is_comment or is_caption):
            return at
    return rows[-1 if len(rows[-1][1].values) > len(rows[0][1].values) else 0][0]
