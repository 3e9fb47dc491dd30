"""The columns of an input, each with a sample of its values."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.ingest import values

SAMPLE_ROWS = 2_000
_SAMPLE_VALUES = 200_000
"""In all columns together, so that a very wide table is sampled less deeply."""
_JUDGED_VALUES = 100
_STAGE = "ingest/column"


@dataclass
class Column:
    name: str
    kind: str
    """Its SQL type."""
    first_values: list[str | None]
    runner: Runner
    table: Table
    expression: str | None = None
    """SQL for a column that is worked out from others."""

    @property
    def sql(self) -> str:
        return self.expression or identifier(self.name)

    @property
    def text_sql(self) -> str:
        return values.as_text(self.sql, self.kind)

    @cached_property
    def values(self) -> list[str]:
        """The text of its first values, without those that are missing."""
        stripped = (value.strip() for value in self.first_values if value)
        return [value for value in stripped if value.lower() not in values.MISSING]

    @cached_property
    def judged(self) -> list[str]:
        """A few values from all over the sample, for tests that are slow."""
        return self.values[:: max(1, len(self.values) // _JUDGED_VALUES)]

    @cached_property
    def numbers(self) -> list[float]:
        """Those of its values that are numbers."""
        return [number for value in self.values if (number := _number(value)) is not None]

    @cached_property
    def are_whole(self) -> bool:
        """Whether its first values are numbers, and none has decimals."""
        return bool(self.numbers) and not any(number % 1 for number in self.numbers)

    def is_mostly(self, test: Callable[[str], object] | str) -> bool:
        """Whether over half of the values pass a test, or match a regular expression from end to end."""
        passes = re.compile(test).fullmatch if isinstance(test, str) else test
        return 2 * sum(bool(passes(value)) for value in self.judged) > len(self.judged)

    def parsed(self, macro: str) -> list[object]:
        """The judged values as a macro of `sql/functions/` reads them."""
        sql = f"SELECT {macro}(written) FROM unnest($judged) AS judged (written)"
        return [value for (value,) in self.runner.query("parsed", sql, judged=self.judged).rows()]

    def repeats(self) -> bool:
        """Whether some value occurs twice, in the sample or after it."""
        if len(set(self.values)) < len(self.values):
            return True
        return bool(self.ask("repeats").row()[0])

    def is_always(self, pattern: str) -> bool:
        """Whether every value matches a regular expression, in the sample and after it."""
        return (
            all(map(re.compile(pattern).fullmatch, self.judged))
            and not self.ask("mismatch", pattern=pattern).rows()
        )

    def ask(self, question: str, **arguments: object) -> Table:
        """An output of the stage that examines a whole column."""
        written = self.runner.query(
            "written", f"SELECT {self.text_sql} AS written FROM {{input}}", portable=False, input=self.table
        )
        return self.runner.output(_STAGE, question, column_values=written, **arguments)

    def deepened(self) -> "Column":
        """The column with values from further down, if it is empty in the first rows."""
        if self.values:
            return self
        found = [value for (value,) in self.ask("first_values", n_values=SAMPLE_ROWS).rows()]
        return replace(self, first_values=found)

    def derived(self, name: str, text_sql: str) -> "Column":
        """A column of text that is worked out from the columns of the same table."""
        return Column(name, "VARCHAR", [], self.runner, self.table, f"({text_sql})").deepened()

    def distinct_values(self) -> list[str]:
        """All of them, and not only those of the sample."""
        return [
            value
            for (value,) in self.ask("distinct_values").rows()
            if value.strip().lower() not in values.MISSING
        ]


def sample_columns(runner: Runner, table: Table, kinds: Mapping[str, str]) -> dict[str, Column]:
    n_rows = min(SAMPLE_ROWS, _SAMPLE_VALUES // max(1, len(kinds)))
    sample = runner.output("ingest/sample", "first_values", input=table, names=list(kinds), n_rows=n_rows)
    first_values = sample.record()
    return {name: Column(name, kind, first_values[name] or [], runner, table) for name, kind in kinds.items()}


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
