"""SQL that reads a column of times as UTC. Nothing is guessed: an ambiguous date is refused."""

import re
from typing import Literal, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, literal
from maritime_sql.errors import InputError, OptionError, StepError
from maritime_sql.ingest import values
from maritime_sql.options.reading import ReadingOptions

DayOrder = Literal["day first", "month first"]

SAMPLE_ROWS = 2_000
_STAND_IN_YEAR = 2000
"""For times that name none. It has a 29 February."""
_SPREADSHEET_DAYS = (25_569, 55_000)
"""1970 to 2050, counted from the end of 1899."""

_SLASHED = r"^\s*(\d\d?)[/-](\d\d?)[/-]\d\d"
_ZONE = r"(:\d\d(?:[.,]\d+)?(?: ?[AP]M)?|T\d{6}) ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?: UTC)?)$"
_CLOCKS = (" %H:%M:%S", " %H:%M", " %H:%M:%S.%n", "", " %I:%M:%S %p", " %I:%M %p", " %H.%M.%S", " %H.%M")
_NAMED_MONTHS = ("%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%a %d %b %Y")
_COMPACT = ("%Y%m%d_%H%M%S", "%Y%m%d %H%M%S", "%Y%m%d %H:%M:%S")
_ORDERS = {"day first": "%d-%m-", "month first": "%m-%d-"}
_USUAL = {
    r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d": "%Y-%m-%d %H:%M:%S",
    r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d": "%Y-%m-%dT%H:%M:%S",
    r"\d{4}-\d\d-\d\d": "%Y-%m-%d",
    r"\d{8}_\d{6}": "%Y%m%d_%H%M%S",
    r"\d\d?/\d\d?/\d{4} \d\d?:\d\d:\d\d": "{order}%Y %H:%M:%S",
    r"\d\d?/\d\d?/\d{4} \d\d?:\d\d": "{order}%Y %H:%M",
    r"\d\d\.\d\d\.\d{4}": "%d.%m.%Y",
}


class AmbiguousDatesError(InputError):
    """Day and month cannot be told apart."""


class Times(NamedTuple):
    sql: str
    day_order: DayOrder | None = None
    note: str | None = None
    """What the user should know was assumed."""


