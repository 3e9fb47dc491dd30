"""Zone visits by a GeoPandas spatial join: `zones_geopandas.py AIS.parquet ZONES OUT.parquet`"""

import sys

import geopandas
import pandas

fixes = pandas.read_parquet(sys.argv[1], columns=["vessel_id", "ts", "lon", "lat"])
fixes = fixes.sort_values(["vessel_id", "ts"], ignore_index=True)
points = geopandas.GeoDataFrame(fixes, geometry=geopandas.points_from_xy(fixes.lon, fixes.lat), crs=4326)
zones = geopandas.read_file(sys.argv[2])
# With the zones on the left, GeoPandas prepares each polygon once, which is much the faster way round.
inside = zones.sjoin(points, predicate="intersects")[["name", "vessel_id", "ts", "index_right"]]
inside = inside.sort_values(["name", "index_right"], ignore_index=True)
is_entry = (
    (inside.name != inside.name.shift())
    | (inside.vessel_id != inside.vessel_id.shift())
    | (inside.index_right.diff() != 1)
    | (inside.ts.diff() >= pandas.Timedelta(hours=12))
)
inside.groupby(is_entry.cumsum()).agg(
    zone=("name", "first"), vessel_id=("vessel_id", "first"), start_ts=("ts", "first"), end_ts=("ts", "last")
).to_parquet(sys.argv[3])
