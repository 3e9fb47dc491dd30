"""NumPy to Arrow and back, through their buffers.

`pyarrow.array` and `to_numpy` import pandas wherever it is installed, which takes longer than a small run.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def to_arrow(values: NDArray[np.signedinteger[Any]]) -> pyarrow.Array:
    buffer = pyarrow.py_buffer(np.ascontiguousarray(values))
    return pyarrow.Array.from_buffers(pyarrow.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def to_numpy(column: pyarrow.ChunkedArray) -> Integers:
    """A column of integers without nulls."""
    chunks = [np.from_dlpack(chunk) for chunk in column.chunks if len(chunk)]
    return np.concatenate([np.empty(0, np.int64), *chunks])


def repeated(text: str, count: int) -> pyarrow.Array:
    encoded = text.encode()
    offsets = np.arange(count + 1, dtype=np.int32) * len(encoded)
    return pyarrow.StringArray.from_buffers(
        count, pyarrow.py_buffer(offsets), pyarrow.py_buffer(encoded * count)
    )


def rows_where(table: pyarrow.Table, wanted: NDArray[np.bool_]) -> pyarrow.Table:
    return table.take(to_arrow(np.flatnonzero(wanted)))


def split_rows(table: pyarrow.Table, is_chosen: NDArray[np.bool_]) -> tuple[pyarrow.Table, pyarrow.Table]:
    """The few chosen rows, and the rest. Slices spare a small run the import of `pyarrow.compute`."""
    borders = [0, *np.flatnonzero(np.diff(is_chosen, prepend=False)).tolist(), len(table)]
    slices = [table.slice(first, stop - first) for first, stop in pairwise(borders)]
    chosen, rest = (pyarrow.concat_tables([table.slice(0, 0), *slices[turn::2]]) for turn in (1, 0))
    return chosen.combine_chunks(), rest.combine_chunks()
