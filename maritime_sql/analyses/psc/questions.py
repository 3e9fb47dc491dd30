"""The ships to suggest for, from options or from a file.

Both give `asked_values(ship, dimension, stated, amount)`, `asked_items(ship, item)` and `asked_ships(ship)`.
"""

from dataclasses import replace
from datetime import date

from maritime_sql.analyses.psc.dimensions import BANDS
from maritime_sql.analyses.psc.names import resolve_item
from maritime_sql.analyses.psc.reading import read_psc
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, literal
from maritime_sql.options.psc import SuggestOptions

PROFILE = ("ship_type", "flag", "port", *BANDS)

_ONE_SHIP = "ship"


def ask_from_options(runner: DuckRunner, options: SuggestOptions) -> None:
    amounts = {
        "age_band": options.age,
        "deadweight_band": options.deadweight,
        "tonnage_band": options.tonnage,
    }
    runner.table(
        "psc/stated_values",
        "asked_values",
        ship=_ONE_SHIP,
        dimensions=list(PROFILE),
        stated=[(getattr(options, name, None) or "").strip() for name in PROFILE],
        amounts=[amounts.get(name) for name in PROFILE],
    )
    found = [resolve_item(runner, text, "--found", options.level) for text in options.found]
    items = "SELECT $ship AS ship, unnest(CAST($found AS VARCHAR[])) AS item"
    runner.table(Step("psc/asked_items", items), ship=_ONE_SHIP, found=found)
    runner.table(Step("psc/asked_ships", "SELECT $ship AS ship"), ship=_ONE_SHIP)


def ask_from_file(runner: DuckRunner, options: SuggestOptions) -> list[str]:
    """This must come before the history is read, as both use the same table names."""
    data = read_psc(
        runner, options.ships, replace(options, column=(), codes=None), needs_codes=False, are_questions=True
    )
    data.make_inspections({*PROFILE, *BANDS.values(), "build_year"})
    # A ship with no inspection date is being inspected now.
    amounts = BANDS | {"age_band": f"coalesce(age_years, {date.today().year} - build_year)"}
    ship = "CAST(inspection_id AS VARCHAR) AS ship"
    selects = [
        f"SELECT {ship}, {literal(name)} AS dimension, {name if name in data.columns else 'NULL'} AS stated, "
        f"CAST({amounts.get(name, 'NULL')} AS DOUBLE) AS amount FROM inspections"
        for name in PROFILE
    ]
    runner.table(Step("psc/asked_values", "\nUNION ALL\n".join(selects)))
    runner.table(Step("psc/asked_items", f"SELECT {ship}, code AS item FROM found_codes"))
    runner.table(Step("psc/asked_ships", f"SELECT {ship} FROM inspections"))
    runner.table(Step("psc/asked_rejects", "SELECT * FROM psc_rejects"))
    return [f"--ships: {sentence}" for sentence in data.summary]
