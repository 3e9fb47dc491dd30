"""`accidents`: code the records, rank the factors, and find the rules that beat chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from maritime_sql.analyses.accidents import summary
from maritime_sql.analyses.accidents.coding import Coding
from maritime_sql.analyses.accidents.labelled_sample import estimate_weights
from maritime_sql.analyses.accidents.patterns import Census, find_patterns, take_census
from maritime_sql.analyses.accidents.previews import preview_ranking, preview_rules
from maritime_sql.analyses.accidents.ranking import RankingConfig, compare_ranking, rank_factors
from maritime_sql.analyses.accidents.reading import read_accidents
from maritime_sql.analyses.accidents.rules import find_rules
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.side_files import read_ranking, read_weights
from maritime_sql.analyses.accidents.strata import find_strata, stratify_rules
from maritime_sql.analyses.accidents.weights import (
    SHIPPED,
    Weight,
    fit_to_data,
    fitting_shipped_table,
    shipped,
    shipped_causes,
)
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import OptionError, option_name
from maritime_sql.ingest.names import listing, match
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.results.datasets import ACCIDENTS
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_CODED = (
    "scaled_weights",
    "weights",
    "grades",
    "coded_sets",
    "coded",
    "pattern_items",
    "items",
    "exclusive_pairs",
    "record_items",
)
_MOST_NAMED_CAUSES = 5


class _Input(NamedTuple):
    records: Table
    causes: Table
    attributes: Table | None
    by_column: str | None
    rejects: Table | None = None
    reading_facts: dict[str, Any] | None = None


@public(AccidentsOptions)
def accidents(runner: DuckRunner, source: object, options: AccidentsOptions) -> Findings:
    """Find the causes and underlying factors that go with each severity.

    >>> import maritime_sql, maritime_sql.samples
    >>> found = maritime_sql.accidents(maritime_sql.samples.SYNTHETIC_ACCIDENTS)
    >>> found.ranking.filter("severity = 3 AND rank = 1").select("factor, main_causes").fetchall()
    [('fatigue', ['fatigue', 'improper lookout'])]
    """
    is_own_table = options.weights not in (None, "none", *SHIPPED)
    own_weights = read_weights(runner, str(options.weights)) if is_own_table else []
    given = _stored(runner, options) if source is None else _read(runner, source, options, own_weights)
    census = take_census(runner, given.records, given.causes)
    search = SearchConfig.of(options, census.mined)
    weights_name, weights = _choose_weights(runner, options, census, own_weights)
    if weights:
        coding = Coding.of_weights(weights, options.bits, options.level, as_in_paper=options.paper)
    else:
        coding = Coding.of_causes(
            [cause for cause, n in census.cause_counts.items() if n >= search.min_count]
        )
    factors = {weight.factor for weight in coding.weights}
    given_ranks = read_ranking(runner, options.compare_ranking, factors) if options.compare_ranking else None

    patterns = find_patterns(runner, given.records, given.causes, has_severity=bool(census.severities))
    strata = None
    if given.attributes and given.by_column:
        strata = find_strata(runner, given.attributes, given.by_column, patterns)
    coded = coding.run(runner, patterns, *_CODED, drawn_weights=coding.drawn_weights(runner))
    resampling = RankingConfig(options.perturbations, options.weight_noise, options.seed)
    ranking = rank_factors(runner, census, patterns, coding, coded, resampling)
    rules = find_rules(runner, census, patterns, coding, coded, search)

    weighted = {weight.cause for weight in weights}
    unweighted = [cause for cause in census.cause_counts if weights and cause not in weighted]
    tables: dict[str, Table | None] = {
        "rules": rules.rules,
        "rule_items": rules.rule_items,
        "ranking": ranking.ranking,
        "factor_causes": ranking.factor_causes,
        "generations": rules.generations,
        "coded": coded.coded,
        "record_items": coded.record_items,
        "unweighted_causes": runner.output(
            "accidents/patterns", "unweighted_causes", causes=given.causes, unweighted=unweighted
        ),
        "weights": coded.weights,
        "accidents_rejects": given.rejects,
    } | dict.fromkeys(("rule_strata", "rule_pooled", "ranking_comparison"))
    facts = (
        census.facts
        | rules.facts
        | {
            "reading": given.reading_facts,
            "weights": weights_name,
            "asked_weights": options.weights,
            "weight_labels": round(sum(each.weight * (each.labels or 0) for each in weights)),
            "unweighted_causes": len(unweighted),
            "commonest_unweighted": {
                each: census.cause_counts[each] for each in unweighted[:_MOST_NAMED_CAUSES]
            },
            "first_factor": next(iter(ranking.first_factor.records()), None),
            "by": given.by_column,
            "stratified": None,
            "comparison": None,
        }
    )
    previews = [
        preview_ranking(runner, ranking.top_ranking, facts),
        preview_rules(runner, rules.top_rules, facts),
    ]
    if given_ranks:
        compared, facts["comparison"] = compare_ranking(runner, ranking, given_ranks)
        tables["ranking_comparison"] = compared.ranking_comparison
        previews.insert(1, Preview("Your ranking beside that of the data", compared.top_comparison))
    if strata:
        stratified = stratify_rules(runner, rules, strata, coded.pattern_items, options.max_results)
        tables |= {"rule_strata": stratified.rule_strata, "rule_pooled": stratified.rule_pooled}
        facts["stratified"] = stratified.facts
        previews.append(Preview(f"The same rules within each {given.by_column}", stratified.top_pooled))
    return Findings(
        "accidents",
        tables,
        summary.of_analysis(facts),
        previews,
        chosen={} if options.estimate_weights else {"weights": weights_name},
        facts=facts,
        conclusion=summary.conclusion(facts),
        caveats=["illustrative_weights"] if weights_name in SHIPPED else [],
    )


def _read(runner: DuckRunner, source: object, options: AccidentsOptions, weights: Sequence[Weight]) -> _Input:
    known = shipped_causes() | {name for weight in weights for name in (weight.cause, weight.factor)}
    read = read_accidents(runner, source, options, known, by=[options.by] if options.by else [])
    by_column = next(iter(read.facts["kept_columns"]), None)
    return _Input(read.records, read.causes, read.attributes, by_column, read.rejects, read.facts)


def _stored(runner: DuckRunner, options: AccidentsOptions) -> _Input:
    stored = ACCIDENTS.require(runner)
    for name in ("causes", "separator", "severity", "severity_order", "column"):
        if getattr(options, name):
            raise OptionError(
                f"{option_name(name)} is for reading files. Name the files, or give it when loading them."
            )
    attributes, by_column = stored.get("attributes"), None
    if options.by:
        names = "SELECT DISTINCT attribute FROM {attributes} ORDER BY attribute"
        rows = runner.query("names", names, attributes=attributes).rows() if attributes else []
        columns = [column for (column,) in rows]
        if not (by_column := match(columns, [options.by])):
            hint = (
                f"They have: {listing(columns)}."
                if columns
                else "Load their files again to keep other columns."
            )
            raise OptionError(
                f"{option_name('by')}: the stored accidents have no column {options.by!r}. {hint}"
            )
    return _Input(stored.records, stored.causes, attributes, by_column)


def _choose_weights(
    runner: DuckRunner, options: AccidentsOptions, census: Census, own_weights: list[Weight]
) -> tuple[str | None, list[Weight]]:
    """The name of the weights, and the weights. There are none if the causes themselves are mined."""
    causes = list(census.cause_counts)
    if options.estimate_weights:
        name = str(options.estimate_weights)
        return name, fit_to_data(estimate_weights(runner, name, causes), causes, name)
    chosen = str(options.weights) if options.weights else fitting_shipped_table(census.cause_counts)
    if chosen is None or chosen == "none":
        return None, []
    return chosen, fit_to_data(own_weights or shipped(chosen), causes, chosen)
