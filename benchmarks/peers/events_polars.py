"""Gaps and loitering with Polars: `events_polars.py AIS.parquet OUT_FOLDER SHORE_M LAND_CELLS.parquet`

It does not clean the tracks, and does not judge which gaps are leads.
"""

import sys
from pathlib import Path

import polars as pl

RADIUS_M = 6_371_008.8
source, folder, shore_m, land_cells = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), sys.argv[4]


def far_from_shore(places):
    import numpy
    import shapely

    lon, lat = places["lon"].to_numpy(), places["lat"].to_numpy()
    reach = numpy.degrees(shore_m / RADIUS_M)
    wide = reach / numpy.cos(numpy.radians(numpy.abs(lat) + reach))
    strips = pl.scan_parquet(land_cells).select(
        west=pl.col("first_column") / 200 - 180,
        south=pl.col("cell_row") / 200 - 90,
        east=(pl.col("first_column") + pl.col("n_columns")) / 200 - 180,
        north=(pl.col("cell_row") + 1) / 200 - 90,
    )
    strips = strips.filter(
        pl.col("south").is_between(lat.min() - 1, lat.max() + 1),
        pl.col("east") > lon.min() - 1,
        pl.col("west") < lon.max() + 1,
    )
    edges = strips.collect().to_numpy().T
    reaches = shapely.box(lon - wide, lat - reach, lon + wide, lat + reach)
    place, strip = shapely.STRtree(shapely.box(*edges)).query(reaches)
    west, south, east, north = edges[:, strip]
    across = (
        numpy.maximum(west - lon[place], lon[place] - east).clip(0) * numpy.cos(numpy.radians(lat))[place]
    )
    up = numpy.maximum(south - lat[place], lat[place] - north).clip(0)
    is_near = (numpy.radians(numpy.hypot(across, up)) * RADIUS_M).round() < shore_m
    return places.filter(~numpy.isin(numpy.arange(len(places)), place[is_near]))


lon, lat = pl.col("lon").radians(), pl.col("lat").radians()
haversine = (lat.diff() / 2).sin() ** 2 + lat.cos() * lat.shift().cos() * (lon.diff() / 2).sin() ** 2
is_same_ship = pl.col("vessel_id") == pl.col("vessel_id").shift()
implied_kn = pl.col("metres") * 3600 / 1852 / pl.col("seconds")
fixes = (
    pl.scan_parquet(source)
    .select("vessel_id", "ts", "lon", "lat", "sog")
    .sort("vessel_id", "ts")
    .with_columns(
        start_ts=pl.col("ts").shift(),
        seconds=pl.when(is_same_ship).then(pl.col("ts").diff().dt.total_seconds()),
        metres=2 * RADIUS_M * haversine.sqrt().arcsin(),
    )
    .with_columns(knots=pl.when(pl.col("seconds") < 60).then("sog").otherwise(implied_kn))
    .with_columns(is_slow=((pl.col("seconds") <= 3600) & (pl.col("knots") < 2)).fill_null(False))
    .collect()
)
folder.mkdir(exist_ok=True)
gaps = fixes.filter(pl.col("seconds") >= 12 * 3600).select("vessel_id", "start_ts", "metres", end_ts="ts")
gaps.write_parquet(folder / "gaps.parquet")
stretches = (
    fixes.lazy()
    .with_row_index("row")
    .with_columns(stretch=pl.col("is_slow").rle_id())
    .filter("is_slow")
    .group_by("stretch")
    .agg(
        pl.first("vessel_id", "start_ts"),
        end_ts=pl.last("ts"),
        middle=(pl.first("row") - 1 + pl.last("row")) // 2,
    )
    .filter(pl.col("end_ts") - pl.col("start_ts") >= pl.duration(hours=2))
    .collect()
)
stretches = stretches.hstack(fixes.select("lon", "lat")[stretches["middle"]])
(far_from_shore(stretches) if shore_m else stretches).write_parquet(folder / "loitering.parquet")
