"""Finds the time of an AIS row, which may be spread over several columns, and the zone that it is in."""

import re
from collections.abc import Callable
from typing import NamedTuple

from maritime_sql.engine.steps import literal
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest import checks, values
from maritime_sql.ingest.ais_layouts import Layout, ais_fields
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import Field, Resolved
from maritime_sql.ingest.hints import column_option, with_value
from maritime_sql.ingest.names import folded
from maritime_sql.ingest.times import DATE_ALONE, MISFITS, DayOrder, form_of, read_times
from maritime_sql.ingest.zones import zone_in_header, zone_of, zone_words

_NOT_OF_THE_VOYAGE = r"^(?!.*(^|_)(et[ad]|at[ad]|port)(_|$)|.*(arriv|depart|built|static))"
"""A header that does not name the time of some other event."""
_OF_THE_FIX = _NOT_OF_THE_VOYAGE + r"(?!.*(creat|updat|modif|insert|ingest|load|export|import))"
"""Nor the time at which the row was written, which is only the last resort."""
_TIME_HEADER = _OF_THE_FIX + r".*(time|date|stamp|epoch|utc|(^|_)(ts|dt|at)(_|$))"
_ZONE_HEADER = r"time_?zone|(^|_)tz(_|$)|(utc|gmt)_(offset|diff)|offset_(from_)?(utc|gmt)|时区"
_RECENT_EPOCH = r"1\d{9}(\d{3}){0,3}(\.\d+)?|20\d{12}"
_DATE_PARTS, _CLOCK_PARTS = ("year", "month", "day"), ("hour", "minute", "second")
TIME_FIELDS = ("ts", "date", "clock", *_DATE_PARTS, *_CLOCK_PARTS)
_RANGES = {
    "year": (1900, 2100),
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 24),
    "minute": (0, 60),
    "second": (0, 60),
}


class RowTimes(NamedTuple):
    sql: str
    """A TIMESTAMP in UTC."""
    units: dict[str, str]
    """By field: the zone, and anything else that was assumed."""
    day_order: DayOrder | None
    is_date_alone: bool
    is_recent: bool
    """Whether it is mostly from after 1990, so that a time in 1970 is one that was never set."""


def take_time(found: Resolved) -> None:
    """One column of whole times is best. Then come a date with a time of day, a guess, and a date alone."""
    fields, ts = ais_fields(), found.table.sample.get(found.chosen.get("ts", ""))
    if ts and form_of(ts) == "clock":
        found.chosen = {"clock" if field == "ts" else field: name for field, name in found.chosen.items()}
    if not found.chosen.keys() & {"date", "clock", "hour"} or "ts" in found.chosen:
        found.take(
            fields["ts"]._replace(check=_is_formatted if found.table.config.time_format else _are_times)
        )
    has_rows = any(column.values for column in found.table.sample.values())
    if (
        (named := found.column("ts"))
        and has_rows
        and "ts" not in found.chosen
        and not named.deepened().values
    ):
        found.drop("ts")
    if not found.get("ts") and not _take_date_and_clock(found):
        found.take(Field("ts", check=_are_surely_times, pattern=_TIME_HEADER))
        if not found.get("date"):
            found.take(Field("ts", check=_are_surely_times, pattern=_OF_THE_FIX))
            found.take(fields["ts"]._replace(check=_could_be_times))
            found.take(Field("ts", check=_are_surely_times, pattern=_NOT_OF_THE_VOYAGE))
    if found.get("ts"):
        found.drop(*TIME_FIELDS[1:])


def read_time(found: Resolved, layout: Layout, day_order: DayOrder | None) -> RowTimes:
    if not found.columns.keys() & {"ts", "date", "year"}:
        raise found.refusal("ts")
    column = found.column("ts") or _joined(found)
    times = read_times(
        column, found.table.label, found.table.config.time_format, layout.day_order or day_order
    )
    is_zoned = times.is_utc_sql == "TRUE" or (column.values and all(column.parsed("is_zoned_time")))
    zone_sql, zone = _zone(found, layout, is_needed=not is_zoned)
    is_date_alone = not found.columns.keys() & {"ts", "clock", "hour"}
    remarks = [
        "UTC" if is_zoned else zone,
        times.remark,
        "dates with no time of day" if is_date_alone else None,
    ]
    field = next(field for field in ("ts", "date", "year") if found.get(field))
    units = {field: ", ".join(filter(None, remarks))}
    is_recent = form_of(column) != "early" and not column.is_mostly(
        r"1[0-8]\d\d-.*|19[0-8]\d-.*|\d{9}(\.\d+)?"
    )
    return RowTimes(times.in_utc(zone_sql), units, times.day_order, is_date_alone, is_recent)


def _are_times(column: Column) -> str | None:
    form = form_of(column)
    # A file that is in order of time may start with many rows at midnight.
    if form == "time" or (form == "date" and ":" in column.values[0] and not column.is_always(DATE_ALONE)):
        return None
    return MISFITS[form]


def _are_surely_times(column: Column) -> str | None:
    is_count = 2 * len(column.numbers) > len(column.values)
    if form_of(column) == "time" and (not is_count or column.is_mostly(_RECENT_EPOCH)):
        return None
    return MISFITS["other"]


def _could_be_times(column: Column) -> str | None:
    return None if form_of(column) == "unknown" else _are_times(column)


def _is_formatted(column: Column) -> str | None:
    """With `--time-format`, any value may be a whole time, but half of one is still not."""
    return _are_times(column) if form_of(column) in ("date", "clock") else None


