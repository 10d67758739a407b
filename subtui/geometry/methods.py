"""Ways to flatten three or more columns to a plane."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from subtui.geometry.embedding import Embedding
from subtui.geometry.mds import Landmarks, euclidean
from subtui.model.arrays import Array
from subtui.model.spec import Unit, parameter, registry
from subtui.parallel import plain_libraries

type Placer = Callable[[Array], Array]
"""From a line for each column to a line of x and a line of y."""


@dataclass(frozen=True)
class Method(Unit):
    keeps_distances: ClassVar[bool] = True
    """If not, it keeps neighbours, and its stress says nothing."""

    def fit(self, values: Array) -> Placer:
        """`values` has a line for each column, and its rows are in random order."""
        raise NotImplementedError


@dataclass(frozen=True)
class Mds(Method):
    """Keeps all distances as well as a plane can."""

    name = "mds"
    landmarks: int = parameter(96, "rows that the others are placed against", low=8, high=2000)

    def fit(self, values: Array) -> Placer:
        anchors = values[:, : self.landmarks].copy()
        fitted = Landmarks.fit(euclidean(anchors, anchors))
        return lambda others: fitted.place(euclidean(others, anchors))


@dataclass(frozen=True)
class Pca(Method):
    """The two straight directions with the most variance."""

    name = "pca"

    def fit(self, values: Array) -> Placer:
        middle = values.mean(1, keepdims=True)
        axes = np.linalg.svd(values[:, :2000] - middle, full_matrices=False)[0].T[:2]
        axes = np.pad(axes, ((0, 2 - len(axes)), (0, 0)))
        return lambda others: axes @ (others - middle)


@dataclass(frozen=True)
class Tsne(Method):
    """Keeps neighbours together; sizes and gaps mean little."""

    name = "tsne"
    keeps_distances = False
    perplexity: float = parameter(30.0, "about how many neighbours count", low=2, high=300)
    landmarks: int = parameter(1000, "rows embedded; the rest join their nearest", low=8, high=9999)

    def fit(self, values: Array) -> Placer:
        from scipy.spatial import cKDTree
        from sklearn.manifold import TSNE

        anchors = np.unique(values[:, : self.landmarks].T, axis=0)
        if len(anchors) < 8:
            return Pca().fit(values)
        perplexity = min(self.perplexity, (len(anchors) - 1) / 3)
        model = TSNE(perplexity=perplexity, max_iter=500, random_state=0)
        with plain_libraries("sklearn"):
            points = model.fit_transform(anchors)
        tree = cKDTree(anchors)

        def place(others: Array) -> Array:
            distances, nearest = tree.query(others.T, 3)
            weights = 1 / (distances + 1e-9) ** 2
            return np.einsum("nk,nkc->cn", weights / weights.sum(1)[:, None], points[nearest])

        return place


@dataclass(frozen=True)
class Umap(Method):
    """Keeps neighbours together and groups apart, and is quick; sizes and gaps mean little."""

    name = "umap"
    keeps_distances = False
    neighbours: int = parameter(15, "how many neighbours count", low=2, high=100)
    landmarks: int = parameter(5000, "rows embedded; the rest join their nearest", low=8, high=9999)

    def fit(self, values: Array) -> Placer:
        anchors = np.ascontiguousarray(values[:, : self.landmarks].T, np.float32)
        firsts = {row.tobytes(): i for i, row in enumerate(anchors)}
        if len(firsts) < 8:
            return Pca().fit(values)
        return Embedding.fit(anchors[list(firsts.values())], self.neighbours).place


METHODS = registry(Mds, Pca, Umap, Tsne)
