"""Reads the user's own weights, as a list or a matrix, and the user's own ranking of factors."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from maritime_sql.analyses.accidents.column_values import as_text
from maritime_sql.analyses.accidents.names import is_no_cause, key_of, listed, spellings, tidy
from maritime_sql.analyses.accidents.weights import Weight
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.ingest.names import listing, match
from maritime_sql.ingest.tables import RawTable, read_side_file
from maritime_sql.options.base import FilePath

_CAUSE = ("cause", "causes", "surface cause", "item")
_FACTOR = ("factor", "tier", "class item")
_WEIGHT = ("weight", "cross level weight")
_NOT_A_NAME = re.compile(r"(grand)?totals?|sum|count|n|no|nr|id|index|#|unnamed:?\d*|column\d+")
_LARGEST_WEIGHT = 1e100


class _Entry(NamedTuple):
    row_number: int
    cause: str | None
    factor: str | None
    weight: float | None


def open_side_file(runner: DuckRunner, path: FilePath, option: str) -> RawTable:
    """Every row of such a small table matters, so one that cannot be read is an error."""
    raw = read_side_file(runner, path, option_name(option))
    for reason, _, row_number, _ in raw.bad_lines.rows():
        raise InputError(f"{option_name(option)}: row {row_number} of {raw.label} cannot be read ({reason}).")
    return raw


def select_rows(raw: RawTable, *expressions: str) -> list[tuple[Any, ...]]:
    sql = f"SELECT {', '.join(expressions)} FROM {{raw}} ORDER BY _file, _row"
    return raw.runner.query("side_rows", sql, raw=raw.rows).rows()


def read_weights(runner: DuckRunner, path: FilePath) -> list[Weight]:
    raw = open_side_file(runner, path, "weights")
    cause, factor, weight = (match(raw.columns, names) for names in (_CAUSE, _FACTOR, _WEIGHT))
    if cause and factor and weight:
        rows = select_rows(raw, "_row", raw.id(cause), raw.id(factor), _weight_sql(weight))
        entries = [_Entry(*row) for row in rows]
    elif weight or (cause and factor):
        raise _wrong_shape(raw)
    else:
        entries = list(_matrix_entries(raw, cause or factor or next(iter(raw.columns))))
    return _checked(entries, raw.label)


def read_ranking(runner: DuckRunner, given: Sequence[str], factors: Collection[str]) -> dict[str, float]:
    """The rank of each factor, from a list of names or from a table with the columns factor and rank."""
    option = option_name("compare_ranking")
    ranks: list[tuple[Any, ...]] = [(name, place) for place, name in enumerate(listed(given))]
    if len(given) == 1 and (len(ranks) == 1 or Path(given[0]).is_file()):
        raw = open_side_file(runner, given[0], "compare_ranking")
        name_column = match(raw.columns, (*_FACTOR, *_CAUSE)) or next(iter(raw.columns))
        rank_column = match(raw.columns, ("rank", "ranking", "place", "position", "order"))
        if not rank_column and len(raw.columns) > 1:
            raise InputError(
                f"{option}: {raw.label} needs the columns factor and rank, where 1 is the first."
            )
        ranks = select_rows(raw, raw.id(name_column), raw.number(rank_column) if rank_column else "_row")
    spelling = {key_of(factor): factor for factor in factors}
    found: dict[str, float] = {}
    for name, rank in ranks:
        if key_of(name or "") not in spelling:
            raise OptionError(
                f"{option}: there is no factor {name!r}. Choose from {listing(sorted(factors))}."
            )
        if rank is None or spelling[key_of(name)] in found:
            raise OptionError(f"{option}: the factor {name!r} needs exactly one rank, which is a number.")
        found[spelling[key_of(name)]] = float(rank)
    if len(found) < 2:
        raise OptionError(f"{option} needs at least two factors, the most important first.")
    return found


def _weight_sql(column: str) -> str:
    text = f"trim({as_text(column)})"
    return f"parse_number(rtrim({text}, '% ')) / if(ends_with({text}, '%'), 100, 1)"


def _matrix_entries(raw: RawTable, name_column: str) -> Iterator[_Entry]:
    """A blank is 0. Totals, row numbers and columns with no number in them are left out."""
    columns = [
        column
        for column in raw.columns
        if column != name_column and not _NOT_A_NAME.fullmatch(key_of(column))
    ]
    fields = (f"({as_text(column)}, {_weight_sql(column)})" for column in columns)
    rows = select_rows(raw, "_row", raw.id(name_column), *fields)
    places = [at for at in range(len(columns)) if any(row[2 + at][1] is not None for row in rows)]
    if not places:
        raise _wrong_shape(raw)
    for row_number, name, *values in rows:
        for at in places if not _NOT_A_NAME.fullmatch(key_of(name or "")) else ():
            text, weight = values[at]
            if text is not None and not is_no_cause(text):
                yield _Entry(row_number, name, columns[at], weight)


def _wrong_shape(raw: RawTable) -> InputError:
    return InputError(
        f"{option_name('weights')}: {raw.label} needs the columns cause, factor and weight, or a column of "
        f"causes and a column of numbers for each factor. For labelled accidents, use "
        f"{option_name('estimate_weights')}."
    )


def _checked(entries: list[_Entry], label: str) -> list[Weight]:
    weights: dict[tuple[str, str], float] = {}
    for row_number, cause, factor, weight in entries:
        where = f"{option_name('weights')}: row {row_number} of {label}"
        if cause is None or factor is None or weight is None:
            raise InputError(f"{where} needs a cause, a factor and a finite number.")
        if not 0 <= weight < _LARGEST_WEIGHT:
            raise InputError(
                f"{where} has the weight {weight:g}. A weight cannot be negative or above 1e100."
            )
        if weights.setdefault((key_of(cause), key_of(factor)), weight) != weight:
            raise InputError(f"{where} gives {tidy(cause)!r} a second weight for {tidy(factor)!r}.")
    if not any(weights.values()):
        raise InputError(f"{option_name('weights')}: {label} has no weight above zero.")
    causes = spellings(Counter(str(entry.cause) for entry in entries))
    factors = spellings(Counter(str(entry.factor) for entry in entries))
    return [
        Weight(causes[cause], factors[factor], value) for (cause, factor), value in weights.items() if value
    ]
