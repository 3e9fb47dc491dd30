"""Reads back what `load psc` stored."""

from collections.abc import Collection
from functools import cached_property

from maritime_sql.analyses.psc.fields import DERIVED, DETAILS
from maritime_sql.analyses.psc.history import History, totals_of, with_dependencies
from maritime_sql.analyses.psc.inspections import select, standard_form
from maritime_sql.analyses.psc.names import name_items
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.ingest.tally import no_rejects
from maritime_sql.options.psc import PscOptions
from maritime_sql.results.datasets import PSC


class StoredSource:
    def __init__(self, runner: DuckRunner, options: PscOptions) -> None:
        self._runner, self._options = runner, options
        self._tables = PSC.require(runner)
        self._stored_columns = own_columns(self._tables.inspections)

    @cached_property
    def columns(self) -> list[str]:
        counts = {name: f"count({name})" for name in self._stored_columns if name in DETAILS}
        filled = select(self._runner, "filled", counts, "FROM {rows}", rows=self._tables.inspections).record()
        return [name for name in self._stored_columns if filled.get(name, True)]

    def read(self, wanted: Collection[str]) -> History:
        runner, options = self._runner, self._options
        columns = with_dependencies(wanted).intersection(self._stored_columns)
        inspections = standard_form(runner, self._tables.inspections, columns)
        stored = runner.run(
            "psc/stored", stored_deficiencies=self._tables.deficiencies, stored_codes=self._tables.codes
        )
        names, facts = name_items(runner, stored.input_names, options.codes, options.codes_encoding)
        facts |= totals_of(runner, inspections) | {"coded_deficiencies": self._tables.deficiencies.count()}
        return History(inspections, stored.deficiencies, stored.codes, names, no_rejects(runner), facts)


def own_columns(inspections: Table) -> list[str]:
    """The columns of `psc.inspections` that do not follow from others."""
    return [name for name in inspections.columns() if name not in ("inspection_id", *DERIVED)]
