"""The tables in `reference/` that port state control uses."""

import csv
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).resolve().parents[2] / "reference"


@cache
def reference_rows(name: str) -> list[list[str]]:
    with (_FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def reference_columns(name: str) -> list[list[str]]:
    return [list(column) for column in zip(*reference_rows(name), strict=True)]
