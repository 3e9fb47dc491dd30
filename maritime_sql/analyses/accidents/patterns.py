"""Accidents that are alike, grouped so that each kind is coded and counted once."""

from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table


class Census(NamedTuple):
    cause_counts: dict[str, int]
    """The number of accidents with each cause, the commonest first."""
    severities: list[tuple[int, str, int]]
    """Each severity with its name and its number of accidents, the worst first."""
    without_severity: int
    severity_table: Table
    top_causes: Table

    @property
    def mined(self) -> int:
        """The accidents that take part in rules."""
        return sum(records for *_, records in self.severities) or self.without_severity

    @property
    def facts(self) -> dict[str, Any]:
        return {
            "records": sum(records for *_, records in self.severities) + self.without_severity,
            "mined_records": self.mined,
            "causes": len(self.cause_counts),
            "severities": [
                {"severity": severity, "name": name, "records": records}
                for severity, name, records in self.severities
            ],
        }


class Patterns(NamedTuple):
    """The outputs of the stage `accidents/patterns`."""

    patterns: Table
    set_causes: Table
    members: Table


def take_census(runner: Runner, records: Table, causes: Table) -> Census:
    counted = runner.run(
        "accidents/patterns", "severities", "cause_counts", "top_causes", records=records, causes=causes
    )
    severities = counted.severities.materialize()
    rows = severities.rows()
    return Census(
        cause_counts=dict(counted.cause_counts.rows()),
        severities=[row for row in rows if row[0] is not None],
        without_severity=sum(count for severity, _, count in rows if severity is None),
        severity_table=severities,
        top_causes=counted.top_causes,
    )


def find_patterns(runner: Runner, records: Table, causes: Table, *, has_severity: bool) -> Patterns:
    return Patterns(
        **runner.run(
            "accidents/patterns", *Patterns._fields, records=records, causes=causes, has_severity=has_severity
        )
    )
