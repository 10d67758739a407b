"""Outlines drawn over a picture."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from subtui.model.arrays import Array

type Point = tuple[float, float]


def box(a: Point, b: Point) -> list[Point]:
    return [a, (b[0], a[1]), b, (a[0], b[1])]


def inside(points: Array, polygon: Sequence[Point]) -> Array:
    """Which points lie in the polygon, by the even-odd rule."""
    (x, y), within = points, np.zeros(points.shape[1], bool)
    for (x0, y0), (x1, y1) in pairwise([*polygon, polygon[0]]):
        if y0 != y1:
            within ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
    return within


def trace(corners: Sequence[Point], steps: int) -> Array:
    """Points along the path through the corners."""
    along = np.linspace(0, len(corners) - 1, steps * len(corners))
    return np.array([np.interp(along, range(len(corners)), each) for each in np.transpose(corners)])
