"""`ais.tracks`, which shows users the fixes that the latest analysis of the loaded AIS kept.

In a database it is a view of the cache's cleaned tracks, so that the fixes are not stored a third time.
"""

from collections.abc import Mapping

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.stages import load_stage
from maritime_sql.engine.steps import identifier, literal, without_comments
from maritime_sql.engine.tables import Table
from maritime_sql.results.database import PRIVATE_SCHEMA, DatabaseStore, private_table
from maritime_sql.results.datasets import AIS
from maritime_sql.results.record import StoredTracks
from maritime_sql.results.store import Change, Splice, Store
from maritime_sql.results.stores import OfferedTracks, Stores, stores_of
from maritime_sql.units import KNOT_M_PER_S

TRACKS = "ais.tracks"
_STAGE = "results/tracks"
_CUTS, _RECENT = f"{PRIVATE_SCHEMA}.track_cuts", f"{PRIVATE_SCHEMA}.recent_tracks"


def offer_tracks(runner: Runner, linked: Table, vessels: Table, cleaning: object) -> None:
    """The tables that cleaning made, with its config. They are stored only if the run read loaded AIS."""
    rows = runner.output(_STAGE, "tracks", linked=linked, vessels=vessels, knot_m_per_s=KNOT_M_PER_S)
    stores_of(runner).tracks = OfferedTracks(rows, linked, vessels, repr(cleaning))


def tracks_in(store: Store) -> StoredTracks | None:
    writer = store.last_writers().get(TRACKS) if TRACKS in store.sources else None
    return writer.provenance.get("tracks") if writer else None


def ais_digests(digests: Mapping[str, str | None]) -> list[str | None]:
    return [digests.get(name) for name in AIS.tables]


def are_tracks_due(stores: Stores) -> bool:
    """Whether the run has cleaned fixes that its store lacks. A table of the user's keeps the name."""
    store, offered = stores.read_from, stores.tracks
    if not (store and offered and store in stores.destinations and stores.has_read_ais):
        return False
    if TRACKS in store.sources and not store.is_marked(TRACKS):
        return False
    stored = tracks_in(store)
    return not stored or (stored["digests"], stored["cleaning"]) != (
        ais_digests(stores.digests),
        offered.cleaning,
    )


def track_changes(stores: Stores, store: Store) -> list[Change]:
    """What brings `ais.tracks` up to date in one store. Call it only if they are due."""
    offered, splice = stores.tracks, stores.splices.get(TRACKS)
    assert offered is not None
    record = stores.noted.setdefault(
        "tracks", StoredTracks(digests=ais_digests(stores.digests), cleaning=offered.cleaning, tables={})
    )
    if not isinstance(store, DatabaseStore):
        return [Change(TRACKS, offered.rows)] if AIS.is_in(store) or TRACKS in store.sources else []
    stored = tracks_in(store)
    if splice and stored:
        record["tables"] = stored["tables"] | {"cuts": _CUTS, "recent": _RECENT}
        changes = _spliced(store, splice, is_first="cuts" not in stored["tables"])
    else:
        given = {"linked": offered.linked, "vessels": offered.vessels}
        # The cache uses the same names, and so the same tables.
        record["tables"] = {
            name: private_table(name, rows.fingerprint or stores.run_id) for name, rows in given.items()
        }
        changes = [
            Change(table, given[name])
            for name, table in record["tables"].items()
            if table not in store.relations
        ]
    return [*changes, Change(TRACKS, offered.rows, definition=_definition(record["tables"]))]


def _spliced(store: DatabaseStore, splice: Splice, *, is_first: bool) -> list[Change]:
    """A refresh leaves the cleaned tracks as they are. It notes where each is cut, and adds what follows."""
    runner = store.runner
    earlier = "" if is_first else f"UNION ALL BY NAME SELECT * FROM {store.sql_name(_CUTS)}"
    merged = (
        f"SELECT vessel_id, min(cut_ts) AS cut_ts FROM (SELECT * FROM {{cuts}} {earlier}) GROUP BY vessel_id"
    )
    cuts = runner.query("track_cuts", merged, portable=False, cuts=splice.marks).materialize()
    return [Change(_CUTS, cuts), Change(_RECENT, splice.added, splice=None if is_first else splice)]


def _definition(tables: Mapping[str, str]) -> str:
    names = {name: ".".join(map(identifier, table.split(".", 1))) for name, table in tables.items()}
    step = load_stage(_STAGE).steps[0].step.with_tables(names)
    query = without_comments(step.with_parameters_as(lambda _: literal(KNOT_M_PER_S))).strip()
    if "cuts" not in names:
        return query
    return (
        f"SELECT stored.* FROM ({query}) AS stored LEFT JOIN {names['cuts']} AS cuts USING (vessel_id)\n"
        f"WHERE cuts.cut_ts IS NULL OR stored.ts < cuts.cut_ts\nUNION ALL\nSELECT * FROM {names['recent']}"
    )
