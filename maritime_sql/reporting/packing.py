"""Turns data into text that a page can hold."""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from datetime import datetime

import numpy as np


def to_json(value: object) -> str:
    """Strict JSON that is also safe inside a script element."""
    return json.dumps(plain(value), separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def plain(value: object) -> object:
    """The value in JSON's own types, with no more digits than a chart can use."""
    match value:
        case dict():
            return {key: plain(each) for key, each in value.items()}
        case list() | tuple():
            return [each if type(each) is int else plain(each) for each in value]
        case float():
            return float(f"{value:.8g}") if math.isfinite(value) else None
        case datetime():
            return value.isoformat(timespec="seconds") + "Z"
        case None | int() | str():
            return value
    return str(value)


def pack(content: Mapping[str, object]) -> str:
    """JSON values and arrays of 32-bit integers, compressed and in base64. `unpack` in data.js reverses it.

    An array is stored as its differences, in zigzag encoding, with all first bytes before all second ones
    and so on. Neighbours on a track differ little, so most of those bytes are zero.
    """
    arrays = {name: value for name, value in content.items() if isinstance(value, np.ndarray)}
    values = {name: value for name, value in content.items() if name not in arrays}
    lengths = {name: len(array) for name, array in arrays.items()}
    pieces = [json.dumps([values, lengths], separators=(",", ":"), allow_nan=False).encode(), b"\0"]
    for array in arrays.values():
        steps = np.diff(array.astype(np.int64), prepend=0).astype(np.int32)
        zigzag = ((steps << 1) ^ (steps >> 31)).astype("<i4")
        pieces.append(zigzag.view(np.uint8).reshape(-1, 4).T.tobytes())
    strategy = zlib.Z_RLE if arrays else zlib.Z_DEFAULT_STRATEGY
    compressor = zlib.compressobj(strategy=strategy)
    return base64.b64encode(compressor.compress(b"".join(pieces)) + compressor.flush()).decode()
