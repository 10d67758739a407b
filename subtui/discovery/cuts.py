"""Ways to divide rows at a gap in their density. Values have a line for each column."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from subtui import kernels
from subtui.discovery.labels import renumbered
from subtui.geometry.valleys import Valleys, find_valleys
from subtui.model.arrays import Array

MIN_DEPTH = 0.4
CHANCE = 21.0  # the deviance that one direction's valley reaches by chance, at most
_MAX_AXES = 10
_STARTS = 12
_ROUNDS = 6
_NEIGHBOURS = 10
_GRAPH_AXES = 4


@dataclass(frozen=True, eq=False)
class Cut:
    """`between` marks the rows in the gap; `across` has coordinates that they may lie along."""

    labels: Array
    depth: float
    between: Array
    across: Array
    curved: bool = False
    offsets: Array | None = None
    """For a straight cut, each row's distance from it, in widths of the gap."""


def standardised(values: Array) -> Array:
    centred = values - values.mean(1, keepdims=True)
    return centred / (np.sqrt(np.square(centred).mean(1, keepdims=True)) + 1e-12)


def principal(values: Array, most: int) -> tuple[Array, Array]:
    """The leading axes of centred values, as lines, and the variance along each."""
    variances, axes = np.linalg.eigh(values @ values.T / values.shape[1])
    return axes.T[::-1][:most], np.maximum(variances[::-1][:most], 0)


def separation(line: Array, right: Array) -> float:
    """The distance between the two sides' medians, in their robust standard deviations."""
    sides = (np.sort(line[side]) for side in (right, ~right))
    a, b = (each[(np.array([0.16, 0.5, 0.84]) * len(each)).astype(int)] for each in sides)
    return float(abs(a[1] - b[1]) / np.sqrt(((a[2] - a[0]) ** 2 + (b[2] - b[0]) ** 2) / 8 + 1e-24))


@dataclass(frozen=True)
class Doubt:
    """How much evidence a cut needs."""

    deviance: float
    """What one direction's valley reaches by chance, at most."""
    least: int
    """Rows on each side."""
    minor: int
    """A side with fewer rows is a splinter, unless it lies well apart."""
    repeats: float
    """How many rows are one observation."""
    first: bool
    """After the first cut few things are tried, and two well-parted heaps need less."""

    def accepts(
        self, deviance: float, depth: float, parted: float, tuned: float, rows: int
    ) -> bool:
        """`tuned` is the number of free parameters in the cut's direction."""
        chance = self.deviance if self.first else min(self.deviance, 3.4 * np.log(rows))
        if deviance > (chance + 2.5 * tuned) * self.repeats:
            return True
        if self.repeats > 1:
            return (
                parted > 3.3 + 16 * tuned * self.repeats / rows
                and deviance > self.deviance * self.repeats**0.5
            )
        bar = 4.6 + 0.15 * (self.deviance - CHANCE) if self.first else 3.75
        return parted > bar + 16 * (1 + tuned) / rows and depth > 0.65 + 0.25 * self.first


