"""Which columns hold causes, and the causes in their cells."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from maritime_sql.analyses.accidents.names import (
    LIST_MARK,
    NO_CAUSE,
    Splitter,
    is_missing,
    key_of,
    listed,
    spellings,
)
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest import values
from maritime_sql.ingest.names import folded, match
from maritime_sql.ingest.tables import RawTable

_CAUSE_WORDS = ("cause", "contributingfactor", "causalfactor")
_MOST_STRAYS = 0.1
"""A column with a larger share of other values than this is not a 0/1 column with slips in it."""


class CauseColumn(NamedTuple):
    name: str
    is_flag: bool

    def cell(self, raw: RawTable) -> str:
        if self.is_flag:
            return f"CASE WHEN {_flag(raw, self.name)} THEN {literal(self.name + LIST_MARK)} END"
        if raw.columns[self.name].endswith("]"):
            mark = literal(LIST_MARK)
            return f"array_to_string({identifier(self.name)}, {mark}) || {mark}"
        return raw.id(self.name)


def _flag(raw: RawTable, column: str) -> str:
    as_number = f"CASE {raw.number(column)} WHEN 1 THEN TRUE WHEN 0 THEN FALSE END"
    return f"coalesce({raw.boolean(column)}, {as_number})"


def is_stray(raw: RawTable, column: str) -> str:
    """SQL that is true for a value that is neither yes, no nor missing."""
    return f"({_flag(raw, column)} IS NULL AND NOT {values.is_one_of(raw.text(column), NO_CAUSE)})"


def find_cause_columns(
    raw: RawTable, given: Sequence[str], taken: Collection[str | None]
) -> list[CauseColumn]:
    """`taken` are the columns that give the id or the severity."""
    if given:
        whole = [value for value in given if match(raw.columns, [value])]
        names = [*whole, *listed(value for value in given if value not in whole)]
        return _classified(raw, list(dict.fromkeys(_named(raw, name) for name in names)))
    free = [column for column in raw.columns if column not in taken]
    named = [column for column in free if any(word in folded(column) for word in _CAUSE_WORDS)]
    columns = _classified(raw, named) or _flags_among(raw, free)
    if not columns:
        raise InputError(
            f"No column of {raw.label} is named like a cause or holds 0/1 values. "
            f"Name the columns with --causes. It has: {_listing(raw)}."
        )
    return columns


def map_cells(
    raw: RawTable, separator: str | None, known: Collection[str], stored: Collection[str]
) -> str | None:
    """Make `cell_causes(cell, cause)` for the cells of `accident_rows`, and return the separator used."""
    import pyarrow

    cells = dict(raw.runner.rows("accidents/cell_counts"))
    splitter = Splitter(known)
    if separator is None:
        separator = splitter.find_separator(cells)
    elif separator.lower() in ("none", ""):
        separator = None
    pairs = [
        (cell, name) for cell in cells for name in splitter.split(cell, separator) if not is_missing(name)
    ]
    occurrences: Counter[str] = Counter()
    for cell, name in pairs:
        occurrences[name] += cells[cell]
    spelt = spellings(occurrences) | {key_of(name): name for name in stored}
    columns = [cell for cell, _ in pairs], [spelt[key_of(name)] for _, name in pairs]
    arrays = [pyarrow.array(column, pyarrow.string()) for column in columns]
    raw.runner.register("cell_causes", pyarrow.table(arrays, ["cell", "cause"]))
    return separator


def _flags_among(raw: RawTable, names: list[str]) -> list[CauseColumn]:
    """A count of something can look like a 0/1 column, and taking it for one would reject sound rows."""
    flags = [column for column in _classified(raw, names) if column.is_flag]
    others = [f"max({raw.number(name)}) FILTER ({is_stray(raw, name)})" for name, _ in flags]
    numbers = (
        raw.runner.row(Step("accidents/other_numbers", f"SELECT {', '.join(others)} FROM {raw.name}"))
        if flags
        else ()
    )
    for (name, _), number in zip(flags, numbers, strict=True):
        if number is not None:
            raise InputError(
                f"The column {name} of {raw.label} is mostly 0 or 1 but also holds {number:g}, so it may "
                "not be a cause. Name the cause columns with --causes."
            )
    return flags


def _named(raw: RawTable, name: str) -> str:
    if column := match(raw.columns, [name]):
        return column
    raise InputError(f"--causes: {raw.label} has no column {name!r}. It has: {_listing(raw)}.")


def _listing(raw: RawTable) -> str:
    return ", ".join(name[:40] for name in list(raw.columns)[:40])


def _classified(raw: RawTable, names: list[str]) -> list[CauseColumn]:
    if not names:
        return []
    tallies = ", ".join(
        f"[count({_flag(raw, name)}), count(*) FILTER (NOT {_flag(raw, name)}), "
        f"count(*) FILTER ({is_stray(raw, name)})]"
        for name in names
    )
    counts = raw.runner.row(Step("accidents/column_kinds", f"SELECT {tallies} FROM {raw.name}"))
    return [
        CauseColumn(name, flags > 0 and strays <= (_MOST_STRAYS * flags if noes else 0))
        for name, (flags, noes, strays) in zip(names, counts, strict=True)
    ]
