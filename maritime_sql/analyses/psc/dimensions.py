"""What inspections can be grouped by: any of their columns, bands of age and size, and periods."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from maritime_sql.analyses.psc.fields import column_name, field_named
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.psc import BandedOptions, band_edges

# Each band, and the column that it cuts.
BANDS = {"age_band": "age_years", "deadweight_band": "deadweight_t", "tonnage_band": "gross_tonnage"}
# Each other dimension that is worked out, with its column and its SQL.
_FORMULAS = {
    "build_decade": ("build_year", "CAST(build_year // 10 * 10 AS VARCHAR) || 's'"),
    "year": ("inspection_date", "CAST(year(inspection_date) AS VARCHAR)"),
    "quarter": ("inspection_date", "concat_ws('-Q', year(inspection_date), quarter(inspection_date))"),
    "month": ("inspection_date", "strftime(inspection_date, '%Y-%m')"),
    "source": (
        "from_detention_list",
        "CASE WHEN from_detention_list THEN 'list of detentions' ELSE 'full inspections' END",
    ),
}
_SOURCES = BANDS | {name: column for name, (column, _) in _FORMULAS.items()}
# An input's own column of such a name may mean something else, so it comes first.
_YIELDING = ("quarter", "month", "source")
_SHORT_NAMES = {"age": "age_band", "deadweight": "deadweight_band", "tonnage": "tonnage_band"}

ORDERED = [name for name in _SOURCES if name != "source"]
"""The dimensions whose values have an order of their own."""


class Dimensions(NamedTuple):
    columns: Collection[str]
    """What the input says about an inspection."""
    edges: Mapping[str, Sequence[int]]
    """Where the bands start."""

    @classmethod
    def of(cls, columns: Collection[str], options: BandedOptions) -> Self:
        return cls(columns, {name: band_edges(getattr(options, f"{name}s")) for name in BANDS})

    @property
    def available(self) -> list[str]:
        derived = [name for name, column in _SOURCES.items() if column in self.columns]
        return list(dict.fromkeys([*derived, *self.columns]))

    def resolve(self, names: Iterable[str], option: str) -> list[str]:
        """The dimensions that a user named, by their own names or by the input's headers."""
        known, resolved = self.available, []
        for name in names:
            spellings = (_SHORT_NAMES.get(column_name(name)), column_name(name), field_named(name))
            match = next((spelling for spelling in spellings if spelling in known), None)
            if match is None:
                needs = f", and no {_SOURCES[name]} to work it out from" if name in _SOURCES else ""
                raise OptionError(
                    f"{option_name(option)}: there is no column {name!r}{needs}. "
                    f"Choose from {', '.join(sorted(known))}."
                )
            resolved.append(match)
        return list(dict.fromkeys(resolved))

    def values(self, runner: Runner, inspections: Table, names: Sequence[str]) -> Table:
        """A view with one row per inspection and dimension. Every inspection has the value `all` of `all`."""
        selects = [
            f"SELECT inspection_id, {literal(name)} AS dimension, {self.sql(name)} AS value,\n"
            "    n_deficiencies, detained, from_detention_list\nFROM {inspections}"
            for name in names or ["all"]
        ]
        sql = "\nUNION ALL\n".join(selects) + ("" if names else "\nWHERE FALSE")
        return runner.query("psc/dimension_values", sql, portable=False, inspections=inspections)

    def sql(self, name: str) -> str:
        """An input's own bands serve where it has no numbers to cut."""
        if name == "all":
            return "'all'"
        own = [f"CAST({identifier(name)} AS VARCHAR)"] if name in self.columns else []
        if _SOURCES.get(name) not in self.columns or (own and name in _YIELDING):
            return own[0]
        derived = self._band(name) if name in BANDS else f"nullif({_FORMULAS[name][1]}, '')"
        return f"coalesce({', '.join([derived, *own])})"

    def _band(self, name: str) -> str:
        column, edges = BANDS[name], self.edges[name]
        cases = [f"WHEN {column} < {edges[0]} THEN '<{edges[0]:,}'"]
        cases += [f"WHEN {column} < {high} THEN '{low:,} to <{high:,}'" for low, high in pairwise(edges)]
        return f"CASE {' '.join(cases)} WHEN {column} >= {edges[-1]} THEN '{edges[-1]:,}+' END"


def columns_behind(dimensions: Iterable[str]) -> set[str]:
    return {column for name in dimensions for column in (name, _SOURCES.get(name, name))}
