"""Looks up thousands of keys in one call, which a dict cannot."""

import numpy as np

from maritime_sql.analyses.accidents.arrays import Array

UNSEEN = -2
"""The value of a key that was never added."""


class Index:
    """A hash table from keys to numbers, with linear probing done for all keys at once. No key is 0."""

    def __init__(self, slots: int = 1 << 16) -> None:
        self._keys, self._values, self._size = np.zeros(slots, np.uint64), np.full(slots, UNSEEN, np.int32), 0

    def find(self, keys: Array) -> Array:
        found: Array = self._values[self._slots(keys.ravel())].reshape(keys.shape)
        return found

    def add(self, keys: Array, values: Array) -> None:
        """The keys must be distinct and new."""
        if 4 * (self._size + len(keys)) > len(self._keys):
            used = self._keys != 0
            keys, values = (
                np.concatenate([self._keys[used], keys]),
                np.concatenate([self._values[used], values]),
            )
            slots = 1 << (8 * len(keys)).bit_length()
            self._keys, self._values, self._size = (
                np.zeros(slots, np.uint64),
                np.full(slots, UNSEEN, np.int32),
                0,
            )
        self._size += len(keys)
        while len(keys):
            free = self._slots(keys)
            self._keys[free] = keys
            won = self._keys[free] == keys
            self._values[free[won]] = values[won]
            keys, values = keys[~won], values[~won]

    def _slots(self, keys: Array) -> Array:
        """Where each key is, or the empty slot where it would go."""
        last = len(self._keys) - 1
        slots: Array = keys.view(np.int64) & last
        moving = np.arange(len(keys))
        while len(moving):
            held = self._keys[slots[moving]]
            moving = moving[(held != 0) & (held != keys[moving])]
            slots[moving] = (slots[moving] + 1) & last
        return slots
