"""AIS into `ais.positions`, `ais.vessels` and `ais.rejects`."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest.ais import read_ais, view_identities
from maritime_sql.ingest.loading import new_rows, stored_table
from maritime_sql.options.ais import LoadAisOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted


@public(LoadAisOptions)
def load_ais(runner: DuckRunner, source: object, options: LoadAisOptions) -> Findings:
    """Read AIS into canonical tables. `positions` and `rejects` hold the rows that this load adds.

    >>> import pyarrow, maritime_sql
    >>> rows = {"MMSI": [2190064], "time": ["2024-01-31T12:00+01:00"], "lon": ["11,5"], "lat": [56.7]}
    >>> maritime_sql.load_ais(pyarrow.table(rows)).positions.select("vessel_id, hour(ts), lon").fetchall()
    [('002190064', 11, 11.5)]
    """
    if source is None or (isinstance(source, list | tuple) and not source):
        raise InputError("There is no input. Name a file, a folder or a glob.")
    ais = read_ais(runner, source, options)
    positions = f"SELECT {ais.vessel_id} AS vessel_id, ts, lon, lat, sog, cog, heading FROM ais_positions"
    runner.view(Step("ingest/given_positions", positions))
    view_identities(runner, options, ais.vessel_id)
    runner.table(Step("ingest/given_sightings", "SELECT * FROM ais_sightings"))
    runner.alias("given_sightings", "ais_sightings")
    ships, first_ts, last_ts = runner.row("ingest/extent")
    tables: dict[str, str | None] = {
        "positions": "given_positions",
        "vessels": "vessels",
        "rejects": "raw_rejects",
    }
    summary = list(ais.summary)
    if first_ts:
        summary.append(
            f"{counted(ships, 'ship')}, from {first_ts:%Y-%m-%d %H:%M} to {last_ts:%Y-%m-%d %H:%M} UTC."
        )

    stored = None if options.replace else stored_table(runner, "ais.positions")
    if stored:
        period = f"SELECT * FROM {stored} WHERE ts BETWEEN {literal(first_ts)} AND {literal(last_ts)}"
        runner.view(Step("ingest/earlier_positions", period))
        added = ais.tally.kept
        if runner.count("earlier_positions"):
            added = runner.table("ingest/new_positions")
            tables["positions"] = "new_positions"
        summary.append(
            f"Added {counted(added, 'position')} to the {runner.count(stored):,} stored"
            + (f"; {ais.tally.kept - added:,} were there already." if added < ais.tally.kept else ".")
        )
        new_rows(runner, "raw_rejects", "ais.rejects", ["reason", "row_number", "row_text"], "new_rejects")
        tables["rejects"] = "new_rejects"
        if vessels := stored_table(runner, "ais.vessels"):
            earlier = f"SELECT vessel_id, name, imo, call_sign, ship_type, first_ts, last_ts FROM {vessels}"
            runner.append(Step("ingest/earlier_sightings", earlier), "given_sightings")
    runner.table("ingest/sorted_identities", "vessels")
    (reused,) = runner.row("ingest/reused_ids")
    if reused:
        summary.append(
            f"{counted(reused, 'id')} had more than one identity; vessels lists each with its dates."
        )
    previews = [Preview("First rejects", "ingest/first_rejects")]
    return Findings(
        "ais", tables, summary, previews, appended=() if options.replace else ("positions", "rejects")
    )
