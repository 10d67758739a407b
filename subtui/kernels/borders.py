"""Histograms of the rows between every two clusters' centres, and the borders that matter."""

import numpy as np

from subtui.kernels.jit import kernel, summing_kernel
from subtui.model.arrays import Array


@summing_kernel
def profiles(points: Array, labels: Array, centres: Array, counts: Array) -> None:
    """Add each row of cluster a to counts[a, b], by its place on the line from centre a to b.

    The bins run from half that distance before a to as far beyond b, and a row is shared between
    the two nearest. It is measured from its centre as that would be without it: in many axes a row
    pulls the centre towards itself, which alone would open a valley.

    `points` is float32, rows × axes; `labels` intp, rows; `centres` float32, clusters × axes; and
    `counts` float64, clusters × clusters × bins.
    """
    count, steps = len(centres), (counts.shape[2] - 1) / 2
    sizes, apart = np.zeros(count), np.zeros((count, count))
    for label in labels:
        if label >= 0:
            sizes[label] += 1
    for a in range(count):
        for b in range(count):
            for axis in range(points.shape[1]):
                apart[a, b] += (centres[a, axis] - centres[b, axis]) ** 2
    squares = np.empty(count)
    for row in range(len(points)):
        a = labels[row]
        if a < 0:
            continue
        for b in range(count):
            total = np.float32(0)
            for axis in range(points.shape[1]):
                total += (points[row, axis] - centres[b, axis]) ** 2
            squares[b] = total
        pull = squares[a] / max(sizes[a] - 1, 1)
        for b in range(count):
            if apart[a, b] > 0:
                along = ((squares[a] - squares[b]) / 2 + pull) / apart[a, b] + 0.5
                place = (along + 0.5) * steps
                if 0 <= place < 2 * steps:
                    counts[a, b, int(place)] += 1 - (place - int(place))
                    counts[a, b, int(place) + 1] += place - int(place)


@kernel
def spanning_tree(heights: Array, firsts: Array, seconds: Array) -> None:
    """Fill in the ends of each link of a minimum spanning tree of a full matrix (Prim).

    `heights` is float64, nodes × nodes. `firsts` and `seconds` are intp, nodes - 1.
    """
    count, newest = len(heights), 0
    reached, lowest, origin = (
        np.zeros(count, np.bool_),
        np.full(count, np.inf),
        np.zeros(count, np.intp),
    )
    for link in range(count - 1):
        reached[newest], best = True, -1
        for node in range(count):
            if not reached[node]:
                if heights[newest, node] < lowest[node]:
                    lowest[node], origin[node] = heights[newest, node], newest
                if best < 0 or lowest[node] < lowest[best]:
                    best = node
        firsts[link], seconds[link], newest = origin[best], best, best
