"""Neighbour lists of a few query rows, and how far subspaces agree on them."""

import numpy as np
from numpy import uintp

from subtui.kernels import lanes
from subtui.kernels.jit import kernel
from subtui.kernels.lanes import LANES
from subtui.model.arrays import Array

ABSENT = np.iinfo(np.uint16).max


def neighbour_lists(columns: Array, subspace: Array, queries: int, k: int) -> Array:
    """The k nearest other rows of the first `queries` rows; of equally near ones, the earlier.

    Only complete rows take part: an incomplete query, or one with too few neighbours, has ABSENT.

    `columns` is float, columns × rows, and `subspace` has indices into it. Returns uint16,
    queries × k.
    """
    rows = columns.shape[1]
    points = np.full((len(subspace), -(-rows // LANES) * LANES), np.inf, np.float32)
    points[:, :rows] = columns[subspace]
    lists = np.full((queries, k), ABSENT, np.uint16)
    _fill_lists(points, (0,) * (k + 1), np.empty(points.shape[1] * LANES, np.float32), lists)
    return lists


@kernel
def _fill_lists(points: Array, shape: tuple[int, ...], squares: Array, lists: Array) -> None:
    (width, padded), (queries, k) = points.shape, lists.shape
    for row in range(padded):
        for j in range(width):
            if points[j, row] != points[j, row]:
                for other in range(width):
                    points[other, row] = np.inf
    kth, found = np.empty(LANES, np.float32), np.empty(2 * LANES, np.intp)
    near = np.empty(padded, np.intp)
    for first in range(0, queries, LANES):
        best, blocks = lanes.infinities(shape), 0
        for start in range(0, padded, LANES):
            block = lanes.zeros()
            for j in range(width):
                query = lanes.load(points, j * padded + first)
                block = lanes.add_point_gaps(block, query, points, j * padded + start)
            if lanes.below(lanes.least(block), best[-1]):
                best = lanes.keep_least(best, block)
                for i in range(LANES):
                    lanes.store(squares, (blocks * LANES + i) * LANES, block[i])
                near[blocks] = start
                blocks += 1
        lanes.store(kth, 0, best[-1])
        for lane in range(LANES):
            found[lane], found[LANES + lane] = 0, 0  # filled, and how many may tie with the k-th
        for rung in range(len(shape)):
            bits = ~lanes.below(best[rung], best[-1])
            for lane in range(LANES):
                found[LANES + lane] += bits >> lane & 1
        for lane in range(LANES):
            usable = first + lane < queries and points[0, first + lane] < np.inf
            if not (usable and kth[lane] < np.inf):
                found[lane] = k
        for at in range(blocks * LANES):
            bits = ~lanes.below(best[-1], lanes.load(squares, at * LANES)) & 255
            while bits:
                lane, row = lanes.lowest_bit(bits), near[at >> 3] + (at & 7)
                bits &= bits - 1
                if squares[at * LANES + lane] == kth[lane]:
                    found[LANES + lane] -= 1
                    if found[LANES + lane] < 0:
                        continue
                if found[lane] < k and row != first + lane:
                    lists[first + lane, found[lane]] = row
                    found[lane] += 1


@kernel
def count_shared(lists: Array, first: int, holders: Array, held: Array, shared: Array) -> None:
    """Add to shared[s - first, t], for t < s, the neighbours that both list for the same query.

    `lists` is uint16, queries × subspaces × k, and `shared` int32, some subspaces × all.
    `holders` (uint16, rows × subspaces) and `held` (int32, rows) are scratch.
    """
    for query in range(len(lists)):
        for row in range(len(held)):
            held[row] = 0
        for s in range(first + len(shared)):
            line = shared[max(s - first, 0)]
            for row in lists[query, s]:
                if row != ABSENT:
                    earlier, size = holders[row], uintp(held[row])
                    for i in range(size if s >= first else uintp(0)):
                        line[earlier[i]] += 1
                    earlier[size] = s
                    held[row] += 1
