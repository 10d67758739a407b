"""A k-d tree that bounds the distances between whole groups of points, for other kernels.

A bound is summed in the same order as a distance, and rounding is monotonic. So what a bound
decides is exactly what comparing each pair of points would.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from subtui.kernels.jit import helper
from subtui.kernels.scanning import LONGEST, STEP
from subtui.model.arrays import Array


class Tree(NamedTuple):
    """Node 0 is the root, and a node comes before its children.

    points: float64, axes × (points + `STEP`); in an order that makes each node a run.
    names: int32, points; what the caller calls each.
    starts, stops: uint32, nodes; each one's run.
    children: uint32, nodes; the first of two adjacent nodes, or 0 for a leaf.
    boxes: float64, nodes × axes × 2; the least and greatest value.
    """

    points: Array
    names: Array
    starts: Array
    stops: Array
    children: Array
    boxes: Array


@helper
def gather(values: Array, columns: Array, rows: Array, is_chosen: Array) -> tuple[Array, Array]:
    """Points and names for a tree: the chosen rows' values, and their places among the rows.

    `values` is float64, columns × rows, and `is_chosen` is as long as `rows`.
    """
    places, count = np.empty(len(rows), np.int32), 0
    for i in range(len(rows)):
        places[count] = i
        count += is_chosen[i]
    points = np.empty((len(columns), count + STEP))
    for axis in range(len(columns)):
        for i in range(count):
            points[axis, i] = values[columns[axis], np.uint32(rows[np.uint32(places[i])])]
        for i in range(count, count + STEP):
            points[axis, i] = 0.0
    return points, places[:count]


@helper
def build(points: Array, names: Array) -> Tree:
    """Halve each box along its longest side, until one `scan` covers it.

    It reorders both arrays, which hold a point or more.
    """
    most = 2 * len(names)
    starts, stops = np.empty(most, np.uint32), np.empty(most, np.uint32)
    children, boxes = np.empty(most, np.uint32), np.empty((most, len(points), 2))
    places, spare = np.empty(len(names), np.uint32), np.empty(len(names))
    starts[0], stops[0] = 0, len(names)
    node, count = 0, 1
    while node < count:
        start, stop = uintp(starts[node]), uintp(stops[node])
        longest, length = 0, 0.0
        for axis in range(len(points)):
            low, high = _extent(points, axis, start, stop)
            boxes[node, axis, 0], boxes[node, axis, 1] = low, high
            if high - low > length:
                longest, length = axis, high - low
        children[node] = 0
        if stop - start > LONGEST:
            middle = (start + stop) >> uintp(1)  # equal points part anywhere
            if length > 0:
                low, high = boxes[node, longest, 0], boxes[node, longest, 1]
                cut = low / 2 + high / 2
                cut = cut if low <= cut < high else low  # rounding must not empty a side
                middle = _sides(points, longest, start, stop, cut, places)
                for axis in range(len(points)):
                    _move(points[axis], start, stop, places, spare)
                _move(names, start, stop, places, spare)
            children[node] = count
            starts[count], stops[count] = start, middle
            starts[count + 1], stops[count + 1] = middle, stop
            count += 2
        node += 1
    return Tree(points, names, starts[:count], stops[:count], children[:count], boxes[:count])


@helper
def _extent(points: Array, axis: int, start: uintp, stop: uintp) -> tuple[float, float]:
    low = high = points[axis, start]
    for i in range(start, stop):
        value = points[axis, i]
        low = value if value < low else low
        high = value if value > high else high
    return low, high


@helper
def _sides(points: Array, axis: int, start: uintp, stop: uintp, cut: float, places: Array) -> uintp:
    """Give the values up to `cut` the first places of the run, and return where the rest start."""
    front, back = start, stop - uintp(1)
    for i in range(start, stop):
        is_low = uintp(points[axis, i] <= cut)
        places[i] = back + is_low * (front - back)
        front += is_low
        back -= uintp(1) - is_low
    return front


@helper
def _move(line: Array, start: uintp, stop: uintp, places: Array, spare: Array) -> None:
    for i in range(start, stop):
        spare[places[i]] = line[i]
    for i in range(start, stop):
        line[i] = spare[i]


@helper
def set_to_point(box: Array, points: Array, point: int) -> None:
    """Make the only box of `box` (float64, 1 × axes × 2) that of one point."""
    for axis in range(len(points)):
        box[0, axis, 0] = box[0, axis, 1] = points[axis, point]


@helper
def square_bounds(boxes: Array, box: int, others: Array, other: int) -> tuple[float, float]:
    """The least and greatest squared distance between points of two boxes."""
    near = far = 0.0
    for axis in range(uintp(boxes.shape[1])):
        below = others[other, axis, 0] - boxes[box, axis, 1]
        above = boxes[box, axis, 0] - others[other, axis, 1]
        gap = below if below > above else above
        gap = gap if gap > 0 else 0.0
        span = below if below < above else above
        near += gap * gap
        far += span * span
    return near, far
