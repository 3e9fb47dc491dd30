"""Cleaning and a split at gaps, as MovingPandas does them.

usage: trips_movingpandas.py AIS.parquet OUT.csv
"""

import sys
import warnings
from datetime import timedelta

import pandas

warnings.simplefilter("ignore")
import movingpandas  # noqa: E402

fixes = pandas.read_parquet(sys.argv[1])
tracks = movingpandas.TrajectoryCollection(fixes, "mmsi", t="ts", x="lon", y="lat", crs="EPSG:4326")
cleaned = movingpandas.OutlierCleaner(tracks).clean(v_max=50, units=("nm", "h"))
trips = movingpandas.ObservationGapSplitter(cleaned).split(gap=timedelta(hours=12))
rows = [
    (str(trip.id).partition("_")[0], trip.get_start_time(), trip.get_end_time(), trip.size())
    for trip in trips
    if trip.size() >= 3
]
pandas.DataFrame(rows, columns=["vessel_id", "start_ts", "end_ts", "n_positions"]).to_csv(
    sys.argv[2], index=False
)
