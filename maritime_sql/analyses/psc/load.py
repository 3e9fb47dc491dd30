"""`load psc`: inspections and deficiencies, added to those already stored."""

from maritime_sql.analyses.psc import inspections
from maritime_sql.analyses.psc.outcomes import describe_outcomes
from maritime_sql.analyses.psc.reading import read_psc, totals
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.errors import InputError
from maritime_sql.ingest.loading import stored_table
from maritime_sql.options.psc import LoadPscOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_TABLES = ("inspections", "deficiencies", "codes", "categories", "ship_types", "rejects")
_DERIVED = ("inspection_id", "ship_type_code", "n_deficiencies")


@public(LoadPscOptions)
def load_psc(runner: DuckRunner, source: object, options: LoadPscOptions) -> Findings:
    """Canonical tables of inspections and deficiencies, with names of codes, categories and ship types."""
    if source is None:
        raise InputError("There is no input. Name a file, a folder or a glob.")
    data = read_psc(runner, source, options, needs_codes=False)
    data.make_inspections(data.columns)
    runner.alias("found_codes", "all_codes")
    runner.alias("psc_rejects", "all_rejects")
    runner.alias("item_names", "all_names")
    earlier = _find_earlier(runner)
    if earlier:
        _merge_with_earlier(runner)

    added = [runner.table(f"psc/loaded_{table}") for table in _TABLES][:2]
    summary = list(data.summary)
    if earlier:
        new = (now - runner.count(f"earlier_{table}") for now, table in zip(added, _TABLES, strict=False))
        summary.append(f"New here: {totals(*new)}. Stored in all: {totals(*added)}.")
    if not added[1]:
        summary.append("There are no deficiencies yet. Load their file next, or use --column code=NAME.")
    return Findings(
        "psc",
        {table: f"loaded_{table}" for table in _TABLES},
        [*summary, describe_outcomes(runner)],
        [Preview("Commonest deficiencies", "psc/codes_top")],
    )


def _find_earlier(runner: Runner) -> bool:
    """Name the tables of earlier loads `earlier_<table>`, if there are any."""
    stored = {table: stored_table(runner, f"psc.{table}") for table in _TABLES}
    if not any(stored.values()):
        return False
    for table, name in stored.items():
        if name is None:
            raise InputError(
                f"The stored psc tables lack {table}, so `load psc` cannot add to them. Load elsewhere."
            )
        runner.alias(name, f"earlier_{table}")
    return True


def _merge_with_earlier(runner: Runner) -> None:
    """Where both have a value for an inspection, the new one wins."""
    new = "SELECT * REPLACE (CAST(inspection_id AS VARCHAR) AS inspection_id), 1 AS _load FROM inspections"
    runner.table(
        Step("psc/both_loads", f"{new}\nUNION ALL BY NAME\nSELECT *, 0 AS _load FROM earlier_inspections")
    )
    inspections.count_inspections(runner, "both_loads")
    columns = [name for name in runner.columns("both_loads") if name not in (*_DERIVED, "_load")]
    latest = ", ".join(f"arg_max({name}, _load) AS {name}" for name in map(identifier, columns))
    runner.table(
        Step("psc/gathered", f"SELECT inspection_id, {latest} FROM both_loads GROUP BY inspection_id")
    )
    inspections.complete(runner, "gathered", columns)

    runner.table("psc/codes_of_both_loads")
    runner.alias("codes_of_both_loads", "listed_codes")
    runner.view("psc/merged_codes", "all_codes")
    runner.view("psc/names_of_both_loads", "all_names")
    runner.view("psc/rejects_of_both_loads", "all_rejects")
