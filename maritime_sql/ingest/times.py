"""SQL that reads a column of times as UTC. Nothing is guessed: an ambiguous date is refused."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from maritime_sql.engine.steps import literal
from maritime_sql.errors import InputError, OptionError, StepError, option_name
from maritime_sql.ingest import values
from maritime_sql.ingest.columns import Column

DayOrder = Literal["day first", "month first"]
Form = Literal["time", "date", "clock", "early", "unknown", "other"]

MISFITS: dict[Form, str] = {
    "date": "its times all fall at midnight",
    "clock": "it holds times of day with no date",
    "early": "its times would all fall in 1970",
    "unknown": "its values are not written like times",
    "other": "its values are not times",
}
_STAND_IN_YEAR = 2000
"""For times that name none. It has a 29 February."""

_DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?:19|20)\d{6}"
    r"|[\w, -]{0,24}[A-Za-z]{3}[\w, -]{0,16}\d\d)"
)
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?:\s?[APap][Mm])?\s?(?:Z|UTC|GMT|[+-]\d\d:?\d*)?"
_SPREADSHEET_DAY_ZERO = r"(?:1899-12-3[01]|1900-01-0[01]|1904-01-01|3[01][/.]12[/.]1899|12/3[01]/1899)[ T]"
_MIDNIGHT = r"(?:[ T_](?:0?0:00(?::00(?:\.0+)?)?|000000|12:00:00 AM))?(?:Z| UTC|[+-]00(?::?00)?)?"
DATE_ALONE = rf"(?:{_DATE}{_MIDNIGHT}|(?:[2-5]\d{{4}}|(?:19|20)\d{{6}})(?:\.0+)?)"
_FORMS: tuple[tuple[Form, re.Pattern[str]], ...] = (
    ("clock", re.compile(rf"(?:{_SPREADSHEET_DAY_ZERO})?{_CLOCK}")),
    ("early", re.compile(r"1970-.*|1969-12-31.*|0?1[/.]0?1[/.]1970.*")),
    ("date", re.compile(DATE_ALONE)),
    ("time", re.compile(rf"{_DATE}[\s,T_]+(?:\d\d?[:.]\d\d|\d{{6}}).*")),
    ("unknown", re.compile(r"\D*\d\D*\d.*")),
)
_SLASHED = r"^\s*(\d\d?)[/-](\d\d?)[/-]\d\d"
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|[+-]\d\d(?::?\d\d)?)?")
_USUAL_FORMATS = {
    r"\d{4}-\d\d-\d\d": "%Y-%m-%d",
    r"\d{8}_\d{6}": "%Y%m%d_%H%M%S",
    r"\d\d?/\d\d?/\d{4} \d\d?:\d\d:\d\d": "{order}/%Y %H:%M:%S",
    r"\d\d?/\d\d?/\d{4} \d\d?:\d\d": "{order}/%Y %H:%M",
    r"\d\d\.\d\d\.\d{4}": "%d.%m.%Y",
}


class AmbiguousDatesError(InputError):
    """Day and month cannot be told apart."""


class Times(NamedTuple):
    sql: str
    """A TIMESTAMP. Where the value names no zone, it is the time as written."""
    is_utc_sql: str = "FALSE"
    """Whether the value names its zone, so that `sql` is in UTC."""
    day_order: DayOrder | None = None
    remark: str | None = None
    """What the user should know of how it was read."""

    def in_utc(self, zone_sql: str) -> str:
        if self.is_utc_sql == "TRUE" or zone_sql == literal("UTC"):
            return self.sql
        return f"CASE WHEN {self.is_utc_sql} THEN {self.sql} ELSE local_to_utc({self.sql}, {zone_sql}) END"


def form_of(column: Column) -> Form:
    """What most of a column's first values are. One true time among midnights makes them times."""
    forms = Counter(map(_form, column.judged))
    commonest = forms.most_common(1)[0][0] if forms else "unknown"
    return "time" if commonest == "date" and forms["time"] else commonest


def _form(value: str) -> Form:
    if re.fullmatch(r"-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?", value):
        number = float(value.replace(",", "."))
        if 25_569 <= number <= 55_000 or 19e6 <= number <= 21e6:
            return "time" if number % 1 else "date"
        return "time" if number >= 1e8 else "early"
    return next((form for form, pattern in _FORMS if pattern.fullmatch(value)), "other")


