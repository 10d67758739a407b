"""Propose: communities of the shared-neighbour graph."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array

if TYPE_CHECKING:
    from subtui.kernels.communities import Graph


def neighbours(points: Array, most: int) -> Array:
    """Int32, rows × k: each row's nearest others. k is `most`, or √rows if that is less."""
    return kernels.nearby.nearest(points, min(most, int(np.sqrt(len(points)))))


def shared_neighbour_graph(lists: Array) -> Graph:
    from scipy.sparse import csr_array

    starts = np.arange(0, lists.size + 1, lists.shape[1], dtype=np.int32)
    directed = csr_array(
        (np.ones(lists.size, np.float32), lists.ravel(), starts), (len(lists),) * 2
    )
    both = directed + directed.T
    graph = kernels.communities.Graph(both.indptr, both.indices, both.data)
    kernels.communities.weigh_by_shared(lists, graph)
    return graph


def communities(lists: Array, resolutions: Sequence[float]) -> Iterator[Array]:
    """Labels at each resolution, which fall. Each search starts from the one before."""
    graph, labels = shared_neighbour_graph(lists), np.arange(len(lists))
    for resolution in resolutions:
        kernels.communities.improve(graph, resolution, labels)
        yield labels.copy()
