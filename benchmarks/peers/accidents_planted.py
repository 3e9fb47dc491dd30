"""Synthetic accidents with any number of factors, and rules planted among the factors' levels.

The coding here is written apart from the product's, in whole numbers.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow
import pyarrow.parquet

CAUSES_PER_FACTOR = 2
PLANTED_RULES = 6


class Planted(NamedTuple):
    accidents: Path
    weights: Path
    rules: set[tuple[tuple[str, ...], str]]


def planted(folder: Path, factors: int, records: int, causes_per_record: float, seed: int) -> Planted:
    """A planted left side has two to four factors, and gives its severity four times in five."""
    chance = np.random.default_rng([factors, records, seed])
    causes = factors * CAUSES_PER_FACTOR
    tenths = np.zeros((causes, factors), int)
    for cause in range(causes):
        main = cause % factors
        tenths[cause, main] = chance.integers(6, 11)
        tenths[cause, (main + chance.integers(1, factors)) % factors] = 10 - tenths[cause, main]
    present = chance.random((records, causes)) < causes_per_record / causes
    scores = present @ tenths
    largest = np.maximum(scores.max(axis=1, keepdims=True), 1)
    levels = np.maximum((6 * scores + largest) // (2 * largest), scores > 0)

    severity = chance.choice(4, records, p=[0.55, 0.25, 0.12, 0.08])
    taken = np.zeros(records, bool)
    rules = set()
    for _ in range(20_000):
        record = levels[chance.integers(records)]
        chosen = np.sort(chance.permutation(np.flatnonzero(record))[: 2 + len(rules) % 3])
        holds = (levels[:, chosen] == record[chosen]).all(axis=1)
        is_apart = (holds & taken).sum() < holds.sum() / 10
        if len(chosen) == 2 + len(rules) % 3 and 50 <= holds.sum() <= records / 12 and is_apart:
            outcome = 3 - len(rules) % 2
            severity[holds & ~taken & (chance.random(records) < 0.8)] = outcome
            taken |= holds
            rules.add((tuple(f"f{factor:02}={record[factor]}" for factor in chosen), f"severity={outcome}"))
        if len(rules) == PLANTED_RULES:
            break

    stem = folder / f"accidents_{factors}x{records}_seed{seed}"
    made = Planted(stem.with_suffix(".parquet"), stem.with_suffix(".weights.csv"), rules)
    listed = [[f"c{cause:02}" for cause in np.flatnonzero(row)] for row in present]
    pyarrow.parquet.write_table(
        pyarrow.table({"id": range(records), "causes": listed, "severity": severity}), made.accidents
    )
    lines = [f"c{cause:02},f{factor:02},{tenths[cause, factor]}" for cause, factor in np.argwhere(tenths)]
    made.weights.write_text("\n".join(["cause,factor,weight", *lines, ""]))
    return made
