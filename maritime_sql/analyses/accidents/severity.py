"""An accident's severity: where it comes from, and its ordered levels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import duckdb

from maritime_sql.analyses.accidents.names import NO_CAUSE, is_missing, key_of, listed, tidy
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError, OptionError
from maritime_sql.ingest import values
from maritime_sql.ingest.names import match
from maritime_sql.ingest.tables import RawTable

MOST_LEVELS = 4
_SYNONYMS = ("severity level", "accident severity", "severity class", "seriousness")
_MILDEST = "no casualty"
_CASUALTIES = (
    ("vessel lost", "loss", ("total loss", "vessel lost", "vessel a complete loss")),
    ("injury", "injuries", ("injured", "number injured", "number of injuries", "injury")),
    ("fatal", "deaths", ("fatalities", "number deaths", "number of deaths", "killed", "fatal")),
)
"""A level, and the field and synonyms of the column that shows it, from mild to worst."""
FIELDS = ("severity", *(field for _, field, _ in _CASUALTIES))
_YES_NO = {"false": 0, "no": 0, "n": 0, "true": 1, "yes": 1, "y": 1}


class Severity(NamedTuple):
    sql: str
    """Text, over the view `raw.name`."""
    columns: Sequence[str] = ()
    origin: str | None = None
    order: Sequence[str] = ()


def find_severity(raw: RawTable, given: str | None, order: Sequence[str]) -> Severity:
    if given and given.lower() == "none":
        return Severity(raw.text(None))
    column = match(raw.columns, [given]) if given else raw.find("severity", _SYNONYMS)
    # Names match without their punctuation, which would turn the expression `-grade` into the column.
    if given and given not in raw.columns and (column is None or re.search(r"^\s*-|[<>=+*!]", given)):
        return _from_expression(raw, given)._replace(order=listed(order))
    if column:
        # Not `raw.text`: "None" can be the mildest level.
        text = values.trimmed(identifier(column), raw.columns[column])
        return Severity(text, [column], f"the column {column}", listed(order))
    if order:
        raise OptionError("--severity-order needs --severity, to name the column that it orders.")
    return _from_casualties(raw)


def make_scale(runner: DuckRunner, severity: Severity) -> None:
    """Make `severity_scale(severity_text, severity, severity_name)` for the values in `accident_rows`."""
    import pyarrow

    distinct = "SELECT DISTINCT severity_text FROM accident_rows WHERE severity_text IS NOT NULL ORDER BY 1"
    ordered = {_key(name): (level, tidy(name)) for level, name in enumerate(severity.order)}
    if len(ordered) < len(severity.order):
        raise OptionError("--severity-order names a value twice.")
    texts = [text for (text,) in runner.rows(Step("accidents/severity_texts", distinct))]
    levels = {
        text: ordered.get(_key(text)) if ordered else _own_level(text)
        for text in texts
        if _key(text) in ordered or not is_missing(text)
    }
    names = list(ordered or {level[0] if level else _key(text) for text, level in levels.items()})
    shown = ", ".join(list({_key(text): text[:30] for text in levels}.values())[:8])
    if len(names) > MOST_LEVELS:
        raise InputError(
            f"The severity has {len(names):,} levels ({shown}), and at most {MOST_LEVELS} are allowed. "
            "Merge some with an expression, such as --severity 'least(deaths, 3)' or a CASE."
        )
    known = {text: level for text, level in levels.items() if level}
    for text in sorted(levels.keys() - known.keys()):
        if ordered:
            raise InputError(f"--severity-order lacks the severity {text!r}. The data has: {shown}.")
        raise InputError(
            f"The severity ({shown}) needs an order. List it, mildest first, in --severity-order."
        )
    schema = pyarrow.schema({"severity_text": "string", "severity": "int32", "severity_name": "string"})
    rows = [dict(zip(schema.names, (text, *level), strict=True)) for text, level in known.items()]
    runner.register("severity_scale", pyarrow.Table.from_pylist(rows, schema))


def _key(text: str) -> str:
    number = _whole_number(text)
    return key_of(text) if number is None else str(number)


def _whole_number(text: str) -> int | None:
    number = re.fullmatch(r"([+-]?\d{1,9})([.,]0*)?", text)
    return int(number[1]) if number else None


def _own_level(text: str) -> tuple[int, str] | None:
    if (answer := _YES_NO.get(text.lower())) is not None:
        return answer, ("no", "yes")[answer]
    number = _whole_number(text)
    return None if number is None else (number, str(number))


def _from_casualties(raw: RawTable) -> Severity:
    found = {level: raw.find(field, synonyms) for level, field, synonyms in _CASUALTIES}
    happened = {
        level: f"coalesce({raw.boolean(column)}, {raw.number(column)} > 0)"
        for level, column in found.items()
        if column
    }
    if not happened:
        return Severity(raw.text(None))
    worst_first = " ".join(f"WHEN {happened[level]} THEN {literal(level)}" for level in reversed(happened))
    sql = (
        f"CASE {worst_first} WHEN coalesce({', '.join(happened.values())}) IS NOT NULL THEN '{_MILDEST}' END"
    )
    columns = [column for column in found.values() if column]
    return Severity(sql, columns, ", ".join(reversed(columns)), [_MILDEST, *happened])


def _from_expression(raw: RawTable, expression: str) -> Severity:
    """Text columns that hold only numbers are numbers to the expression."""
    used = [name for name in raw.columns if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", expression, re.I)]
    typed = ", ".join(f"{_typed(raw, name)} AS _typed_{at}" for at, name in enumerate(used)) or "NULL"
    renamed = ", ".join(f"_typed_{at} AS {identifier(name)}" for at, name in enumerate(used)) or "NULL"
    sql = f"(SELECT CAST(({expression}\n) AS VARCHAR) FROM (SELECT {renamed} FROM (SELECT {typed})))"
    try:
        duckdb.SQLExpression(expression)
        raw.runner.connection.sql(f"SELECT count({sql}) FROM {raw.name}").fetchall()
    except duckdb.Error as error:
        cause = " ".join(str(error).partition("\n\n")[0].split())[:200]
        raise OptionError(
            f"--severity: {expression!r} is neither a column of {raw.label} nor a working expression "
            f"({cause}). The columns are: {', '.join(list(raw.columns)[:40])}."
        ) from None
    return Severity(sql, used, "the expression")


def _typed(raw: RawTable, name: str) -> str:
    if raw.columns[name] != "VARCHAR":
        return identifier(name)
    words = (
        f"count(*) FILTER ({raw.number(name)} IS NULL AND NOT {values.is_one_of(raw.text(name), NO_CAUSE)})"
    )
    (has_words,) = raw.runner.row(Step("accidents/words_in_column", f"SELECT {words} FROM {raw.name}"))
    return f"nullif({values.trimmed(identifier(name), 'VARCHAR')}, '')" if has_words else raw.number(name)
