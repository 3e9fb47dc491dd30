"""How many accidents, causes and severities there are."""

from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.units import counted


class Census(NamedTuple):
    causes: dict[str, int]
    """The number of accidents with each cause."""
    severities: list[tuple[int, str, int]]
    """Each level with its name and accidents, the worst first."""
    without_severity: int

    @property
    def mined(self) -> int:
        return sum(records for *_, records in self.severities) or self.without_severity

    def sentence(self) -> str:
        records = self.mined + (self.without_severity if self.severities else 0)
        levels = [f"{name}: {count:,}" for _, name, count in self.severities]
        levels += (
            [f"unknown, so left out of rules: {self.without_severity:,}"] if records > self.mined else []
        )
        by_severity = f" By severity, {'; '.join(levels)}." if levels else ""
        return (
            f"{counted(records, 'record')} with {counted(len(self.causes), 'distinct cause')}.{by_severity}"
        )


def take_census(runner: Runner) -> Census:
    """Make `severities` and `cause_counts` from `accident_records` and `accident_causes`."""
    runner.table("accidents/severities")
    runner.table("accidents/cause_counts")
    levels = runner.rows(Step("accidents/levels", "SELECT * FROM severities ORDER BY severity DESC"))
    causes = runner.rows(
        Step("accidents/cause_names", "SELECT * FROM cause_counts ORDER BY records DESC, cause")
    )
    unknown = sum(records for level, _, records in levels if level is None)
    return Census(dict(causes), [row for row in levels if row[0] is not None], unknown)
