"""Stress-minimising MDS: SMACOF on landmarks, and every other point placed against them.

Coordinates are float32, a line of x and a line of y.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array

_SMACOF_ROUNDS = 60
_PLACING_ROUNDS = 8


def euclidean(points: Array, anchors: Array) -> Array:
    """Distances from each point to each anchor; both have a line for each column."""
    result = np.empty((points.shape[1], anchors.shape[1]), np.float32)
    points, anchors = (np.ascontiguousarray(each, np.float32) for each in (points, anchors))
    kernels.mds.distances_between(points, anchors, result)
    return result


def classical(distances: Array) -> Array:
    """The two leading principal coordinates, by subspace iteration.

    A slight, fixed tilt picks among equally good axes, which rounding would do otherwise.
    """
    rng = np.random.default_rng(0)
    tilt, squares = rng.uniform(0.99, 1.01, len(distances)), distances.astype(np.float64) ** 2
    inner = -0.5 * (squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean())
    inner *= np.outer(tilt, tilt)
    basis = rng.normal(size=(len(inner), 8))
    for _ in range(4):
        basis = np.linalg.qr(inner @ (inner @ basis))[0]
    values, vectors = np.linalg.eigh(basis.T @ inner @ basis)
    leading = (basis @ vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1].T
    leading *= np.where(leading @ (tilt - 1) < 0, -1, 1)[:, None]
    return np.ascontiguousarray(np.pad(leading, ((0, 2 - len(leading)), (0, 0))), np.float32)


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: Array

    @classmethod
    def fit(cls, distances: Array, rounds: int = _SMACOF_ROUNDS) -> Landmarks:
        points = classical(distances)
        kernels.mds.pull(np.ascontiguousarray(distances, np.float32), points, points, rounds)
        return cls(points)

    def place(self, distances: Array) -> Array:
        """Coordinates for points at the given distances from the landmarks."""
        distances = np.ascontiguousarray(distances, np.float32)
        points = np.ascontiguousarray(self.points[:, distances.argmin(1)])
        kernels.mds.pull(distances, self.points, points, _PLACING_ROUNDS)
        return points


def stress(distances: Array, points: Array, anchors: Array) -> tuple[float, Array]:
    """Kruskal's stress-1 against the anchors, overall and for each point."""
    errors = np.square(euclidean(points, anchors) - distances).sum(1)
    sizes = np.square(distances).sum(1) + np.float32(1e-30)
    return float(np.sqrt(errors.sum() / sizes.sum())), np.sqrt(errors / sizes)


def lay_out(
    count: int, between: Callable[[Array, Array], Array], landmarks: int = 1000
) -> tuple[Array, float]:
    """Coordinates and stress for things whose distances `between(some, others)` gives."""
    chosen = np.sort(np.random.default_rng(0).permutation(count)[:landmarks])
    distances = np.ascontiguousarray(between(np.arange(count), chosen), np.float32)
    fitted = Landmarks.fit(distances[chosen])
    points = fitted.place(distances)
    return points, stress(distances, points, points[:, chosen])[0]


def rotation_onto(points: Array, target: Array) -> Array:
    """The rotation or reflection that brings the points closest to the target."""
    centred = [each - each.mean(1, keepdims=True) for each in (target, points)]
    left, _, right = np.linalg.svd(centred[0] @ centred[1].T)
    return (left @ right).astype(np.float32)
