"""The shared-neighbour graph, and Louvain's moves on it (Blondel et al. 2008).

A graph is a symmetric sparse matrix in rows: the edges of node i lead to
`ends[starts[i]:starts[i + 1]]`, and have the `weights` in the same places.
"""

from typing import NamedTuple

import numpy as np

from subtui.kernels.jit import helper, kernel
from subtui.model.arrays import Array


class Graph(NamedTuple):
    """A symmetric sparse matrix in rows.

    `starts` is int32, nodes + 1. `ends` (int32) and `weights` (float32) have a place for each edge.
    """

    starts: Array
    ends: Array
    weights: Array


@kernel
def weigh_by_shared(lists: Array, graph: Graph) -> None:
    """Set each edge's weight to the Jaccard index of its ends' neighbourhoods, ends included.

    `lists` is int32, nodes × k: each node's nearest others.
    """
    marked, size = np.zeros(len(lists), np.uint8), lists.shape[1] + 1
    for node in range(len(lists)):
        marked[node] = 1
        for near in lists[node]:
            marked[near] = 1
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            other = graph.ends[edge]
            shared = np.intp(marked[other])
            for i in range(size - 1):
                shared += marked[lists[other, i]]
            graph.weights[edge] = shared / (2 * size - shared)
        marked[node] = 0
        for near in lists[node]:
            marked[near] = 0


@helper
def _move_nodes(graph: Graph, degrees: Array, price: float, labels: Array) -> None:
    """Move each node to the neighbouring community that gains most, until none would."""
    nodes = len(labels)
    totals, links, linked = np.zeros(nodes), np.zeros(nodes), np.empty(nodes + 1, np.intp)
    for node in range(nodes):
        totals[labels[node]] += degrees[node]
    waiting, moved = np.ones(nodes, np.bool_), True
    while moved:
        moved = False
        for node in range(nodes):
            if not waiting[node]:
                continue
            waiting[node], own, count = False, labels[node], 0
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                community = labels[np.uintp(graph.ends[edge])]
                linked[count] = community
                count += links[community] == 0
                links[community] += graph.weights[edge]
            totals[own] -= degrees[node]
            best, most = own, links[own] - price * degrees[node] * totals[own] + 1e-9
            for community in linked[:count]:
                gain = links[community] - price * degrees[node] * totals[community]
                if gain > most:
                    best, most = community, gain
                links[community] = 0
            totals[best] += degrees[node]
            if best != own:
                labels[node], moved = best, True
                for edge in range(graph.starts[node], graph.starts[node + 1]):
                    waiting[graph.ends[edge]] = True


@helper
def _renumber(labels: Array) -> int:
    number, count = np.full(len(labels), -1), 0
    for node in range(len(labels)):
        if number[labels[node]] < 0:
            number[labels[node]], count = count, count + 1
        labels[node] = number[labels[node]]
    return count


@helper
def _condensed(graph: Graph, labels: Array, count: int) -> Graph:
    """A node for each community, without the edges inside it."""
    between = np.zeros((count, count), np.float32)
    for node in range(len(labels)):
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            between[labels[node], labels[graph.ends[edge]]] += graph.weights[edge]
    starts, size = np.zeros(count + 1, np.int32), 0
    ends, weights = np.empty_like(graph.ends), np.empty_like(graph.weights)
    for a in range(count):
        for b in range(count):
            if a != b and between[a, b] > 0:
                ends[size], weights[size] = b, between[a, b]
                size += 1
        starts[a + 1] = size
    return Graph(starts, ends, weights)


@kernel
def improve(graph: Graph, resolution: float, labels: Array) -> None:
    """Raise the modularity of `labels` in place, by moving nodes and joining communities.

    `labels` is intp, nodes.
    """
    degrees = np.zeros(len(labels))
    for node in range(len(labels)):
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            degrees[node] += graph.weights[edge]
    price, before = resolution / degrees.sum(), len(labels) + 1
    while True:
        _move_nodes(graph, degrees, price, labels)
        count = _renumber(labels)
        if count == before:
            return
        totals, joined = np.zeros(count), np.arange(count)
        for node in range(len(labels)):
            totals[labels[node]] += degrees[node]
        _move_nodes(_condensed(graph, labels, count), totals, price, joined)
        for node in range(len(labels)):
            labels[node] = joined[labels[node]]
        before = count
