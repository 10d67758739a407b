"""A subspace as points in the unit square."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtui.geometry import mds
from subtui.geometry.methods import Method, Placer
from subtui.geometry.prepare import SHOWN_ROWS, Prepared, jitter
from subtui.model.arrays import Array
from subtui.model.table import Subspace

_CHUNK = 4096
_ALIGNED_ROWS = 200
_MAX_STRETCH = 2.0


@dataclass(frozen=True, eq=False)
class Projection:
    """One column is a distribution filled with its rows, two are plain axes, more are flattened.

    `rows` are the rows drawn: a random sample of those that are complete in the subspace.
    """

    prepared: Prepared
    subspace: Subspace
    method: Method
    rows: Array
    flatten: Placer
    turn: Array
    origin: Array
    extent: Array

    def place(self, rows: Array) -> Array:
        """A line of x and a line of y for any rows; NaN for those with an empty cell."""
        points = np.full((2, len(rows)), np.nan, np.float32)
        for start in range(0, len(rows), 16 * _CHUNK):
            part = rows[start : start + 16 * _CHUNK]
            values = self.prepared.matrix(self.subspace, part)
            whole = np.flatnonzero(~np.isnan(values).any(0))
            if len(whole) and len(self.rows):
                points[:, start + whole] = self._framed(values[:, whole], part[whole])
        return points

    @property
    def sampled(self) -> bool:
        return len(self.rows) == SHOWN_ROWS < len(self.prepared.order)

    @property
    def caption(self) -> str:
        total = len(self.prepared.order)
        if len(self.rows) < total:
            return f"{len(self.rows):,} of {total:,} rows"
        return f"{len(self.rows):,} rows"

    def values_at(self, axis: int, places: Array) -> Array:
        """The file's values at some places along a plain axis."""
        prepared = self.origin[axis] + places * self.extent[axis]
        return self.prepared.transform(self.subspace[axis]).invert(prepared)

    def _framed(self, values: Array, rows: Array) -> Array:
        flat = _flatten_all(self.flatten, values, rows)
        return np.clip((self.turn @ flat - self.origin) / self.extent, 0, 1)

    @cached_property
    def points(self) -> Array:
        return self.place(self.rows)

    @cached_property
    def everything(self) -> tuple[Array, Array]:
        """Every complete row, drawn or not, and its point."""
        if not self.sampled:
            return self.rows, self.points
        rows = self.prepared.table.complete(self.subspace, self.prepared.table.rows)
        return rows, self.place(rows)

    @cached_property
    def stress(self) -> tuple[float, Array]:
        """How far the picture's distances are from the true ones, overall and for each row."""
        if len(self.subspace) <= 2 or len(self.rows) < 3:
            return 0.0, np.zeros(len(self.rows), np.float32)
        values = self.prepared.matrix(self.subspace, self.rows)
        flat = self.points * self.extent
        true = mds.euclidean(values, values[:, -128:])
        shown = mds.euclidean(flat, flat[:, -128:])
        flat *= (true * shown).sum() / (np.square(shown).sum() + 1e-30)
        return mds.stress(true, flat, flat[:, -128:])

    @cached_property
    def directions(self) -> Array:
        """For each column, its correlation with x and with y."""
        both = np.vstack([self.points, self.prepared.matrix(self.subspace, self.rows)])
        both -= both.sum(1, keepdims=True) / max(len(self.rows), 1)
        both /= np.linalg.norm(both, axis=1, keepdims=True) + 1e-12
        return both[2:] @ both[:2].T


def _flatten_all(flatten: Placer, values: Array, rows: Array) -> Array:
    if len(values) == 1:
        values = np.vstack([values, jitter(rows, 1)])
    parts = [flatten(values[:, at : at + _CHUNK]) for at in range(0, len(rows), _CHUNK)]
    return np.hstack(parts).astype(np.float32)


def _distribution(values: Array) -> Placer:
    counts, edges = np.histogram(values, min(64, 4 + 2 * int(len(values) ** (1 / 3) * 2)))
    heights = np.convolve(np.pad(counts, 1, "edge"), [0.2, 0.6, 0.2], "valid")
    middles = (edges[1:] + edges[:-1]) / 2
    return lambda pair: np.array([pair[0], pair[1] * np.interp(pair[0], middles, heights)])


def drawn_rows(prepared: Prepared, subspace: Subspace) -> Array:
    rows = prepared.table.complete(subspace, prepared.shown)
    if len(rows) < len(prepared.shown) < len(prepared.order):
        return prepared.table.complete(subspace, prepared.order)[:SHOWN_ROWS]
    return rows


def project(
    prepared: Prepared, subspace: Subspace, method: Method, like: Projection | None = None
) -> Projection:
    """Project a subspace, turned to resemble `like`."""
    rows = drawn_rows(prepared, subspace)
    turn, corner = np.eye(2, dtype=np.float32), np.zeros((2, 1), np.float32)
    if not len(rows):
        return Projection(prepared, subspace, method, rows, np.asarray, turn, corner, corner + 1)
    values = prepared.matrix(subspace, rows)
    if len(subspace) > 2:
        flatten = method.fit(values)
    else:
        flatten = _distribution(values[0]) if len(subspace) == 1 else np.asarray
    flat = _flatten_all(flatten, values, rows)
    if len(subspace) > 2:
        turn = _turn(flat, values, rows, like)
        flat = turn @ flat
    low, high = flat.min(1, keepdims=True), flat.max(1, keepdims=True)
    extent = np.maximum(high - low, 1e-12 + 1e-6 * np.abs(high))
    if len(subspace) > 2:
        extent = np.maximum(extent, extent.max() / _MAX_STRETCH)
    origin = (low + high - extent) / 2
    projection = Projection(prepared, subspace, method, rows, flatten, turn, origin, extent)
    vars(projection)["points"] = np.clip((flat - origin) / extent, 0, 1)  # fills the cache
    return projection


def _turn(flat: Array, values: Array, rows: Array, like: Projection | None) -> Array:
    """Face the way `like` does, or else as plain axes of the two most varied columns would."""
    if like is not None:
        target = like.place(rows[:_ALIGNED_ROWS])
        shared = np.flatnonzero(~np.isnan(target[0]))
        if len(shared) >= 10:
            if len(like.subspace) == 1:
                target[1] = 0.1 * values[-1, :_ALIGNED_ROWS]
            return mds.rotation_onto(flat[:, shared], target[:, shared])
    return mds.rotation_onto(flat, values[np.sort(np.argsort(-values.var(1))[:2])])
