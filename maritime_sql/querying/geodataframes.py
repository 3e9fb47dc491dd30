"""A result's lines or places as a GeoPandas GeoDataFrame."""

from typing import TYPE_CHECKING

from maritime_sql.errors import InputError, OptionError
from maritime_sql.querying.exporting import geometry_of
from maritime_sql.results.result import Result

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

_MAIN_ROWS = {
    "ais": "positions",
    "ports": "ports",
    "trips": "trip_lines",
    "clusters": "group_lines",
    "cooccur": "itemsets",
    "encounters": "encounters",
    "events": "gaps",
    "vessel": "timeline",
}


def geodataframe_of(result: Result, table: str | None) -> "GeoDataFrame":
    try:
        import geopandas
    except ImportError:
        raise OptionError("A GeoDataFrame needs GeoPandas. Install it with: pip install geopandas") from None
    if not (table := table or _MAIN_ROWS.get(result.schema)):
        raise InputError(f"The result of {result.run.command} has no places.")
    rows = result.sql(f"FROM {table}" if table.isidentifier() else table)
    columns = dict(zip(rows.columns, map(str, rows.types), strict=True))
    name, geometry = next(iter(geometry_of(columns, is_required=True).items()))
    shapes = rows.select(f"st_aswkb({geometry})").to_arrow_table()[0].to_pylist()
    frame = rows.df().drop(columns=name, errors="ignore")
    return geopandas.GeoDataFrame(frame, geometry=geopandas.GeoSeries.from_wkb(shapes), crs="EPSG:4326")
