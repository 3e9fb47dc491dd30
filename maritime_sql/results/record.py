"""The record that each run adds to the table `runs`."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, NamedTuple, Self, TypedDict

from maritime_sql.engine.steps import literal
from maritime_sql.results.caveats import Caveat

FORMAT_VERSION = 1
"""Raise this, and add a migration, when a stored table changes so that older files no longer fit."""

RUNS = "main.runs"

_JSON_COLUMNS = ("table_names", "parameters", "inputs", "facts", "caveats", "provenance")


class Files(TypedDict):
    """The files that a run read."""

    paths: list[str]
    """Absolute paths and globs, with those that options such as `--ports` name."""
    stores: list[str]
    """The stores that it wrote to, which may lie among them."""
    digest: str | None
    """Of their names, sizes and times."""


class StoredTracks(TypedDict):
    """What `ais.tracks` was made from."""

    digests: list[str | None]
    cleaning: str


class StoredView(TypedDict):
    tables: dict[str, str]
    """The private tables that it reads."""
    query: str
    """Its rows before any refresh changed some."""


class AddedRows(TypedDict):
    digest: str
    first_ts: str


class Provenance(TypedDict, total=False):
    """What it takes to tell whether a run is stale, and to repeat it. Runs of version 0.1 have none."""

    options: dict[str, Any]
    """The options of the analysis, with absolute paths."""
    source: list[str] | None
    """The absolute paths or globs that it was given. None if the run cannot be repeated."""
    files: Files
    store: str | None
    """The store whose loaded data it read, if that is not the one that it wrote to."""
    digests: dict[str, str | None]
    """The digest of each stored table that it read. None for one that it looked for in vain."""
    choices: dict[str, Any]
    """Settings that it took from the loaded AIS, and that later runs keep."""
    columns: dict[str, list[str]]
    """The columns of each `schema.table` that it wrote. Any other is the user's."""
    tracks: StoredTracks
    views: dict[str, StoredView]
    added_positions: AddedRows
    """What a load added to those that were stored."""
    updated_from_ts: str
    """For a refresh that read only recent fixes: the time of the first new one."""
    why_in_full: str
    """For a refresh that tried to, but had to read them all: the reason, as a clause."""


class Run(NamedTuple):
    """A row of `runs`, with its JSON parsed."""

    run_id: str
    command: str
    schema: str
    table_names: list[str]
    started_ts: datetime
    finished_ts: datetime
    parameters: dict[str, Any]
    inputs: list[dict[str, Any]]
    summary: list[str]
    version: str
    format_version: int
    facts: dict[str, Any]
    conclusion: str
    caveats: list[Caveat]
    provenance: Provenance

    @property
    def is_load(self) -> bool:
        return self.command.startswith("load ")

    @property
    def tables(self) -> list[str]:
        """Each table that it wrote, as `schema.table`."""
        own = [f"{self.schema}.{table}" for table in self.table_names]
        return list(dict.fromkeys([*own, *self.provenance.get("columns", ())]))

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        parsed = {name: json.loads(row[name]) for name in _JSON_COLUMNS if row.get(name)}
        absent = {"facts": {}, "provenance": {}, "caveats": _caveats_of_version_0_1(parsed.get("inputs", []))}
        texts = {"summary": row["summary"].splitlines(), "conclusion": row.get("conclusion") or ""}
        values = {**row, **absent, **parsed, **texts, "schema": row["schema_name"]}
        return cls(**{name: values[name] for name in cls._fields})

    def as_query(self) -> str:
        """Its row. Lists and settings are JSON text, which every BI tool can read."""
        values = self._asdict() | {"summary": "\n".join(self.summary)}
        values |= {name: json.dumps(values[name], default=str) for name in _JSON_COLUMNS}
        columns = {name: _sql_value(value) for name, value in values.items()}
        columns["format_version"] = f"CAST({self.format_version} AS BIGINT)"
        return "SELECT " + ",\n    ".join(
            f"{sql} AS {'schema_name' if name == 'schema' else name}" for name, sql in columns.items()
        )


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def new_run_id(started: datetime) -> str:
    return f"{started:%Y%m%dT%H%M%S}-{os.urandom(4).hex()}"


def _sql_value(value: object) -> str:
    """A summary may quote a damaged row, or a file name that is not Unicode."""
    return literal(value).replace("\0", " ").encode(errors="replace").decode()


def _caveats_of_version_0_1(inputs: list[dict[str, Any]]) -> list[Caveat]:
    """That version stored no caveats, but its demo must stay marked."""
    samples = {"psc_synthetic.csv", "accidents_synthetic.csv"}
    return ["synthetic"] if any(PurePath(each.get("path", "")).name in samples for each in inputs) else []
