"""Rows against medoids, each in its own columns."""

import numpy as np

from subtui.kernels.jit import kernel, summing_kernel
from subtui.model.arrays import Array


@kernel
def assign(values: Array, medoids: Array, chosen: Array, reach: Array, labels: Array) -> None:
    """Each row's nearest medoid by mean absolute difference; -1 if it is in the `reach` of none.

    `values` is float32, columns × rows; `medoids` (float32) and `chosen` (bool) are
    medoids × columns; `reach` is float32, medoids; and `labels` int32, rows.
    """
    size = values.shape[1]
    sums = np.empty(size, np.float32)
    best = np.full(size, np.inf, np.float32)
    inside = np.zeros(size, np.bool_)
    for m in range(len(medoids)):
        count = 0
        for row in range(size):
            sums[row] = 0
        for j in range(len(values)):
            if chosen[m, j]:
                line, middle, count = values[j], medoids[m, j], count + 1
                for row in range(size):
                    sums[row] += abs(line[row] - middle)
        scale, radius, label = np.float32(1 / count), reach[m], np.int32(m)
        for row in range(size):
            distance = sums[row] * scale
            nearer = distance < best[row]
            best[row], labels[row] = (distance, label) if nearer else (best[row], labels[row])
            inside[row] |= distance <= radius
    for row in range(size):
        labels[row] = labels[row] if inside[row] else -1


@kernel
def distances(values: Array, point: Array, rows: int) -> Array:
    """The Manhattan distances from a point to the first rows.

    All are float32: `values` is columns × rows, `point` columns, and the result `rows` long.
    """
    found = np.zeros(rows, np.float32)
    for j in range(len(values)):
        line, own = values[j], point[j]
        for row in range(rows):
            found[row] += abs(line[row] - own)
    return found


@summing_kernel
def local_deviations(
    points: Array, medoid: Array, distances: Array, radius: float, found: Array
) -> None:
    """Add to `found` the mean absolute difference, by column, of the rows within `radius`.

    All are float32: `points` is rows × columns, `distances` rows, and `medoid` and `found` columns.
    """
    count = 0
    for row in range(len(points)):
        if distances[row] <= radius:
            count += 1
            for j in range(len(medoid)):
                found[j] += abs(points[row, j] - medoid[j])
    for j in range(len(medoid)):
        found[j] /= max(count, 1)


@summing_kernel
def cluster_deviations(points: Array, labels: Array, sizes: Array, found: Array) -> None:
    """Add to `found` each cluster's absolute differences from its centroid, by column.

    `points` is float32, rows × columns; `labels` int32, rows; `sizes` intp, clusters; and `found`
    float32, clusters × columns.
    """
    centres = np.zeros_like(found)
    for row in range(len(points)):
        if labels[row] >= 0:
            for j in range(points.shape[1]):
                centres[labels[row], j] += points[row, j] / sizes[labels[row]]
    for row in range(len(points)):
        if labels[row] >= 0:
            for j in range(points.shape[1]):
                found[labels[row], j] += abs(points[row, j] - centres[labels[row], j])
