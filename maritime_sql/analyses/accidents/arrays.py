"""The type of NumPy arrays, and their passage from SQL."""

from typing import Any

from numpy.typing import NDArray

from maritime_sql.engine.tables import Table

Array = NDArray[Any]


def arrays_of(table: Table) -> list[Array]:
    """One array for each column."""
    return [column.to_numpy() for column in table.arrow().columns]
