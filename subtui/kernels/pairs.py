"""Figures about each cluster, and about its relation to every other."""

from typing import NamedTuple

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array

DIMENSIONS, MEMBERS, BOTH, SPLIT, CLOSENESS = range(5)


class ClusterFacts(NamedTuple):
    """What is known of each cluster by itself.

    sizes: intp, clusters; their numbers of rows.
    spaces: int32, `space_starts[-1]`; their columns, cluster after cluster.
    space_starts: intp, clusters + 1; where each one's columns start in `spaces`.
    held: bool, clusters × the table's columns; whether the column is one of the cluster's.
    means, deviations: float32, clusters × the table's columns.
    """

    sizes: Array
    spaces: Array
    space_starts: Array
    held: Array
    means: Array
    deviations: Array


@kernel
def add_moments(
    line: Array, rows: Array, starts: Array, most: int, means: Array, deviations: Array
) -> None:
    """One column's mean and deviation in each cluster, from at most `most` evenly spaced rows.

    `line` is float64, the table's rows. Cluster c has `rows[starts[c] : starts[c + 1]]`, with
    `rows` int32 and `starts` intp, clusters + 1. `means` and `deviations` are float64, clusters.
    """
    for c in range(len(means)):
        count, total, squares, first = 0, 0.0, 0.0, np.nan
        for i in range(starts[c], starts[c + 1], 1 + (starts[c + 1] - starts[c]) // most):
            value = line[rows[i]]
            if value == value:
                first = first if count else value
                count += 1
                total += value - first
                squares += (value - first) ** 2
        means[c] = first + total / count
        deviations[c] = (
            np.sqrt(max(0.0, squares / count - (total / count) ** 2)) if count else np.nan
        )


@kernel
def keep_extremes(
    first: int, rows: Array, columns: Array, facts: ClusterFacts, extremes: Array, partners: Array
) -> None:
    """Raise each cluster's five figures to what the clusters from `first` on give, and note which.

    `rows` and `columns` (int32, clusters × those) count what each cluster shares with each of
    those. `extremes` (float64) and `partners` (intp) are clusters × 5.
    """
    sizes, spaces, space_starts, held, means, deviations = facts
    values = np.empty(5)
    for a in range(len(rows)):
        own = spaces[space_starts[a] : space_starts[a + 1]]
        for at in range(rows.shape[1]):
            b, both, shared = first + at, float(rows[a, at]), float(columns[a, at])
            width = space_starts[b + 1] - space_starts[b]
            values[DIMENSIONS] = shared / (len(own) + width - shared)
            values[MEMBERS] = both / (sizes[a] + sizes[b] - both)
            values[BOTH] = both * shared / (sizes[a] * len(own) + sizes[b] * width - both * shared)
            values[SPLIT] = values[MEMBERS] if values[DIMENSIONS] <= 0.5 else 0.0
            values[CLOSENESS] = -1.0
            apart = values[DIMENSIONS] >= 0.5 and 10 * both < min(sizes[a], sizes[b])
            if values[DIMENSIONS] == 1 or apart:
                square = spread_a = spread_b = 0.0
                for j in own:
                    if held[b, j]:
                        gap = (means[a, j] - means[b, j]) ** 2
                        square += gap
                        spread_a += gap * deviations[a, j] ** 2
                        spread_b += gap * deviations[b, j] ** 2
                reach = 3 * (np.sqrt(spread_a) + np.sqrt(spread_b))
                values[CLOSENESS] = max(0.0, 1 - square / reach) if square else 1.0
            for kind in range(5 if a != b else 0):
                if values[kind] > extremes[a, kind]:
                    extremes[a, kind], partners[a, kind] = values[kind], b
