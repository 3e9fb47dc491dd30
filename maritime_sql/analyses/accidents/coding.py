"""Cross-level coding, and the ranking of factors that rests on it."""

from maritime_sql.analyses.accidents.census import Census
from maritime_sql.analyses.accidents.weights import Weight
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.units import counted

_SCORES_AT_ONCE = 2_000_000
_NAMED_CAUSES = 5


def code_and_rank(
    runner: Runner, options: AccidentsOptions, census: Census, weights: list[Weight], min_count: int
) -> None:
    """Make `patterns`, `coded_sets`, `coded`, `ranking`, `scaled_weights` and `unweighted_causes`."""
    import pyarrow

    # With no weights each cause is its own factor, at level 0 or 1, so that the frequent causes are ranked.
    used = weights or [
        Weight(cause, cause, 1.0) for cause, records in census.causes.items() if records >= min_count
    ]
    schema = pyarrow.schema({"cause": "string", "factor": "string", "weight": "double"})
    runner.register("given_weights", pyarrow.Table.from_pylist([each._asdict() for each in used], schema))
    draws = options.perturbations if weights else 0
    values = {
        "has_severity": bool(census.severities),
        "has_weights": bool(weights),
        "top_level": 2**options.bits - 1 if weights else 1,
        "least_level": 0 if options.paper else 1,
    }
    runner.table("accidents/drawn_weights", draws=draws, seed=options.seed, noise=options.weight_noise)
    for step in ("record_sets", "set_causes", "patterns", "factors", "scaled_weights", "unweighted_causes"):
        runner.table(f"accidents/{step}", **values)
    scores = runner.table("accidents/set_levels", first_draw=0, last_draw=0, **values)
    runner.table("accidents/coded_sets", **values)
    runner.view("accidents/coded")
    runner.table("accidents/level_sums")
    batch = max(_SCORES_AT_ONCE // max(scores, 1), 1)
    for first in range(1, draws + 1, batch):
        runner.table("accidents/set_levels", first_draw=first, last_draw=first + batch - 1, **values)
        runner.append("accidents/level_sums", "level_sums")
    runner.drop("set_levels")
    runner.table("accidents/ranking", **values)


def describe_unweighted(runner: Runner) -> list[str]:
    query = "SELECT cause, records FROM unweighted_causes ORDER BY records DESC, cause"
    rows = runner.rows(Step("accidents/unweighted", query))
    named = ", ".join(f"{cause[:60]} ({records:,})" for cause, records in rows[:_NAMED_CAUSES])
    more = ", and more in unweighted_causes" if rows[_NAMED_CAUSES:] else ""
    return [f"No weight, and so no factor, for {counted(len(rows), 'cause')}: {named}{more}."] if rows else []
