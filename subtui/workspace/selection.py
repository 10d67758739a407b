"""The selected rows."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import numpy as np

from subtui.model.arrays import Array


class Mode(StrEnum):
    REPLACE = "replace"
    ADD = "add"
    SUBTRACT = "subtract"


@dataclass(frozen=True, eq=False)
class Selection:
    """`packed` has a bit for each of `size` rows, which keeps a long undo history small."""

    packed: Array
    size: int

    @classmethod
    def empty(cls, size: int) -> Selection:
        return cls(np.packbits(np.zeros(size, bool)), size)

    @property
    def mask(self) -> Array:
        """Bool, for each row of the file."""
        return _unpacked(self)

    @property
    def rows(self) -> Array:
        return _listed(self)

    @cached_property
    def count(self) -> int:
        return int(np.bitwise_count(self.packed).sum())

    def changed(self, rows: Array, mode: Mode) -> Selection:
        """Itself, if that changes nothing."""
        mask = np.zeros(self.size, bool) if mode is Mode.REPLACE else self.mask.copy()
        mask[rows] = mode is not Mode.SUBTRACT
        packed = np.packbits(mask)
        return self if np.array_equal(packed, self.packed) else Selection(packed, self.size)


@lru_cache(2)
def _unpacked(selection: Selection) -> Array:
    return np.unpackbits(selection.packed, count=selection.size).view(bool)


@lru_cache(2)
def _listed(selection: Selection) -> Array:
    return np.flatnonzero(selection.mask)
