"""Exact distances to the k-th nearest neighbour, for every row of many subspaces.

Each subspace gets a kd-tree, built from columns that were sorted once. The eight rows of a leaf
are the lanes of one vector and walk the tree together. Three levels of the tree are tested at a
time, and a leaf's eight candidates are merged into the k best by a sorting network, so the walk
has few branches to mispredict.

Values must be non-negative float32, with NaN for an empty cell.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from subtui.kernels import lanes
from subtui.kernels.jit import helper, kernel
from subtui.kernels.lanes import LANES
from subtui.model.arrays import Array


class _SortedColumns(NamedTuple):
    """The table, and its order in each column.

    columns: float32, columns × rows.
    sorted_rows: uint32, columns × rows; the argsort of each column.
    """

    columns: Array
    sorted_rows: Array


class _Tree(NamedTuple):
    """Room for the tree of one subspace of `width` columns, which each subspace uses in turn.

    order: uint32, 2 × width × (leaves · LANES + 1); the rows by each column, in two copies that
        the splits alternate between.
    side: uint8, rows; whether a row is used, and then its side of a split.
    points: float32, flat; leaves × width × LANES.
    boxes: float32, flat; groups of nodes × width × 8 nodes × (low, high), level after level.
    stack: intp, 5 × 64; the nodes still to split, and then the state of the walk by level.
    """

    order: Array
    side: Array
    points: Array
    boxes: Array
    stack: Array


def kth_distances(
    columns: Array, sorted_rows: Array, subspaces: Array, k: int, limit: int
) -> Array:
    """One line of distances for each line of `subspaces`; NaN for the rows that it did not use.

    A subspace uses its first `limit` complete rows. `sorted_rows` is the argsort of `columns`.

    `columns` (float32) and `sorted_rows` (uint32) are columns × rows, and `subspaces` is integer,
    subspaces × their columns. Returns float32, subspaces × rows.
    """
    rows, width = columns.shape[1], subspaces.shape[1]
    leaves = -(-min(rows, limit) // LANES)
    result = np.full((len(subspaces), rows), np.nan, np.float32)
    tree = _Tree(
        order=np.empty((2, width, leaves * LANES + 1), np.uint32),
        side=np.empty(rows, np.uint8),
        points=np.empty(leaves * LANES * width, np.float32),
        boxes=np.empty((2 * leaves + 16) * width * 2, np.float32),
        stack=np.empty((5, 64), np.intp),
    )
    table = _SortedColumns(columns, sorted_rows)
    shape = (0,) * (k + 1)  # a row is its own nearest neighbour
    _search_all(table, np.ascontiguousarray(subspaces, np.intp), shape, limit, tree, result)
    return result


@helper
def _take_complete(
    columns: Array, sorted_rows: Array, subspace: Array, limit: int, used: Array, order: Array
) -> int:
    """Put the rows to use into `order`, sorted by each column, and count them."""
    rows = columns.shape[1]
    for row in range(rows):
        used[row] = 1
    for column in subspace:
        for row in range(rows):
            used[row] &= columns[column, row] == columns[column, row]
    count = 0
    for row in range(rows):
        used[row] &= count < limit
        count += used[row]
    for j in range(len(subspace)):
        source, target, at = sorted_rows[subspace[j]], order[j], uintp(0)
        for i in range(rows):
            target[at] = source[i]
            at += used[uintp(source[i])]
    return count


@helper
def _level_start(leaves: int, level: int) -> int:
    """Where a level's boxes start, in groups of eight. Level 0 holds the leaves."""
    start = 0
    for _ in range(level):
        leaves = (leaves + 7) >> 3
        start += leaves
    return start


@helper
def _build(
    columns: Array, subspace: Array, rows: int, order: Array, side: Array, stack: Array
) -> None:
    """Leave the rows in `order[0, 0]` in tree order.

    Every split is across the widest column, at a power of two, so that a run of 8ⁿ leaves that
    starts at a multiple of 8ⁿ is a node.
    """
    width, top = len(subspace), 1
    stack[0, 0], stack[1, 0], stack[2, 0] = 0, rows, 0
    while top:
        top -= 1
        start, stop, turn = stack[0, top], stack[1, top], stack[2, top]
        widest, extent = 0, np.float32(-1)
        for j in range(width):
            low = columns[subspace[j], order[turn, j, start]]
            high = columns[subspace[j], order[turn, j, stop - 1]]
            if high - low > extent:
                widest, extent = j, high - low
        if stop - start <= 2 * LANES:
            for i in range(uintp(start), uintp(stop)):
                order[0, 0, i] = order[uintp(turn), uintp(widest), i]
            continue
        half = 2 * LANES
        while 2 * half < stop - start:
            half *= 2
        middle = start + half
        for i in range(uintp(start), uintp(stop)):
            side[order[uintp(turn), uintp(widest), i]] = i >= uintp(middle)
        for j in range(width):
            left, right = uintp(start), uintp(middle)
            for i in range(uintp(start), uintp(stop)):
                row = order[uintp(turn), j, i]
                goes_right = uintp(side[row])
                order[uintp(1 - turn), j, right if goes_right else left] = row
                right += goes_right
                left += uintp(1) - goes_right
        stack[0, top], stack[1, top], stack[2, top] = middle, stop, 1 - turn
        stack[0, top + 1], stack[1, top + 1], stack[2, top + 1] = start, middle, 1 - turn
        top += 2


