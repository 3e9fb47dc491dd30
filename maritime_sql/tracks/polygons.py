"""Turns geometries as people draw them into valid polygons on a flat map of longitude and latitude."""

from typing import Any, NamedTuple

import numpy
import shapely

from maritime_sql.errors import InputError
from maritime_sql.tracks.area_files import read_geometries


class Areas(NamedTuple):
    names: list[str]
    """An area's number is its position here, from 0."""
    parts: Any
    """An array of shapely polygons. One that crosses 180 degrees is there twice, once for each side."""
    area_of_part: Any
    repaired: list[str]
    """The areas whose outline crossed itself."""
    skipped: int
    """Features that are not polygons."""


def read_areas(source: str) -> Areas:
    """The polygons of a file. Edges are straight in degrees, and take the shorter way around the globe."""
    names: list[str] = []
    parts: list[Any] = []
    area_of_part: list[int] = []
    repaired: list[str] = []
    given_names, geometries = read_geometries(source)
    for number, (name, geometry) in enumerate(zip(given_names, geometries, strict=True), start=1):
        name = name or f"zone {number}"
        polygons = [_unwrapped(polygon) for polygon in _polygons_in(_in_range(geometry, source))]
        if not shapely.is_valid(polygons).all():
            repaired.append(name)
            polygons = _polygons_in(shapely.make_valid(polygons, method="structure"))
            if not polygons:
                raise InputError(f"The polygon {name!r} in {source[:80]} has no area. Draw it again.")
        if polygons:
            copies = [copy for polygon in polygons for copy in _on_each_side(polygon)]
            parts += copies
            area_of_part += [len(names)] * len(copies)
            names.append(name)
    if not names:
        kinds = sorted({geometry.geom_type for geometry in geometries if geometry is not None})
        raise InputError(
            f"{source[:80]} holds no polygon" + (f", only {', '.join(kinds)}." if kinds else ".")
        )
    return Areas(names, numpy.array(parts), numpy.array(area_of_part), repaired, len(geometries) - len(names))


def _in_range(geometry: Any, source: str) -> Any:
    west, south, east, north = numpy.abs(shapely.bounds(geometry))
    if max(west, east) > 360 or max(south, north) > 180:
        raise InputError(
            f"The coordinates in {source[:80]} are not degrees: one is {max(west, south, east, north):,.0f}. "
            "The file seems to be projected and does not say how. Save it in WGS 84 (EPSG:4326)."
        )
    if max(south, north) > 90:
        raise InputError(
            f"A latitude in {source[:80]} is beyond 90 degrees. Write each point with its longitude first."
        )
    return geometry


def _polygons_in(geometry: Any) -> list[Any]:
    polygons = []
    for part in shapely.get_parts(geometry):
        if part.geom_type == "Polygon" and not part.is_empty:
            polygons.append(part)
        elif part.geom_type in ("MultiPolygon", "GeometryCollection"):
            polygons += _polygons_in(part)
    return polygons


def _unwrapped(polygon: Any) -> Any:
    """Where a ring jumps from 180 to -180, let its longitudes run on past 180."""
    shell, *holes = map(_unwrapped_ring, shapely.get_rings(polygon))
    middle = (shell[:, 0].min() + shell[:, 0].max()) / 2
    for hole in holes:
        hole[:, 0] += 360 * round((middle - hole[:, 0].mean()) / 360)
    return shapely.Polygon(shell, holes)


def _unwrapped_ring(ring: Any) -> Any:
    points = shapely.get_coordinates(ring)
    jumps = numpy.diff(points[:, 0])
    is_long = numpy.abs(jumps) > 180
    # A band around the whole globe is drawn with edges from -180 to 180.
    if not is_long.any() or ((numpy.abs(jumps[is_long]) == 360).all() and ring.is_simple):
        return points
    points[1:, 0] -= 360 * numpy.cumsum(numpy.sign(jumps) * is_long)
    if abs(points[-1, 0] - points[0, 0]) < 180:
        return points
    pole = numpy.copysign(90, points[:, 1].mean())  # The ring goes around a pole.
    return numpy.vstack([points, [(points[-1, 0], pole), (points[0, 0], pole), points[0]]])


def _on_each_side(polygon: Any) -> list[Any]:
    west, _, east, _ = polygon.bounds
    shifts = [shift for shift in (-360, 0, 360) if west + shift <= 180 and east + shift >= -180]
    return [shapely.transform(polygon, lambda points, shift=shift: points + (shift, 0)) for shift in shifts]  # noqa: RUF005
