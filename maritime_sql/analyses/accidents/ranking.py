"""Ranks the factors at each severity, with intervals from a bootstrap that also varies the weights."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow

from maritime_sql.analyses.accidents.arrays import Array, arrays_of
from maritime_sql.analyses.accidents.coding import Coding
from maritime_sql.analyses.accidents.patterns import Census, Patterns
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table

_PERCENTILES = {"low": 0.05, "high": 0.95}
_GRADES_AT_ONCE = 2_000_000


class RankingConfig(NamedTuple):
    draws: int
    weight_noise: float
    seed: int


class Ranking(NamedTuple):
    ranking: Table
    factor_causes: Table
    top_ranking: Table
    first_factor: Table
    ranked_draws: Table


def rank_factors(
    runner: Runner, census: Census, patterns: Patterns, coding: Coding, coded: Outputs, config: RankingConfig
) -> Ranking:
    """`coded` has the `scaled_weights` and `grades` of the data as it is."""
    actual = runner.query("samples", "SELECT *, 0 AS draw FROM {patterns}", patterns=patterns.patterns)
    sums = [runner.output("accidents/ranking", "grade_sums", grades=coded.grades, samples=actual)]
    batch = max(_GRADES_AT_ONCE // max(coded.grades.count(), 1), 1)
    for weights, samples in _draws(runner, patterns.patterns, coding, config, batch):
        grades = coding.run(runner, patterns, "grades", drawn_weights=weights).grades
        sums.append(runner.output("accidents/ranking", "grade_sums", grades=grades, samples=samples))
    ranked = runner.run(
        "accidents/ranking",
        *Ranking._fields,
        grade_sums=runner.union(sums),
        grades=coded.grades,
        scaled_weights=coded.scaled_weights,
        severities=census.severity_table,
        patterns=patterns.patterns,
        set_causes=patterns.set_causes,
        has_severity=bool(census.severities),
        has_weights=coding.has_weights,
        draws=config.draws,
        **_PERCENTILES,
    )
    return Ranking(**ranked)


def compare_ranking(
    runner: Runner, ranking: Ranking, given_ranks: Mapping[str, float]
) -> tuple[Outputs, dict[str, Any]]:
    """The tables `ranking_comparison` and `top_comparison`, and facts about the worst severity."""
    given = pyarrow.table({"factor": list(given_ranks), "rank": list(given_ranks.values())})
    compared = runner.run(
        "accidents/ranking",
        "ranking_comparison",
        "top_comparison",
        "correlation",
        ranked_draws=ranking.ranked_draws,
        given_ranks=runner.from_arrow("given_ranks", given),
        **_PERCENTILES,
    )
    return compared, compared.correlation.record()


def _draws(
    runner: Runner, patterns: Table, coding: Coding, config: RankingConfig, batch: int
) -> Iterator[tuple[Table, Table]]:
    """The weights and the bootstrap samples of a batch of draws at a time."""
    rng = np.random.default_rng(config.seed)
    rows = patterns.arrow()
    sizes = "SELECT dense_rank() OVER (ORDER BY severity), records FROM {patterns} ORDER BY pattern"
    outcomes, records = arrays_of(runner.query("sizes", sizes, patterns=patterns))
    for first in range(1, config.draws + 1, batch):
        number = min(batch, config.draws + 1 - first)
        # Each severity is resampled apart, so a rare one is never missing from a draw.
        drawn = np.zeros((number, len(records)), np.int64)
        for outcome in np.unique(outcomes):
            counts = records[outcomes == outcome]
            drawn[:, outcomes == outcome] = rng.multinomial(counts.sum(), counts / counts.sum(), number)
        draw, place = np.nonzero(drawn)
        samples = {name: rows[name].take(place) for name in ("cause_set", "severity")}
        samples |= {"draw": first + draw, "records": drawn[draw, place]}
        weights = coding.drawn_weights(runner, first, _multipliers(coding, config.weight_noise, number, rng))
        yield weights, runner.from_arrow("samples", pyarrow.table(samples))


def _multipliers(coding: Coding, noise: float, number: int, rng: np.random.Generator) -> Array:
    """Estimated weights vary as their labels allow (a Dirichlet distribution), and others by the noise."""
    shape = (number, len(coding.weights))
    labels = np.array([each.weight * each.labels for each in coding.weights if each.labels])
    if len(labels):
        multipliers: Array = np.maximum(rng.gamma(labels, size=shape), 1e-100) / labels
        return multipliers
    return rng.uniform(1 - noise, 1 + noise, shape)
