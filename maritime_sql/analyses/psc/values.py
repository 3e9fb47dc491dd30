"""SQL that reads each field of a layout from its column."""

from collections import Counter
from typing import NamedTuple

from maritime_sql.analyses.psc.fields import KINDS, null_of
from maritime_sql.analyses.psc.layouts import Layout, holds
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.ingest.tables import RawTable
from maritime_sql.ingest.values import is_integer

_TYPED = {("boolean", "BOOLEAN"), ("date", "DATE")}
_MOST_USUAL_VALUES = 16
_NOTHING = ("0", "false", "no", "n")


class Value(NamedTuple):
    sql: str
    columns: tuple[str, ...] = ()
    """The input's columns that it reads."""
    written: str | None = None
    """SQL for its text, to tell unreadable from blank. None where no value can be unreadable."""


def values_of(layout: Layout, zone: str) -> dict[str, Value]:
    """Every field but the id, and the input's other columns. `code` is the unparsed text."""
    raw = layout.raw
    values = {
        field: Value(_parsed(raw, field, column, zone), (column,), _written(raw, field, column))
        for field, column in layout.fields.items()
        if field not in ("inspection_id", "code")
    }
    if detention := values.pop("detention_date", None):
        values.setdefault("inspection_date", detention)
        values.setdefault(
            "detained", Value(f"{raw.text(detention.columns[0])} IS NOT NULL", detention.columns)
        )
    texts = [_code_text(raw, column) for column in layout.code_columns] or [null_of("code")]
    codes = texts[0] if len(texts) == 1 else f"concat_ws(';', {', '.join(texts)})"
    others = {name: Value(raw.text(column), (column,)) for name, column in layout.others.items()}
    return values | {"code": Value(codes)} | others


def _written(raw: RawTable, field: str, column: str) -> str | None:
    kind, sql_type = KINDS[field], raw.columns[column]
    is_typed = is_integer(sql_type) if kind in ("imo", "number", "count") else (kind, sql_type) in _TYPED
    if is_typed or kind in ("text", "flag"):
        return None
    # Ships with no IMO number are given zeros.
    return f"nullif(ltrim({raw.id(column)}, '0'), '')" if kind == "imo" else raw.text(column)


def _code_text(raw: RawTable, column: str) -> str:
    sql, sql_type = identifier(column), raw.columns[column]
    if sql_type.endswith("]"):
        return f"array_to_string({sql}, ';')"
    return sql if sql_type == "VARCHAR" else f"CAST({sql} AS VARCHAR)"


def _parsed(raw: RawTable, field: str, column: str, zone: str) -> str:
    match KINDS[field]:
        case "imo":
            digits = rf"regexp_extract({raw.id(column)}, '(?i)^(?:IMO\W*)?(\d+)$', 1)"
            spelt = f"coalesce(try_cast({digits} AS BIGINT), {raw.whole_number(column)})"
            number = identifier(column) if is_integer(raw.columns[column]) else spelt
            return f"nullif(try_cast({number} AS BIGINT), 0)"
        case "date" if raw.columns[column] == "DATE":
            return identifier(column)
        case "date":
            # The day is the one at the port.
            time = raw.time(column)
            local = time if zone == "UTC" else f"timezone({literal(zone)}, CAST({time} AS TIMESTAMPTZ))"
            return f"CAST({local} AS DATE)"
        case "year" if raw.sample[column].is_mostly(r"[1-5]\d{4}(\.0+)?"):
            # A spreadsheet writes a date as its number of days since 1899.
            return f"year(DATE '1899-12-30' + try_cast({raw.number(column)} AS USMALLINT))"
        case "year" if is_integer(raw.columns[column]):
            year = identifier(column)
            return f"CAST(CASE WHEN {year} BETWEEN 1800 AND 2099 THEN {year} END AS BIGINT)"
        case "year":
            year = r"'(?:^|\D)((?:18|19|20)\d\d)(?:\d{4})?(?:\D|$)'"
            return f"try_cast(regexp_extract({raw.text(column)}, {year}, 1) AS BIGINT)"
        case "number":
            is_plain = field == "age_years" or is_integer(raw.columns[column])
            amount = raw.number(column) if is_plain else raw.whole_number(column)
            return f"CAST(CASE WHEN {amount} >= 0 THEN {amount} END AS DOUBLE)"
        case "count":
            amount = raw.whole_number(column)
            return _with_blanks(raw, column, f"CASE WHEN {amount} >= 0 THEN {amount} END", "0")
        case "boolean":
            return _with_blanks(raw, column, _outcome(raw, column), "FALSE")
    text = raw.country(column) if field == "flag" else raw.text(column)
    return _sparing_usual(raw, column, text) if field in ("ship_type", "flag", "port") else text


def _sparing_usual(raw: RawTable, column: str, parsed: str) -> str:
    """A few values fill most rows of such a column, and need no tidying."""
    if raw.columns[column] != "VARCHAR":
        return parsed
    counts = Counter(value for value in raw.sample[column].values if value.isascii())
    usual = [value for value, count in counts.most_common(_MOST_USUAL_VALUES) if count > 1 and value != "NA"]
    sql = identifier(column)
    return (
        f"CASE WHEN list_contains({literal(usual)}, {sql}) THEN {sql} ELSE {parsed} END" if usual else parsed
    )


def _outcome(raw: RawTable, column: str) -> str:
    if raw.columns[column] == "BOOLEAN":
        return identifier(column)
    words = "['detained', 'detention', 'not detained', 'no detention']"
    return f"coalesce({raw.boolean(column)}, list_position({words}, lower({raw.text(column)})) <= 2)"


def _with_blanks(raw: RawTable, column: str, value: str, nothing: str) -> str:
    """A blank means no, or 0, in a column that never writes that. Otherwise it means unknown."""
    # Nearly every column shows in its first rows that it does write that.
    if any(written.lower() in _NOTHING for written in raw.sample[column].values):
        return value
    if not holds(raw, f"bool_and({value} <> {nothing})", identifier(column)):
        return value
    return f"coalesce({value}, CASE WHEN {raw.text(column)} IS NULL THEN {nothing} END)"
