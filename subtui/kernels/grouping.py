"""Counting by cluster, and connected parts of a neighbour graph."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.kernels.linking import root
from subtui.model.arrays import Array


@kernel
def count_by_label(bins: Array, labels: Array, counts: Array) -> None:
    """counts[column, label, bin], for the rows whose label is not negative."""
    for column in range(len(bins)):
        line, table = bins[column], counts[column]
        for row in range(len(labels)):
            if labels[row] >= 0:
                table[labels[row], line[row]] += 1


@kernel
def link_until_gaps(
    edges: Array, lengths: Array, log_reach: Array, least: int, parent: Array, size: Array
) -> float:
    """Join the ends of the edges, shortest first, unless an edge is long for both of its parts.

    An edge is long for a part of at least `least` rows if it is well above the part's usual
    neighbour distance. Leaves each row's root in `parent`, sums `log_reach` into the roots, and
    returns the least ratio at which an edge was refused.
    """
    narrowest = np.inf
    for i in range(len(edges)):
        a, b = root(parent, edges[i, 0]), root(parent, edges[i, 1])
        if a == b:
            continue
        if min(size[a], size[b]) >= least:
            ratio_a = lengths[i] / np.exp(log_reach[a] / size[a])
            ratio_b = lengths[i] / np.exp(log_reach[b] / size[b])
            if ratio_a > 1.6 + 7 / np.sqrt(size[a]) and ratio_b > 1.6 + 7 / np.sqrt(size[b]):
                narrowest = min(narrowest, ratio_a, ratio_b)
                continue
        parent[b] = a
        size[a] += size[b]
        log_reach[a] += log_reach[b]
    for node in range(len(parent)):
        parent[node] = root(parent, node)
    return narrowest
