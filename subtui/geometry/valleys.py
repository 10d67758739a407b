"""Whether values along one direction fall into two heaps with a dip between them."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array

_BINS = 96
_WIDTHS = np.array([3, 4, 6, 8, 11, 15, 20, 26, 32])
PLACES = _BINS * len(_WIDTHS)  # the chances that a line of values has for a dip


@dataclass(frozen=True, eq=False)
class Valleys:
    """One entry for each line of values."""

    z: Array
    """The dip's significance, in standard deviations. Chance alone gives up to about 4."""
    cut: Array
    depth: Array
    """0 for no dip, 1 for an empty gap."""
    share: Array
    """Of the values, on the smaller side."""


def find_valleys(lines: Array) -> Valleys:
    """The most significant dip in each line; NaN is left out."""
    low, high = np.fmin.reduce(lines, 1), np.fmax.reduce(lines, 1)
    step = np.fmax(high - low, 1e-30) / (_BINS - 1e-3)
    bins = np.fmin((lines - low[:, None]) / step[:, None], _BINS).astype(np.intp)
    bins += np.arange(len(lines))[:, None] * (_BINS + 1)
    counts = np.bincount(bins.ravel(), minlength=len(lines) * (_BINS + 1)).reshape(len(lines), -1)
    totals, found = np.zeros((len(lines), _BINS + 1)), np.zeros((len(lines), 4))
    np.cumsum(counts[:, :-1], 1, out=totals[:, 1:])
    kernels.valleys.deepest(totals, _WIDTHS, found)
    deviance, at, dip, peak = found.T
    below = totals[np.arange(len(lines)), at.astype(int)] / np.maximum(totals[:, -1], 1)
    depth = (peak - dip) / np.maximum(peak, 1)
    return Valleys(np.sqrt(deviance), low + at * step, depth, np.minimum(below, 1 - below))
