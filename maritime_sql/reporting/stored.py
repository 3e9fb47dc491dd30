"""The results that a page is made from: those of a store, or those that Python holds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.interrupt import interruptible
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import InputError, OptionError
from maritime_sql.options.report import ReportOptions
from maritime_sql.reporting.maps.frame import Frame, Numbers, seam_deg
from maritime_sql.reporting.parts import Row
from maritime_sql.results.datasets import AIS
from maritime_sql.results.opening import open_store
from maritime_sql.results.record import Run
from maritime_sql.results.result import Result
from maritime_sql.results.staleness import stale_runs, stale_sentences
from maritime_sql.results.tracks import TRACKS, tracks_in
from maritime_sql.tracks.coast import LAND_CELLS
from maritime_sql.units import duration_s

BUSY_SQUARE_DEG = 0.002

_IDENTITY_COLUMNS = ("vessel_id", "name", "imo", "ship_type")
_STRAY_SHARE = 0.0005
"""So many positions on each side may fall outside a frame, so that a stray fix cannot shrink the rest."""


class Stored:
    """Tables by `schema.table`. An older store lacks some, so sections ask before they read."""

    def __init__(
        self, runner: DuckRunner, options: ReportOptions, tables: Mapping[str, Table], runs: Sequence[Run]
    ) -> None:
        self.runner = runner
        self.options = options
        self.tables = tables
        self.runs = runs
        """The runs whose results stand: every load, and the last of each analysis."""
        self.stale_commands: set[str] = set()
        self.stale_sentences: list[str] = []

    def __getitem__(self, name: str) -> Table:
        return self.tables[name]

    def has(self, *names: str) -> bool:
        return all(name in self.tables for name in names)

    def has_rows(self, name: str) -> bool:
        return self.has(name) and self[name].count() > 0

    def run(self, command: str) -> Run:
        return [run for run in self.runs if run.command == command][-1]

    def conclusion(self, command: str) -> str:
        """What a run found, or why it found nothing. Version 0.1 stored only the whole summary."""
        run = self.run(command)
        # The sentences after the conclusion say what was left out, and what would give a result.
        start = run.summary.index(run.conclusion) if run.conclusion in run.summary else 0
        return " ".join(run.summary[start:])

    def select(self, table: Table | str, order: str = "", where: str = "true", /, **added: str) -> Table:
        """A view of a table in order, with more columns, each given as a SQL expression.

        A term of the order is passed over if its column is missing, as it may be in an older store.
        """
        rows = self[table] if isinstance(table, str) else table
        known = {*rows.columns(), *added}
        terms = [term for term in order.split(", ") if term and term.split()[0] in known]
        kept = [identifier(column) for column in rows.columns() if column not in added]
        columns = ", ".join([*kept, *(f"{sql} AS {identifier(name)}" for name, sql in added.items())])
        sorting = f" ORDER BY {', '.join(terms)}" if terms else ""
        return self.query(
            f"SELECT * FROM (SELECT {columns} FROM {{stored}}) WHERE {where}{sorting}", stored=rows
        )

    def column_or(self, name: str, column: str, otherwise: str = "NULL") -> str:
        """SQL for a column that an older store lacks."""
        return column if column in self[name].columns() else otherwise

    def query(self, sql: str, /, **arguments: object) -> Table:
        return self.runner.query("report/rows", sql, portable=False, **arguments)

    def first(self, rows: Table, most: int) -> list[Row]:
        return self.query("SELECT * FROM {listed} LIMIT $most", listed=rows, most=most).records()

    def with_ids(self, rows: Table, ids: Sequence[Any]) -> list[Row]:
        """The rows that have these ids, in that order."""
        sql = "SELECT * FROM {listed} WHERE list_contains($ids, id) ORDER BY list_position($ids, id)"
        return self.query(sql, listed=rows, ids=list(ids)).records() if ids else []

    def summary(self, output: str, /, **arguments: object) -> Table:
        return self.runner.output("report/summaries", output, **arguments)

    def from_rows(self, rows: Sequence[Row]) -> Table:
        return self.runner.from_arrow("report_rows", pyarrow.Table.from_pylist(list(rows)))

    @property
    def slot_s(self) -> int:
        """The length of a slot in the stored run of `cooccur`."""
        return duration_s(self.run("cooccur").parameters["slot"])

    @cached_property
    def positions_name(self) -> str | None:
        """The best of the tables that hold fixes."""
        return next(filter(self.has_rows, (TRACKS, "ais.positions", "trips.positions")), None)

    @cached_property
    def frame(self) -> Frame:
        """Around nearly all of the positions."""
        return self.frame_around(self[str(self.positions_name)])

    @cached_property
    def busy_places(self) -> tuple[Numbers, Numbers]:
        """The longitudes and latitudes of small squares near the shore in which several ships were heard."""
        if not self.positions_name:
            return np.zeros(0), np.zeros(0)
        arguments = {
            "positions": self[self.positions_name],
            "square_deg": BUSY_SQUARE_DEG,
            "land_cells": LAND_CELLS,
        }
        lon, lat = self.runner.output("report/traffic", "busy_places", **arguments).arrow().columns
        return lon.to_numpy(), lat.to_numpy()

    def frame_around(self, places: Table) -> Frame:
        longitudes = self.runner.output(
            "report/traffic", "longitudes", positions=places, stray_share=_STRAY_SHARE
        )
        seam = seam_deg([lon for (lon,) in longitudes.rows()] or [0])
        shares = [_STRAY_SHARE, 1 - _STRAY_SHARE]
        lon, lat = self.runner.output(
            "report/traffic", "extent", positions=places, seam=seam, shares=shares
        ).row()
        return Frame.around(lon or [0], lat or [0], seam)

    @cached_property
    def _vessels(self) -> Table:
        names = filter(self.has, ("ais.vessels", "trips.vessels", "cooccur.ships"))
        columns = ", ".join(f"CAST({column} AS VARCHAR) AS {column}" for column in _IDENTITY_COLUMNS)
        none = pyarrow.schema(dict.fromkeys(_IDENTITY_COLUMNS, pyarrow.string())).empty_table()
        tables = [self.runner.from_arrow("no_vessels", none), *(self[name] for name in names)]
        return self.runner.union(
            [self.query(f"SELECT {columns} FROM {{named}}", named=each) for each in tables]
        )

    @cached_property
    def inspections(self) -> Outputs | None:
        """The inspections that name their ship, and the ships that are known only from them."""
        if not self.has("psc.inspections", "psc.deficiencies"):
            return None
        tables = {"inspections": self["psc.inspections"], "deficiencies": self["psc.deficiencies"]}
        return self.runner.run(
            "report/ships", "inspected", "inspected_ships", vessels=self._vessels, **tables
        )

    @cached_property
    def identities(self) -> dict[str, Row]:
        """The name, IMO number and type of each ship that has any."""
        rows = self.runner.output("report/ships", "identities", vessels=self._vessels).records()
        rows += self.inspections.inspected_ships.records() if self.inspections else []
        return {row["vessel_id"]: row for row in rows}

    def ship(self, vessel_id: str) -> str:
        """A ship's id, after its name where that is known."""
        name = self.identities.get(vessel_id, {}).get("name")
        return f"{name} ({vessel_id})" if name else vessel_id


