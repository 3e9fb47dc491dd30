"""Options that narrow an AIS analysis to an area or to some ships."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from maritime_sql.options.ais import AisOptions
from maritime_sql.options.base import FilePath, option


def as_vessel_terms(given: object) -> object:
    """Python callers may give an MMSI as a number."""
    terms = given if isinstance(given, list | tuple | set) else [given]
    return [str(term) if isinstance(term, Integral) else term for term in terms]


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

    @classmethod
    def from_given(cls, given: Mapping[str, Any]) -> Self:
        if given.get("vessel") is not None:
            given = {**given, "vessel": as_vessel_terms(given["vessel"])}
        return super().from_given(given)
