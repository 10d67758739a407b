"""One number for each line of neighbour distances, in which NaN marks a row that was not used."""

import numpy as np

from subtui.kernels.jit import summing_kernel
from subtui.model.arrays import Array

BINS = 8


@summing_kernel
def unevenness(distances: Array, used: Array, result: Array) -> None:
    """Σ|μ − d| / (2 μ #{d < μ}), or 0. The rows below μ make up half of that sum.

    `distances` is float32, subspaces × rows. `used` gets each one's number of rows; it and `result`
    are float64, subspaces.
    """
    for i in range(len(distances)):
        line, total, rows = distances[i], 0.0, 0
        for j in range(len(line)):
            total += line[j] if line[j] == line[j] else 0.0
            rows += line[j] == line[j]
        mean, shortfall, below = total / rows, 0.0, 0
        for j in range(len(line)):
            shortfall += mean - line[j] if line[j] < mean else 0.0
            below += line[j] < mean
        used[i], result[i] = rows, shortfall / (mean * below) if below else 0.0


@summing_kernel
def mean_log(distances: Array, subspaces: Array, bins: Array, used: Array, result: Array) -> None:
    """The mean log distance, as it would be if the used rows filled each column's bins evenly.

    `distances` is float32, subspaces × rows; `subspaces` intp, subspaces × their columns; and
    `bins` uint8, columns × rows. `used` gets each one's number of rows; it and `result` are
    float64, subspaces.
    """
    rows, counts = np.empty(distances.shape[1] + 1, np.uint32), np.empty(BINS + 1)
    for i in range(len(distances)):
        line, size = distances[i], 0
        for j in range(len(line)):
            rows[size] = j
            size += line[j] == line[j]
        total = 0.0
        for start in range(0, size, 16):
            product = 1.0
            for j in range(start, min(start + 16, size)):
                product *= line[rows[j]] + 1e-9
            total += np.log(product)
        for column in subspaces[i, : subspaces.shape[1] if size < len(line) else 0]:
            for b in range(BINS):
                counts[b] = 1e-9
            for j in range(size):
                counts[bins[column, rows[j]]] += 1
            for b in range(BINS):
                total += counts[b] * np.log(counts[b] * BINS / size) / subspaces.shape[1]
        used[i], result[i] = size, total / size
