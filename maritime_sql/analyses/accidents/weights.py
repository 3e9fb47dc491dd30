"""Cross-level weights: how much each cause adds to each factor."""

import csv
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maritime_sql.analyses.accidents.names import key_of
from maritime_sql.errors import InputError

SHIPPED = {"brm": "seven factors of bridge resource management", "hfacs": "the four tiers of HFACS"}
_REFERENCE = Path(__file__).parents[2] / "reference"
_LEAST_COVERAGE = 0.9


class Weight(NamedTuple):
    cause: str
    factor: str
    weight: float
    labels: float | None = None
    """For an estimated weight, the number of labels that its cause has in the sample."""


@cache
def shipped(name: str) -> list[Weight]:
    with (_REFERENCE / f"accident_weights_{name}.csv").open(encoding="utf-8", newline="") as file:
        return [Weight(row["cause"], row["factor"], float(row["weight"])) for row in csv.DictReader(file)]


def shipped_causes() -> set[str]:
    return {weight.cause for name in SHIPPED for weight in shipped(name)}


def fitting_shipped_table(cause_counts: Mapping[str, int]) -> str | None:
    """The name of the shipped weights that cover nearly all mentions of a cause, if any do."""
    # No table can give a weight to "other".
    mentions = {key_of(cause): records for cause, records in cause_counts.items() if cause != "other"}
    covered = {
        name: sum(mentions.get(key, 0) for key in {key_of(weight.cause) for weight in shipped(name)})
        for name in SHIPPED
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] >= _LEAST_COVERAGE * max(sum(mentions.values()), 1) else None


def fit_to_data(weights: Sequence[Weight], causes: Sequence[str], name: str) -> list[Weight]:
    """The weights with their causes spelt as in the data. A matrix may have the causes across its top."""
    spelling = {key_of(cause): cause for cause in causes}
    causes_met, factors_met = (
        len({key_of(name) for name in names} & spelling.keys())
        for names in list(zip(*weights, strict=True))[:2]
    )
    if factors_met > causes_met:
        weights = [weight._replace(cause=weight.factor, factor=weight.cause) for weight in weights]
    elif causes and not causes_met:
        raise InputError(f"The weights from {name} have none of the data's causes, such as {causes[0]!r}.")
    if any(key_of(weight.factor) == "severity" for weight in weights):
        raise InputError(f"The weights from {name} have a factor called severity. Give it another name.")
    return [weight._replace(cause=spelling.get(key_of(weight.cause), weight.cause)) for weight in weights]
