"""The inspections that a command works on, wherever they came from."""

from collections.abc import Collection
from typing import Any, NamedTuple, Protocol

from maritime_sql.analyses.psc.outcomes import caveats_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.results.caveats import Caveat

# Every command needs these, to check the ids and to say what the data is.
ALWAYS_READ = ("inspection_date", "detained", "from_detention_list", "n_deficiencies")


class History(NamedTuple):
    inspections: Table
    """In the form of `psc.inspections`. A field that was not asked for is null."""
    deficiencies: Table
    """`inspection_id, code, code_number, ground_for_detention`, with a row for each repeat of a code."""
    codes: Table
    """`code, code_number`"""
    names: Table
    """`item, name, is_listed`"""
    rejects: Table
    facts: dict[str, Any]

    @property
    def caveats(self) -> list[Caveat]:
        return caveats_of(self.facts)

    @property
    def is_mixed(self) -> bool:
        return "mixed_detention_list" in self.caveats

    def coded(self, runner: Runner) -> "History":
        """Without the inspections whose deficiencies are only counted, which would pass for clean ones."""
        if self.facts["deficiencies"] == self.facts["coded_deficiencies"] and not self.facts["without_count"]:
            return self
        if not self.facts["coded_deficiencies"]:
            raise InputError(
                "The data has numbers of deficiencies but no codes, so only `psc profile` can use it. If a "
                f"column does hold codes, name it with {option_name('column', 'code=NAME')}."
            )
        kept = runner.output(
            "psc/inspections", "coded", inspections=self.inspections, deficiencies=self.deficiencies
        )
        uncoded = self.facts["inspections"] - kept.count()
        return self._replace(inspections=kept, facts=self.facts | {"uncoded": uncoded})

    @property
    def size(self) -> int:
        return int(self.facts["inspections"] - self.facts.get("uncoded", 0))


class Source(Protocol):
    """An input that has been opened, but not yet read."""

    @property
    def columns(self) -> list[str]:
        """What it says about an inspection."""

    def read(self, wanted: Collection[str]) -> History: ...


def with_dependencies(wanted: Collection[str]) -> set[str]:
    return {*ALWAYS_READ, *wanted, *(["build_year"] if "age_years" in wanted else [])}


def totals_of(runner: Runner, inspections: Table) -> dict[str, Any]:
    return runner.output("psc/inspections", "totals", inspections=inspections).record()
