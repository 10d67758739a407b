"""Hashes of rows, made one column at a time."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array

_MIXER = np.uint64(0xD6E8FEB86659FD93)  # odd, and its bits are well spread
_HALF = np.uint64(32)


@kernel
def add_column(values: Array, salt: int, hashes: Array) -> None:
    """Add a hash of each of `values` (float64, rows) to `hashes` (uint64, rows).

    All NaNs are alike, and so are 0 and -0. `salt` tells the columns apart.
    """
    start = np.uint64(salt + 1) * _MIXER
    for row in range(len(values)):
        value = np.nan if np.isnan(values[row]) else values[row] + 0.0
        mixed = np.float64(value).view(np.uint64) ^ start
        for _ in range(2):
            mixed = (mixed ^ (mixed >> _HALF)) * _MIXER
        hashes[row] += mixed ^ (mixed >> _HALF)
