"""Estimates the weights from accidents whose factors were labelled, as in Table 5 of the accident paper."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from maritime_sql.analyses.accidents.casualties import kind_of_heading
from maritime_sql.analyses.accidents.cause_columns import (
    NameColumn,
    is_named_like_a_cause,
    name_columns,
)
from maritime_sql.analyses.accidents.names import split_fields
from maritime_sql.analyses.accidents.side_files import open_side_file, select_rows
from maritime_sql.analyses.accidents.weights import Weight
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.names import folded, listing
from maritime_sql.ingest.tables import RawTable
from maritime_sql.options.base import FilePath

_ROUNDS = 200
_LEAST_LABELS = 0.1
"""The estimate only approaches zero. A smaller part of one label than this counts as none."""


def estimate_weights(runner: DuckRunner, path: FilePath, known_causes: Collection[str]) -> list[Weight]:
    """Each row of the sample has one or more causes, and the factors that were found behind them."""
    raw = open_side_file(runner, path, "estimate_weights")
    cause_columns = name_columns(raw, list(filter(is_named_like_a_cause, raw.columns)))
    others = name_columns(raw, [name for name in raw.columns if not is_named_like_a_cause(name)])
    factor_columns = [column for column in others if "factor" in folded(column.name)] or [
        column
        for column in others
        if column.is_flag and not kind_of_heading(column.name) and "severity" not in folded(column.name)
    ]
    if not (cause_columns and factor_columns):
        raise InputError(
            f"{option_name('estimate_weights')}: {raw.label} needs a column of causes, and a "
            "column of factors "
            f"or a 0/1 column for each factor. It has: {listing(raw.columns)}."
        )
    rows = zip(_names(raw, cause_columns, known_causes), _names(raw, factor_columns, ()), strict=True)
    labels = Counter((causes, factor) for causes, factors in rows if causes for factor in factors)
    if not labels:
        raise InputError(
            f"{option_name('estimate_weights')}: no row of {raw.label} has a cause and a factor."
        )
    return share_labels(labels)


def share_labels(labels: Mapping[tuple[tuple[str, ...], str], int]) -> list[Weight]:
    """A cause's weight for a factor is the share of its labels that name the factor.

    A label on several causes is shared among them by expectation-maximization: in proportion to their
    weights for that factor, which are then estimated again.

    >>> [weight[:3] for weight in share_labels({(("a",), "x"): 3, (("a",), "y"): 1})]
    [('a', 'x', 0.75), ('a', 'y', 0.25)]
    """
    weights: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in range(_ROUNDS if any(len(causes) > 1 for causes, _ in labels) else 1):
        parts: dict[tuple[str, str], float] = defaultdict(float)
        totals: dict[str, float] = defaultdict(float)
        for (causes, factor), count in sorted(labels.items()):
            whole = sum(weights[cause, factor] for cause in causes)
            for cause in causes:
                part = count * weights[cause, factor] / whole
                parts[cause, factor] += part
                totals[cause] += part
        weights = {(cause, factor): part / totals[cause] for (cause, factor), part in parts.items()}
    return [
        Weight(cause, factor, weight, totals[cause])
        for (cause, factor), weight in weights.items()
        if parts[cause, factor] >= _LEAST_LABELS
    ]


def _names(raw: RawTable, columns: list[NameColumn], known: Collection[str]) -> list[tuple[str, ...]]:
    """For each row, the sorted names in these columns."""
    rows = [list(filter(None, row)) for row in select_rows(raw, *(each.field_sql(raw) for each in columns))]
    names, _ = split_fields(Counter(field for row in rows for field in row), None, known, ())
    return [tuple(sorted({name for field in row for name in names[field]})) for row in rows]
