"""Prints a run's summary and top rows."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

if TYPE_CHECKING:
    from maritime_sql.results.result import Result

_NARROWEST_TEXT = 24
_PIPED_WIDTH = 160


def print_result(result: "Result", given: Mapping[str, Any], *, can_store: bool = True) -> None:
    lines = [_printable(sentence) for sentence in result.summary]
    for title, relation in result.previews():
        if rows := relation.fetchall():
            lines += ["", title, *table_lines(relation.columns, rows)]
    places = [f"{given['out']}/{result.schema}/"] if "out" in given else []
    places += [f"{given['db']} (schema {result.schema})"] if "db" in given else []
    if places and can_store:
        lines += ["", f"Wrote {', '.join(result)} to {' and '.join(places)}."]
    elif can_store:
        lines += ["", "Nothing was stored; --out DIR or --db FILE keeps the full tables."]
    # With --show-sql, standard output is a script that can be piped into DuckDB.
    print("\n".join(lines), file=sys.stderr if given.get("show_sql") else sys.stdout)


def table_lines(
    names: Sequence[str], rows: Sequence[Sequence[object]], *, digits: int = 6, fit: bool = True
) -> list[str]:
    """Aligned columns. To `fit` the terminal, long text is cut short."""
    texts = [[_printable(name) for name in names], *([_text(value, digits) for value in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    excess = sum(widths) + 2 * len(widths) - shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
    while fit and excess > 0 and max(widths) > _NARROWEST_TEXT:
        widths[widths.index(max(widths))] -= 1
        excess -= 1
    numeric = [any(type(row[at]) in (int, float, Decimal) for row in rows) for at in range(len(names))]
    texts.insert(1, ["-" * width for width in widths])
    return ["  ".join(map(_fitted, line, widths, numeric)).rstrip() for line in texts]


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


def _text(value: object, digits: int) -> str:
    if isinstance(value, list):
        return ", ".join(_text(each, digits) for each in value)
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e15 else f"{value:.{digits}g}"
    return "" if value is None else _printable(str(value))


def _printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
