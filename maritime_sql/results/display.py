"""Rows as people read them, in a terminal or a notebook: plain headings and rounded numbers."""

import math
import re
import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from maritime_sql.units import duration_text

Rows = Sequence[Sequence[Any]]

_NARROWEST_TEXT = 24
_PIPED_WIDTH = 160
_UNITS = {"m": "(m)", "km": "(km)", "nmi": "(nmi)", "kn": "(kn)", "h": "(h)", "ts": "(UTC)", "s": ""}
_WORDS = {"id": "ID", "imo": "IMO", "mmsi": "MMSI", "lon": "longitude", "lat": "latitude", "a": "A", "b": "B"}
_NAMES_A_THING = re.compile(r"\b(id|ids|no|imo|mmsi|year|code|rule)$", re.IGNORECASE)


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    is_numeric: list[bool]
    """For each column. Numbers are aligned on the right."""

    def lines(self, *, fit: bool = True) -> list[str]:
        """Aligned columns. To `fit` the terminal, long text is cut short."""
        texts = [self.headings, *self.rows]
        widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
        excess = sum(widths) + 2 * len(widths) - shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
        while fit and excess > 0 and max(widths) > _NARROWEST_TEXT:
            widths[widths.index(max(widths))] -= 1
            excess -= 1
        texts.insert(1, ["-" * width for width in widths])
        return ["  ".join(map(_fitted, line, widths, self.is_numeric)).rstrip() for line in texts]

    def html(self) -> str:
        from html import escape

        def row(tag: str, texts: list[str]) -> str:
            fields = (
                f'<{tag} style="text-align: {"right" if is_numeric else "left"}">{escape(text)}</{tag}>'
                for text, is_numeric in zip(texts, self.is_numeric, strict=True)
            )
            return f"<tr>{''.join(fields)}</tr>"

        body = "".join(row("td", texts) for texts in self.rows)
        return f"<table><thead>{row('th', self.headings)}</thead><tbody>{body}</tbody></table>"


def readable_table(names: Sequence[str], rows: Rows) -> TextTable:
    """For a preview.

    >>> table = readable_table(["trip_id", "distance_m", "duration_s", "lift"], [[1001, 5432.1, 600, 2.3456]])
    >>> table.headings, table.rows
    (['Trip ID', 'Distance (m)', 'Duration', 'Lift'], [['1001', '5,432', '10 min', '2.35']])
    """
    formats = [_format_of(name, [row[at] for row in rows]) for at, name in enumerate(names)]
    return _table(list(map(heading_of, names)), rows, formats)


def exact_table(names: Sequence[str], rows: Rows) -> TextTable:
    """For the user's own query: its own column names, and ten significant digits."""

    def text(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.0f}" if 1e10 - 1 <= abs(value) < 1e15 else f"{value:.10g}"
        return str(value)

    return _table(names, rows, [text] * len(names))


def heading_of(name: str) -> str:
    """A name with a capital letter is a heading already.

    >>> [heading_of(name) for name in ("n_positions", "start_ts", "p_value", "Detention rate")]
    ['Positions', 'Start (UTC)', 'p-value', 'Detention rate']
    """
    if name != name.lower():
        return name
    if special := {"ts": "Time (UTC)", "p_value": "p-value", "p_adjusted": "Adjusted p"}.get(name):
        return special
    words = name.removeprefix("n_").split("_")
    unit = _UNITS[words.pop()] if len(words) > 1 and words[-1] in _UNITS else ""
    heading = " ".join([*(_WORDS.get(word, word) for word in words), unit]).strip()
    return heading[:1].upper() + heading[1:]


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def _table(headings: Sequence[str], rows: Rows, formats: Sequence[Callable[[Any], str]]) -> TextTable:
    def text(value: object, format_value: Callable[[Any], str]) -> str:
        if isinstance(value, list):
            return ", ".join(text(each, format_value) for each in value)
        return "" if value is None else printable(format_value(value))

    is_numeric = [any(_is_number(row[at]) for row in rows) for at in range(len(headings))]
    texts = [list(map(text, row, formats)) for row in rows]
    return TextTable(list(map(printable, headings)), texts, is_numeric)


def _is_number(value: object) -> bool:
    return type(value) in (int, float, Decimal)


def _format_of(name: str, column: Sequence[Any]) -> Callable[[Any], str]:
    """A column's decimals give its largest number three significant digits, and its median at least two."""
    sizes = sorted(
        abs(each) for each in column if type(each) in (float, Decimal) and 0 < abs(each) < math.inf
    )
    exponents = [math.floor(math.log10(size)) for size in sizes] or [0]
    decimals = min(max(2 - exponents[-1], 1 - exponents[len(exponents) // 2], int(exponents[0] < 1)), 4)
    if re.search(r"(\b|_)(lon|lat|longitude|latitude)$", name.lower()):
        decimals = 4
    elif all(size % 1 == 0 for size in sizes):
        decimals = 0
    has_seconds = any(isinstance(each, datetime) and each.second for each in column)
    grouping = "" if _NAMES_A_THING.search(name.replace("_", " ")) else ","

    def format_value(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, datetime):
            return value.isoformat(" ", "seconds" if has_seconds else "minutes")
        if not _is_number(value) or not math.isfinite(value):
            return str(value)
        if name.endswith("_s") and value >= 0:
            return duration_text(float(value))
        if isinstance(value, int):
            return format(value, grouping)
        return f"{value:.2g}" if 0 < abs(value) < 10**-decimals else f"{value:{grouping}.{decimals}f}"

    return format_value


def _fitted(text: str, width: int, is_numeric: bool) -> str:
    if _width(text) > width:
        text = text[: width - 3]
        while _width(text) > width - 3:
            text = text[:-1]
        text += "..."
    padding = " " * (width - _width(text))
    return padding + text if is_numeric else text + padding


def _width(text: str) -> int:
    """A Chinese, Japanese or Korean character takes two columns."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(each) in "WF" for each in text))
