"""Options of `vessel`."""

from dataclasses import dataclass

from maritime_sql.options.ais import parse_time
from maritime_sql.options.base import FilePath, option, within
from maritime_sql.options.run import RunOptions


@dataclass(kw_only=True, eq=False, repr=False)
class VesselOptions(RunOptions):
    """Print all that a store knows about a ship: its identities, timeline, partners and inspections.

    SHIP is an MMSI, an IMO number, a name, or a file that lists them. The store is only read, so the
    timeline holds what earlier runs have stored there.
    """

    EXAMPLE = "vessel 338203434 --db maritime.duckdb"
    UNUSED = frozenset({"synthetic", "cache"})

    out: FilePath | None = option(None, "Read the store in this folder.", "DIR")
    db: FilePath | None = option(None, "Read the store in this DuckDB file.", "FILE")
    start: str | None = option(None, "Begin the timeline at this time, in UTC.", "TIME", parse_time)
    end: str | None = option(None, "End the timeline before this time, in UTC.", "TIME", parse_time)
    top: int = option(40, "Print at most this many rows of each table.", "N", within(1))
