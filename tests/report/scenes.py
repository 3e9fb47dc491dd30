"""Synthetic input for the report's tests, and a way to read a page without a browser."""

import json
import re
from datetime import datetime, timedelta

import pyarrow

HOSTILE = "</script><b>"
NAMES = [HOSTILE, "<img src=x onerror=alert(1)>", "\"'&amp; $title {{x}} <!--", "海鸥 7", None]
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


def page_data(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(
        re.search(r'<script type="application/json" id="data">(.*?)</script>', text, re.DOTALL)[1]
    )


def drawn_rows(spec, name):
    return next(each["values"] for each in spec["data"] if each["name"] == name)
