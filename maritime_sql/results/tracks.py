"""`ais.tracks`, which shows users the fixes that the latest analysis of the loaded AIS kept."""

from collections.abc import Mapping

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.datasets import AIS
from maritime_sql.results.record import StoredTracks
from maritime_sql.results.store import Change, Store
from maritime_sql.results.stores import OfferedTracks, OfferedView, Stores, stores_of
from maritime_sql.results.views import STAGE
from maritime_sql.units import KNOT_M_PER_S

TRACKS = "ais.tracks"
_MANY_FIXES = 1_000_000
"""With fewer, the space that views would save is not worth their slower queries."""


def offer_tracks(runner: Runner, linked: Table, vessels: Table, cleaning: object) -> None:
    """The tables that cleaning made, with its config. They are stored only if the run read loaded AIS."""
    stores, view = (
        stores_of(runner),
        OfferedView({"linked": linked, "vessels": vessels}, {"knot_m_per_s": KNOT_M_PER_S}),
    )
    rows = runner.output(STAGE, "tracks", **view.tables, **view.values)
    stores.tracks, stores.views = OfferedTracks(rows, linked, vessels, repr(cleaning)), {TRACKS: view}


def offer_trip_views(runner: Runner, trip_blocks: Table, **values: object) -> None:
    """For a run that stores all of its trips: a database may keep their positions and ticks as views."""
    stores = stores_of(runner)
    if stores.tracks and stores.has_read_ais and stores.tracks.linked.count() >= _MANY_FIXES:
        tables = {"linked": stores.tracks.linked, "trip_blocks": trip_blocks}
        view = OfferedView(tables, values)
        stores.views |= dict.fromkeys(["trips.positions", "trips.resampled"], view)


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


def track_change(stores: Stores, store: Store) -> list[Change]:
    """What brings `ais.tracks` up to date in one store, if it holds the AIS. Call it only if they are due."""
    assert stores.tracks is not None
    stores.noted["tracks"] = StoredTracks(
        digests=ais_digests(stores.digests), cleaning=stores.tracks.cleaning
    )
    is_wanted = AIS.is_in(store) or TRACKS in store.sources
    return [Change(TRACKS, stores.tracks.rows, splice=stores.splices.get(TRACKS))] if is_wanted else []
