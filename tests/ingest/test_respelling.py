"""Any clean table, saved as people and programs save it, loads the same."""

import bz2
import csv
import gzip
import io
import json
import random
import zipfile
from datetime import UTC, datetime, timedelta, timezone

import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql

NAMES = ["ANNA", "O'NEIL; DROP", 'THE "BOSS"', "DOE, JOHN", "ØRN 海", None]
HEADERS = [
    ["mmsi", "ts", "lon", "lat", "sog", "name"],
    [" MMSI ", "Time Stamp", "LONGITUDE", "Latitude ", "Speed (kn)", "Vessel_Name"],
]
TIMES = [
    lambda ts: f"{ts:%Y-%m-%d %H:%M:%S}",
    lambda ts: f"{ts:%Y-%m-%dT%H:%M:%S}.000Z",
    lambda ts: f"{ts:%Y/%m/%d %H:%M:%S} UTC",
    lambda ts: ts.astimezone(timezone(timedelta(hours=5, minutes=30))).isoformat(),
    lambda ts: f"{ts.astimezone(timezone(timedelta(hours=-8))):%Y-%m-%d %H:%M:%S %z}",
    lambda ts: str(int(ts.timestamp())),
    lambda ts: f"{int(ts.timestamp())}000",
    lambda ts: f"{ts:%d.%m.%Y %H:%M:%S}",
    lambda ts: f"{ts:%d/%m/%Y %H:%M:%S}",
    lambda ts: f"{ts.month}/{ts.day}/{ts:%y %I:%M:%S %p}",
    lambda ts: f"{ts:%d %b %Y %H:%M:%S}",
    lambda ts: f"{ts:%Y%m%d%H%M%S}",
]


def clean_rows(rng):
    ships = {rng.choice([2_190_000, 219_000_000]) + number: rng.choice(NAMES) for number in range(6)}
    start = datetime(2024, 3, 10, tzinfo=UTC)
    return [
        (
            ship := rng.choice(list(ships)),
            start + timedelta(days=day % 9, seconds=rng.randrange(86_400)),
            round(rng.uniform(-180, 180), 5),
            round(rng.uniform(-60, 90), 5),
            rng.choice([None, 0.0, round(rng.uniform(0, 30), 1)]),
            ships[ship],
        )
        for day in range(rng.randrange(9, 60))
    ]


def respelt_cells(rows, rng):
    time, mark = rng.choice(TIMES), rng.choice(".,")
    missing, ending = rng.choice(["", "NULL", "None", "NaN"]), rng.choice(["", ".0"])
    order = rng.sample(range(6), 6)
    table = [rng.choice(HEADERS)]
    for ship, ts, *numbers, name in rows:
        cells = [missing if each is None else str(each).replace(".", mark) for each in numbers]
        table.append([f"{ship}{ending}", time(ts), *cells, name or missing])
    return [[row[at] for at in order] for row in table]


def as_delimited(table, rng):
    text, newline = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), lineterminator=newline, quoting=quoting)
    writer.writerows(rng.choice([[], [["AIS export"], []], [["Export, March", "", "", "", "", ""]]]))
    has_gaps = rng.random() < 0.4
    for row in table:
        writer.writerows([row, *rng.choice([[], [[]], [[""] * 6]] if has_gaps else [[]])])
    return (rng.choice(["", "\ufeff"]) + text.getvalue().removesuffix(rng.choice(["", newline]))).encode()


def as_json(table, rng):
    records = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    lines = "\n".join(map(json.dumps, records))
    return rng.choice([lines, json.dumps(records, indent=1), json.dumps({"n": 1, "data": records})]).encode()


def as_parquet(table, _):
    sink = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(list(map(list, zip(*table[1:], strict=True))), table[0]), sink)
    return sink.getvalue()


def as_zip(content):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/data", content)
        archive.writestr("__MACOSX/export/._data", b"\0\5")
        archive.writestr("README.txt", "Synthetic.")
    return sink.getvalue()


PACKINGS = [bytes, bytes, gzip.compress, bz2.compress, as_zip, lambda x: pyarrow.compress(x, "zstd", True)]


@pytest.mark.parametrize("seed", range(32))
def test_a_respelt_table_loads_the_same(seed, write):
    rng = random.Random(seed)
    rows = clean_rows(rng)
    save = rng.choice([as_delimited] * 4 + [as_json, as_parquet])
    path = write(rng.choice(PACKINGS)(save(respelt_cells(rows, rng), rng)), "it's; a [1] *船.dat")
    with maritime_sql.load_ais(path) as result:
        loaded = result.positions.select("vessel_id, ts, lon, lat, sog").fetchall()
        assert loaded == [(f"{ship:09}", ts.replace(tzinfo=None), *rest) for ship, ts, *rest, _ in rows]
        names = result.vessels.select("vessel_id, name").fetchall()
        assert names == sorted({(f"{row[0]:09}", row[5]) for row in rows})
        assert result.rejects.fetchall() == []
        assert f"Read {len(rows)} rows: {len(rows)} kept, 0 rejected." in result.summary
