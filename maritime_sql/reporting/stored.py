"""The results that a page is made from."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

import pyarrow

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.errors import OptionError
from maritime_sql.options.report import ReportOptions
from maritime_sql.reporting.parts import Row
from maritime_sql.results.opening import open_results
from maritime_sql.tracks.ports import WORLD_PORT_INDEX


class Run(NamedTuple):
    command: str
    finished: datetime
    parameters: dict[str, Any]
    files: list[str]
    """The names of its input files, without their folders: the page may go to a client."""
    summary: list[str]
    version: str

    @property
    def is_synthetic(self) -> bool:
        return any(re.search(r"(?<![a-z])synthetic", name.lower()) for name in self.files)


class Stored:
    def __init__(self, runner: DuckRunner, options: ReportOptions) -> None:
        self.runner = runner
        self.options = options
        self.tables = open_results(runner, options.out, options.db)
        self.positions = self.first_of("ais.positions", "trips.positions")
        """The table behind the view `stored_positions`."""
        if self.positions:
            self.alias(self.positions, "stored_positions")
        self.runs = [_run(row) for row in self.rows("report/runs")] if "runs" in self.tables else []
        """The runs whose results stand: every load, and the last of each analysis."""

    def has(self, *tables: str) -> bool:
        return self.tables.issuperset(tables)

    def first_of(self, *tables: str) -> str | None:
        return next((table for table in tables if self.has(table) and self.count(table)), None)

    def count(self, table: str) -> int:
        return self.runner.count(_quoted(table))

    def columns(self, table: str) -> dict[str, str]:
        return self.runner.columns(_quoted(table))

    def alias(self, table: str, name: str) -> None:
        self.runner.alias(_quoted(table), name)

    def rows(self, step: Step | str, /, **values: object) -> list[Row]:
        found: list[Row] = self.runner.arrow(step, **values).to_pylist()
        return found

    def all_of(self, table: str) -> list[Row]:
        """A table that is small by nature."""
        return self.rows(Step(f"report/{table}", f"SELECT * FROM {_quoted(table)}"))

    def top(self, table: str, order: str, most: int | None = None) -> list[Row]:
        """The first rows in an order that has no ties; as many as a table of the page holds by default."""
        query = f"SELECT * FROM {_quoted(table)} ORDER BY {order} LIMIT $most"
        return self.rows(Step(f"report/top of {table}", query), most=most or self.options.top)

    def picked(self, table: str, key: str, ids: Sequence[str], flag: str) -> list[Row]:
        """The rows that the user named with an option, in the user's order."""
        wanted = list(dict.fromkeys(map(int, ids)))
        step = Step(
            f"report/picked of {table}", f"SELECT * FROM {_quoted(table)} WHERE list_contains($ids, {key})"
        )
        found = {row[key]: row for row in self.rows(step, ids=wanted)} if wanted and self.has(table) else {}
        for missing in sorted(set(wanted) - found.keys()):
            raise OptionError(f"{flag}: {table} has no {key} {missing}.")
        return [found[each] for each in wanted]

    def parameters(self, command: str) -> dict[str, Any]:
        return next((run.parameters for run in reversed(self.runs) if run.command == command), {})

    def summary(self, command: str) -> list[str]:
        return [line for run in self.runs if run.command == command for line in run.summary]

    def conclusion(self, command: str, opening: str) -> str:
        """A run's summary from the sentence that opens so. It explains an empty result."""
        summary = self.summary(command)
        start = next((at for at, line in enumerate(summary) if line.startswith(opening)), len(summary) - 1)
        return " ".join(summary[start:])

    def ship(self, vessel_id: str) -> str:
        """A ship's id, after its name where that is known."""
        name = self._ship_names.get(vessel_id)
        return f"{name} ({vessel_id})" if name else vessel_id

    @cached_property
    def ports(self) -> pyarrow.Table:
        """For maps: what `load ports` stored, else the World Port Index."""
        if self.has("ports.ports"):
            return self.runner.arrow("report/own_ports")
        return self.runner.arrow("trips/world_ports", path=str(WORLD_PORT_INDEX))

    @cached_property
    def _ship_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for table in filter(self.has, ("ais.vessels", "trips.vessels", "cooccur.ships")):
            self.alias(table, "listed_vessels")
            names.update(self.runner.rows("report/ship_names"))
        return names


def _quoted(table: str) -> str:
    return ".".join(map(identifier, table.split(".", 1)))


def _run(row: Row) -> Run:
    paths = [str(each["path"]) for each in json.loads(row["inputs"]) if each.get("path")]
    return Run(
        row["command"],
        row["finished_ts"],
        json.loads(row["parameters"]),
        [PurePath(path).name for path in paths],
        _without_folders(row["summary"], paths).splitlines(),
        row["version"],
    )


def _without_folders(text: str, paths: list[str]) -> str:
    for path in paths:
        text = text.replace(path, PurePath(path).name)
    return text
