"""Synthetic tracks for tests, and distances worked out without the package."""

import math
import random
from datetime import datetime, timedelta

import pyarrow

T0 = datetime(2024, 3, 1)
RADIUS_M = 6_371_008.8
DEGREE_M = math.radians(RADIUS_M)
OPEN_SEA = (-30.0, 40.0)


def at(minutes=0, seconds=0):
    return T0 + timedelta(minutes=minutes, seconds=seconds)


def moved(east_m=0, north_m=0, origin=OPEN_SEA):
    lon = origin[0] + east_m / DEGREE_M / math.cos(math.radians(origin[1]))
    return (lon + 180) % 360 - 180, origin[1] + north_m / DEGREE_M


def sail(ship, fixes, *, start_min=0, every_s=60, knots=10, east_m=0, north_m=0, origin=OPEN_SEA):
    """Rows (ship, time, lon, lat) of a ship that heads east."""
    return [
        (
            ship,
            at(start_min, n * every_s),
            *moved(east_m + n * every_s * knots * 1852 / 3600, north_m, origin),
        )
        for n in range(fixes)
    ]


def table(rows):
    types = {"vessel_id": pyarrow.string(), "ts": pyarrow.timestamp("us"), "lon": "double", "lat": "double"}
    if rows and isinstance(rows[0][0], int):
        types = {"mmsi": pyarrow.int32(), **dict(list(types.items())[1:])}
    return pyarrow.Table.from_pylist(
        [dict(zip(types, row, strict=True)) for row in rows], pyarrow.schema(types)
    )


def write_csv(path, rows):
    path.write_text(as_csv(rows))
    return path


def as_csv(rows):
    return "vessel_id,ts,lon,lat\n" + "".join(f"{ship},{ts},{lon!r},{lat!r}\n" for ship, ts, lon, lat in rows)


def ports_file(folder, **places):
    path = folder / "ports.csv"
    path.write_text(
        "name,lon,lat\n" + "".join(f"{name},{lon},{lat}\n" for name, (lon, lat) in places.items())
    )
    return path


def shuffled(rows, seed):
    return random.Random(seed).sample(rows, len(rows))


def distance_m(a, b):
    (lon_a, lat_a), (lon_b, lat_b) = map(math.radians, a), map(math.radians, b)
    across = math.cos(lat_a) * math.cos(lat_b) * math.sin((lon_b - lon_a) / 2) ** 2
    return 2 * RADIUS_M * math.asin(math.sqrt(math.sin((lat_b - lat_a) / 2) ** 2 + across))


def rows_of(relation, columns):
    return relation.select(columns).fetchall()


def everything(result, leave_out=()):
    return {name: result[name].fetchall() for name in result if name not in leave_out}
