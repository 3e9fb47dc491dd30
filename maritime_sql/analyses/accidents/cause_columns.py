"""Finds the columns that hold causes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from maritime_sql.analyses.accidents.column_values import Value, count_values, holds_one_of, rows_with
from maritime_sql.analyses.accidents.names import LIST_MARK, listed
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.names import folded, listing, match
from maritime_sql.ingest.tables import RawTable

_CAUSE_WORDS = ("cause", "contributingfactor", "contributoryfactor", "causalfactor")
_MOST_STRAYS = 0.1
"""A column with a larger share of other values than this is not a 0/1 column with typing errors."""


class NameColumn(NamedTuple):
    """A column that holds names, or a 0/1 column whose heading is the name."""

    name: str
    values: list[Value]

    @property
    def strays(self) -> list[Value]:
        return [value for value in self.values if value.is_stray]

    @property
    def is_flag(self) -> bool:
        if folded(self.name) in ("cause", "causes", "factor", "factors"):
            return False
        answers = rows_with(value for value in self.values if value.is_yes or value.is_no)
        has_a_no = any(value.is_no for value in self.values)
        return answers > 0 and rows_with(self.strays) <= (_MOST_STRAYS * answers if has_a_no else 0)

    def field_sql(self, raw: RawTable) -> str:
        """SQL for the name or the names that a row has in this column."""
        if self.is_flag:
            is_yes = holds_one_of(self.name, (value for value in self.values if value.is_yes))
            return f"CASE WHEN {is_yes} THEN {literal(self.name + LIST_MARK)} END"
        if raw.columns[self.name].endswith("]"):
            mark = literal(LIST_MARK)
            return f"array_to_string({identifier(self.name)}, {mark}) || {mark}"
        return raw.id(self.name)


def name_columns(raw: RawTable, names: Sequence[str]) -> list[NameColumn]:
    return [NameColumn(*column) for column in count_values(raw, names).items()]


def is_named_like_a_cause(column: str) -> bool:
    return any(word in folded(column) for word in _CAUSE_WORDS)


def find_cause_columns(raw: RawTable, given: Sequence[str], taken: Collection[str]) -> list[NameColumn]:
    """`taken` are the columns that give the id, the severity or the casualties."""
    if given:
        whole = [value for value in given if match(raw.columns, [value])]
        names = [*whole, *listed(value for value in given if value not in whole)]
        return name_columns(raw, list(dict.fromkeys(column_named(raw, name, "causes") for name in names)))
    free = [column for column in raw.columns if column not in taken]
    columns = name_columns(raw, list(filter(is_named_like_a_cause, free))) or _flags_among(raw, free)
    if not columns:
        raise InputError(
            f"No column of {raw.label} is named like a cause or holds 0/1 values. "
            f"Name the cause columns with the option {option_name('causes')}. It has: {listing(raw.columns)}."
        )
    return columns


def column_named(raw: RawTable, name: str, option: str) -> str:
    if column := match(raw.columns, [name]):
        return column
    raise InputError(
        f"{option_name(option)}: {raw.label} has no column {name!r}. It has: {listing(raw.columns)}."
    )


def _flags_among(raw: RawTable, names: list[str]) -> list[NameColumn]:
    """A count of something can look like a 0/1 column, and taking it for one would reject sound rows."""
    flags = [column for column in name_columns(raw, names) if column.is_flag]
    for column in flags:
        if numbers := [value.number for value in column.strays if value.number is not None]:
            raise InputError(
                f"The column {column.name} of {raw.label} is mostly 0 or 1 but also holds {max(numbers):g}, "
                f"so it may not be a cause. Name the cause columns with the option {option_name('causes')}."
            )
    return flags
