"""One row an inspection, from the rows of the input."""

from collections.abc import Collection

from maritime_sql.analyses.psc.fields import INSPECTION_FIELDS, SQL_TYPES
from maritime_sql.analyses.psc.rows import Rows
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.errors import InputError
from maritime_sql.units import counted

_LONGEST_INSPECTION_DAYS = 180
_BY_INSPECTION = "FROM wide_rows WHERE inspection_id IS NOT NULL GROUP BY inspection_id"


def count_inspections(runner: Runner, rows: str) -> int:
    """The distinct ids of `rows`. One that two inspections share is refused, as it would mix them."""
    runner.alias(rows, "identified_rows")
    count, any_differs = runner.row("psc/identities")
    if any_differs and (shared := runner.rows("psc/shared_id", longest_days=_LONGEST_INSPECTION_DAYS)):
        raise InputError(
            f"The inspection id {shared[0][0]} is given to two ships, or to dates over "
            f"{_LONGEST_INSPECTION_DAYS} days apart. Ids must be unique across files and loads; "
            "--column inspection_id=NAME picks another column."
        )
    return int(count)


def gather(runner: Runner, rows: Rows, columns: Collection[str]) -> list[str]:
    """Make `gathered`, with these columns, and return sentences about unreadable values.

    A ship is detained if any row says so. A column of the input's own keeps each of its values.
    """
    parsed = [name for name in columns if f"{name} as written" in rows.names]
    runner.view(rows.step("wide_rows", [*columns, *(f"{name} as written" for name in parsed)]))
    cells = {
        identifier(name): f"{'max' if name == 'detained' else 'min'}({identifier(name)})" for name in columns
    }
    for name in _varying(runner, [identifier(name) for name in columns if name not in INSPECTION_FIELDS]):
        cells[name] = f"string_agg(DISTINCT {name}, '; ' ORDER BY {name})"
    for name in parsed:
        written = identifier(f"{name} as written")
        cells[written] = f"min(CASE WHEN {name} IS NULL THEN {written} END)"
    selected = ", ".join(["inspection_id", *(f"{sql} AS {name}" for name, sql in cells.items())])
    runner.table(Step("psc/gathered", f"SELECT {selected}\n{_BY_INSPECTION}"))
    return [sentence for name in parsed for sentence in _unreadable(runner, name)]


def complete(runner: Runner, source: str, columns: Collection[str]) -> None:
    """Make `inspections`: these columns of `source`, and null for every other field."""
    spelt = {
        name: f"g.{name}" if name in columns else f"CAST(NULL AS {SQL_TYPES[field.kind]})"
        for name, field in INSPECTION_FIELDS.items()
    }
    written_type = spelt["ship_type"]
    runner.view(Step("psc/written_types", f"SELECT DISTINCT {written_type} AS written FROM {source} AS g"))
    runner.view("psc/known_types")
    years = f"year({spelt['inspection_date']}) - {spelt['build_year']}"
    spelt |= {
        "inspection_id": "g.inspection_id",
        "imo": f"CAST({spelt['imo']} AS VARCHAR)",
        "ship_type": f"coalesce(t.ship_type, {written_type})",
        "age_years": f"coalesce({spelt['age_years']}, {years})",
        "ship_type_code": "t.ship_type_code",
    }
    spelt |= {name: f"g.{identifier(name)}" for name in sorted(columns) if name not in spelt}
    cells = ",\n    ".join(f"{sql} AS {identifier(name)}" for name, sql in spelt.items())
    rows = f"FROM {source} AS g\nLEFT JOIN known_types AS t ON {written_type} = t.written"
    runner.table(Step("psc/inspections", f"SELECT\n    {cells}\n{rows}"))


def _varying(runner: Runner, names: list[str]) -> list[str]:
    """The columns that have two values in some inspection. Only they need the slow way of gathering."""
    if not names:
        return []
    differs = ", ".join(f"min({name}) <> max({name}) AS {name}" for name in names)
    found = runner.row(
        Step("psc/varying", f"SELECT bool_or(COLUMNS(*)) FROM (SELECT {differs} {_BY_INSPECTION})")
    )
    return [name for name, varies in zip(names, found, strict=True) if varies]


def _unreadable(runner: Runner, name: str) -> list[str]:
    written = identifier(f"{name} as written")
    counts = f"SELECT count({name}), count({written}) FILTER ({name} IS NULL), min({written}) FROM gathered"
    readable, unreadable, example = runner.row(Step("psc/unreadable", counts))
    affected = counted(unreadable, "inspection has", "inspections have")
    problem = f"{affected} an unreadable {name}, such as {str(example)!r}"
    if unreadable > max(readable, 1):
        mend = "--time-format says how dates are written, and " * (name == "inspection_date")
        raise InputError(f"{problem}. {mend}--column {name}=NAME picks another column.")
    return [f"{problem}; it counts as unknown."] if unreadable else []