def time_sql(
    runner: Runner,
    scan: str,
    sql: str,
    kind: str,
    options: ReadingOptions,
    where: str,
    day_order: DayOrder | None = None,
) -> Times:
    """SQL for the UTC TIMESTAMP of `sql`, a value of type `kind` in the rows of `scan`."""
    zone, given = getattr(options, "timezone", "UTC"), getattr(options, "time_format", None)
    if kind == "TIMESTAMP WITH TIME ZONE":
        return Times(f"CAST({sql} AS TIMESTAMP)")
    if kind.startswith(("TIMESTAMP", "DATE")):
        return Times(_from_local(sql if kind == "TIMESTAMP" else f"CAST({sql} AS TIMESTAMP)", zone))
    written = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
    if given:
        formatted = _formatted(runner, values.trimmed(sql, kind), given, zone)
        first = f"SELECT {formatted.sql} AS ts FROM {scan} WHERE {sql} IS NOT NULL LIMIT {SAMPLE_ROWS}"
        if runner.row(Step("ingest/formatted_times", f"SELECT count(ts) FROM ({first})"))[0]:
            return formatted
        # The format is meant for another file or column, but it still tells day from month.
        if order := re.search(r"%-?([dm])[/-]%-?[dm][/-]%[Yy]", given):
            day_order = "day first" if order[1] == "d" else "month first"
    query = f"SELECT {written} FROM {scan} WHERE {sql} IS NOT NULL LIMIT {SAMPLE_ROWS}"
    sample = [value.strip() for (value,) in runner.rows(Step("ingest/time_sample", query))]
    numbers = [float(each.replace(",", ".")) for each in sample if re.fullmatch(r"-?\d+([.,]\d+)?", each)]
    if numbers and _SPREADSHEET_DAYS[0] <= min(numbers) and max(numbers) <= _SPREADSHEET_DAYS[1]:
        seconds = f"round(({values.number(sql, kind)} - {_SPREADSHEET_DAYS[0]}) * 86400)"
        days = _from_local(f"make_timestamp(try_cast({seconds} * 1e6 AS BIGINT))", zone)
        note = f"Read the numbers in {where} as a spreadsheet's days."
        return Times(_plausible(values.first_of(sql, days, _spelt(written, zone, None))), None, note)
    counted = _counted(sql, kind, zone, is_small_allowed=2 * len(numbers) > len(sample))
    if values.is_numeric(kind):
        return Times(counted)
    if day_order is None and any(re.match(_SLASHED, each) for each in sample):
        day_order = _day_order(runner, scan, written, where)
    readings = [_spelt(written, zone, day_order), counted]
    if 2 * len(numbers) > len(sample):
        readings.reverse()
    elif sample and (usual := _usual(written, sample[len(sample) // 2], zone, day_order)):
        readings.insert(0, usual)
    return Times(values.first_of(sql, *readings), day_order)


def _from_local(sql: str, zone: str) -> str:
    if zone == "UTC":
        return sql
    return f"CAST(timezone({literal(zone)}, {sql}) AS TIMESTAMP)"


def _plausible(sql: str) -> str:
    """`strptime` takes `24` for the year 24."""
    return f"nullif(greatest({sql}, TIMESTAMP '1800-01-01'), TIMESTAMP '1800-01-01')"


def _formatted(runner: Runner, sql: str, given: str, zone: str) -> Times:
    note = None
    if not re.search(r"%-?[YyGcx]", given):
        sql, given = f"'{_STAND_IN_YEAR} ' || {sql}", f"%Y {given}"
        note = f"The times name no year, so they are put in {_STAND_IN_YEAR}."
    try:
        runner.row(Step("ingest/time_format", f"SELECT try_strptime('', {literal(given)}) IS NULL"))
    except StepError as error:
        raise OptionError(f"--time-format: {error.cause.partition(': ')[2]}") from error
    parsed = f"try_strptime({sql}, {literal(given)})"
    parsed = f"CAST({parsed} AS TIMESTAMP)"
    return Times(_plausible(parsed if re.search("%[zZ]", given) else _from_local(parsed, zone)), None, note)


def _usual(sql: str, example: str, zone: str, day_order: DayOrder | None) -> str | None:
    """The quick reading of times that are written exactly like the example."""
    for pattern, written in _USUAL.items():
        if re.fullmatch(pattern, example) and (day_order or "{" not in written):
            written = written.format(order=_ORDERS[day_order].replace("-", "/") if day_order else "")
            return _plausible(_from_local(f"try_strptime({sql}, {literal(written)})", zone))
    if zoned := re.fullmatch(
        r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|[+-]\d\d(?::?\d\d)?)?", example
    ):
        ending = zoned[3] or ""
        written = f"%Y-%m-%d{zoned[1]}%H:%M:%S{'.%n' if zoned[2] else ''}"
        written += "%z" if ending[:1] in ("+", "-") else ending
        parsed = f"CAST(try_strptime({sql}, {literal(written)}) AS TIMESTAMP)"
        return _plausible(parsed if ending else _from_local(parsed, zone))
    return None


def _counted(sql: str, kind: str, zone: str, *, is_small_allowed: bool) -> str:
    """Seconds to nanoseconds since 1970, told apart by size, or digits such as 20240131235959."""
    number = values.any_number(sql, kind)
    digits = f"CAST(try_cast({number} AS BIGINT) AS VARCHAR)"

    def written(form: str) -> str:
        return _from_local(f"try_strptime({digits}, '{form}')", zone)

    def since_1970(microseconds: str) -> str:
        return f"make_timestamp(CAST({microseconds} AS BIGINT))"

    return f"""CASE
        WHEN {number} BETWEEN 1e8 AND 1e10 THEN {since_1970(f"{number} * 1e6")}
        WHEN {number} BETWEEN 19e10 AND 21e10 THEN {written("%Y%m%d%H%M")}
        WHEN {number} BETWEEN 1e11 AND 1e13 THEN {since_1970(f"{number} * 1e3")}
        WHEN {number} BETWEEN 19e12 AND 21e12 THEN {written("%Y%m%d%H%M%S")}
        WHEN {number} BETWEEN 1e14 AND 1e16 THEN {since_1970(number)}
        WHEN {number} BETWEEN 1e17 AND 9e18 THEN {since_1970(f"round({number} / 1e3)")}
        WHEN {number} BETWEEN 19e6 AND 21e6 THEN {written("%Y%m%d")}
        WHEN {number} BETWEEN 0 AND 1e8 AND {literal(is_small_allowed)} THEN {since_1970(f"{number} * 1e6")}
    END"""


def _spelt(sql: str, zone: str, day_order: DayOrder | None) -> str:
    """The slow reading of every known spelling. Each is brought to dashes and one space first."""
    dates = [
        "%d.%m.%y",
        "%d.%m.%Y",
        *([_ORDERS[day_order] + year for year in ("%y", "%Y")] if day_order else []),
    ]
    forms = [date + clock for date in [*dates, *_NAMED_MONTHS] for clock in _CLOCKS] + list(_COMPACT)
    year_first = literal([f"%Y-%m-%d{clock}" for clock in _CLOCKS])
    tidy = (
        f"regexp_replace(upper({values.trimmed(sql, 'VARCHAR')}), '^(\\d{{4}})\\.(\\d\\d?)\\.', '\\1-\\2-')"
    )
    bare = f"replace(regexp_replace(written, {literal(_ZONE)}, '\\1'), '/', '-')"
    for pattern, mend in (
        (r"(\d)T(\d)", r"\1 \2"),
        (r"(:\d\d),(\d)", r"\1.\2"),
        (r"[,\s\x{a0}\x{202f}]+", " "),
    ):
        bare = f"regexp_replace({bare}, {literal(pattern)}, {literal(mend)}, 'g')"
    clock = (
        rf"CAST(CASE WHEN regexp_matches(bare, '^\d{{4}}-') THEN try_strptime(bare, {year_first}) "
        f"WHEN strlen(bare) > 5 THEN try_strptime(bare, {literal(forms)}) END AS TIMESTAMP)"
    )
    clock = _let("bare", bare, clock)
    sign, hours, minutes = (f"regexp_extract(written, {literal(_ZONE)}, {group})" for group in (2, 3, 4))
    offset_min = f"60 * CAST('0' || {hours} AS INT) + CAST('0' || {minutes} AS INT)"
    utc = (
        f"CASE WHEN regexp_matches(written, {literal(_ZONE)}) "
        f"THEN clock - to_minutes(CAST({sign} || '1' AS INT) * ({offset_min})) "
        f"ELSE {_from_local('clock', zone)} END"
    )
    return _plausible(_let("written", tidy, _let("clock", clock, utc)))


def _let(name: str, value: str, body: str) -> str:
    """`body`, in which `name` stands for `value`, worked out once. The name must be no column's."""
    body = re.sub(rf"\b{name}\b", f"_{name}_", body)
    return f"list_transform([{value}], lambda _{name}_: {body})[1]"


def _day_order(runner: Runner, scan: str, sql: str, where: str) -> DayOrder:
    runner.view(Step("ingest/written_times", f"SELECT {sql} AS written FROM {scan}"))
    day_first, month_first, unclear = runner.row("ingest/day_order", pattern=_SLASHED)
    runner.drop("written_times")
    mend = "Say which with --time-format, such as '%d/%m/%Y %H:%M:%S' or '%m/%d/%Y %H:%M:%S'."
    if day_first and month_first:
        raise InputError(f"In {where}, {day_first} has the day first and {month_first} the month. {mend}")
    if unclear and not (day_first or month_first):
        raise AmbiguousDatesError(f"In {where}, day and month cannot be told apart, as in {unclear}. {mend}")
    return "month first" if month_first else "day first"