@contextmanager
def opened(results: Sequence[Result], options: ReportOptions) -> Iterator[Stored]:
    """The given results, or else those in the store that the options name."""
    runner = DuckRunner(options)
    with closing(runner), interruptible(runner.interrupt):
        try:
            yield _from_results(runner, results, options) if results else _from_store(runner, options)
        finally:
            runner.progress.stop()


def _from_results(runner: DuckRunner, results: Sequence[Result], options: ReportOptions) -> Stored:
    if not all(isinstance(result, Result) for result in results):
        raise OptionError("Give report the results of analyses. For stored results, use out=DIR or db=FILE.")
    tables = {
        f"{result.schema}.{name}": runner.from_arrow(name, pyarrow.table(rows))
        for result in results
        for name, rows in result.lazy_rows().items()
    }
    return Stored(runner, options, tables, [result.run for result in results])


def _from_store(runner: DuckRunner, options: ReportOptions) -> Stored:
    store = open_store(runner, options.out, options.db)
    if not store.runs:
        raise InputError(
            f"There is no record of any run in {store}. Store the results of an analysis there first."
        )
    runs = store.standing_runs()
    tables = {name: runner.existing(source) for name, source in store.sources.items()}
    made_from = (tracks_in(store) or {"digests": []})["digests"]
    if any(
        digest and not store.has_digest(name, digest, is_exact=False)
        for name, digest in zip(AIS.tables, made_from, strict=False)
    ):
        del tables[TRACKS]  # They lack what was loaded after the last analysis.
    stored = Stored(runner, options, tables, runs)
    stored.stale_commands = {stale.run.command for stale in stale_runs(store)}
    stored.stale_sentences = stale_sentences(store, is_exact=True)
    return stored
