"""One row an inspection, from the rows of the input."""

from collections.abc import Collection

from maritime_sql.analyses.psc.fields import INSPECTION_FIELDS, SQL_TYPES
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.errors import InputError
from maritime_sql.units import counted

_LONGEST_INSPECTION_DAYS = 180


def count_inspections(runner: Runner, rows: str) -> int:
    """The distinct ids of `rows`. An id that two inspections share is refused, as it would join their codes."""
    runner.alias(rows, "identified_rows")
    count, clash = runner.row("psc/identities", longest_days=_LONGEST_INSPECTION_DAYS)
    if clash is not None:
        raise InputError(
            f"The inspection id {clash} is given to two ships, or to dates over {_LONGEST_INSPECTION_DAYS} days "
            "apart. Ids must be unique across files and loads; --column inspection_id=NAME picks another column."
        )
    return int(count)


def gather(runner: Runner, columns: Collection[str]) -> list[str]:
    """Make `gathered` with these columns of `psc_rows`, and return sentences about unreadable values."""
    available = runner.columns("psc_rows")
    parsed = [name for name in columns if f"{name} as written" in available]
    cells = ["inspection_id", *(f"{_aggregate(name)} AS {identifier(name)}" for name in columns)]
    for name in parsed:
        written = identifier(f"{name} as written")
        cells.append(f"min(CASE WHEN {name} IS NULL THEN {written} END) AS {written}")
    rows = "FROM psc_rows WHERE inspection_id IS NOT NULL GROUP BY inspection_id"
    runner.table(Step("psc/gathered", f"SELECT {', '.join(cells)}\n{rows}"))
    return [sentence for name in parsed for sentence in _unreadable(runner, name)]


def complete(runner: Runner, source: str, columns: Collection[str]) -> None:
    """Make `inspections`: every field, null where it is not among these columns of `source`, and the others."""
    spelt = {
        name: f"g.{name}" if name in columns else f"CAST(NULL AS {SQL_TYPES[field.kind]})"
        for name, field in INSPECTION_FIELDS.items()
    }
    spelling = rf"regexp_replace(lower({spelt['ship_type']}), '[^\pL\pN]', '', 'g')"
    types = (
        f"SELECT written, ship_type, ship_type_code FROM (SELECT DISTINCT {spelt['ship_type']} AS written, "
    )
    types += f"{spelling} AS spelling FROM {source} AS g) INNER JOIN ship_type_spellings USING (spelling)"
    join = f"LEFT JOIN ({types}) AS t ON {spelt['ship_type']} = t.written"
    spelt["inspection_id"] = "g.inspection_id"
    spelt["ship_type"] = f"coalesce(t.ship_type, {spelt['ship_type']})"
    spelt["age_years"] = (
        f"coalesce({spelt['age_years']}, year({spelt['inspection_date']}) - {spelt['build_year']})"
    )
    spelt["ship_type_code"] = "t.ship_type_code"
    spelt |= {name: f"g.{identifier(name)}" for name in sorted(columns) if name not in spelt}
    cells = ",\n    ".join(f"{sql} AS {identifier(name)}" for name, sql in spelt.items())
    runner.table(Step("psc/inspections", f"SELECT\n    {cells}\nFROM {source} AS g\n{join}"))


def _aggregate(name: str) -> str:
    """A ship is detained if any row says so. A column of the input's own keeps each of its values."""
    if name in INSPECTION_FIELDS:
        return f"{'max' if name == 'detained' else 'min'}({name})"
    return f"array_to_string(list_sort(list(DISTINCT {identifier(name)}) FILTER ({identifier(name)} IS NOT NULL)), '; ')"


def _unreadable(runner: Runner, name: str) -> list[str]:
    written = identifier(f"{name} as written")
    counts = f"SELECT count({name}), count({written}) FILTER ({name} IS NULL), min({written}) FROM gathered"
    readable, unreadable, example = runner.row(Step("psc/unreadable", counts))
    problem = f"{counted(unreadable, 'inspection has', 'inspections have')} an unreadable {name}, such as {example!r}"
    if unreadable > max(readable, 1):
        mend = "--time-format says how dates are written, and " * (name == "inspection_date")
        raise InputError(f"{problem}. {mend}--column {name}=NAME picks another column.")
    return [f"{problem}; it counts as unknown."] if unreadable else []
