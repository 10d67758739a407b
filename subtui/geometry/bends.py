"""Which columns are too skewed to be taken as they are. Scores, discovery and pictures ask here.

A column with a `bend` becomes asinh((value − origin) / bend): linear near the origin, and
logarithmic far from it.
"""

from typing import NamedTuple

import numpy as np

from subtui.model.arrays import Array

QUANTILES = 100  # stand for a column: the outermost 0.5% at each end then count for nothing
SKEW = 1.0  # more than this is bent, until half of it is left
_LEFT_SKEW = 2.0  # bending a column that leans less than this to the left loses clusters
_LOGARITHMIC = 4.0  # bends; from there on, asinh is within 1% of a logarithm
_TRIED = [90, 73, 56, 39, 22, 5]  # the quantiles that are tried as a bend, evenly spaced


class Bends(NamedTuple):
    """Float64, with an entry for each column. A `bend` of 0 leaves the column straight."""

    origin: Array
    bend: Array


def skew(values: Array) -> Array:
    """Along the last axis."""
    centred = values - values.mean(-1, keepdims=True)
    centred /= np.abs(centred).max(-1, keepdims=True) + 1e-300
    squares = centred * centred
    return (squares * centred).mean(-1) / (squares.mean(-1) ** 1.5 + 1e-300)


def quantiles_of(ordered: Array) -> Array:
    """QUANTILES × columns, from sorted columns that end in their NaNs; 0 for an empty column."""
    filled = np.count_nonzero(~np.isnan(ordered), axis=0)
    places = np.outer((np.arange(QUANTILES) + 0.5) / QUANTILES, filled).astype(np.intp)
    return np.nan_to_num(np.take_along_axis(ordered, places, axis=0))


def fit_bends(quantiles: Array, lowest: Array) -> Bends:
    """From `quantiles_of` the columns, and each one's lowest value."""
    origin = quantiles[0].copy()
    bend = _mildest_bends(quantiles - origin)
    logged = _even_as_logarithms(quantiles, lowest > 0)
    origin[logged], bend[logged] = 0, quantiles[0, logged] / _LOGARITHMIC
    capped = np.flatnonzero(skew(quantiles.T) < -_LEFT_SKEW)
    origin[capped] = quantiles[-1, capped]
    bend[capped] = _mildest_bends(origin[capped] - quantiles[::-1, capped])
    return Bends(origin, bend)


def _even_as_logarithms(quantiles: Array, is_positive: Array) -> Array:
    """The columns that a plain logarithm evens out. It keeps columns in proportion on a line."""
    leaning = np.flatnonzero(is_positive & (skew(quantiles.T) > SKEW / 2))
    return leaning[np.abs(skew(np.log(quantiles[:, leaning]).T)) < SKEW / 2]


def _mildest_bends(above: Array) -> Array:
    """For each skewed column, the largest of its own values that evens it out; else 0.

    `above` holds quantiles, less the lowest. Ties at the lowest value are not evened out by any
    bend, so the skew is taken without them.
    """
    bends = np.zeros(above.shape[1])
    skewed = np.flatnonzero(skew(above.T) > SKEW)
    positive = np.where(above[:, skewed] > 0, above[:, skewed], np.nan)
    positive = quantiles_of(np.sort(positive, axis=0))
    left = np.arange(len(skewed))
    for bend in positive[_TRIED]:
        bends[skewed[left]] = bend[left]
        left = left[skew(np.arcsinh(positive[:, left] / bend[left]).T) > SKEW / 2]
    return bends
