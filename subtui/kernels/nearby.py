"""Exact lists of nearest neighbours, in however many axes.

A matrix product gives rough squared distances, far faster than a loop can. They only serve to
shortlist some points for each query, and those are then measured exactly. So the lists do not
depend on how the product was rounded.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from subtui.kernels.jit import helper, summing_helper, summing_kernel
from subtui.model.arrays import Array

_BLOCK_CELLS = 200_000  # of rough distances at a time, which stay in a core's own cache
_LEAST_QUERIES = 96  # in a block: each product first repacks all the points
_VECTOR = 16  # floats in the widest register
_EPSILON = float(np.finfo(np.float32).eps)


class _Block(NamedTuple):
    """Some queries, from the one at `start`.

    queries: float32, queries × axes.
    rough: float32, at least as many × padded points; squared distances, and infinity as padding.
    errors: float32, queries; how far the rough distance of a point close to it may be off.
    """

    start: int
    queries: Array
    rough: Array
    errors: Array


def nearest(points: Array, k: int, queries: Array | None = None) -> Array:
    """Int32, queries × k: each query's nearest points, the nearest first, and the first in a tie.

    Both are rows × axes. Without `queries`, each point is one, and passes over itself.
    """
    points, are_own = np.ascontiguousarray(points, np.float32), queries is None
    queries = points if queries is None else np.ascontiguousarray(queries, np.float32)
    left, right, norms = _factors(queries, points)
    rounding = 8 * len(right) * _EPSILON  # of the norms, in two sums of that many terms

    groups = _rounded_up(2 * k, _VECTOR)
    parts = groups * max(1, round(np.sqrt(k * len(points)) / groups))
    step = min(len(queries), max(_LEAST_QUERIES, _BLOCK_CELLS // len(points)))
    rough = np.empty((step, _rounded_up(len(points), parts)), np.float32)
    rough[:, len(points) :] = np.inf
    lists = np.empty((len(queries), k), np.int32)
    for start in range(0, len(queries), max(step, 1)):
        span = slice(start, start + step)
        np.matmul(left[span], right, out=rough[: len(left[span]), : len(points)])
        block = _Block(start, queries[span], rough, rounding * norms[span])
        _fill(points, block, are_own, (parts, groups), rounding, lists[span])
    return lists


def _rounded_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit


def _factors(queries: Array, points: Array) -> tuple[Array, Array, Array]:
    """Two matrices whose product is |q|² + |p|² - 2 q·p about the points' mean; and each |q|²."""
    centre = points.mean(axis=0)
    queries, points = queries - centre, points - centre
    norms, point_norms = (np.einsum("ij,ij->i", each, each) for each in (queries, points))
    left = np.column_stack([queries, norms, np.ones_like(norms)])
    return left, np.vstack([-2 * points.T, np.ones_like(point_norms), point_norms]), norms


@summing_helper
def _fold(values: Array, least: Array) -> None:
    """The least of every `len(least)`-th value, from each start."""
    least[:] = np.inf
    for start in range(0, len(values), len(least)):
        for i in range(uintp(len(least))):
            value = values[uintp(start) + i]
            least[i] = value if value < least[i] else least[i]


@summing_helper
def _kth_least(values: Array, k: int) -> np.float32:
    """Counting has no branch to mispredict, and so beats sorting so few."""
    kth = np.float32(np.inf)
    for i in range(len(values)):
        within = np.int32(0)
        for other in range(len(values)):
            within = np.int32(within + np.int32(values[other] <= values[i]))
        kth = values[i] if within >= k and values[i] < kth else kth
    return kth


@helper
def _shortlist(rough: Array, least: Array, bound: np.float32, opened: Array, close: Array) -> uintp:
    """Put the points within the bound into `close`, and count them. `least` is that of parts."""
    count = size = uintp(0)
    for part in range(len(least)):
        opened[count] = part
        count += uintp(not least[part] > bound)
    for start in range(0, len(rough), len(least)):
        for i in range(count):
            close[size] = point = uintp(start) + opened[i]
            size += uintp(not rough[point] > bound)
    return size


@summing_kernel
def _fill(
    points: Array,
    block: _Block,
    are_own: bool,
    sizes: tuple[int, int],
    rounding: float,
    lists: Array,
) -> None:
    """`sizes` are the numbers of interleaved parts of the points, and of groups of those parts.

    The k-th of the groups' least distances is a bound that k points meet, and few more.
    """
    k, axes = lists.shape[1], points.shape[1]
    of_parts, of_groups = np.empty(sizes[0], np.float32), np.empty(sizes[1], np.float32)
    opened, close = np.empty(sizes[0] + 1, uintp), np.empty(block.rough.shape[1] + 1, uintp)
    best = np.empty(k, np.float32)
    for query in range(len(lists)):
        rough, own = block.rough[query], block.start + query if are_own else -1
        if are_own:
            rough[own] = np.inf
        _fold(rough, of_parts)
        _fold(of_parts, of_groups)
        bound = _kth_least(of_groups, k)
        bound += block.errors[query] + rounding * abs(bound)
        held = 0
        for i in range(_shortlist(rough, of_parts, np.float32(bound), opened, close)):
            point, square = close[i], np.float32(0)
            if point >= len(points) or point == own:
                continue
            for axis in range(axes):
                square += (points[point, axis] - block.queries[query, axis]) ** 2
            if held < k or square < best[k - 1]:
                place = min(held, k - 1)
                while place and best[place - 1] > square:
                    best[place], lists[query, place] = best[place - 1], lists[query, place - 1]
                    place -= 1
                best[place], lists[query, place] = square, point
                held += 1
