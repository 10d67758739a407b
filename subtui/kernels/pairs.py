"""Figures about each cluster, and about its relation to every other."""

from typing import NamedTuple

import numpy as np

from subtui.kernels.jit import helper, kernel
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
    some: Array, rows: Array, columns: Array, facts: ClusterFacts, extremes: Array, partners: Array
) -> None:
    """Raise the five figures of both clusters of some pairs, and note the other one of the pair.

    `some` (intp) lists clusters, and ends with a block of them, each of which is paired with all
    that are listed before it. `rows` and `columns` (int32, some × the block) count what two share.
    `extremes` (float64) and `partners` (intp) are clusters × 5. Of equal partners the lowest stays.
    """
    sizes, spaces, space_starts, held, means, deviations = facts
    values, first = np.empty(5), len(some) - rows.shape[1]
    for i, a in enumerate(some):
        own = spaces[space_starts[a] : space_starts[a + 1]]
        for at in range(max(0, i + 1 - first), rows.shape[1]):
            b, both, shared = some[first + at], float(rows[i, at]), float(columns[i, at])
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
            for kind in range(5):
                if _beats(values[kind], b, extremes[a, kind], partners[a, kind]):
                    extremes[a, kind], partners[a, kind] = values[kind], b
                if _beats(values[kind], a, extremes[b, kind], partners[b, kind]):
                    extremes[b, kind], partners[b, kind] = values[kind], a


@helper
def _beats(value: float, partner: int, best: float, best_partner: int) -> bool:
    return value > best or (value == best and partner < best_partner)
