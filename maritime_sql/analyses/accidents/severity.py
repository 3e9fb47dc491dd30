"""An accident's severity: where it comes from, and the order of its values."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import duckdb
import pyarrow

from maritime_sql.analyses.accidents.casualties import CASUALTIES, MILDEST, CasualtyColumn, severity_sql
from maritime_sql.analyses.accidents.column_values import as_text, count_values, rows_with
from maritime_sql.analyses.accidents.names import is_unknown, key_of, listed, tidy
from maritime_sql.engine.steps import identifier
from maritime_sql.errors import InputError, OptionError, StepError, option_name
from maritime_sql.ingest.names import listing, match
from maritime_sql.ingest.tables import RawTable

MOST_SEVERITIES = 4
_YES_NO = {"false": 0, "no": 0, "n": 0, "true": 1, "yes": 1, "y": 1}
_SCALE = pyarrow.schema({"severity_text": "string", "severity": "int32", "severity_name": "string"})


class Severity(NamedTuple):
    sql: str = "CAST(NULL AS VARCHAR)"
    """Gives the severity of an input row as text."""
    columns: Sequence[str] = ()
    order: Sequence[str] = ()
    unreadable: int = 0
    """The number of casualty counts that could not be read."""


def find_severity(
    raw: RawTable,
    given: str | None,
    order: Sequence[str],
    resolved: str | None,
    casualties: Sequence[CasualtyColumn],
) -> Severity:
    """From the column or expression that the user gave, else the `resolved` column, else the casualties."""
    if given and given.lower() == "none":
        return Severity()
    column = match(raw.columns, [given]) if given else resolved
    # Names match without their punctuation, which would turn the expression `-grade` into the column.
    if given and given not in raw.columns and (column is None or re.search(r"^\s*-|[<>=+*!]", given)):
        return _from_expression(raw, given)._replace(order=listed(order))
    if column:
        return Severity(as_text(column), [column], listed(order))
    if order:
        raise OptionError(
            f"{option_name('severity_order')} needs {option_name('severity')} to name the "
            "column that it orders."
        )
    if not casualties:
        return Severity()
    present = {column.severity_name for column in casualties}
    return Severity(
        severity_sql(casualties),
        [column.name for column in casualties],
        [MILDEST, *(kind.severity_name for kind in reversed(CASUALTIES) if kind.severity_name in present)],
        sum(rows_with(column.unreadable) for column in casualties),
    )


def severity_scale(texts: Sequence[str], order: Sequence[str]) -> pyarrow.Table:
    """The number and the name of each severity that the input has."""
    ordered = {_key(name): (number, tidy(name)) for number, name in enumerate(order)}
    if len(ordered) < len(order):
        raise OptionError(f"{option_name('severity_order')} names a value twice.")
    # "None" is the mildest severity where the user's order has it, and otherwise a missing value.
    severities = {
        text: ordered.get(_key(text)) if ordered else _own_severity(tidy(text))
        for text in texts
        if _key(text) in ordered or not (is_unknown(text) or _key(text) in ("none", ""))
    }
    distinct = len(ordered or {found[0] if found else _key(text) for text, found in severities.items()})
    shown = ", ".join(list({_key(text): text.strip()[:30] for text in severities}.values())[:8])
    if distinct > MOST_SEVERITIES:
        raise InputError(
            f"The severity has {distinct:,} levels ({shown}), and at most {MOST_SEVERITIES} are allowed. "
            f"Give {option_name('severity')} an expression that merges some, such as "
            "least(deaths, 3) or a CASE."
        )
    known = {text: found for text, found in severities.items() if found}
    for text in sorted(severities.keys() - known.keys()):
        if ordered:
            raise InputError(
                f"{option_name('severity_order')} lacks the severity {text.strip()!r}. The data has: {shown}."
            )
        raise InputError(
            f"The severity ({shown}) needs an order. List its values in {option_name('severity_order')}, "
            "the mildest first."
        )
    rows = [dict(zip(_SCALE.names, (text, *found), strict=True)) for text, found in known.items()]
    return pyarrow.Table.from_pylist(rows, _SCALE)


def _key(text: str) -> str:
    number = _whole_number(tidy(text))
    return key_of(text) if number is None else str(number)


def _whole_number(text: str) -> int | None:
    number = re.fullmatch(r"([+-]?\d{1,9})([.,]0*)?", text)
    return int(number[1]) if number else None


def _own_severity(text: str) -> tuple[int, str] | None:
    if (answer := _YES_NO.get(text)) is not None:
        return answer, ("no", "yes")[answer]
    number = _whole_number(text)
    return None if number is None else (number, str(number))


def _from_expression(raw: RawTable, expression: str) -> Severity:
    used = [name for name in raw.columns if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", expression, re.I)]
    typed = ", ".join(f"{sql} AS _typed_{at}" for at, sql in enumerate(_typed(raw, used))) or "NULL"
    renamed = ", ".join(f"_typed_{at} AS {identifier(name)}" for at, name in enumerate(used)) or "NULL"
    sql = f"(SELECT CAST(({expression}\n) AS VARCHAR) FROM (SELECT {renamed} FROM (SELECT {typed})))"
    try:
        duckdb.SQLExpression(expression)
        raw.runner.query("severities", f"SELECT count({sql}) FROM {{raw}}", raw=raw.rows).rows()
    except (duckdb.Error, StepError, TypeError) as error:
        cause = error.cause if isinstance(error, StepError) else str(error).partition("\n")[0]
        raise OptionError(
            f"{option_name('severity')}: {expression!r} is neither a column of {raw.label} nor a working "
            f"expression ({cause[:200]}). The columns are: {listing(raw.columns)}."
        ) from None
    return Severity(sql, used)


def _typed(raw: RawTable, columns: list[str]) -> list[str]:
    """SQL for each column. One that is text but holds only numbers is a number to the expression."""
    values = count_values(raw, [name for name in columns if raw.columns[name] == "VARCHAR"])

    def typed(name: str) -> str:
        if name not in values:
            return identifier(name)
        words = (tidy(value.text) for value in values[name] if value.number is None)
        is_text = any(word != "none" and not is_unknown(word) for word in words)
        return f"nullif(trim({identifier(name)}), '')" if is_text else raw.number(name)

    return [typed(name) for name in columns]
