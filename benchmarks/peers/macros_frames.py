"""What an analyst would write in place of the macros: `python macros_frames.py JOB POSITIONS OUT`."""

import sys

import polars as pl


def instances(positions, out):
    def cell(column, offset_deg, size_e7):
        return ((pl.col(column) * 1e7).round().cast(pl.Int64) + offset_deg * 10**7) // size_e7

    keys = {
        "slot_ts": pl.col("ts").dt.truncate("1h"),
        "x": cell("lon", 180, 26_000),
        "y": cell("lat", 90, 34_000),
    }
    positions.group_by(**keys).agg(ships=pl.col("vessel_id").unique().sort()).sink_parquet(out)


def nearby(positions, out):
    lon, lat = pl.col("lon").radians(), pl.col("lat").radians()
    place_lon, place_lat = pl.lit(-74.0445).radians(), pl.lit(40.6892).radians()
    haversine = ((lat - place_lat) / 2).sin() ** 2 + lat.cos() * place_lat.cos() * (
        (lon - place_lon) / 2
    ).sin() ** 2
    close = positions.filter(2 * 6_371_008.8 * haversine.sqrt().arcsin() < 2000)
    close.group_by("vessel_id").agg(positions=pl.len().cast(pl.Int64)).sink_parquet(out)


def lines(positions, out):
    import geopandas
    import shapely

    fixes = positions.sort("trip_id", "ts").collect()
    trip_no = fixes["trip_id"].rank("dense") - 1
    tracks = shapely.linestrings(fixes["lon"], fixes["lat"], indices=trip_no)
    trip_ids = fixes["trip_id"].unique().sort().to_numpy()
    geopandas.GeoDataFrame({"trip_id": trip_ids}, geometry=tracks, crs="OGC:CRS84").to_parquet(out)


job, source, target = sys.argv[1:]
{"instances": instances, "nearby": nearby, "lines": lines}[job](pl.scan_parquet(source), target)