@helper
def _pack(
    columns: Array, subspace: Array, rows: int, order: Array, points: Array, boxes: Array
) -> int:
    """Lay out the leaves' points and every level's boxes; return the number of levels."""
    width, leaves = len(subspace), (rows + LANES - 1) // LANES
    count, level = leaves, 0
    while True:
        start, lower = _level_start(leaves, level), _level_start(leaves, level - 1)
        for node in range((count + 7) & ~7):
            for j in range(width):
                low, high = np.float32(np.inf), np.float32(np.inf if node >= count else 0)
                if node < count and level == 0:
                    for lane in range(LANES):
                        at, value = node * LANES + lane, np.float32(np.inf)
                        if at < rows:
                            value = columns[uintp(subspace[j]), order[uintp(at)]]
                            low, high = min(low, value), max(high, value)
                        points[uintp((node * width + j) * LANES + lane)] = value
                elif node < count:
                    for child in range(8):
                        at = ((lower + node) * width + j) * 16 + 2 * child
                        if boxes[at] < np.inf:
                            low, high = min(low, boxes[at]), max(high, boxes[at + 1])
                at = ((start + (node >> 3)) * width + j) * 16 + 2 * (node & 7)
                boxes[uintp(at)], boxes[uintp(at + 1)] = low, high
        level += 1
        if count <= 8:
            return level
        count = (count + 7) >> 3


@kernel
def _search_all(
    table: _SortedColumns,
    subspaces: Array,
    shape: tuple[int, ...],
    limit: int,
    tree: _Tree,
    result: Array,
) -> None:
    """Only the length of `shape` counts: it is k + 1, and so known at compile time."""
    columns, sorted_rows = table
    order, side, points, boxes, stack = tree
    width = subspaces.shape[1]
    query, reach = np.empty(width * LANES, np.float32), np.empty(16 * 8 * LANES, np.float32)
    pending, groups, starts = stack[0], stack[1], stack[3]
    for index in range(len(subspaces)):
        subspace = subspaces[index]
        rows = _take_complete(columns, sorted_rows, subspace, limit, side, order[0])
        if rows < len(shape):
            continue
        _build(columns, subspace, rows, order, side, stack)
        levels = _pack(columns, subspace, rows, order[0, 0], points, boxes)
        leaves = (rows + LANES - 1) // LANES
        for level in range(levels):
            starts[level] = _level_start(leaves, level)
        for leaf in range(leaves):
            used = min(LANES, rows - leaf * LANES)
            for j in range(width):
                lanes.store(query, j * LANES, lanes.load(points, (leaf * width + j) * LANES))
                for lane in range(used, LANES):
                    query[j * LANES + lane] = query[j * LANES]
            best = lanes.infinities(shape)
            # Start at the leaf itself, then open its ancestors one by one, from the lowest.
            node, level, opened = leaf, 0, -1
            while True:
                if level == 0:
                    block = lanes.zeros()
                    for j in range(width):
                        at = (node * width + j) * LANES
                        block = lanes.add_point_gaps(
                            block, lanes.load(query, j * LANES), points, at
                        )
                    if lanes.below(lanes.least(block), best[-1]):
                        best = lanes.keep_least(best, block)
                else:
                    level -= 1
                    block = lanes.zeros()
                    for j in range(width):
                        at = ((starts[uintp(level)] + node) * width + j) * 16
                        block = lanes.add_box_gaps(block, lanes.load(query, j * LANES), boxes, at)
                    for child in range(8):
                        lanes.store(reach, (level * 8 + child) * LANES, block[child])
                    bits = lanes.which_below(block, best[-1])
                    own = leaf >> 3 * level
                    if own >> 3 == node:
                        bits &= ~(1 << (own & 7))
                    pending[uintp(level)], groups[uintp(level)] = bits, node
                while level <= opened:
                    bits = pending[uintp(level)]
                    if bits == 0:
                        level += 1
                        continue
                    child = lanes.lowest_bit(bits)
                    pending[uintp(level)] = bits & (bits - 1)
                    if lanes.below(lanes.load(reach, (level * 8 + child) * LANES), best[-1]):
                        node = groups[uintp(level)] * 8 + child
                        break
                else:
                    opened += 1
                    if opened == levels:
                        break
                    level = opened + 1
                    node = leaf >> 3 * level
            lanes.store(query, 0, best[-1])
            for lane in range(used):
                result[index, order[0, 0, leaf * LANES + lane]] = np.sqrt(query[lane])
