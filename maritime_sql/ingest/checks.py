"""Tests of whether a column's values suit a field. Each gives None if they do, and otherwise the cause."""

import math
import re
from collections.abc import Callable

from maritime_sql.ingest import times
from maritime_sql.ingest.columns import Column

Check = Callable[[Column], str | None]

_NUMBER_WITH_UNIT = re.compile(r"([-+\u2212]?\d[\d\s,.']*(?:[eE][-+]?\d+)?)[^\d]{0,12}")


def not_like(column: Column, wanted: str) -> str:
    """The usual cause, with a value as an example."""
    return f"its values, such as {column.judged[len(column.judged) // 2][:40]!r}, are not {wanted}"


def matching(pattern: str, wanted: str) -> Check:
    """Most values match the regular expression from end to end."""
    return lambda column: None if column.is_mostly(pattern) else not_like(column, wanted)


def numbers(low: float = -math.inf, high: float = math.inf) -> Check:
    """Most values are numbers within the range. A unit may follow them, and thousands may be grouped."""

    def is_within(value: str) -> bool:
        found = _NUMBER_WITH_UNIT.fullmatch(re.sub(r"^(-?)([.,])", r"\g<1>0\2", value))
        digits = found[1].replace("\u2212", "-") if found else ""
        for spelling in (digits.replace(",", "."), re.sub(r"[\s,.'](?=\d{3})", "", digits).replace(",", ".")):
            try:
                return low <= float(spelling) <= high
            except ValueError:
                continue
        return False

    wanted = "numbers" if math.isinf(high) else f"numbers from {max(low, 0):,g} to {high:,g}"
    return lambda column: None if column.is_mostly(is_within) else not_like(column, wanted)


def booleans(column: Column) -> str | None:
    return (
        None
        if 2 * column.parsed("parse_boolean").count(None) < len(column.judged)
        else not_like(column, "yes or no")
    )


def dates(column: Column) -> str | None:
    """Dates, with or without a time of day."""
    form = times.form_of(column)
    return None if form in ("time", "date", "unknown") else times.MISFITS[form]
