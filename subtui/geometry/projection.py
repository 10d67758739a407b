"""A subspace as points in the unit square."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from subtui.geometry import mds
from subtui.geometry.filling import donors_among, filled_in
from subtui.geometry.methods import Method, Placer
from subtui.geometry.prepare import SHOWN_ROWS, Prepared, jitter
from subtui.geometry.scales import Axis, Scale
from subtui.model.arrays import Array
from subtui.model.table import Subspace

_CHUNK = 4096  # rows that are flattened at a time
_ALIGNED_ROWS = 200  # that two pictures are turned alike by
_MAX_STRETCH = 2.0  # of one direction over the other, to fill the frame
_LEAST_CELLS = 2  # from which a row's other cells are filled in, to flatten it

type Coordinates = Callable[[Array], Array]
"""From rows to float32, axes × rows; NaN in a row that cannot be drawn."""


@dataclass(frozen=True, eq=False)
class Projection:
    """One column is a distribution filled with its rows, two are plain `axes`, more are flattened.

    `rows` are the rows drawn: a random sample of those that can be. `name` says what flattened
    them, and `method` is the one that was asked for.
    """

    prepared: Prepared
    subspace: Subspace
    method: Method
    name: str
    axes: Sequence[Axis]
    rows: Array
    coordinates: Coordinates
    flatten: Placer
    turn: Array
    origin: Array
    extent: Array

    def place(self, rows: Array) -> Array:
        """A line of x and a line of y for any rows; NaN for those that cannot be drawn."""
        points = np.full((2, len(rows)), np.nan, np.float32)
        for start in range(0, len(rows), 16 * _CHUNK):
            part = rows[start : start + 16 * _CHUNK]
            values = self.coordinates(part)
            whole = np.flatnonzero(~np.isnan(values).any(0))
            if len(whole) and len(self.rows):
                flat = _flatten_all(self.flatten, values[:, whole], part[whole])
                framed = (self.turn @ flat - self.origin) / self.extent
                points[:, start + whole] = np.clip(framed, 0, 1)
        return points

    @property
    def sampled(self) -> bool:
        return len(self.rows) == SHOWN_ROWS < len(self.prepared.order)

    @cached_property
    def caption(self) -> str:
        """How many rows are drawn, and why any others are not."""
        table, counted, among = self.prepared.table, self.prepared.at_hand, ""
        total = len(table.rows)
        if self.axes:
            complete = table.complete(self.subspace, counted)
            placed = np.count_nonzero(~np.isnan(self.coordinates(complete)).any(0))
            among = f" of {len(counted):,}" if len(counted) < total else ""
            remarks = {"with an empty cell": len(counted) - len(complete)}
            remarks["off the axes"] = len(complete) - int(placed)
        else:
            filled = len(self.rows) - len(table.complete(self.subspace, self.rows))
            remarks = {"partly empty": filled}
        drawn = f"{len(self.rows):,} of {total:,}" if len(self.rows) < total else f"{total:,}"
        said = (f"{amount:,}{among} {words}" for words, amount in remarks.items() if amount)
        return "; ".join([f"{drawn} rows", *said])

    @property
    def about(self) -> str:
        """What flattened it; empty for plain axes."""
        if self.name == self.method.name.upper() and self.method.keeps_distances:
            return f"{self.name}, stress {self.stress[0]:.2f}"
        return self.name

    @cached_property
    def points(self) -> Array:
        return self.place(self.rows)

    @cached_property
    def everything(self) -> tuple[Array, Array]:
        """Every row that has a point, drawn or not, and that point."""
        if not self.sampled:
            return self.rows, self.points
        rows = self.prepared.table.rows
        points = self.place(rows)
        has_point = ~np.isnan(points[0])
        return rows[has_point], points[:, has_point]

    @cached_property
    def stress(self) -> tuple[float, Array]:
        """How far the picture's distances are from the true ones, overall and for each row."""
        if self.axes or len(self.rows) < 3:
            return 0.0, np.zeros(len(self.rows), np.float32)
        values = self.coordinates(self.rows)
        flat = self.points * self.extent
        true = mds.euclidean(values, values[:, -128:])
        shown = mds.euclidean(flat, flat[:, -128:])
        flat *= (true * shown).sum() / (np.square(shown).sum() + 1e-30)
        return mds.stress(true, flat, flat[:, -128:])

    @cached_property
    def directions(self) -> Array:
        """For each column, its correlation with x and with y."""
        both = np.vstack([self.points, self.prepared.matrix(self.subspace, self.rows)])
        filled = np.maximum(np.count_nonzero(~np.isnan(both), axis=1, keepdims=True), 1)
        both = np.nan_to_num(both - np.nansum(both, axis=1, keepdims=True) / filled)
        both /= np.linalg.norm(both, axis=1, keepdims=True) + 1e-12
        return both[2:] @ both[:2].T


