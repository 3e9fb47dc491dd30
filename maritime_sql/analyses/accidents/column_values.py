"""The distinct values of input columns, by which a column is judged and then read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from maritime_sql.analyses.accidents.names import is_no_cause
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.ingest.tables import RawTable

_COUNT_VALUES = """WITH counted AS (
    SELECT name, value, count(*) AS n_rows
    FROM (SELECT unnest($names) AS name, unnest(fields) AS value FROM {fields})
    WHERE trim(value) <> ''
    GROUP BY name, value
)
SELECT name, value, n_rows, parse_boolean(value), parse_number(value)
FROM counted ORDER BY n_rows DESC, value"""


class Value(NamedTuple):
    text: str
    rows: int
    answer: bool | None
    """Its meaning as yes or no."""
    number: float | None

    @property
    def is_yes(self) -> bool:
        return self.answer or self.number == 1

    @property
    def is_no(self) -> bool:
        return self.answer is False or self.number == 0

    @property
    def is_stray(self) -> bool:
        """Whether it is neither yes, no nor missing."""
        return not (self.is_yes or self.is_no or is_no_cause(self.text))


def count_values(raw: RawTable, columns: Sequence[str]) -> dict[str, list[Value]]:
    """The values of each column that are not blank, the commonest first."""
    values: dict[str, list[Value]] = {column: [] for column in columns}
    if columns:
        listed = (
            f"SELECT [{', '.join(map(as_text, columns))}] AS fields FROM {{raw}} WHERE NOT {is_total(raw)}"
        )
        fields = raw.runner.query("fields", listed, raw=raw.rows)
        for name, *value in raw.runner.query("values", _COUNT_VALUES, fields=fields, names=columns).rows():
            values[name].append(Value(*value))
    return values


def rows_with(values: Iterable[Value]) -> int:
    return sum(value.rows for value in values)


def as_text(column: str) -> str:
    return f"CAST({identifier(column)} AS VARCHAR)"


def is_total(raw: RawTable) -> str:
    """SQL that is true for a spreadsheet's row of totals."""
    return f"coalesce(is_total_row({as_text(next(iter(raw.columns)))}), FALSE)"


def holds_one_of(column: str, values: Iterable[Value]) -> str:
    """SQL that is true where the column has one of these values."""
    texts = [value.text for value in values]
    return f"list_contains({literal(texts)}, {as_text(column)})" if texts else "FALSE"
