"""Synthetic input for the report's tests, and a way to read a page without a browser."""

import base64
import json
import re
import zlib
from datetime import datetime, timedelta

import duckdb
import numpy as np
import pyarrow

HOSTILE = "</script><b>"
NAMES = [HOSTILE, "<img src=x onerror=alert(1)>", "\"'&amp; $title {{x}} <!--", "海鸥 7", "=1+2"]
START = datetime(2024, 3, 1)
FLEET_LAT = -17.4
FLEET_WEST, FLEET_EAST = 179.6, 180.4


def wrapped(lon):
    return (lon + 180) % 360 - 180


def fiji_ais():
    """Five ships sail east in company across 180 degrees on three days, and two more lie together at sea."""
    rows = []
    for day in range(3):
        for step in range(61):
            time = START + timedelta(days=day, minutes=5 * step)
            lon = wrapped(FLEET_WEST + (FLEET_EAST - FLEET_WEST) * step / 60)
            rows += [(520000001 + n, name, time, lon, FLEET_LAT + n / 5000) for n, name in enumerate(NAMES)]
            rows += [
                (520000011 + n, HOSTILE, time, wrapped(179.99 + step / 3000), -17.6 + n / 1000)
                for n in (0, 1)
            ]
    return pyarrow.table(
        dict(zip(("mmsi", "name", "ts", "lon", "lat"), zip(*rows, strict=True), strict=True))
    )


def packs_of(path):
    """The data in a page, by the name of each pack."""
    packs = {}
    for name, text in re.findall(r'data-pack="(.*?)">(.*?)<', path.read_text(encoding="utf-8")):
        head, _, planes = zlib.decompress(base64.b64decode(text)).partition(b"\0")
        packs[name], lengths = json.loads(head)
        for key, length in lengths.items():
            zigzag = 256 ** np.arange(4) @ np.frombuffer(planes[: 4 * length], np.uint8).reshape(4, length)
            packs[name][key] = np.cumsum(np.where(zigzag % 2, -(zigzag + 1) // 2, zigzag // 2))
            planes = planes[4 * length :]
    return packs


def stored_rows(folder, table, query="FROM t"):
    rows = duckdb.read_parquet(f"{folder}/{table.replace('.', '/')}.parquet").query("t", query)
    return rows.to_arrow_table().to_pylist()
