"""Cross-level weights: how much each cause says about each underlying factor."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maritime_sql.analyses.accidents.names import key_of, spellings, tidy
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.ingest.names import match
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.accidents import AccidentsOptions

SHIPPED = {"brm": "six bridge resource management factors", "hfacs": "the four HFACS tiers"}
_REFERENCE = Path(__file__).parents[2] / "reference"
_LEAST_COVERAGE = 0.9
_COLUMNS = {
    "cause": ("cause", "surface cause", "item"),
    "factor": ("factor", "tier", "class item"),
    "weight": ("weight", "cross level weight"),
}


class Weight(NamedTuple):
    cause: str
    factor: str
    weight: float


@cache
def shipped(name: str) -> list[Weight]:
    with (_REFERENCE / f"accident_weights_{name}.csv").open(encoding="utf-8", newline="") as file:
        return [Weight(row["cause"], row["factor"], float(row["weight"])) for row in csv.DictReader(file)]


def shipped_causes() -> set[str]:
    return {weight.cause for name in SHIPPED for weight in shipped(name)}


def given_weights(runner: DuckRunner, options: AccidentsOptions) -> list[Weight]:
    """What `--weights` names; nothing where it is absent or `none`."""
    if options.weights in (None, "none"):
        return []
    return shipped(str(options.weights)) if options.weights in SHIPPED else _read(runner, options)


def choose(
    causes: dict[str, int], given: list[Weight], asked: object
) -> tuple[list[Weight], str | None, str]:
    """The weights to use, with causes spelt as in the data; their name; and a sentence that says which."""
    name = None if asked in (None, "none") else str(asked)
    if asked is None:
        best = max(SHIPPED, key=lambda each: _coverage(causes, shipped(each)))
        if _coverage(causes, shipped(best)) < _LEAST_COVERAGE:
            return (
                [],
                None,
                "No shipped weights cover these causes, so the causes themselves are mined; see --weights.",
            )
        name, given = best, shipped(best)
    if name is None:
        return [], None, "With no weights, the causes themselves are mined."
    spelt = {key_of(cause): cause for cause in causes}
    if causes and not any(key_of(weight.cause) in spelt for weight in given):
        raise InputError(f"--weights: {name} has none of the data's causes, such as {next(iter(causes))!r}.")
    weights = [weight._replace(cause=spelt.get(key_of(weight.cause), weight.cause)) for weight in given]
    if name in SHIPPED:
        used = f"the shipped weights {name} ({SHIPPED[name]}; model-labelled and illustrative)"
        return weights, name, f"Coded with {used}."
    return weights, name, f"Coded with the weights in {name}."


def _coverage(causes: dict[str, int], weights: list[Weight]) -> float:
    """The share of mentions of a cause that the weights have. No table can have "other"."""
    weighted = {key_of(weight.cause) for weight in weights}
    mentions = {key_of(cause): records for cause, records in causes.items() if cause != "other"}
    return sum(mentions[key] for key in mentions.keys() & weighted) / max(sum(mentions.values()), 1)


def _read(runner: DuckRunner, options: AccidentsOptions) -> list[Weight]:
    raw = read_table(runner, options.weights, replace(options, column=()), "raw_weights")
    cause, factor, weight = columns = [match(raw.columns, names) for names in _COLUMNS.values()]
    if not all(columns):
        raise InputError(f"--weights: {raw.label} needs the columns cause, factor and weight.")
    for reason, row_number in runner.rows(
        Step("accidents/bad_weights", f"SELECT reason, row_number FROM {raw.unparsed}")
    ):
        raise InputError(f"--weights: row {row_number} of {raw.label} cannot be read ({reason}).")
    cells = f"SELECT _row, {raw.id(cause)}, {raw.id(factor)}, {raw.number(weight)} FROM {raw.name} ORDER BY 1"
    rows = runner.rows(Step("accidents/weight_rows", cells))
    weights: dict[tuple[str, str], float] = {}
    for row_number, cause_name, factor_name, value in rows:
        where = f"--weights: row {row_number} of {raw.label}"
        if None in (cause_name, factor_name, value):
            raise InputError(f"{where} needs a cause, a factor and a finite number.")
        if not 0 <= value < 1e100:
            raise InputError(f"{where} has the weight {value:g}; a weight cannot be negative or above 1e100.")
        if key_of(factor_name) == "severity":
            raise InputError(f"{where} has a factor called severity. Give it another name.")
        if weights.setdefault((key_of(cause_name), key_of(factor_name)), value) != value:
            raise InputError(f"{where} gives {tidy(cause_name)!r} a second weight for {tidy(factor_name)!r}.")
    if not any(weights.values()):
        raise InputError(f"--weights: {raw.label} has no weight above zero.")
    causes, factors = (spellings(Counter(row[at] for row in rows)) for at in (1, 2))
    return [Weight(causes[keys[0]], factors[keys[1]], value) for keys, value in weights.items() if value > 0]
