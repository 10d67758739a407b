"""Points binned to the 2 × 4 dots of character cells, and the class that each cell shows."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from subtui.model.arrays import Array
from subtui.views.ink import PLAIN, SELECTED

SHADES = 4
_RARE = 0.01  # a class with no more of the points than this is never hidden
_MIXED = 0.25


@dataclass(frozen=True)
class Window:
    """A square part of the unit square."""

    x: float = 0.5
    y: float = 0.5
    zoom: float = 1.0

    def view(self, points: Array) -> Array:
        """Points relative to the window, which runs from 0 to 1."""
        return (points - np.array([[self.x], [self.y]], np.float32)) * self.zoom + 0.5

    def world(self, x: float, y: float) -> tuple[float, float]:
        return self.x + (x - 0.5) / self.zoom, self.y + (y - 0.5) / self.zoom

    def moved(self, x: float, y: float, zoom: float | None = None) -> Window:
        zoom = min(256.0, max(1.0, zoom or self.zoom))
        half = 0.5 / zoom
        return Window(min(max(x, half), 1 - half), min(max(y, half), 1 - half), zoom)

    def showing(self, x: float, y: float, margin: float = 0.0) -> Window:
        """Moved as little as it takes to hold the point."""
        reach = (0.5 - margin) / self.zoom
        return self.moved(
            min(max(self.x, x - reach), x + reach), min(max(self.y, y - reach), y + reach)
        )


def grid_places(points: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    """Which points are in the unit square, and their column and line, counted from the top."""
    x, y = points
    seen = np.flatnonzero((np.abs(x - 0.5) <= 0.50001) & (np.abs(y - 0.5) <= 0.50001))
    across = np.clip((x[seen] * width).astype(np.intp), 0, width - 1)
    return seen, across, np.clip(((1 - y[seen]) * height).astype(np.intp), 0, height - 1)


@cache
def _noise() -> Array:
    return np.random.default_rng(0).random(1 << 12)


def _noise_like(grid: Array) -> Array:
    return np.resize(_noise(), grid.size).reshape(grid.shape)


@dataclass(frozen=True, eq=False)
class Dots:
    """`seen` says which of the points are on the plot; `dot` and `cell` say where."""

    lit: Array
    shade: Array
    seen: Array
    dot: Array
    cell: Array

    @classmethod
    def of(cls, points: Array, width: int, height: int, fill: float = 1.0) -> Dots:
        """If over `fill` of the dots would be lit, sparse ones are thinned to show the density."""
        seen, x, y = grid_places(points, 2 * width, 4 * height)
        dot, cell = y * 2 * width + x, y // 4 * width + x // 2
        counts = np.bincount(dot, minlength=8 * width * height).reshape(4 * height, 2 * width)
        lit, most = counts > 0, int(fill * counts.size)
        if np.count_nonzero(lit) > most:
            merit = counts / (0.12 + _noise_like(counts))
            lit = merit >= np.partition(merit.ravel(), -most - 1)[-most - 1]
        crowd = np.bincount(cell, minlength=width * height)
        steps = np.quantile(crowd[crowd > 0], [0.35, 0.65, 0.88]) if len(seen) else np.zeros(3)
        shade = np.searchsorted(steps, crowd) + (steps[-1] <= 2)
        return cls(lit, np.minimum(shade, SHADES - 1).reshape(height, width), seen, dot, cell)

    def plus(self, points: Array, first: int) -> Dots:
        """With more points, numbered from `first`, that light no dot unless they are forced to."""
        more = Dots.of(points, *self.shade.shape[::-1])
        pairs = (self.seen, more.seen + first), (self.dot, more.dot), (self.cell, more.cell)
        return Dots(self.lit, self.shade, *map(np.concatenate, pairs))


@dataclass(frozen=True, eq=False)
class Inked:
    """The code that each cell shows, whether it holds much else, and dots that must be lit."""

    code: Array
    mixed: Array
    forced: Array


def ink_cells(dots: Dots, codes: Array, size: int) -> Inked:
    """A mixed cell shows one of its two main classes, by lot, so that a mixed area is speckled."""
    codes, shape = codes[dots.seen], dots.shade.shape
    totals = np.bincount(codes, minlength=size)
    present = np.flatnonzero(totals)
    if len(present) <= 1:
        only = np.full(shape, present[0] if len(present) else PLAIN)
        return Inked(only, np.zeros(shape, bool), dots.dot[:0])
    place = np.cumsum(totals > 0) - 1
    counts: Array = np.bincount(
        dots.cell * len(present) + place[codes], minlength=dots.shade.size * len(present)
    )
    counts = counts.reshape(-1, len(present))
    rare = (totals <= max(3, _RARE * len(codes))) & (np.arange(size) != PLAIN)
    boost = np.maximum(1, np.sqrt(len(codes) / totals[present]) / 2)
    boost[present == PLAIN] = 0.7
    if rare.sum() <= 4:
        boost[rare[present]] *= 1e6
    if rare[SELECTED]:
        boost[present == SELECTED] *= 1e6
    weights, cells = counts * boost, np.arange(len(counts))
    first = weights.argmax(1)
    most = weights[cells, first]
    weights[cells, first] = 0
    second = weights.argmax(1)
    share = weights[cells, second] / np.maximum(most + weights[cells, second], 1e-9)
    mixed = weights.sum(1) > _MIXED * (most + weights.sum(1))
    shown = np.where(mixed & (_noise_like(share) < share), second, first)
    return Inked(present[shown].reshape(shape), mixed.reshape(shape), dots.dot[rare[codes]])