def read_times(
    column: Column, label: str, time_format: str | None, day_order: DayOrder | None = None
) -> Times:
    """Raises AmbiguousDatesError if neither the values, `day_order` nor the format tell day from month."""
    kind, written = column.kind, column.text_sql
    if kind.startswith(("TIMESTAMP", "DATE")) and not kind.endswith("]"):
        is_zoned = "TZ" in kind or "TIME ZONE" in kind
        return Times(
            column.sql if kind == "TIMESTAMP" else f"CAST({column.sql} AS TIMESTAMP)", literal(is_zoned)
        )
    column = column.deepened()
    if time_format:
        if formatted := _formatted(column, time_format):
            return formatted
        # The format is meant for another file or column, but it still tells day from month.
        if order := re.search(r"%-?([dm])[/-]%-?[dm][/-]%[Yy]", time_format):
            day_order = "day first" if order[1] == "d" else "month first"
    if values.is_numeric(kind) or 2 * len(column.numbers) > len(column.values):
        return _counted(column)
    if not any(re.match(_SLASHED, value) for value in column.values):
        return _spelt(column, written, day_order)
    day_order = day_order or _day_order(column, label)
    return _spelt(column, written, day_order)._replace(remark=day_order)


def _counted(column: Column) -> Times:
    number, written = values.as_double(column.sql, column.kind), column.text_sql
    if column.numbers and min(column.numbers) < 25_569 and max(column.numbers) < 1e8:
        return Times(f"elapsed_time({number})", "TRUE", remark="seconds since 1970")
    sql = f"counted_time({number})"
    if not values.is_numeric(column.kind):
        sql = f"coalesce({sql}, parse_time({written}, NULL))"
    is_days = bool(column.numbers) and max(column.numbers) <= 55_000
    return Times(sql, f"is_zoned_time({written})", remark="a spreadsheet's days" if is_days else None)


def _spelt(column: Column, written: str, day_order: DayOrder | None) -> Times:
    """Times that are written like the middle one of the sample are read quickly, and the rest slowly."""
    sql = f"parse_time({written}, {literal(day_order)})"
    example = column.values[len(column.values) // 2] if column.values else ""
    if usual := _format_of(example, day_order):
        sql = f"coalesce(parse_time_as({written}, {literal(usual)}), {sql})"
    return Times(sql, f"is_zoned_time({written})", day_order)


def _format_of(example: str, day_order: DayOrder | None) -> str | None:
    if iso := _ISO.fullmatch(example):
        ending = "%z" if (iso[3] or "").startswith(("+", "-")) else iso[3] or ""
        return f"%Y-%m-%d{iso[1]}%H:%M:%S{'.%n' if iso[2] else ''}{ending}"
    for pattern, usual in _USUAL_FORMATS.items():
        if re.fullmatch(pattern, example):
            return usual.format(order="%m/%d" if day_order == "month first" else "%d/%m")
    return None


def _formatted(column: Column, time_format: str) -> Times | None:
    """The reading by `--time-format`, if that fits any of the first values."""
    year, remark = "", None
    if not re.search(r"%-?[YyGcx]", time_format):
        year, remark = f"{_STAND_IN_YEAR} ", f"no year, so put in {_STAND_IN_YEAR}"
    full_format = f"%Y {time_format}" if year else time_format

    def parse(written: str) -> str:
        return f"parse_time_as({literal(year)} || without_blanks({written}), {literal(full_format)})"

    sql = f"SELECT count({parse('written')}) FROM unnest($first_values) AS sample (written)"
    try:
        (fitting,) = column.runner.query("formatted", sql, first_values=column.values or [""]).row()
    except StepError as error:
        raise OptionError(
            f"{option_name('time_format')}: {time_format!r} is not a format. "
            "Use the codes of strptime, as in '%d/%m/%Y %H:%M'."
        ) from error
    if not fitting:
        return None
    # Files that are read together with this one may have the usual spellings.
    formatted, written = parse(column.text_sql), column.text_sql
    is_zoned = literal(bool(re.search("%[zZ]", time_format)))
    is_utc = f"if({formatted} IS NULL, is_zoned_time({written}), {is_zoned})"
    return Times(f"coalesce({formatted}, parse_time({written}, NULL))", is_utc, remark=remark)


def _day_order(column: Column, label: str) -> DayOrder:
    day_first, month_first, unclear = column.ask("day_order", pattern=_SLASHED).row()
    where = f"In the column {column.name} of {label}"
    hint = f"Say which with {option_name('time_format')}, such as '%d/%m/%Y %H:%M:%S' or '%m/%d/%Y %H:%M:%S'."
    if day_first and month_first:
        raise InputError(f"{where}, {day_first} has the day first and {month_first} the month. {hint}")
    if unclear and not (day_first or month_first):
        raise AmbiguousDatesError(f"{where}, day and month cannot be told apart, as in {unclear}. {hint}")
    return "month first" if month_first else "day first"
