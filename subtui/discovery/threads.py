"""Clusters that are only stretches of one curve."""

from itertools import combinations

import numpy as np

from subtui.discovery.bridges import Cloud, is_crowded
from subtui.discovery.cuts import sparse_graph, standardised
from subtui.geometry.valleys import find_valleys
from subtui.model.arrays import Array

# Of the variance within clusters. Real clusters that touch give up to 0.25.
_BLURRED, _SHARP = 0.4, 0.85


def is_one_thread(values: Array, labels: Array) -> bool:
    """Whether all clusters touch, and the rows follow one column or one path through them."""
    values, labels = standardised(values), np.unique(labels.clip(-1), return_inverse=True)[1]
    lists, lengths = Cloud(values, 5).graph
    touching, crowded = _meetings(labels, lists, lengths.mean(1))
    if not touching:
        return False
    for j in np.flatnonzero(find_valleys(values).z < 4)[:8]:
        if _followed(np.delete(values, j, 0), labels, values[j]) > _BLURRED:
            return True
    if not crowded and labels.max() < 2:  # two arms may well meet at a tip
        return False
    needed = _BLURRED if crowded and len(values) > 2 else _SHARP  # spirals give 0.5 in a plane
    return _followed(values, labels, _path(lists, lengths)) > needed


def _meetings(labels: Array, lists: Array, reach: Array) -> tuple[bool, bool]:
    """Whether the clusters all hang together; and whether they do so without thinning out."""
    count, theirs = labels.max() + 1, labels[lists]
    links = np.stack([np.eye(count, dtype=bool)] * 2)
    for a, b in combinations(range(count), 2):
        sides = np.select([labels == a, labels == b], [0, 1], -1)
        meeting = (sides >= 0) & (theirs == (a + b - labels)[:, None]).any(1)
        if meeting.sum() >= 4:
            links[:, a, b] = links[:, b, a] = True, is_crowded(reach, meeting, sides)
    reached = np.linalg.matrix_power(links, count)
    return bool(reached[0].all()), bool(reached[1].all())


def _path(lists: Array, lengths: Array) -> Array:
    """Each row's distance from one end, going from neighbour to neighbour."""
    from scipy.sparse.csgraph import dijkstra

    graph = sparse_graph(lists, lengths + 1e-9)
    end = np.nan_to_num(dijkstra(graph, False, 0), posinf=0).argmax()
    return dijkstra(graph, False, end)


def _followed(values: Array, labels: Array, along: Array) -> float:
    """The share of the variance within clusters that the place `along` accounts for."""
    stretches = np.array_split(values[:, np.argsort(along)], min(40, len(along) // 6), 1)
    left = np.mean([each.var(1, ddof=1).sum() for each in stretches])
    sizes = np.bincount(labels)
    within = [values[:, labels == c].var(1).sum() for c in range(len(sizes))]
    return float(1 - left / (np.average(within, weights=sizes) + 1e-12))