def _are_dates(column: Column) -> str | None:
    # Under another header, numbers such as 45000 are as likely to be seconds as a spreadsheet's days.
    is_vague = column.is_mostly(r"\d{5}(\.0+)?") and not re.search("date|day", folded(column.name))
    form = "early" if is_vague else form_of(column)
    return None if form == "date" else MISFITS.get(form, "it holds whole times")


def _take_date_and_clock(found: Resolved) -> bool:
    """Find a date, and say whether a time of day goes with it."""
    fields = ais_fields()
    date = fields["date"]
    found.take(
        date._replace(
            headers=[*date.headers, *fields["ts"].headers, "ts"],
            check=_are_dates,
            pattern=_OF_THE_FIX + ".*date",
        )
    )
    if not found.get("date"):
        found.take(*map(_part_field, _DATE_PARTS))
        if not all(map(found.get, _DATE_PARTS)):
            found.drop(*_DATE_PARTS)
            return False
    found.take(
        fields["clock"]._replace(check=lambda column: None if _clock_sql(column) else MISFITS["other"])
    )
    found.take(
        Field(
            "clock",
            check=lambda column: None if form_of(column) == "clock" else MISFITS["other"],
            pattern=_OF_THE_FIX,
        )
    )
    if not found.get("clock"):
        found.take(*map(_part_field, _CLOCK_PARTS))
    if not found.get("hour"):
        found.drop(*_CLOCK_PARTS)
    return bool(found.get("clock") or found.get("hour"))


def _part_field(name: str) -> Field:
    field = ais_fields()[name]
    qualified = re.compile(rf"^((utc|gmt|local)_{name}|{name}_(utc|gmt|local))$")
    return field._replace(headers=[*field.headers, qualified], check=checks.numbers(*_RANGES[name]))


def _clock_sql(column: Column) -> str | None:
    """SQL for a time of day as text, or None if the column does not surely hold one."""
    if form_of(column) == "clock" or column.is_mostly(r"1970-01-01[ T].*"):
        return f"clock_part_text({column.text_sql})"
    if 2 * len(column.numbers) <= len(column.values):
        return None
    number = values.as_double(column.sql, column.kind)
    if not column.are_whole:
        return f"seconds_clock_text(round({number} * 86400))" if max(column.numbers) < 1 else None
    written = [value.strip().partition(".")[0] for value in column.distinct_values()]
    longest = max(map(len, written))
    pattern, width = (r"([01]\d|2[0-3])[0-5]\d" + r"[0-5]\d" * (longest > 4), 6 if longest > 4 else 4)
    if longest < 3 or not all(re.fullmatch(pattern, each.zfill(width)) for each in written):
        return None
    return f"rpad(lpad(CAST(try_cast({number} AS INTEGER) AS VARCHAR), {width}, '0'), 6, '0')"


def _joined(found: Resolved) -> Column:
    """The date and the time of day as one column of text."""

    def part(field: str, spell: Callable[[str], str] = str) -> str:
        column = found.column(field)
        return spell(values.number(column.sql, column.kind)) if column else "0"

    date, clock = found.column("date"), found.column("clock")
    first = date or found.table.sample[found.require("year")]
    if date and not (clock or found.get("hour")):
        return date
    numbers = ", ".join(part(field, "try_cast({} AS INTEGER)".format) for field in _DATE_PARTS)
    day_sql = f"date_part_text({date.text_sql})" if date else f"printf('%04d-%02d-%02d', {numbers})"
    seconds = f"{part('hour')} * 3600 + {part('minute')} * 60 + {part('second')}"
    clock_sql = (_clock_sql(clock) or clock.text_sql) if clock else f"seconds_clock_text({seconds})"
    return first.derived(first.name, f"{day_sql} || ' ' || {clock_sql}")


def _zone(found: Resolved, layout: Layout, *, is_needed: bool) -> tuple[str, str]:
    """SQL for the zone of times that name none, and words for it. What the input says beats `--timezone`."""
    given = found.table.config.timezone
    headers = [name for field in ("ts", "clock", "hour", "date") if (name := found.get(field))]
    said = next(filter(None, map(zone_in_header, headers)), None)
    if is_needed and said in (None, "local"):
        found.take(ais_fields()["zone"]._replace(pattern=_ZONE_HEADER))
        if (column := found.column("zone")) and column.deepened().values:
            return _zone_of_each_row(column, found, given), f"in the zone that {column.name} gives"
    if said == "local" and is_needed and given == "UTC":
        raise InputError(
            f"The column {headers[0]} of {found.table.label} holds local times. Name their zone, as in "
            f"{with_value('timezone', 'Europe/Oslo')}, "
            f"or use {with_value('timezone', 'Etc/UTC')} if they are in UTC."
        )
    is_layouts_own = layout.is_utc and not found.chosen.keys() & {"ts", "date", "clock"}
    if said == "local" or not (said or is_layouts_own):
        return literal(given), given
    zone = said or "UTC"
    overruling = f" and not {given}, as the {'header' if said else 'layout'} says"
    return literal(zone), zone_words(zone) + overruling * (given not in ("UTC", zone))


def _zone_of_each_row(column: Column, found: Resolved, given: str) -> str:
    per_hour = next((count for unit, count in (("min", 60), ("sec", 3600)) if unit in folded(column.name)), 1)
    zones = {written: zone_of(written, per_hour) for written in column.distinct_values()}
    for written in (written for written, zone in zones.items() if zone is None):
        raise InputError(
            f"The column {column.name} of {found.table.label} gives the time zone {written[:40]!r}, which is "
            f"unknown or ambiguous. Name the zone with {option_name('timezone')}, "
            f"and add {column_option(zone='none')}."
        )
    cases = " ".join(f"WHEN {literal(written)} THEN {literal(zone)}" for written, zone in zones.items())
    return f"CASE {column.text_sql} {cases} ELSE {literal(given)} END"
