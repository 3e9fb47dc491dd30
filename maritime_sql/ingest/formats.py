"""Tells a file's format by its first bytes."""

import re
from typing import Literal

from maritime_sql.errors import InputError
from maritime_sql.ingest.files import File

Format = Literal["gzip", "zstd", "bz2", "lzma", "zip", "tar", "parquet", "arrow", "workbook", "text"]

_HEAD_BYTES = 512
_READ: tuple[tuple[Format, re.Pattern[bytes]], ...] = (
    ("parquet", re.compile(rb"PAR1")),
    ("gzip", re.compile(rb"\x1f\x8b")),
    ("zstd", re.compile(rb"\x28\xb5\x2f\xfd")),
    ("bz2", re.compile(rb"BZh\d1AY")),
    ("lzma", re.compile(rb"\xfd7zXZ")),
    ("zip", re.compile(rb"PK(\x03\x04|\x05\x06)")),
    ("tar", re.compile(rb".{257}ustar[\0 ]", re.DOTALL)),
    ("arrow", re.compile(rb"ARROW1\0")),
    ("workbook", re.compile(rb"\xd0\xcf\x11\xe0")),
)
_UNPACK = "Unpack it first. The compressions that are read are gzip, zstd, bzip2, xz, zip and tar."
_CONVERT = "Convert it to CSV, Parquet or JSON."
_NOT_READ = tuple(
    (re.compile(start, re.DOTALL), name, hint)
    for start, name, hint in (
        (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
        (rb"Rar!\x1a", "a RAR archive", _UNPACK),
        (rb"\x04\x22\x4d\x18", "compressed with LZ4", _UNPACK),
        (rb"\x1f\x9d", "compressed with Unix compress", _UNPACK),
        (rb"\xff\x06\0\0sNaPpY", "compressed with Snappy", _UNPACK),
        (rb"LZIP\x01|\x5d\0\0[\0\x80]", "compressed with LZMA", _UNPACK),
        (rb"\x89LZO", "compressed with LZO", _UNPACK),
        (
            rb".{8}DUCK.\0",
            "a DuckDB database",
            "To read what was loaded into it, name it as the store: --from, or from_ in Python.",
        ),
        (rb"SQLite format 3\0", "an SQLite database or a GeoPackage", _CONVERT),
        (rb".{4}Standard (Jet|ACE) DB", "an Access database", _CONVERT),
        (rb"\0\0\x27\x0a", "a shapefile", _CONVERT),
        (rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{3}\0", "a dBase table", _CONVERT),
        (rb"fgb\x03", "a FlatGeobuf file", _CONVERT),
        (rb"\x89HDF|CDF[\x01\x02\x05]", "a NetCDF or HDF5 file", _CONVERT),
        (rb"ORC[\0-\x1f]", "an ORC file", _CONVERT),
        (rb"Obj\x01", "an Avro file", _CONVERT),
        (rb"\x80[\x02-\x05]", "a Python pickle", _CONVERT),
        (rb"RD[XA][23]\n|X\n\0\0\0", "an R data file", _CONVERT),
        (rb"%PDF-", "a PDF document", _CONVERT),
        (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", "Name a table."),
        (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)\b", "an HTML page", _CONVERT),
        (rb"(\xef\xbb\xbf)?\s*<(\?xml|!--|[\w:]+(\s+[\w:]+=|>\s*<))|\xff\xfe<\0\?\0x\0", "XML", _CONVERT),
    )
)
# UTF-16 has zero bytes, and outside the Latin alphabet other control bytes too, but then it starts with a
# mark.
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff)(?:[^\x01-\x08\x0e-\x19]*+[\x01-\x08\x0e-\x19]){20}")


def format_of(file: File) -> Format:
    """Raises InputError for a format that is not read."""
    head = file.start(_HEAD_BYTES)
    for name, start in _READ:
        if start.match(head):
            return name
    for start, description, hint in _NOT_READ:
        if start.match(head):
            raise InputError(f"{file.label} is {description}, which is not a supported format. {hint}")
    if _BINARY.match(head) and b"\n\0" not in head and b"\0\n" not in head:
        raise InputError(
            f"{file.label} is a binary file, and not in a supported format or compression. {_CONVERT}"
        )
    return "text"
