"""The tables that `accidents` prints, with the headings and columns that fit the run."""

from collections.abc import Mapping
from typing import Any

from maritime_sql.analyses.accidents.summary import worst_severity
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Preview


def preview_ranking(runner: Runner, top_ranking: Table, facts: Mapping[str, Any]) -> Preview:
    ranked, unit = ("Factor", "Mean grade") if facts["weights"] else ("Cause", "Share of accidents")
    measure = "Lift" if facts["severities"] else unit
    columns = f'rank, factor AS "{ranked}", measure AS "{measure}", interval AS "90% interval", likely_ranks'
    columns += ", main_causes" if facts["weights"] else ""
    title = f"{ranked}s" + (
        f" in the worst accidents ({worst_severity(facts)})" if facts["severities"] else ""
    )
    return Preview(title, runner.query("shown", f"SELECT {columns} FROM {{top}}", top=top_ranking))


def preview_rules(runner: Runner, top_rules: Table, facts: Mapping[str, Any]) -> Preview:
    columns = 'rule_id AS "Rule", given, outcome, count AS accidents, confidence, base_rate, lift'
    columns += ", chance_lift AS lift_by_chance" if facts["shuffles"] else ""
    columns += ", main_causes AS causes_behind_the_factors" if facts["weights"] else ""
    title = "Main key rules" if facts["key_rules"] else "Strongest rules (none is a key rule)"
    return Preview(title, runner.query("shown", f"SELECT {columns} FROM {{top}}", top=top_rules))
