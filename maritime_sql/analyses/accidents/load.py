"""`load accidents`: read accidents, and add them to those that are stored."""

from typing import Any

from maritime_sql.analyses.accidents import summary
from maritime_sql.analyses.accidents.patterns import take_census
from maritime_sql.analyses.accidents.reading import Accidents, Earlier, read_accidents
from maritime_sql.analyses.accidents.severity import MOST_SEVERITIES
from maritime_sql.analyses.accidents.weights import shipped_causes
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.options.accidents import LoadAccidentsOptions
from maritime_sql.results.datasets import ACCIDENTS, new_rows
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted

_BY_ACCIDENT = ("records", "causes", "attributes")
_NO_ATTRIBUTES = "SELECT '' AS accident_id, '' AS attribute, '' AS value WHERE FALSE"


@public(LoadAccidentsOptions)
def load_accidents(runner: DuckRunner, source: object, options: LoadAccidentsOptions) -> Findings:
    """Read accidents into `records`, `causes` and `attributes`, adding to those already stored.

    >>> import pyarrow, maritime_sql
    >>> reports = pyarrow.table({"id": ["a", "b"], "causes": ["Fog; FATIGUE", "unknown"], "severity": [3, 0]})
    >>> maritime_sql.load_accidents(reports).causes.fetchall()
    [('a', 'fatigue'), ('a', 'fog')]
    """
    if source is None:
        raise InputError("Name the files of accidents to load.")
    stored = ACCIDENTS.earlier(runner)
    earlier = _names_in(runner, stored) if stored else Earlier()
    given = read_accidents(runner, source, options, shipped_causes(), earlier=earlier)
    census = take_census(runner, given.records, given.causes)
    tables = {name: getattr(given, name) for name in (*_BY_ACCIDENT, "rejects")}
    facts: dict[str, Any] = census.facts | {"reading": given.facts, "store": None}
    if stored:
        tables, facts["store"] = _combine(runner, given, stored, options)
    return Findings(
        "accidents",
        tables,
        summary.of_load(facts),
        [Preview("Commonest causes", census.top_causes)],
        appended=["rejects"] if options.update else list(tables),
        facts=facts,
        conclusion=summary.census_sentence(facts),
    )


def _names_in(runner: DuckRunner, stored: Outputs) -> Earlier:
    known = runner.run(
        "accidents/loading",
        "stored_names",
        "stored_digests",
        stored_records=stored.records,
        stored_causes=stored.causes,
    )
    return Earlier(*([value for (value,) in table.rows()] for table in known.values()))


def _combine(
    runner: DuckRunner, given: Accidents, stored: Outputs, options: LoadAccidentsOptions
) -> tuple[dict[str, Table], dict[str, int]]:
    """The rows to add, or with `update` the whole tables; and what that changes."""
    # The first release kept no attributes.
    stored.setdefault("attributes", runner.query("no_attributes", _NO_ATTRIBUTES))
    inputs = {name: getattr(given, name) for name in _BY_ACCIDENT}
    inputs["attributes"] = given.attributes.materialize()
    inputs |= {f"stored_{name}": stored[name] for name in _BY_ACCIDENT}
    compared = runner.run(
        "accidents/loading",
        "changes",
        "corrected_batches",
        "superseded",
        **inputs,
        may_be_a_copy=not given.facts["id_columns"] and not options.as_new,
        compares_attributes=stored.attributes.count() > 0,
    )
    changes = compared.changes.record()
    if options.update:
        kept = {
            name: new_rows(runner, stored[name], compared.superseded, ["accident_id"])
            for name in _BY_ACCIDENT
        }
        tables = {name: runner.union([kept[name], inputs[name]]) for name in _BY_ACCIDENT}
        inputs["stored_records"] = kept["records"]
        replaced = stored.records.count() - kept["records"].count()
        facts = {"added": max(given.records.count() - replaced, 0), "replaced": replaced, "differing": 0}
    else:
        _refuse_corrections(changes, compared.corrected_batches)
        tables = {
            name: new_rows(runner, inputs[name], stored[name], ["accident_id"]) for name in _BY_ACCIDENT
        }
        facts = {
            "added": tables["records"].count(),
            "replaced": 0,
            "differing": changes["changed_in_other_columns"],
        }
    _check_one_scale(runner.output("accidents/loading", "joint_scale", **inputs))
    tables["rejects"] = new_rows(runner, given.rejects, stored.rejects, ["reason", "row_number", "row_text"])
    return tables, facts


def _refuse_corrections(changes: dict[str, Any], corrected_batches: Table) -> None:
    choices = (
        f"Use {option_name('update', True)} to put the corrected accidents in place of the stored ones, or "
        f"{option_name('replace', True)} to drop everything that was loaded before."
    )
    if changes["changed"]:
        raise InputError(
            f"Of these accidents, {changes['changed']:,} are already stored with other causes or another "
            f"severity. The first is {changes['first_changed']!r}. {choices} If the ids only happen to "
            f"repeat, use {option_name('column', 'accident=none')}."
        )
    for _, stored_rows, shared_rows in corrected_batches.rows():
        raise InputError(
            "This input has no accident ids, and looks like an edited copy of an earlier load: it repeats "
            f"{shared_rows:,} of that load's {counted(stored_rows, 'accident')}. {choices} If "
            "these are other "
            f"accidents, use {option_name('as_new', True)}."
        )


def _check_one_scale(joint_scale: Table) -> None:
    scale = joint_scale.rows()
    has_repeats = any(len(set(column)) < len(scale) for column in zip(*scale, strict=True))
    if has_repeats or len(scale) > MOST_SEVERITIES:
        meanings = ", ".join(f"{severity} is {name}" for severity, name in scale)
        raise InputError(
            f"These and the stored severities are not one scale of up to {MOST_SEVERITIES} "
            f"levels ({meanings}). "
            f"Give every load the same {option_name('severity')} and {option_name('severity_order')}."
        )
