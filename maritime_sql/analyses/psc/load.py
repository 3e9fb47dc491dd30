"""`load psc`: inspections and deficiencies, added to those already stored."""

from maritime_sql.analyses.psc import summary
from maritime_sql.analyses.psc.earlier import add_to_earlier
from maritime_sql.analyses.psc.files import FileSource
from maritime_sql.analyses.psc.history import totals_of
from maritime_sql.analyses.psc.outcomes import caveats_of
from maritime_sql.analyses.psc.reference import reference_columns
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Outputs
from maritime_sql.errors import InputError
from maritime_sql.options.psc import LoadPscOptions
from maritime_sql.results.datasets import PSC
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_TABLES = ("inspections", "deficiencies", "codes", "categories", "ship_types", "rejects")


@public(LoadPscOptions)
def load_psc(runner: DuckRunner, source: object, options: LoadPscOptions) -> Findings:
    """Tables of inspections and deficiencies, with the names of codes, categories and ship types."""
    if source is None:
        raise InputError("There is no input. Name a file, a folder or a glob.")
    files = FileSource(runner, source, options)
    given = files.read(files.columns)
    facts = given.facts | runner.output("psc/load", "invalid_imos", inspections=given.inspections).record()

    inspections, deficiencies, whole = given.inspections, given.deficiencies, given.facts
    earlier = PSC.earlier(runner) or Outputs()
    if earlier:
        inspections, deficiencies, changes = add_to_earlier(
            runner, files, given, earlier, options.update, options.ids
        )
        whole = totals_of(runner, inspections)
        facts |= changes | {"stored": whole, "is_update": options.update}

    type_codes, type_names, *_ = reference_columns("psc_ship_types")
    stored = runner.run(
        "psc/load",
        *(f"stored_{table}" for table in _TABLES),
        "top_codes",
        inspections=inspections,
        deficiencies=deficiencies,
        codes=given.codes,
        names=given.names,
        rejects=given.rejects,
        has_earlier=bool(earlier),
        has_text_ids=inspections.columns()["inspection_id"] == "VARCHAR",
        type_codes=type_codes,
        type_names=type_names,
        **{f"earlier_{table}": rows for table, rows in earlier.items()},
    )
    caveats = caveats_of(whole)
    return Findings(
        "psc",
        {table: stored[f"stored_{table}"] for table in _TABLES},
        summary.of_load(facts),
        [Preview(summary.heading("Commonest deficiencies", caveats), stored.top_codes)],
        facts=facts,
        conclusion=summary.contents(facts),
        caveats=caveats,
    )
