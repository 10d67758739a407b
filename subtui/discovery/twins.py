"""Test: twins, which have a view's heaps, skew and correlations, but no clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from subtui.discovery import parameters
from subtui.discovery.derived import is_two_valued
from subtui.discovery.ties import Untied
from subtui.model.arrays import Array

_CALIBRATIONS = 2  # after these, the correlations are off by less than a sample's own noise


type Category = list[tuple[int, int]]
"""Codes that exclude each other, each with the number of rows that it is true for."""


@dataclass(frozen=True, eq=False)
class Twins:
    """`ordered` is rows × codes: each code's values, ascending, with its valleys filled.

    They are dealt out in the order of Gaussians with the correlations `latent`. `shares` is like
    `ordered`, but has each code's part of a constant total, and 0 for a code that is no such part.
    """

    ordered: Array
    latent: Array
    is_heaped: bool
    categories: Sequence[Category] = ()
    shares: Array | None = None

    def draw(self, rng: Generator) -> Array:
        """Float32, rows × codes."""
        noise = rng.standard_normal(self.ordered.shape, np.float32)
        noise -= noise.mean(axis=0)
        # Exactly uncorrelated, since the table's correlations already hold a sample's noise.
        uncorrelate = np.linalg.inv(np.linalg.cholesky(_correlations(noise)))
        variances, axes = np.linalg.eigh(self.latent)
        mixing = (axes * np.sqrt(np.maximum(variances, 0))) @ uncorrelate / noise.std(axis=0)
        keys = mixing.astype(np.float32) @ noise.T
        for category in self.categories:
            _make_exclusive(keys, category)
        if self.shares is not None:
            amounts = _dealt(self.shares, keys).astype(float)
            parts, tiny = amounts.any(axis=1), np.finfo(np.float32).eps
            keys[parts] = amounts[parts] / (amounts.sum(axis=0) + tiny) + tiny * keys[parts]
        return _dealt(self.ordered, keys).T


def twins_of(
    values: Array,
    untied: Untied,
    bent: Array,
    rng: Generator,
    categories: Sequence[Category] = (),
    shares: Array | None = None,
) -> Twins:
    """Of rows × codes, as they are and with ties spread. `bent` is the frame's."""
    columns = zip(values.T, untied.values.T, untied.heaped.T, bent, strict=True)
    ordered = np.array([_with_one_hump(*column) for column in columns]).T
    wanted = _correlations(untied.values)
    twins = Twins(
        ordered, wanted, bool(untied.heaped.mean() > parameters.SMALL), categories, shares
    )
    # Dealing keeps only a share of each correlation, least of all among ties.
    normal = np.sort(rng.standard_normal(len(ordered)))
    kept = _correlations(np.column_stack([normal, ordered]))[0, 1:].clip(parameters.MOSTLY)
    flags = is_two_valued(values)
    most = np.where(np.outer(flags, flags) & ~np.eye(len(flags), dtype=bool), parameters.CAMPS, 1)
    for _ in range(_CALIBRATIONS):
        missing = wanted - _correlations(twins.draw(rng))
        twins = replace(
            twins, latent=np.clip(twins.latent + missing / np.outer(kept, kept), -most, most)
        )
    return twins


def _dealt(ordered: Array, keys: Array) -> Array:
    """Codes × rows: the ascending values of rows × codes, in the order of `keys`."""
    dealt = np.empty_like(keys)
    np.put_along_axis(dealt, np.argsort(keys, axis=1), ordered.T, axis=1)
    return dealt


def _make_exclusive(keys: Array, category: Category) -> None:
    """Raise each code's highest free rows above all its others, from the rarest code on."""
    free = np.ones(keys.shape[1], bool)
    for code, size in sorted(category, key=lambda each: each[1]):
        chosen = np.argsort(np.where(free, -keys[code], np.inf))[:size]
        keys[code, chosen] += np.ptp(keys[code])
        free[chosen] = False


def _correlations(values: Array) -> Array:
    centred = values - values.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), np.finfo(np.float32).eps)
    return (centred.T @ centred).astype(float)


def _with_one_hump(column: Array, spread: Array, heaped: Array, is_bent: bool) -> Array:
    """Values of the same variance and heaps, whose histogram has no valley otherwise.

    They ascend, except within a heap: its ties are spread at random, as the table's are. A bend
    makes a shallow valley in any column that crowds towards zero, so that one is kept.
    """
    rest = spread[~heaped].astype(float)
    if len(rest) > 1 and np.ptp(rest) > 0:
        counts, edges = np.histogram(rest, int(np.sqrt(len(rest))) + 1)
        level = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        if not is_bent or (level - counts > parameters.GAP * level + parameters.SURE).any():
            counts = level
        shares = np.append(0, np.cumsum(counts)) / counts.sum()
        rest = np.interp((np.arange(len(rest)) + 0.5) / len(rest), shares, edges)
    order = np.argsort(np.concatenate([column[heaped], rest]), kind="stable")
    values = np.concatenate([spread[heaped], rest])[order]
    scale = spread.std() / max(values.std(), np.finfo(np.float32).eps)
    return ((values - values.mean()) * scale).astype(np.float32)
