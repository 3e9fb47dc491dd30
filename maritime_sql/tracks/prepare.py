"""What every analysis of AIS starts from: cleaned tracks and ports, which a store computes only once."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.ingest.ais import AisInput, read_ais
from maritime_sql.options.cleaning import CleaningConfig, CleaningOptions
from maritime_sql.options.trips import ResamplingOptions
from maritime_sql.results.choices import remembered
from maritime_sql.results.datasets import PORTS
from maritime_sql.results.recent import with_earlier_stops
from maritime_sql.results.tracks import offer_tracks
from maritime_sql.tracks.cleaning import as_read, clean_positions, fixes_of, number_stations, sort_positions
from maritime_sql.tracks.interval import reporting_interval_s
from maritime_sql.tracks.ports import Ports, make_ports, world_ports
from maritime_sql.tracks.stops import find_stops

_GIS_ENDINGS = (".geojson", ".json", ".wkt", ".parquet", ".geoparquet", ".shp", ".gpkg", ".fgb", ".kml")


class Tracks(NamedTuple):
    fixes: Table
    """`track_no, fix_no, epoch_s, lon, lat, sog, cog, segment_s, segment_m, speed_kn`, by track and time."""
    vessels: Table
    """One row per track: `track_no, vessel_id, shared_id, name, imo, ship_type, station`."""
    rejects: Table
    ais: AisInput
    interval_s: int
    facts: dict[str, Any]
    segments: Table | None = None
    """The fixes with `last_lon` and `last_lat`, if this run has them at hand."""


def read_tracks(runner: DuckRunner, source: object, options: CleaningOptions, *, sort: bool = True) -> Tracks:
    """Read AIS and clean it. Without `sort`, the fixes are a view of the input as it is, with no segments."""
    ais = read_ais(runner, source, options)
    return tracks_of(runner, ais, options.cleaning) if sort else _unsorted(runner, ais)


def tracks_of(runner: DuckRunner, ais: AisInput, config: CleaningConfig) -> Tracks:
    # Neither of these is needed if the store has the tracks already.
    stations = cache(
        lambda: number_stations(runner, ais.vessels, ids_are_mmsi=ais.ids_are_mmsi, clean=config.is_on)
    )
    at_hand: dict[str, Table] = {}

    def sort() -> Table:
        return sort_positions(
            runner, ais.positions.distribute(), stations(), clean=config.is_on, is_lean=True
        )

    def measure() -> int:
        at_hand["sorted"] = sort()
        return reporting_interval_s(runner, at_hand["sorted"])

    def compute() -> dict[str, Table]:
        cleaned = clean_positions(
            runner,
            ais.positions,
            ais.tally.kept,
            stations(),
            at_hand.pop("sorted") if at_hand else sort(),
            config,
        )
        at_hand["segments"] = cleaned.segments
        tables = {"linked": cleaned.linked, "vessels": cleaned.vessels, "removed": cleaned.removed}
        return tables | runner.run("tracks/totals", "totals", **tables)

    interval_s = remembered(runner, "reporting_interval_s", measure)
    config = config.with_interval(interval_s)
    kept = runner.reuse("tracks", [ais.positions, ais.vessels], (config, ais.ids_are_mmsi), compute)
    counts = runner.run("tracks/totals", "removed_counts", "station_counts", **kept)
    facts = kept.totals.record() | {
        "interval_s": interval_s,
        "read": list(ais.summary),
        "removed": dict(counts.removed_counts.rows()),
        "stations": dict(counts.station_counts.rows()),
        "look_ahead_s": config.look_ahead_s if config.is_on else None,
    }
    rejects = runner.output("tracks/totals", "rejects", unread=ais.rejects, removed=kept.removed)
    fixes = fixes_of(runner, kept.linked)
    if config.is_on:
        offer_tracks(runner, kept.linked, kept.vessels, config)
    return Tracks(fixes, kept.vessels, rejects, ais, interval_s, facts, at_hand.get("segments"))


def _unsorted(runner: DuckRunner, ais: AisInput) -> Tracks:
    def compute() -> dict[str, Table]:
        return {"stations": number_stations(runner, ais.vessels, ids_are_mmsi=ais.ids_are_mmsi, clean=False)}

    stations = runner.reuse("stations", [ais.vessels], ais.ids_are_mmsi, compute).stations
    made = as_read(runner, ais.positions.distribute(), stations)
    removed = runner.output("tracks/totals", "none_removed")
    rejects = runner.output("tracks/totals", "rejects", unread=ais.rejects, removed=removed)
    return Tracks(made.unlinked_fixes, made.vessels, rejects, ais, 60, {"read": list(ais.summary)})


def list_ports(runner: DuckRunner, options: ResamplingOptions) -> tuple[Table, str]:
    """The listed ports as `(port, country, lon, lat)`, and which list it is."""
    if options.has_no_ports:
        return world_ports(runner, is_empty=True), "none"
    if options.ports and Path(options.ports).suffix.lower() in _GIS_ENDINGS:
        from maritime_sql.tracks.port_areas import holds_polygons, read_port_areas

        if holds_polygons(Path(options.ports)):
            return read_port_areas(runner, Path(options.ports)), "file"
    if options.ports:
        from maritime_sql.tracks.port_files import read_port_list

        return read_port_list(runner, options.ports), "file"
    if loaded := PORTS.read(runner):
        return loaded.ports, "loaded"
    return world_ports(runner), "World Port Index"


def read_ports(runner: DuckRunner, tracks: Tracks | None, options: ResamplingOptions) -> Ports:
    """The listed ports, and the harbours that the tracks reveal, as the options ask."""
    listed, port_list = list_ports(runner, options)
    stops = find_stops(runner, tracks) if tracks and options.finds_anchorages else None
    ports = make_ports(runner, listed, tracks and stops and with_earlier_stops(runner, stops, tracks.vessels))
    return ports._replace(stops=stops, facts=ports.facts | {"port_list": port_list})