def straight_cuts(values: Array, hints: Array, doubt: Doubt) -> Iterator[Cut]:
    """Planes through a significant valley, the clearest first."""
    least = doubt.least
    given, values, size = values, standardised(values), values.shape[1]
    lines, tuned, white = values, np.zeros(len(values)), values[:0]
    if len(values) > 1 and size >= 24:
        axes, variances = principal(values, min(_MAX_AXES, max(2, int(size / doubt.repeats) // 12)))
        white = axes @ values / np.sqrt(variances + 1e-3)[:, None]
        found = _tuned_lines(values, white, hints)
        lines = np.vstack([values, white[:3], found])
        tuned = np.concatenate(
            [tuned, np.zeros(len(white[:3])), np.full(len(found), len(white) - 1)]
        )
    dips = find_valleys(lines)
    deviance = dips.z**2 - 2 * np.log(len(values))
    possible = (dips.depth >= MIN_DEPTH) & (dips.share * size >= least) & (dips.z >= 3.4)
    order = np.argsort(-dips.z * dips.depth**2, kind="stable")
    for i in order[possible[order]][:8]:
        right = lines[i] > dips.cut[i]
        if not least <= right.sum() <= size - least:
            continue
        parted, smaller = separation(lines[i], right), min(right.sum(), size - right.sum())
        if smaller < doubt.minor and not (parted > 5 and _distance(given, right) > 0.8):
            continue
        if doubt.accepts(deviance[i], dips.depth[i], parted, tuned[i], size):
            between = np.abs(lines[i] - dips.cut[i]) < dips.width[i] / 2
            offsets = (lines[i] - dips.cut[i]) / dips.width[i]
            yield Cut(
                right.astype(np.intp),
                dips.depth[i],
                between,
                _across(white, lines[i]),
                offsets=offsets,
            )


def _distance(values: Array, right: Array) -> float:
    return float(np.abs(values[:, right].mean(1) - values[:, ~right].mean(1)).max())


def _tuned_lines(values: Array, white: Array, hints: Array) -> Array:
    """Projections that were turned, step by step, to part the rows at their dip or middle.

    In whitened coordinates the difference of two sides' means is their discriminant.
    """
    size = white.shape[1]
    kurtotic = np.linalg.eigh((white * np.square(white).sum(0)) @ white.T)[1].T @ white
    columns = values[np.argsort(-find_valleys(values).z)[:_STARTS]]
    lines = np.vstack([columns, white[:4], kurtotic[:2], kurtotic[-1:], hints @ white.T @ white])
    for step in range(_ROUNDS):
        if step % 2 == 0:
            dips = find_valleys(lines := standardised(lines))
            cuts = np.where(dips.z > 2.5, dips.cut, 0)
        right = lines > cuts[:, None]
        direction = right @ white.T
        lines = standardised(direction @ white)
        share, total = right.mean(1), (lines * right).sum(1) / size
        cuts = (total / np.maximum(share, 1e-9) - total / np.maximum(1 - share, 1e-9)) / 2
    return lines


def _across(white: Array, line: Array) -> Array:
    rest = white[:3] - np.outer(white[:3] @ line / (line @ line), line)
    return rest[rest.std(1) > 0.3] if len(rest) else rest


def neighbour_graph(values: Array, k: int = _NEIGHBOURS) -> tuple[Array, Array]:
    """Each row's nearest others, and its distances to them."""
    lists = kernels.agreement.neighbour_lists(values, np.arange(len(values)), values.shape[1], k)
    return lists, np.sqrt(np.square(values[:, lists] - values[:, :, None]).sum(0))


def sparse_graph(lists: Array, lengths: Array) -> Any:
    """Neighbour lists as SciPy's graph routines take them."""
    from scipy.sparse import csr_array

    starts = np.arange(0, lists.size + 1, lists.shape[1], dtype=np.int32)
    return csr_array((lengths.ravel(), lists.ravel().astype(np.int32), starts), (len(lists),) * 2)


def curved_cut(values: Array, least: int) -> Cut | None:
    """Parts of any shape, with sparse ground between them. Stray rows get -1."""
    values, size, least = standardised(values), values.shape[1], max(least, 2 * _NEIGHBOURS)
    if len(values) < 2 or size < 3 * least:
        return None
    if len(values) > _GRAPH_AXES:
        values = principal(values, _GRAPH_AXES)[0] @ values
    lists, lengths = neighbour_graph(values)
    reach = lengths.max(1) + 1e-9
    reach = (reach + reach[lists].mean(1)) / 2
    lengths = np.maximum(lengths, np.maximum(reach[:, None], reach[lists])).ravel()
    order = np.argsort(lengths)
    edges = np.column_stack([order // _NEIGHBOURS, lists.ravel()[order]])
    roots, sizes = np.arange(size), np.ones(size, np.intp)
    ratio = kernels.grouping.link_until_gaps(
        edges, lengths[order], np.log(reach), least, roots, sizes
    )
    labels = renumbered(roots, least)
    if labels.max() < 1:
        return None
    between = (labels[lists] != labels[:, None]).any(1)
    return Cut(labels, 1 - ratio**-2.0, between, values[:0], curved=True)


def dip_between(a: Array, b: Array) -> Valleys:
    """The valley between two sets of rows, along their discriminant."""
    both = standardised(np.hstack([a, b]))
    axes, variances = principal(both, min(_MAX_AXES, max(1, both.shape[1] // 12)))
    white = axes @ both / np.sqrt(variances + 1e-3)[:, None]
    lines = [each[:, : a.shape[1]].mean(1) @ each for each in (white, both)]
    return find_valleys(np.array(lines))