def _flatten_all(flatten: Placer, values: Array, rows: Array) -> Array:
    if len(values) == 1:
        values = np.vstack([values, jitter(rows, 1)])
    parts = [flatten(values[:, at : at + _CHUNK]) for at in range(0, len(rows), _CHUNK)]
    return np.hstack(parts).astype(np.float32)


def _distribution(values: Array) -> Placer:
    counts, edges = np.histogram(values, min(64, 4 + 2 * int(len(values) ** (1 / 3) * 2)))
    heights = np.convolve(np.pad(counts, 1, "edge"), [0.2, 0.6, 0.2], "valid") / counts.max()
    middles = (edges[1:] + edges[:-1]) / 2
    return lambda pair: np.array([pair[0], pair[1] * np.interp(pair[0], middles, heights)])


def _on_axes(axes: Sequence[Axis], rows: Array) -> Array:
    """Without an axis, as in a table of text, no row has a place."""
    return np.array([axis.places(rows) for axis in axes] or np.full((2, len(rows)), np.nan))


def filled_coordinates(prepared: Prepared, subspace: Subspace) -> Coordinates:
    """The prepared columns, with a row's empty cells taken from the row that is most like it."""
    if not any(map(prepared.table.has_empty_cells, subspace)):
        return partial(prepared.matrix, subspace)
    sample = prepared.matrix(subspace).T
    filled = np.maximum(np.count_nonzero(~np.isnan(sample), axis=0), 1)
    middle = (np.nansum(sample, axis=0) / filled).astype(np.float32)
    donors = donors_among(sample - middle)

    def coordinates(rows: Array) -> Array:
        values = prepared.matrix(subspace, rows).T - middle
        is_told = np.count_nonzero(~np.isnan(values), axis=1) >= min(_LEAST_CELLS, len(subspace))
        values[is_told] = filled_in(values[is_told], donors)
        return (values + middle).T

    return coordinates


def _drawn(prepared: Prepared, coordinates: Coordinates) -> tuple[Array, Array]:
    """The first rows that can be drawn, and their coordinates."""
    order, rows, parts = prepared.order, list[Array](), []
    step = SHOWN_ROWS
    while len(order) and sum(map(len, rows)) < SHOWN_ROWS:
        values = coordinates(order[:step])
        whole = ~np.isnan(values).any(0)
        rows.append(order[:step][whole])
        parts.append(values if whole.all() else values[:, whole])
        order, step = order[step:], min(2 * step, 16 * SHOWN_ROWS)
    return np.concatenate(rows)[:SHOWN_ROWS], np.hstack(parts)[:, :SHOWN_ROWS]


def project(
    prepared: Prepared,
    subspace: Subspace,
    method: Method,
    like: Projection | None = None,
    scales: Sequence[Scale] = (Scale.AUTO, Scale.AUTO),
) -> Projection:
    """One or two columns go across and up, on their `scales`. More are turned to face `like`."""
    if len(subspace) > 2:
        return flattened(prepared, subspace, method, filled_coordinates(prepared, subspace), like)
    axes = [Axis.of(prepared, j, scale) for j, scale in zip(subspace, scales, strict=False)]
    coordinates = partial(_on_axes, axes)
    rows, values = _drawn(prepared, coordinates)
    flatten = _distribution(values[0]) if len(axes) == 1 and len(rows) else np.asarray
    turn, corner = np.eye(2, dtype=np.float32), np.zeros((2, 1), np.float32)
    projection = Projection(
        prepared, subspace, method, "", axes, rows, coordinates, flatten, turn, corner, corner + 1
    )
    if len(rows):
        vars(projection)["points"] = _flatten_all(flatten, values, rows)  # fills the cache
    return projection


def flattened(
    prepared: Prepared,
    subspace: Subspace,
    method: Method,
    coordinates: Coordinates,
    like: Projection | None = None,
    name: str = "",
) -> Projection:
    """Two or more coordinates, which stand for the subspace, brought to the plane."""
    rows, values = _drawn(prepared, coordinates)
    made = partial(
        Projection, prepared, subspace, method, name or method.name.upper(), (), rows, coordinates
    )
    if not len(rows):
        return made(np.asarray, np.eye(2), np.zeros((2, 1)), np.ones((2, 1)))
    flatten = method.fit(values)
    flat = _flatten_all(flatten, values, rows)
    turn = _turn(flat, values, rows, like)
    flat = turn @ flat
    low, high = flat.min(1, keepdims=True), flat.max(1, keepdims=True)
    extent = np.maximum(high - low, 1e-12 + 1e-6 * np.abs(high))
    extent = np.maximum(extent, extent.max() / _MAX_STRETCH)
    origin = (low + high - extent) / 2
    projection = made(flatten, turn, origin, extent)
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
