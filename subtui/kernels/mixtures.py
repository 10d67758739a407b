"""The two steps of fitting Gaussian mixtures, and k-means.

`points` is float32, axes × rows, so that every inner loop runs along the rows and vectorises.
"""

import numpy as np

from subtui.kernels.jit import summing_helper, summing_kernel
from subtui.model.arrays import Array


@summing_helper
def square_distances(points: Array, centre: Array, squares: Array) -> None:
    for row in range(len(squares)):
        squares[row] = 0
    for axis in range(len(points)):
        values, middle = points[axis], np.float32(centre[axis])
        for row in range(len(squares)):
            squares[row] += (values[row] - middle) ** 2


@summing_helper
def _whiten(points: Array, whitener: Array, white: Array) -> None:
    """white = whitener @ points, for a lower triangular whitener."""
    for axis in range(len(points)):
        target = white[axis]
        for row in range(len(target)):
            target[row] = 0
        for other in range(axis + 1):
            values, factor = points[other], np.float32(whitener[axis, other])
            for row in range(len(target)):
                target[row] += factor * values[row]


@summing_helper
def _exp(value: np.float32) -> np.float32:
    """exp of a float32 up to 0, within 1e-4. Unlike the library's, it vectorises."""
    small = (value if value > -30 else np.float32(-30)) / np.float32(64)
    one = np.float32(1)
    result = one + small * (one + small * (np.float32(1 / 2) + small * np.float32(1 / 6)))
    for _ in range(6):
        result *= result
    return np.float32(result)


@summing_kernel
def mahalanobis(points: Array, means: Array, whiteners: Array, squares: Array) -> None:
    """Fill `squares` (float32, components × rows) with squared Mahalanobis distances.

    `points` is float32, axes × rows, and `means` float64, components × axes. `whiteners` is
    float64, components × axes × axes, or 1 × axes × axes if all share one.
    """
    white, centre = np.empty_like(points), np.empty(len(points))
    for component in range(len(means)):
        whitener = whiteners[min(component, len(whiteners) - 1)]
        if component < len(whiteners):
            _whiten(points, whitener, white)
        for axis in range(len(points)):
            centre[axis] = 0
            for other in range(axis + 1):
                centre[axis] += whitener[axis, other] * means[component, other]
        square_distances(white, centre, squares[component])


@summing_kernel
def share_out(heights: Array, squares: Array) -> tuple[float, float]:
    """Turn squared distances into each row's shares of Gaussians with these log heights.

    Returns the log-likelihood, and what it would be with each row in its likeliest one alone.

    Both are float32: `heights` is components, and `squares` components × rows.
    """
    rows = squares.shape[1]
    top, total = np.full(rows, -np.inf, np.float32), np.zeros(rows, np.float32)
    for component in range(len(heights)):
        logs, height = squares[component], heights[component]
        for row in range(rows):
            logs[row] = height - np.float32(0.5) * logs[row]
            top[row] = logs[row] if logs[row] > top[row] else top[row]
    for component in range(len(heights)):
        logs = squares[component]
        for row in range(rows):
            logs[row] = _exp(logs[row] - top[row])
            total[row] += logs[row]
    for component in range(len(heights)):
        shares = squares[component]
        for row in range(rows):
            shares[row] /= total[row]
    completed = rest = 0.0
    for row in range(rows):
        completed += top[row]
        rest += np.log(total[row])
    return completed + rest, completed


@summing_kernel
def scatters(points: Array, shares: Array, means: Array, result: Array) -> None:
    """result[component]: the sum of outer products about its mean, weighted by its shares.

    `points` is float32, axes × rows; `shares` float, components × rows; `means` float64,
    components × axes; and `result` float64, components × axes × axes.
    """
    width, rows = points.shape
    members, roots = np.empty(rows + 1, np.uintp), np.empty(rows + 1, np.float32)
    gaps = np.empty_like(points)
    for component in range(len(means)):
        size = 0
        for row in range(rows):
            members[size], roots[size] = row, np.sqrt(shares[component, row])
            size += shares[component, row] > 1e-3  # smaller shares change no digit that counts
        for axis in range(width):
            values, own, middle = points[axis], gaps[axis], np.float32(means[component, axis])
            for i in range(size):
                own[i] = (values[members[i]] - middle) * roots[i]
            for other in range(axis + 1):
                theirs, total = gaps[other], np.float32(0)
                for i in range(size):
                    total += own[i] * theirs[i]
                result[component, axis, other] = result[component, other, axis] = total


@summing_kernel
def kmeans(points: Array, labels: Array, count: int, rounds: int) -> None:
    """Improve `labels` in place by Lloyd's rounds. A cluster that loses all rows stays empty.

    `points` is float32, axes × rows. `labels` is intp, rows, and below `count`.
    """
    width, rows = points.shape
    squares, least = np.empty(rows, np.float32), np.empty(rows, np.float32)
    nearest = np.empty(rows, np.int32)
    sums, sizes = np.zeros((count, width)), np.zeros(count)
    for row in range(rows):
        if labels[row] >= 0:
            sizes[labels[row]] += 1
            for axis in range(width):
                sums[labels[row], axis] += points[axis, row]
    for _ in range(rounds):
        least[:] = np.inf
        for cluster in range(count):
            if sizes[cluster] > 0:
                square_distances(points, sums[cluster] / sizes[cluster], squares)
                for row in range(rows):
                    nearest[row] = cluster if squares[row] < least[row] else nearest[row]
                    least[row] = squares[row] if squares[row] < least[row] else least[row]
        moved = False
        for row in range(rows):
            old, new = labels[row], nearest[row]
            if old != new:
                labels[row], moved = new, True
                sizes[new] += 1
                for axis in range(width):
                    sums[new, axis] += points[axis, row]
                if old >= 0:
                    sizes[old] -= 1
                    for axis in range(width):
                        sums[old, axis] -= points[axis, row]
        if not moved:
            return
