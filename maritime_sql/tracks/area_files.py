"""Reads named geometries from GeoJSON, WKT, GeoParquet and other GIS files, in degrees."""

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import shapely

from maritime_sql.errors import InputError

_WKT = re.compile(
    r"(?:SRID=(\d+);)?\s*((?:MULTI)?(?:POLYGON|POINT|LINESTRING)|GEOMETRYCOLLECTION)\s*[ZM]*\s*\(",
    re.IGNORECASE,
)
_DEGREES = re.compile(r"(EPSG:+4326|CRS:?84)$", re.IGNORECASE)
_NAME_FIELDS = ("name", "zone", "port", "title", "label", "area", "id")
_GIS_EXTRA = "Install this package with its extra: pip install '.[gis]'."


class Feature(NamedTuple):
    geometry: Any
    """A shapely geometry, or None."""
    properties: Mapping[str, object]


class Layer(NamedTuple):
    features: list[Feature]
    crs: str | None
    """The coordinate system, if the file names one."""


def read_geometries(source: str) -> tuple[list[str | None], list[Any]]:
    """The name and the geometry of each feature in a file, or in WKT that was typed in place of a file."""
    try:
        layer = _wkt(source) if _WKT.match(source) else _file(Path(source))
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise InputError(f"{source} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, KeyError, TypeError, AttributeError, shapely.errors.ShapelyError) as error:
        raise InputError(f"Cannot read the polygons in {source[:80]}: {error}.") from error
    geometries = [feature.geometry for feature in layer.features]
    if layer.crs and not _DEGREES.search(layer.crs):
        geometries = _in_degrees(geometries, layer.crs, source)
    return _names(layer.features), geometries


def _file(path: Path) -> Layer:
    suffix = path.suffix.lower()
    if suffix in (".geojson", ".json"):
        return _geojson(json.loads(path.read_bytes()))
    if suffix in (".wkt", ".txt"):
        return _wkt(path.read_text(encoding="utf-8-sig"))
    path.stat()  # A missing file is reported as such, whatever its kind.
    return _geoparquet(path) if suffix in (".parquet", ".geoparquet") else _gis_file(path)


def _geojson(document: Any) -> Layer:
    features = document["features"] if document.get("type") == "FeatureCollection" else [document]
    crs = ((document.get("crs") or {}).get("properties") or {}).get("name")
    return Layer(
        [Feature(_shape(each.get("geometry", each)), each.get("properties") or {}) for each in features], crs
    )


def _shape(geometry: Any) -> Any:
    """Polygons are built from arrays, since shapely's own reader takes one vertex at a time."""
    if not geometry or geometry["type"] not in ("Polygon", "MultiPolygon"):
        return shapely.geometry.shape(geometry) if geometry else None
    parts = [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]
    rings = [[shapely.linearrings(numpy.array(ring, dtype=float)[:, :2]) for ring in part] for part in parts]
    return shapely.MultiPolygon([shapely.Polygon(shell, holes) for shell, *holes in filter(None, rings)])


def _wkt(text: str) -> Layer:
    """Each geometry may spread over several lines, and may have its name before it on the line."""
    features, crs, position = [], None, 0
    while start := _WKT.search(text, position):
        depth, end = 0, len(text)
        for bracket in re.compile(r"[()]").finditer(text, start.end() - 1):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                end = bracket.end()
                break
        name = text[position : start.start(2)].rpartition("\n")[2].partition("SRID=")[0].strip(' \t,;:|"')
        features.append(Feature(shapely.from_wkt(text[start.start(2) : end]), {"name": name}))
        crs, position = f"EPSG:{start[1]}" if start[1] else crs, end
    return Layer(features, crs)


def _geoparquet(path: Path) -> Layer:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(path)
    if b"geo" not in (file.metadata.metadata or {}):
        raise ValueError("it is Parquet, but not GeoParquet")
    described = json.loads(file.metadata.metadata[b"geo"])
    column = described["primary_column"]
    crs = described["columns"][column].get("crs")
    if isinstance(crs, dict):
        crs = "{authority}:{code}".format(**crs["id"]) if "id" in crs else json.dumps(crs)
    return Layer([Feature(shapely.from_wkb(row.pop(column)), row) for row in file.read().to_pylist()], crs)


def _gis_file(path: Path) -> Layer:
    if not find_spec("pyogrio"):
        raise InputError(
            f"{path} is not GeoJSON, WKT or GeoParquet, so reading it needs pyogrio. {_GIS_EXTRA}"
        )
    import pyogrio

    try:
        layers = [name for name, kind in pyogrio.list_layers(path.absolute()) if kind]
        if len(layers) > 1:
            raise ValueError(f"it has several layers ({', '.join(layers)}); save one of them by itself")
        described, _, shapes, columns = pyogrio.raw.read(path.absolute(), layer=next(iter(layers), None))
    except RuntimeError as error:
        raise ValueError(str(error).partition(";")[0].rstrip(".")) from error
    if shapes is None:
        raise ValueError("it has no column of geometries")
    rows = [dict(zip(described["fields"], values, strict=True)) for values in zip(*columns, strict=True)]
    features = map(Feature, shapely.from_wkb(shapes), rows or [{}] * len(shapes))
    return Layer(list(features), described["crs"])


def _in_degrees(geometries: list[Any], crs: str, source: str) -> list[Any]:
    if not find_spec("pyproj"):
        raise InputError(
            f"{source} is in the coordinate system {crs[:60]}. Save it in WGS 84 (EPSG:4326), "
            f"or let pyproj convert it. {_GIS_EXTRA}"
        )
    import pyproj

    try:
        transformer = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"{source} names an unknown coordinate system, {crs[:60]}.") from error
    if transformer.source_crs and transformer.source_crs.is_projected:
        # An edge that is straight on the projected map is a curve in degrees.
        geometries = list(shapely.segmentize(geometries, numpy.fmax(shapely.length(geometries) / 1000, 1)))
    return list(shapely.transform(geometries, transformer.transform, interleaved=False))


def _names(features: list[Feature]) -> list[str | None]:
    fields = list(dict.fromkeys(field for feature in features for field in feature.properties))
    ranked = [field for field in fields if field.lower() == "name"]
    ranked += [field for field in fields if "name" in field.lower()]
    ranked += [field for wanted in _NAME_FIELDS for field in fields if field.lower() == wanted]
    values = ([feature.properties.get(field) for field in ranked] for feature in features)
    return [next((str(value).strip() for value in row if value not in (None, "")), None) for row in values]
