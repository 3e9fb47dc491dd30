"""`psc rules`: deficiencies that go together, or that go with a kind of ship or with detention."""

from dataclasses import replace

from maritime_sql.analyses.psc import dimensions
from maritime_sql.analyses.psc.names import naming_hint, resolve_item
from maritime_sql.analyses.psc.outcomes import describe_outcomes
from maritime_sql.analyses.psc.reading import PscInput, read_psc
from maritime_sql.analyses.psc.settings import Settings
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, load_step
from maritime_sql.errors import BudgetError, OptionError
from maritime_sql.options.psc import PscRulesOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted

_DETAINED = "detained"
_MOST_STRATA = 1000

_CODES = "SELECT inspection_id AS basket, code_number AS item FROM found_codes"
_CATEGORIES = "SELECT inspection_id AS basket, code_number // 1000 AS item FROM found_codes"
_DETENTIONS = "SELECT inspection_id AS basket, 0 AS item FROM inspections WHERE detained"
_OF_STRATUM = Step("psc/basket_items", "SELECT basket, item FROM stratified_items WHERE stratum = $stratum")
_SETTINGS = Step("psc/settings_top", "SELECT * FROM settings ORDER BY setting_id LIMIT 12")


@public(PscRulesOptions)
def psc_rules(runner: DuckRunner, source: object, options: PscRulesOptions) -> Findings:
    """Frequent sets and rules among deficiencies, and the edges of their network."""
    data = read_psc(runner, source, options)
    options = replace(options, target=[_target(runner, text, options.level) for text in options.target])
    attributes = dimensions.resolve(options.attribute, data.columns, "--attribute")
    by = dimensions.resolve([options.by] if options.by else [], data.columns, "--by")
    notes = _prepare_inspections(runner, data, options, [*attributes, *by])
    _make_items(runner, options, attributes)

    settings = Settings(runner, options)
    if by:
        _mine_strata(settings, by[0])
    else:
        runner.alias("all_items", "basket_items")
        mined = settings.mine(None, data.inspections)
    if settings.is_single:
        summary, previews = mined.summary, []
    else:
        summary, previews = _summarise(settings), [Preview("Settings", _SETTINGS)]

    runner.view("psc/named_items")
    tables = settings.tables | {"settings": "settings", "items": "named_items", "network": None}
    if options.rules:
        runner.table("psc/network")
        tables["network"] = "network"
        shown = "*" if by else "* EXCLUDE (stratum)"
        top = Step("psc/rules_top", f"SELECT {shown} FROM (\n{load_step('psc/rules_top').sql}\n)")
        previews.append(Preview("Rules that hold in most inspections beyond chance", top))
        notes += naming_hint(runner, "(SELECT unnest([source, target]) AS item FROM network)")
    return Findings(
        "psc", tables | {"rules_rejects": "psc_rejects"}, [*data.summary, *summary, *notes], previews
    )


def _target(runner: Runner, text: str, level: str) -> str:
    if text.strip().lower() in (_DETAINED, "detention"):
        return _DETAINED
    item = resolve_item(runner, text, "--target", level)
    kind = "category" if len(item) == 2 else "code"
    if level not in (kind, "both"):
        raise OptionError(f"--target {text} is a {kind}, so it needs --level {kind} or --level both.")
    return item


def _prepare_inspections(
    runner: Runner, data: PscInput, options: PscRulesOptions, chosen: list[str]
) -> list[str]:
    """Rules among deficiencies alone need no table of inspections, which is much of the work."""
    wants_detention = _DETAINED in options.target
    if wants_detention and _DETAINED not in data.columns:
        raise OptionError(
            "--target detained: the data does not say which ships were detained. Name that column with "
            "--column detained=NAME."
        )
    if not (chosen or wants_detention):
        return []
    data.make_inspections(dimensions.columns_behind(chosen))
    notes = [describe_outcomes(runner)] if wants_detention else []
    if wants_detention:
        # An unknown outcome is no release, so such inspections would lower every confidence.
        runner.table(Step("psc/inspections", "SELECT * FROM inspections WHERE detained IS NOT NULL"))
        data.inspections = runner.count("inspections")
    dimensions.name_values(runner, chosen, data.columns, options)
    return notes


def _make_items(runner: Runner, options: PscRulesOptions, attributes: list[str]) -> None:
    """Make `all_items(basket, item)` with numbers for items, and the tables that tell the engine of them."""
    with_codes, with_categories = options.level != "category", options.level != "code"
    with_detention = _DETAINED in options.target
    parts = [_CODES] * with_codes + [_CATEGORIES] * with_categories + [_DETENTIONS] * with_detention
    runner.table(
        "psc/deficiency_labels",
        "item_labels",
        with_codes=with_codes,
        with_categories=with_categories,
        with_detention=with_detention,
    )
    runner.view("psc/exclusive_pairs")
    if attributes:
        runner.view("psc/attribute_values", attributes=attributes)
        runner.table("psc/attribute_labels")
        runner.append(Step("psc/item_labels", "SELECT item, label FROM attribute_labels"), "item_labels")
        runner.view(Step("psc/left_only_items", "SELECT label AS item FROM attribute_labels"))
        runner.view("psc/attribute_items")
        parts.append("SELECT basket, item FROM attribute_items")
    items = "\nUNION ALL\n".join(parts)
    if with_detention:
        items = f"SELECT * FROM (\n{items}\n) WHERE basket IN (SELECT inspection_id FROM inspections)"
    runner.view(Step("psc/all_items", items))


def _mine_strata(settings: Settings, by: str) -> None:
    runner = settings.runner
    runner.view("psc/strata", by=by)
    sizes = runner.rows("psc/stratum_sizes")
    if len(sizes) > _MOST_STRATA:
        raise BudgetError(
            f"--by {by} has {len(sizes):,} values, and the limit is {_MOST_STRATA:,}. "
            f"Use a coarser column, or --attribute {by}."
        )
    runner.table("psc/stratified_items")
    for stratum, inspections in sizes:
        runner.view(_OF_STRATUM, stratum=stratum)
        settings.mine(stratum, inspections)


def _summarise(settings: Settings) -> list[str]:
    found = f"{counted(settings.itemsets, 'set')} and {counted(settings.rules, 'rule')}"
    passes = counted(settings.passes, "mining pass", "mining passes")
    summary = [f"Found {found} over {counted(settings.count, 'setting')}, in {passes}."]
    if settings.options.rules and not settings.rules:
        summary.append("No rule meets any thresholds; a run with one setting says which would give one.")
    return summary
