"""NMEA with pyais in one process: `python load_pyais.py LOG OUT.parquet` keeps timed positions."""

import sys

import pyarrow
import pyarrow.parquet
from pyais import FileReaderStream

log, out = sys.argv[1:]
rows = []
with FileReaderStream(log) as sentences:
    for sentence in sentences:
        if not sentence.is_valid:
            continue
        said = sentence.decode()
        if said.msg_type in (1, 2, 3, 18) and abs(said.lon) <= 180 and abs(said.lat) <= 90:
            sentence.tag_block.init()
            epoch_s = int(sentence.tag_block.receiver_timestamp)
            rows.append((said.mmsi, epoch_s, said.lon, said.lat, said.speed, said.course))
names = ["mmsi", "epoch_s", "lon", "lat", "sog", "cog"]
pyarrow.parquet.write_table(pyarrow.table(list(map(list, zip(*rows, strict=True))), names), out)
