"""Tied values: rounding, which is undone by spreading, and heaps, which are left aside."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from subtui.discovery import parameters
from subtui.model.arrays import Array
from subtui.subspaces.copula import Ranks


class Untied(NamedTuple):
    """Both have the shape of the values that were given."""

    values: Array
    heaped: Array


def median_above_zero(values: Array) -> Array:
    """For each column of non-negative values, the median of those that are not 0; else 0."""
    middle = (np.count_nonzero(values == 0, axis=0) + len(values)) // 2
    places = np.minimum(middle, len(values) - 1)[None]
    return np.take_along_axis(np.sort(values, axis=0), places, axis=0)[0]


def row_keys(values: Array) -> Array:
    """For rows × codes, a number that only equal rows share."""
    weights = np.random.default_rng(0).random(values.shape[1])
    return (np.nan_to_num(values, nan=-4 * parameters.TAIL) * weights).sum(axis=1)


def distinct_counts(values: Array) -> Array:
    """The number of different values in each column."""
    return np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0) + 1


def unrepeated(values: Array) -> Array:
    """The first of each set of equal rows, if those are copies; else all rows.

    Where columns have few values, the members of a cluster are often equal, and all count.
    """
    _, first, sizes = np.unique(row_keys(values), return_index=True, return_counts=True)
    if len(first) == len(values):
        return np.arange(len(values))
    some, distinct = values[: parameters.SAMPLE_ROWS], distinct_counts(values)
    entropies = -np.nansum(np.log(Ranks.of(some.T).width), axis=1) / len(some)
    needed = 2 * np.log(len(some))  # for independent rows never to coincide
    differ_finely = entropies[distinct > parameters.FEW].sum() > needed
    are_all_repeated = entropies.sum() > needed and np.mean(sizes == 1) < parameters.SMALL
    naming = distinct >= max((1 - parameters.SMALL) * len(first), 2 * parameters.LEAST_ROWS)
    are_copies = differ_finely or are_all_repeated or np.count_nonzero(naming) >= 2
    return np.sort(first) if are_copies else np.arange(len(values))


def heaps(counts: Array) -> Array:
    """Which of a column's distinct values, with these counts, are heaps.

    A heap is much commoner than both of its neighbours, as a detection limit or a round number is.
    Both values of a 0/1 column are heaps.
    """
    neighbours = np.maximum(np.append(0, counts[:-1]), np.append(counts[1:], 0))
    return (counts > 2 * neighbours + parameters.SURE) | (len(counts) == 2)


def untie_column(values: Array, rng: Generator) -> Untied:
    """Spread each tied value evenly, halfway to the next values. `values` has no NaN."""
    distinct, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) in (1, len(values)):
        return Untied(values, np.zeros(len(values), bool))
    steps = np.diff(distinct)
    halves = np.concatenate([steps[:1], steps, steps[-1:]]) / 2
    below, above = halves[place], halves[place + 1]
    moves = rng.random(len(values), np.float32) * (below + above) - below
    return Untied(values + np.where(counts[place] > 1, moves, 0), heaps(counts)[place])


def untie(values: Array, rng: Generator) -> Untied:
    """`untie_column` for each column of rows × codes."""
    columns = [untie_column(column, rng) for column in values.T]
    return Untied(*(np.array(part).T for part in zip(*columns, strict=True)))
