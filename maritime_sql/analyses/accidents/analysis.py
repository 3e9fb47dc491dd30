"""`accidents`: code the records, rank the factors, search for rules."""

from maritime_sql.analyses.accidents.census import take_census
from maritime_sql.analyses.accidents.coding import code_and_rank, describe_unweighted
from maritime_sql.analyses.accidents.items import pose
from maritime_sql.analyses.accidents.reading import read_accidents
from maritime_sql.analyses.accidents.rules import find_rules
from maritime_sql.analyses.accidents.weights import choose, given_weights, shipped_causes
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError, OptionError
from maritime_sql.ingest.loading import stored_table
from maritime_sql.mining.thresholds import least_count
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.options.base import flag_of
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_TABLES = ("rules", "rule_items", "ranking", "generations", "coded", "record_items", "unweighted_causes")


@public(AccidentsOptions)
def accidents(runner: DuckRunner, source: object, options: AccidentsOptions) -> Findings:
    """Find the causes and underlying factors that go with each severity.

    >>> import maritime_sql, maritime_sql.samples
    >>> found = maritime_sql.accidents(maritime_sql.samples.SYNTHETIC_ACCIDENTS)
    >>> found.ranking.filter("severity = 3 AND rank = 1").select("factor").fetchall()
    [('fatigue/impairment',)]
    """
    given = given_weights(runner, options)
    if source is None:
        summary = _use_stored(runner, options)
    else:
        summary = read_accidents(runner, source, options, shipped_causes() | {each.cause for each in given})
    census = take_census(runner)
    weights, weights_name, about_weights = choose(census.causes, given, options.weights)
    min_count = options.min_count or least_count(options.min_support or 0, census.mined)
    code_and_rank(runner, options, census, weights, min_count)
    summary += [census.sentence(), about_weights, *describe_unweighted(runner)]
    summary += find_rules(runner, options, pose(runner, options, census.mined, min_count, bool(weights)))
    runner.view("accidents/record_items")
    tables: dict[str, str | None] = {name: name for name in _TABLES}
    tables |= {
        "weights": "scaled_weights",
        "accidents_rejects": None if source is None else "accident_rejects",
    }
    ranked = ("Factors" if weights else "Causes") + (" at the worst severity" if census.severities else "")
    previews = [Preview(ranked, "accidents/top_ranking"), Preview("Main rules", "accidents/top_rules")]
    return Findings("accidents", tables, summary, previews, chosen={"weights": weights_name})


def _use_stored(runner: DuckRunner, options: AccidentsOptions) -> list[str]:
    for table in ("records", "causes"):
        in_database = runner.stored.get(f"accidents.{table}")
        stored = in_database or (None if options.db else stored_table(runner, f"accidents.{table}"))
        if not stored:
            raise InputError("Name the files of accidents, or a --db that `load accidents` has filled.")
        runner.alias(stored, f"accident_{table}")
    for name in ("causes", "separator", "severity", "severity_order", "column"):
        if getattr(options, name):
            raise OptionError(
                f"{flag_of(name)} is for reading files. Name them, or give it to `load accidents`."
            )
    return []
