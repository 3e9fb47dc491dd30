"""Groups as an Arrow table, and back."""

from collections.abc import Sequence

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.tracker.arrays import Integers, repeated, to_arrow
from maritime_sql.analyses.clusters.tracker.common import Group

SCHEMA = pyarrow.schema(
    {
        "kind": pyarrow.string(),
        "members": pyarrow.list_(pyarrow.int32()),
        "start_tick": pyarrow.int64(),
        "end_tick": pyarrow.int64(),
    }
)


def no_groups() -> pyarrow.Table:
    return pyarrow.Table.from_batches([], SCHEMA)


def as_table(kind: str, groups: Sequence[Group], ships: Integers) -> pyarrow.Table:
    """Bit i of a group stands for `ships[i]`."""
    if not groups:
        return no_groups()
    sets, starts, ends = zip(*groups, strict=True)
    width = len(ships) // 8 + 1
    octets = np.frombuffer(b"".join([each.to_bytes(width, "little") for each in sets]), np.uint8)
    used = np.flatnonzero(octets != 0)
    places = np.flatnonzero(np.unpackbits(octets[used], bitorder="little").view(np.bool_))
    members = ships[(used % width * 8)[places >> 3] + (places & 7)].astype(np.int32)
    offsets = np.cumsum([0, *map(int.bit_count, sets)], dtype=np.int32)
    columns = [
        repeated(kind, len(sets)),
        pyarrow.ListArray.from_arrays(to_arrow(offsets), to_arrow(members)),
        to_arrow(np.array(starts)),
        to_arrow(np.array(ends)),
    ]
    return pyarrow.Table.from_arrays(columns, schema=SCHEMA)
