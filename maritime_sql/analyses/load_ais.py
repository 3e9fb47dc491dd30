"""AIS into `ais.positions`, `ais.vessels` and `ais.rejects`."""

from datetime import datetime
from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest.ais import AisRows, read_ais_rows
from maritime_sql.ingest.parts import is_absent
from maritime_sql.ingest.summary import LoadFacts, load_sentences
from maritime_sql.ingest.tally import first_rejects
from maritime_sql.options.ais import LoadAisOptions
from maritime_sql.results.datasets import AIS, changed_rows, new_rows, updated_rows
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_STAGE, _VESSELS_STAGE = "ingest/ais_load", "ingest/ais_vessels"
_OPTIONAL_COLUMNS = {
    "status": "status",
    "draught": "draught_m",
    "destination": "destination",
    "station_type": "station_type",
}
_FIX = ("vessel_id", "ts")


class _Merge(NamedTuple):
    """How the input's positions join those that are stored."""

    positions: Table
    """The rows to add, or after an update the whole table."""
    n_added: int
    n_differing: int = 0
    is_whole_table: bool = False


@public(LoadAisOptions)
def load_ais(runner: DuckRunner, source: object, options: LoadAisOptions) -> Findings:
    """Read AIS into canonical tables. `positions` and `rejects` hold the rows that this load adds.

    >>> import pyarrow, maritime_sql
    >>> rows = {"MMSI": [2190064], "time": ["2024-01-31T12:00+01:00"], "lon": ["11,5"], "lat": [56.7]}
    >>> maritime_sql.load_ais(pyarrow.table(rows)).positions.select("vessel_id, hour(ts), lon").fetchall()
    [('002190064', 11, 11.5)]
    """
    if is_absent(source):
        raise InputError("There is no input. Name a file, a folder or a glob.")
    rows = read_ais_rows(runner, source, options, is_load=True)
    ais, earlier = rows.input, AIS.earlier(runner)
    given, n_given = _given(runner, rows)
    rejects = (
        runner.output(_STAGE, "distinct_rejects", rejects=ais.rejects) if rows.n_files > 1 else ais.rejects
    )
    merge, hulls, first_ts = _Merge(given, n_given), None, ais.facts["first_ts"]
    if earlier:
        merge, hulls = (
            _merged(runner, rows, given, n_given, earlier.positions, is_update=options.update),
            earlier.vessels,
        )
        if merge.n_added < n_given and not merge.is_whole_table:
            (first_added,) = runner.output(_STAGE, "first_time", given=merge.positions).row()
            first_ts = first_added and first_added.isoformat(" ")
        if options.update:
            hulls = runner.output(_STAGE, "untouched_hulls", stored_hulls=hulls, sightings=rows.sightings)
        if "rejects" in earlier:
            rejects = new_rows(runner, rejects, earlier.rejects, ["reason", "row_number", "row_text"])
    vessels = runner.output(_VESSELS_STAGE, "hulls", sightings=rows.sightings, earlier=hulls).materialize()
    totals = runner.output(_VESSELS_STAGE, "totals", hulls=vessels).record()
    facts = LoadFacts(
        repeated=ais.tally.kept - n_given,
        stored=earlier.positions.count() if earlier else None,
        given=n_given,
        added=merge.n_added,
        differing=merge.n_differing,
        is_update=options.update,
        first_added_ts=first_ts,
        reused_ids=totals["n_reused_ids"],
        invalid_imos=totals["n_invalid_imos"],
    )
    return Findings(
        "ais",
        {"positions": merge.positions, "vessels": vessels, "rejects": rejects},
        [*ais.summary, *load_sentences(facts)],
        [Preview("First rejects", first_rejects(runner, ais.rejects))],
        appended=("rejects",) if merge.is_whole_table else ("positions", "rejects"),
        facts={**ais.facts, **facts},
        conclusion=ais.tally.sentence(),
    )


def _given(runner: DuckRunner, rows: AisRows) -> tuple[Table, int]:
    """The input's positions and their number. One that several files have is taken from the first."""
    repeats = None
    if (
        rows.n_files > 1
        and (overlaps := runner.output(_STAGE, "shared_periods", kept=rows.traced_kept)).count()
    ):
        repeats = runner.output(_STAGE, "repeats", kept=rows.traced_kept, shared_periods=overlaps)
    has_repeats = bool(repeats and repeats.count())
    given = runner.output(
        _STAGE,
        "given",
        kept=rows.traced_kept if has_repeats else rows.kept,
        repeats=repeats,
        has_repeats=has_repeats,
        lacking=[column for field, column in _OPTIONAL_COLUMNS.items() if field not in rows.fields],
        **rows.ids,
    )
    return given, given.count() if has_repeats else rows.input.tally.kept


def _merged(
    runner: DuckRunner, rows: AisRows, given: Table, n_given: int, stored: Table, *, is_update: bool
) -> _Merge:
    first, last = (
        ts and datetime.fromisoformat(ts)
        for ts in (rows.input.facts["first_ts"], rows.input.facts["last_ts"])
    )
    stored_then = runner.output(_STAGE, "stored_then", stored=stored, first_ts=first, last_ts=last)
    if not stored_then.count():
        return _Merge(given, n_given)
    n_differing = changed_rows(runner, given, stored_then, _FIX).count()
    if is_update:
        n_added = new_rows(runner, given, stored_then, _FIX).count()
        return _Merge(updated_rows(runner, given, stored, _FIX), n_added, n_differing, is_whole_table=True)
    added = new_rows(runner, given, stored_then, [*_FIX, "lon", "lat"])
    return _Merge(added, added.count(), n_differing)
