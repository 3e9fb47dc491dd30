"""Lines of delimited text to values. A stray quote stays in its own line, and takes no other row with it."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from maritime_sql.ingest import limits

PADDING = "spaces"
"""In place of a delimiter: any run of spaces and tabs, as between columns that are lined up."""

_VALUE_LINES = 1_000
_TO_CLOSING_QUOTE = re.compile(r'(?:[^"]++|"")*+"')


class Record(NamedTuple):
    values: list[str]
    text: str
    lines: int


@cache
def _value_pattern(delimiter: str) -> re.Pattern[str]:
    if delimiter == PADDING:
        return re.compile(r'\s+(?:"((?:[^"]++|"")*+)"(?=\s|\Z)|(\S+))')
    mark = re.escape(delimiter)
    pad = "" if delimiter == " " else " *"
    return re.compile(rf'{mark}(?:{pad}"((?:[^"]++|"")*+)"{pad}(?={mark}|\Z)|([^{mark}]*))')


def split(line: str, delimiter: str) -> tuple[list[str], bool]:
    """The values, and whether one of them opens a quote that it does not close.

    >>> split('1,"a, b","PI""ILANI,x', ",")
    (['1', 'a, b', 'PI"ILANI', 'x'], True)
    """
    if '"' not in line:
        return line.split(None if delimiter == PADDING else delimiter), False
    found = _value_pattern(delimiter).findall(mark_of(delimiter) + line)
    values = [(quoted or bare.removeprefix('"')).replace('""', '"') for quoted, bare in found]
    return values, any(bare.startswith('"') and bare.count('"') % 2 for _, bare in found)


def mark_of(delimiter: str) -> str:
    return " " if delimiter == PADDING else delimiter


def fits(values: list[str], width: int) -> bool:
    return len(values) >= width and not "".join(values[width:]).strip()


def records(
    lines: deque[str], delimiter: str, width: int | None, more: Callable[[], str | None] = lambda: None
) -> Iterator[Record]:
    """Use up `lines`, calling `more` for the next one where a quoted value runs past their end."""
    while lines:
        line = lines.popleft()
        values, is_open = split(line, delimiter)
        record = Record(values, line, 1)
        yield (_continued(record, lines, delimiter, width, more) or record) if is_open else record


def _continued(
    first: Record, lines: deque[str], delimiter: str, width: int | None, more: Callable[[], str | None]
) -> Record | None:
    """The record with a value of several lines, or None if its quote is a stray one."""
    size = len(first.text)
    for at in range(_VALUE_LINES):
        if at == len(lines):
            if (line := more()) is None:
                return None
            lines.append(line)
        size += len(lines[at])
        if size > limits.LINE_BYTES or (at == 0 and _are_rows(first.values, lines[0], delimiter, width)):
            return None
        closed = _TO_CLOSING_QUOTE.match(lines[at])
        if not closed:
            continue
        rest = lines[at][closed.end() :]
        if rest and not rest.startswith(mark_of(delimiter)):
            return None
        if not split(rest, delimiter)[1]:
            text = "\n".join([first.text, *islice(lines, at + 1)])
            values, is_open = split(text, delimiter)
            if is_open or (width and len(values) > width and not fits(values, width)):
                return None
            for _ in range(at + 1):
                lines.popleft()
            return Record(values, text, at + 2)
    return None


def _are_rows(values: list[str], next_line: str, delimiter: str, width: int | None) -> bool:
    """Whether a line and the next are each a whole row, and of one kind."""
    following = split(next_line, delimiter)[0]
    width = width or len(values)
    if width < 2 or not (fits(values, width) and fits(following, width)):
        return False
    return width > 5 or (values[0][:1].isdigit() and following[0][:1].isdigit())
