"""A neighbour embedding: UMAP's layout of some landmarks, and the other rows placed among them."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.geometry.principal import principal
from subtui.model.arrays import Array

_AXES = 30  # principal ones, in which the neighbours of a wider table are sought
_ROUNDS = 200  # UMAP's for a large table; more move little
_START = 10.0  # the width of the first layout, as in UMAP
_BISECTIONS = 16  # in fitting each row's bandwidth
_PLACING_ROUNDS = 4  # in which a row leaves the neighbours that lie far from its others


@dataclass(frozen=True, eq=False)
class Embedding:
    """`anchors` is landmarks × axes, and `points` landmarks × 2. `axes` is columns × axes."""

    axes: Array
    anchors: Array
    points: Array
    neighbours: int

    @classmethod
    def fit(cls, landmarks: Array, neighbours: int) -> Embedding:
        """`landmarks` is float32, rows × columns, with no row twice."""
        axes = np.ascontiguousarray(principal(landmarks, _AXES)[1], np.float32)
        anchors = landmarks @ axes
        neighbours = min(neighbours, len(landmarks) // 3)
        lists, distances = _nearest(anchors, neighbours)
        points = np.zeros((len(landmarks), 2), np.float32)
        points[:, : anchors.shape[1]] = anchors[:, :2]
        points *= _START / np.ptp(points, axis=0).max()
        points += np.random.default_rng(0).normal(0, 1e-3, points.shape)
        kernels.embedding.lay_out(_edges(lists, _memberships(distances)), points, _ROUNDS)
        return cls(axes, anchors, points, neighbours)

    def place(self, values: Array) -> Array:
        """From columns × rows to a line of x and a line of y. A landmark keeps its place."""
        queries = np.ascontiguousarray((self.axes.T @ values).T, np.float32)
        lists, distances = _nearest(self.anchors, self.neighbours, queries)
        weights = 1 / (distances + 1e-4 * distances[:, -1:] + np.finfo(np.float32).tiny)
        weights = (weights / weights[:, :1]) ** 2 * _memberships(distances)
        near = self.points[lists]
        gaps = np.square(near[:, :, None] - near[:, None]).sum(axis=3)
        central = np.einsum("nij,nj->ni", 1 / (1 + gaps), weights).argmax(axis=1)
        points = near[np.arange(len(near)), central]
        for _ in range(_PLACING_ROUNDS):
            pulls = weights / (1 + np.square(near - points[:, None]).sum(axis=2))
            points = np.einsum("nk,nkc->nc", pulls, near) / pulls.sum(axis=1, keepdims=True)
        return points.T


def _nearest(anchors: Array, count: int, queries: Array | None = None) -> tuple[Array, Array]:
    """Queries × count: the nearest anchors, and their distances. By default, of the anchors."""
    lists = kernels.nearby.nearest(anchors, count, queries)
    gaps = anchors[lists] - (anchors if queries is None else queries)[:, None]
    return lists, np.sqrt(np.einsum("nkc,nkc->nk", gaps, gaps))


def _memberships(distances: Array) -> Array:
    """1 for the nearest, and falling at a rate that makes each row's sum log₂ of their number."""
    excess = (distances - distances[:, :1]).clip(0)
    excess /= excess[:, -1:] + np.finfo(np.float32).tiny
    exponent, step = np.full((len(excess), 1), 2, np.float32), 4.0
    for _ in range(_BISECTIONS):
        weights = np.exp(-excess * 2**exponent)
        is_too_much = weights.sum(axis=1, keepdims=True) > np.log2(excess.shape[1] + 1)
        exponent += np.where(is_too_much, np.float32(step), np.float32(-step))
        step /= 2
    return weights


def _edges(lists: Array, weights: Array) -> kernels.embedding.Edges:
    """Both ways, with the chance that either end counts the other as a neighbour."""
    from scipy.sparse import csr_array

    starts = np.arange(0, lists.size + 1, lists.shape[1])
    directed = csr_array((weights.ravel(), lists.ravel(), starts), (len(lists),) * 2)
    both = (directed + directed.T - directed * directed.T).tocoo()
    return kernels.embedding.Edges(
        both.row.astype(np.int32), both.col.astype(np.int32), both.data.astype(np.float32)
    )
