"""Levels of the subspace lattice, as arrays with a line of column positions for each subspace.

A subspace's key is the sum of its columns' hashes, so a parent's key is one subtraction away,
however many columns the table has.
"""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.geometry.prepare import scramble
from subtui.model.arrays import Array


def keys_of(subspaces: Array) -> Array:
    return scramble(subspaces).sum(1)


def parent_keys(subspaces: Array) -> Array:
    """In each place, the key of the subspace without that column."""
    hashes = scramble(subspaces)
    return hashes.sum(1, keepdims=True) - hashes


@dataclass(frozen=True, eq=False)
class Lookup:
    """A number for each of some keys."""

    keys: Array
    values: Array

    @classmethod
    def of(cls, keys: Array, values: Array) -> Lookup:
        order = np.argsort(keys)
        return cls(keys[order], values[order])

    @classmethod
    def empty(cls) -> Lookup:
        return cls(np.zeros(0, np.uint64), np.zeros(0))

    def get(self, keys: Array) -> tuple[Array, Array]:
        """The values, NaN for unknown keys, and which keys are known."""
        if not len(self.keys):
            return np.full(keys.shape, np.nan), np.zeros(keys.shape, bool)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = self.keys[at] == keys
        return np.where(known, self.values[at], np.nan), known

    def plus(self, keys: Array, values: Array) -> Lookup:
        return Lookup.of(np.append(self.keys, keys), np.append(self.values, values))


def joins(level: Array, scores: Array, most: int) -> tuple[Array, Array, bool]:
    """Unions of two subspaces that differ in one column, their promise, and whether that is all.

    Past about `most`, the unions left out are those of subspaces whose scores lie far apart.
    """
    width = level.shape[1]
    stems = parent_keys(level).ravel()
    order = np.lexsort((-np.repeat(scores, width), stems))
    stems, firsts, seconds = stems[order], [], []
    alive, offset, total = np.arange(len(stems)), 0, 0
    while len(alive) and total <= most:
        offset += 1
        alive = alive[alive + offset < len(stems)]
        alive = alive[stems[alive] == stems[alive + offset]]
        firsts.append(order[alive])
        seconds.append(order[alive + offset])
        total += len(alive) / width
    if not firsts:
        return np.zeros((0, width + 1), np.intp), np.zeros(0), True
    first, second = np.concatenate(firsts) // width, np.concatenate(seconds)
    promise = scores[first] + scores[second // width]
    added, best = level.ravel()[second], np.argsort(-promise, kind="stable")
    kept = best[np.unique((keys_of(level)[first] + scramble(added))[best], return_index=True)[1]]
    unions = np.sort(np.column_stack([level[first[kept]], added[kept]]), axis=1)
    return unions, promise[kept], not len(alive)


def choose(candidates: Array, promise: Array, quota: int) -> Array:
    """The indices of the most promising candidates, spread so that no column has most of them."""
    order = np.argsort(-promise, kind="stable")
    if quota >= len(candidates):
        return order
    uses, taken = np.zeros(candidates.max() + 1, np.intp), np.zeros(len(order), bool)
    cap = max(3, 2 * quota * candidates.shape[1] // len(np.unique(candidates)))
    kernels.lattice.take_spread(candidates[order], quota, cap, uses, taken)
    return order[taken]
