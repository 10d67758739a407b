"""Stress majorisation in the plane."""

import numpy as np

from subtui.kernels.jit import summing_kernel
from subtui.model.arrays import Array


@summing_kernel
def pull(distances: Array, anchors: Array, points: Array, rounds: int) -> None:
    """Move each point to where its distances to the anchors are nearer those given.

    All are float32: `distances` is n × m, `anchors` 2 × m and `points` 2 × n. With the same array
    as anchors and points, a round is a step of SMACOF, taken one point at a time.
    """
    count = anchors.shape[1]
    xs, ys = anchors[0], anchors[1]
    for _ in range(rounds):
        for i in range(points.shape[1]):
            x, y, wanted = points[0, i], points[1, i], distances[i]
            sum_x = sum_y = np.float32(0)
            for j in range(count):
                dx, dy = x - xs[j], y - ys[j]
                ratio = wanted[j] / np.sqrt(dx * dx + dy * dy + np.float32(1e-18))
                sum_x += xs[j] + ratio * dx
                sum_y += ys[j] + ratio * dy
            points[0, i], points[1, i] = sum_x / count, sum_y / count


@summing_kernel
def distances_between(points: Array, anchors: Array, result: Array) -> None:
    """Fill `result` with the Euclidean distance from each point to each anchor.

    All are float32: `points` is columns × n, `anchors` columns × m and `result` n × m.
    """
    for i in range(points.shape[1]):
        line = result[i]
        for j in range(len(line)):
            line[j] = 0
        for column in range(len(points)):
            value, others = points[column, i], anchors[column]
            for j in range(len(line)):
                line[j] += (value - others[j]) * (value - others[j])
        for j in range(len(line)):
            line[j] = np.sqrt(line[j])
