"""What inspections can be grouped by: any of their columns, and bands of age and size."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from maritime_sql.analyses.psc.fields import column_name, field_named
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import OptionError
from maritime_sql.options.psc import BandedOptions, band_edges

# Each band, and the column that it cuts.
BANDS = {"age_band": "age_years", "deadweight_band": "deadweight_t", "tonnage_band": "gross_tonnage"}
_DERIVED = {**BANDS, "build_decade": "build_year", "year": "inspection_date"}
_SHORT_NAMES = {"age": "age_band", "deadweight": "deadweight_band", "tonnage": "tonnage_band"}


def available(columns: Collection[str]) -> list[str]:
    """The dimensions of inspections that have these columns."""
    derived = [name for name, column in _DERIVED.items() if column in columns]
    return list(dict.fromkeys([*derived, *columns]))


def resolve(names: Iterable[str], columns: Collection[str], flag: str) -> list[str]:
    """The dimensions that a user named, by their own names or by the input's headers."""
    known, resolved = available(columns), []
    for name in names:
        spellings = (_SHORT_NAMES.get(column_name(name)), column_name(name), field_named(name))
        match = next((spelling for spelling in spellings if spelling in known), None)
        if match is None:
            raise OptionError(f"{flag}: there is no column {name!r}. Choose from {', '.join(sorted(known))}.")
        resolved.append(match)
    return list(dict.fromkeys(resolved))


def columns_behind(dimensions: Iterable[str]) -> set[str]:
    return {column for name in dimensions for column in (name, _DERIVED.get(name, name))}


def name_values(
    runner: Runner, dimensions: Sequence[str], columns: Collection[str], options: BandedOptions
) -> None:
    """Make `inspection_values(inspection_id, dimension, value)` and `bands` from `inspections`."""
    selects = [
        f"SELECT inspection_id, {literal(name)} AS dimension, {_value(name, columns, options)} AS value "
        "FROM inspections"
        for name in dimensions
    ]
    nothing = "SELECT inspection_id, '' AS dimension, '' AS value FROM inspections WHERE FALSE"
    runner.view(Step("psc/inspection_values", "\nUNION ALL\n".join(selects) or nothing))
    runner.view("psc/bands", ordered=list(_DERIVED))


def _value(name: str, columns: Collection[str], options: BandedOptions) -> str:
    """An input's own bands serve where it has no numbers to cut."""
    if name == "all":
        return "'all'"
    choices = [_derived(name, options)] if _DERIVED.get(name) in columns else []
    choices += [f"CAST({identifier(name)} AS VARCHAR)"] if name in columns else []
    return f"coalesce({', '.join(choices)})"


def _derived(name: str, options: BandedOptions) -> str:
    if name == "build_decade":
        return "CAST(build_year // 10 * 10 AS VARCHAR) || 's'"
    if name == "year":
        return "CAST(year(inspection_date) AS VARCHAR)"
    column, edges = BANDS[name], band_edges(getattr(options, f"{name}s"))
    cases = [f"WHEN {column} < {edges[0]} THEN '<{edges[0]:,}'"]
    cases += [f"WHEN {column} < {high} THEN '{low:,} to <{high:,}'" for low, high in pairwise(edges)]
    return f"CASE {' '.join(cases)} WHEN {column} >= {edges[-1]} THEN '{edges[-1]:,}+' END"
