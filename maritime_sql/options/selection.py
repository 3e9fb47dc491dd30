"""Options that narrow an AIS analysis to an area or to some ships."""

from collections.abc import Sequence
from dataclasses import dataclass

from maritime_sql.options.ais import AisOptions
from maritime_sql.options.base import FilePath, option


@dataclass(kw_only=True, eq=False, repr=False)
class SelectionOptions(AisOptions):
    within: FilePath | None = option(
        None, "Keep results that touch these polygons: GeoJSON, WKT, GeoParquet or another GIS file.", "FILE"
    )
    vessel: Sequence[str] = option(
        (),
        "Keep results that involve this ship: an MMSI, IMO number, name or watch list. Can be repeated.",
        "SHIP|FILE",
    )
    ship_type: Sequence[str] = option(
        (), "Keep results that involve a ship of this type, such as tanker. Can be repeated.", "TYPE"
    )
