"""Ranks, and a twin table with the same ties, empty cells and correlations, but no clusters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from subtui import kernels
from subtui.model.arrays import Array
from subtui.parallel import Pool
from subtui.subspaces.blocks import by_blocks
from subtui.subspaces.canonical import are_all_different

_CALIBRATIONS = 2  # after these, the correlations are off by less than a sample's own noise
_CALIBRATED_COLUMNS = 500  # each calibration takes the cube of their number


@dataclass(frozen=True, eq=False)
class Ranks:
    """Each cell's block of tied ranks, from `low` to `low + width` in 0 to 1; NaN where empty."""

    low: Array
    width: Array

    @classmethod
    def of(cls, values: Array) -> Ranks:
        """`values` has a line for each column."""
        order = np.argsort(values, axis=1)
        ordered, size = np.take_along_axis(values, order, 1), values.shape[1]
        changes = np.ones((len(values), size + 1), bool)
        changes[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
        places = np.arange(size + 1, dtype=np.float32)
        first = np.maximum.accumulate(np.where(changes, places, 0), 1)[:, :-1]
        last = np.minimum.accumulate(np.where(changes, places, size)[:, ::-1], 1)[:, -2::-1]
        filled = np.where(np.isnan(ordered), np.nan, (~np.isnan(ordered)).sum(1, keepdims=True))
        low, width = np.empty((2, *values.shape), np.float32)
        np.put_along_axis(low, order, first / filled, 1)
        np.put_along_axis(width, order, (last - first) / filled, 1)
        return cls(low, width)

    def __getitem__(self, lines: Array) -> Ranks:
        return Ranks(self.low[lines], self.width[lines])

    @cached_property
    def middle(self) -> Array:
        return self.low + self.width / 2

    def spread(self, rng: Generator) -> Array:
        """Uniform in each column, with ties broken at random."""
        spread = rng.random(self.low.shape, np.float32)
        spread *= self.width
        spread += self.low
        return spread


def correlations(values: Array) -> Array:
    """Between lines, each pair on the cells filled in both; 0 where there are too few."""
    filled = ~np.isnan(values)
    is_full = filled.all()
    if is_full:
        centred = values.astype(np.float32)
        centred -= values.sum(1, keepdims=True).astype(float) / values.shape[1]
    else:
        mean = np.nansum(values, 1, keepdims=True) / np.maximum(filled.sum(1, keepdims=True), 1)
        centred = np.where(filled, values - mean, 0).astype(np.float32)
    products = centred @ centred.T
    if is_full:
        squares = np.diag(products)[:, None] * np.diag(products)
    else:
        weights = filled.astype(np.float32)
        sizes, sums = weights @ weights.T, centred @ weights.T
        means = sums / np.maximum(sizes, 1)
        products = np.where(sizes >= min(10, values.shape[1]), products - means * sums.T, 0)
        variances = np.maximum(centred**2 @ weights.T - means * sums, 0)
        squares = variances * variances.T
    result = np.clip(products / np.sqrt(squares + 1e-20), -1, 1)
    np.fill_diagonal(result, 1)
    return result


def gaussian_twin(ranks: Ranks, wanted: Array, rng: Generator, pool: Pool) -> Ranks:
    """The same cells in each column, dealt out to the rows by a Gaussian copula.

    Ties weaken a correlation, so the copula is adjusted until the twin's are the table's, which
    are `wanted`.
    """
    noise = rng.standard_normal(ranks.low.shape, np.float32)

    def draws(latent: Array) -> Array:
        values, vectors = np.linalg.eigh(latent)
        return (vectors * np.sqrt(np.maximum(values, 0))) @ (vectors.T @ noise)

    latent = 2 * np.sin(np.pi / 6 * wanted)
    for _ in range(_CALIBRATIONS if len(noise) <= _CALIBRATED_COLUMNS else 0):
        (middle,) = by_blocks(pool, _dealt, draws(latent), ranks.middle)
        latent = np.clip(latent + wanted - correlations(middle), -1, 1)
    return Ranks(*by_blocks(pool, _dealt, draws(latent), ranks.low, ranks.width))


def _dealt(draws: Array, ranks: Array, *others: Array) -> list[Array]:
    """Each line of `ranks`, rising as its `draws` do, and the `others` moved alike.

    Empty cells stay where they are.
    """
    places = np.argsort(np.where(np.isnan(ranks), np.inf, draws), axis=1)
    if others:
        order = np.argsort(ranks, axis=1)
        ascending = [np.take_along_axis(part, order, 1) for part in (ranks, *others)]
    else:
        ascending = [np.sort(ranks, axis=1)]
    dealt = [np.empty_like(part) for part in ascending]
    for target, part in zip(dealt, ascending, strict=True):
        np.put_along_axis(target, places, part, 1)
    return dealt


def originals(values: Array, ranks: Ranks, correlated: Array) -> Array:
    """For each column, the column that records the same quantity, or itself.

    That is: in nearly the same order, in proportion but for rounding, or equal in most rows.
    The fullest column is the original. `correlated` has the correlations of the ranks.
    """
    in_order = np.abs(correlated)
    alike = in_order >= 0.985
    varied = np.nanmin(ranks.width, 1, initial=1) * 30 < 1
    for a in np.flatnonzero((np.triu(in_order, 1) > 0.7).any(1)):
        others = a + 1 + np.argsort(-in_order[a, a + 1 :])[:4]
        for b in others[(in_order[a, others] > 0.7) & ~alike[a, others]]:
            both = np.flatnonzero(~np.isnan(values[a] + values[b]))[:1000]
            x, y = values[a, both], values[b, both]
            loose = (ranks.width[a, both] < 0.05) & varied[a]
            same = loose.sum() > 30 and np.mean(x[loose] == y[loose]) > 0.5
            alike[a, b] = alike[b, a] = same or (in_order[a, b] > 0.9 and _in_proportion(x, y))
    original, settled = np.arange(len(alike)), alike.sum(1) == 1
    for j in np.argsort(np.isnan(values).sum(1), kind="stable"):
        if not settled[j]:
            original[alike[j] & ~settled] = j
            settled |= alike[j]
    return original


def _in_proportion(x: Array, y: Array) -> bool:
    x, y = ((each - each.mean()) / (np.ptp(each) or 1) for each in (x, y))
    return bool(np.abs(x - y * np.sign(x @ y)).sum() < 0.05 * np.abs(x).sum())


def distinct_rows(ranks: Ranks) -> Array:
    """The first of each set of equal rows, ascending.

    Where columns have so few values that rows coincide by chance, how often is what matters, and
    all rows are kept.
    """
    size = ranks.low.shape[1]
    keys = np.zeros(size, np.uint64)
    for salt, line in enumerate(ranks.low):
        kernels.hashes.add_column(line.astype(float), salt, keys)
    if are_all_different(keys) or -np.nansum(np.log(ranks.width)) / size < np.log(20 * size):
        return np.arange(size)
    return np.sort(np.unique(keys, return_index=True)[1])
