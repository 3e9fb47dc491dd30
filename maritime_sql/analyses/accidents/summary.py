"""The sentences of `load accidents` and `accidents`, made from the facts of the run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from maritime_sql.analyses.accidents.weights import SHIPPED
from maritime_sql.ingest.tally import Tally
from maritime_sql.mining import summary as mining_summary
from maritime_sql.results.caveats import SENTENCES
from maritime_sql.units import counted

Facts = Mapping[str, Any]
_MOST_NAMED_COLUMNS = 25


def of_load(facts: Facts) -> list[str]:
    sentences = [*_reading(facts["reading"], "kept in the table attributes"), census_sentence(facts)]
    if store := facts["store"]:
        replaced = f", and replaced {store['replaced']:,}" if store["replaced"] else ""
        sentences.append(f"Added {counted(store['added'], 'record')} to those already stored{replaced}.")
        if store["differing"]:
            sentences.append(
                f"For {counted(store['differing'], 'stored accident')}, this input has "
                "different values in the "
                "other columns. The stored values were kept; --update or --replace applies the new ones."
            )
    return sentences


def of_analysis(facts: Facts) -> list[str]:
    return [
        *(_reading(facts["reading"], "which --by can use") if facts["reading"] else ()),
        census_sentence(facts),
        *_weights(facts),
        *_first_factor(facts),
        *_comparison(facts),
        conclusion(facts),
        *_search(facts),
        *_stratified(facts),
    ]


def census_sentence(facts: Facts) -> str:
    parts = [f"{each['name']}: {each['records']:,}" for each in facts["severities"]]
    if unknown := facts["records"] - facts["mined_records"]:
        parts.append(f"unknown, and so left out of rules: {unknown:,}")
    by_severity = f" By severity, {'; '.join(parts)}." if parts else ""
    records, causes = counted(facts["records"], "record"), counted(facts["causes"], "distinct cause")
    return f"{records} with {causes}.{by_severity}"


def conclusion(facts: Facts) -> str:
    found = (
        f"Found {counted(facts['rules'], 'rule')} with a count of at least "
        f"{facts['min_count']:,}, confidence "
        f"{facts['min_confidence']:g} and lift {facts['min_lift']:g}."
    )
    if not facts["key_rules"]:
        return found + " None is a key rule, so chance or the coding may explain them." * bool(facts["rules"])
    key_rules = "is a key rule, which beats" if facts["key_rules"] == 1 else "are key rules, which beat"
    return f"{found} Of these, {facts['key_rules']:,} {key_rules} chance."


def worst_severity(facts: Facts) -> str:
    worst = facts["severities"][0]
    return (
        f"severity {worst['name']}"
        if worst["name"] in (str(worst["severity"]), "yes", "no")
        else str(worst["name"])
    )


def _reading(facts: Facts, use_of_others: str) -> Iterator[str]:
    tally, ids = Tally(**facts["tally"]), facts["id_columns"]
    yield from facts["notes"]
    yield tally.sentence()
    origins = [*facts["cause_columns"]]
    if flags := facts["flag_columns"]:
        origins.append(f"{counted(len(flags), '0/1 column')} ({_named(flags)})")
    split = f", split at {facts['separator']!r}" if facts["separator"] else ""
    severity = f"The severity is from {_named(facts['severity_columns']) or 'the expression'}."
    yield " ".join(
        [
            f"The id is from {' and '.join(ids)}." if ids else "There is no id, so each row is an accident.",
            f"Causes are from {', '.join(origins)}{split}.",
            severity if facts["has_severity"] else "There is no severity.",
        ]
    )
    if facts["other_columns"]:
        yield f"Other columns, {use_of_others}: {_named(facts['other_columns'])}."
    if unreadable := facts["unreadable_casualties"]:
        yield (
            f"Could not read {counted(unreadable, 'casualty count')}. Such a count is "
            "unknown, and is not taken as zero."
        )
    if facts["records"] < tally.kept:
        yield f"Rows with the same id are one accident, at its worst severity: {facts['records']:,} in all."
    elif len(ids) > 1:
        yield f"Each vessel is a record; --column accident={ids[0]} merges the vessels of an accident."


def _named(columns: Sequence[str]) -> str:
    more = len(columns) - _MOST_NAMED_COLUMNS
    return ", ".join(name[:40] for name in columns[:_MOST_NAMED_COLUMNS]) + (
        f" and {more:,} more" * (more > 0)
    )


def _weights(facts: Facts) -> Iterator[str]:
    name = facts["weights"]
    if name in SHIPPED:
        yield f"Coded with the shipped weights {name} ({SHIPPED[name]})."
        yield SENTENCES["illustrative_weights"]
    elif facts["weight_labels"]:
        yield f"Coded with weights estimated from {counted(facts['weight_labels'], 'label')} in {name}."
    elif name:
        yield f"Coded with the weights in {name}."
    elif facts["asked_weights"]:
        yield "With no weights, the causes themselves are mined."
    else:
        yield "No shipped weights cover these causes, so the causes themselves are mined. See --weights."
    if commonest := facts["commonest_unweighted"]:
        named = ", ".join(f"{cause[:60]} ({records:,})" for cause, records in commonest.items())
        more = ", and more in unweighted_causes" * (facts["unweighted_causes"] > len(commonest))
        yield (
            "There is no weight, and so no factor, for "
            f"{counted(facts['unweighted_causes'], 'cause')}: {named}{more}."
        )


def _first_factor(facts: Facts) -> Iterator[str]:
    if not (first := facts["first_factor"]):
        return
    if len(facts["severities"]) > 1:
        finding = (
            f"In the worst accidents ({worst_severity(facts)}), the factor {first['factor']} ranks first, at "
            f"{first['lift']:.2f} times its mean grade in all accidents."
        )
    else:
        finding = f"The factor with the highest mean grade is {first['factor']}."
    shares = ", ".join(map("{} ({:.0%})".format, first["causes"], first["shares"]))
    yield f"{finding} It comes from {shares}."


def _comparison(facts: Facts) -> Iterator[str]:
    if not (compared := facts["comparison"]):
        return
    if compared["correlation"] is None:
        yield "Your ranking cannot be correlated with that of the data, since one of them has only ties."
        return
    low, high = compared["correlation_low"], compared["correlation_high"]
    interval = "" if low is None else f" (90% interval {low:.2f} to {high:.2f})"
    yield (
        f"Over {counted(compared['factors'], 'factor')}, Spearman's correlation between your "
        "ranking and that "
        f"of the data is {compared['correlation']:.2f}{interval}."
    )


def _search(facts: Facts) -> Iterator[str]:
    if facts["shuffles"]:
        yield (
            f"Rules with a factor were tested against {facts['shuffles']:,} shuffles of the causes, "
            "coded in the same way."
        )
    if facts["method"] != "exact":
        if facts["exact_search"] is None:
            rest = "There may be more" + ", as exact search passed its budget" * (facts["method"] == "both")
        elif facts["rules"] == facts["genetic_rules"]:
            rest = "Exact search confirms that there is no other"
        else:
            rest = "Exact search added the rest"
        yield (
            f"The genetic search found {facts['genetic_rules']:,} in "
            f"{counted(facts['evaluations'], 'evaluation')}. {rest}."
        )
    if not facts["rules"]:
        hints = mining_summary.notes(facts["exact_search"]) if facts["exact_search"] else []
        yield from hints or ["Lower --min-count, --min-confidence or --min-lift to get some."]


def _stratified(facts: Facts) -> Iterator[str]:
    if not (found := facts["stratified"]) or not facts["key_rules"]:
        return
    yield (
        f"Key rules, pooled over the {counted(found['strata'], 'value')} of {facts['by']}: "
        f"{found['holding']:,} holding, {found['vanishing']:,} vanishing and {found['unclear']:,} unclear. "
        f"Holding, but vanishing for some value: {found['partly_holding']:,}."
    )
