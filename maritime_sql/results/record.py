"""The record that each run adds to `runs`."""

import json
import os
from datetime import UTC, datetime

from maritime_sql import __version__
from maritime_sql.engine.runner import Runner
from maritime_sql.results.result import Findings

FORMAT_VERSION = 1
"""Raise this, and add a migration, when a stored table changes so that older files no longer fit."""


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def new_run_id(started: datetime) -> str:
    return f"{started:%Y%m%dT%H%M%S}-{os.urandom(4).hex()}"


def record_run(runner: Runner, findings: Findings, command: str, run_id: str, started: datetime) -> None:
    """Make the one-row table `this_run`."""
    runner.table(
        "results/this_run",
        run_id=run_id,
        command=command,
        schema_name=findings.schema,
        table_names=json.dumps(sorted(table for table, name in findings.tables.items() if name)),
        started_ts=started,
        finished_ts=utc_now(),
        parameters=json.dumps(runner.options.as_record() | findings.chosen, default=str),
        inputs=json.dumps(runner.inputs, default=str),
        summary="\n".join(findings.summary),
        version=__version__,
        format_version=FORMAT_VERSION,
    )
