"""Full-space clusterings from scikit-learn, on the complete rows."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from subtui.algorithms.base import Algorithm, Data
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, clusters_of
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter

_TRIAL_ROWS, _MOST = 1500, 10
_HDBSCAN_ROWS = 5000


def _complete(data: Data) -> tuple[Array, Array]:
    rows = np.flatnonzero(~np.isnan(data.values).any(0))
    if len(rows) < 4:
        raise InputError(
            f"this needs 4 rows without an empty cell, and there are {len(rows)}; choose "
            "fewer columns"
        )
    return rows, data.values.T[rows]


@dataclass(frozen=True)
class Baseline(Algorithm):
    def labels(self, points: Array, seed: int) -> Array:
        raise NotImplementedError

    def unassessed(self, data: Data) -> Array:
        return np.any(np.isnan(data.values), axis=0)

    def run(self, data: Data) -> Work[list[Cluster]]:
        yield Progress(self.name)
        rows, points = _complete(data)
        labels = np.full(data.size, -1)
        labels[rows] = self.labels(points, data.seed)
        return list(clusters_of(labels, tuple(range(data.width))))


@dataclass(frozen=True)
class _Counted(Baseline):
    k: int | None = parameter(None, "clusters", low=1, high=2000)

    def model(self, k: int, seed: int) -> Any:
        raise NotImplementedError

    def merit(self, model: Any, points: Array) -> float:
        raise NotImplementedError

    def fitted(self, k: int, points: Array, seed: int) -> Any:
        if k > len(points):
            raise InputError(f"{self.name}: k may be at most {len(points):,} here")
        with warnings.catch_warnings(action="ignore"):  # about repeated rows
            return self.model(k, seed % 2**32).fit(points)

    def resolved(self, data: Data) -> Self:
        if self.k:
            return self
        points = data.rng().permutation(_complete(data)[1])[:_TRIAL_ROWS]
        counts = range(2, min(_MOST, len(np.unique(points, axis=0)) - 1) + 1)
        return self.otherwise(
            k=max(
                counts,
                key=lambda k: self.merit(self.fitted(k, points, data.seed), points),
                default=1,
            )
        )

    def labels(self, points: Array, seed: int) -> Array:
        return self.fitted(self.k or 1, points, seed).predict(points)


@dataclass(frozen=True)
class KMeans(_Counted):
    """k-means in all columns; auto takes the k with the best silhouette."""

    name = "kmeans"

    def model(self, k: int, seed: int) -> Any:
        from sklearn import cluster

        return cluster.KMeans(k, n_init=3, random_state=seed)

    def merit(self, model: Any, points: Array) -> float:
        from sklearn.metrics import silhouette_score

        return silhouette_score(points, model.labels_)


@dataclass(frozen=True)
class Gmm(_Counted):
    """A Gaussian mixture in all columns; auto takes the k with the best BIC."""

    name = "gmm"

    def model(self, k: int, seed: int) -> Any:
        from sklearn.mixture import GaussianMixture

        return GaussianMixture(k, reg_covar=1e-3, random_state=seed)

    def merit(self, model: Any, points: Array) -> float:
        return -model.bic(points)


@dataclass(frozen=True)
class Hdbscan(Baseline):
    """HDBSCAN in all columns. Past 5,000 rows, a row takes its nearest sampled row's label."""

    name = "hdbscan"
    minsize: int | None = parameter(None, "the fewest rows of a cluster", low=2)

    def resolved(self, data: Data) -> Self:
        return self.otherwise(minsize=max(3, len(_complete(data)[0]) // 40))

    def labels(self, points: Array, seed: int) -> Array:
        from sklearn.cluster import HDBSCAN
        from sklearn.metrics import pairwise_distances_argmin

        sample = points[
            np.sort(np.random.default_rng(seed).permutation(len(points))[:_HDBSCAN_ROWS])
        ]
        size = int(np.clip((self.minsize or 2) * len(sample) // len(points), 2, len(sample)))
        labels = HDBSCAN(size, min(size, 20), copy=True).fit_predict(sample)
        return (
            labels
            if len(sample) == len(points)
            else labels[pairwise_distances_argmin(points, sample)]
        )
