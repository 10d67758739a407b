"""Full-space clusterings from scikit-learn. They take categories, and fill in empty cells."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from subtui.algorithms.base import Algorithm, Data
from subtui.geometry.filling import donors_among, filled_in
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, clusters_of
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter
from subtui.model.text import count
from subtui.parallel import plain_libraries

_TRIAL_ROWS, _MOST = 1500, 10
_HDBSCAN_ROWS = 5000
_LEAST_ROWS = 4
_FILLED_ROWS = 20_000  # at a time, each of which is compared with every donor


def _points(data: Data) -> tuple[Array, Array]:
    """The rows that have a cell, and those as rows × codes with none empty."""
    values = (
        np.vstack([data.values, data.categories]) if data.categories is not None else data.values
    )
    is_filled = ~np.isnan(values)
    rows = np.flatnonzero(is_filled.any(axis=0))
    if len(rows) < _LEAST_ROWS:
        raise InputError(f"this needs {_LEAST_ROWS} rows with a value, and there are {len(rows)}")
    points = values.T[rows]
    if is_filled.all():
        return rows, points
    middle = np.nansum(points, axis=0) / np.maximum(is_filled.sum(axis=1), 1)
    donors = donors_among(data.rng().permutation(points[:: 1 + len(rows) // _TRIAL_ROWS]) - middle)
    for start in range(0, len(rows), _FILLED_ROWS):
        part = points[start : start + _FILLED_ROWS]
        part[:] = np.where(np.isnan(part), filled_in(part - middle, donors) + middle, part)
    return rows, points


@dataclass(frozen=True)
class Baseline(Algorithm):
    takes_categories = True

    def labels(self, points: Array, seed: int) -> Array:
        raise NotImplementedError

    def unassessed(self, data: Data) -> Array:
        lacks_numbers = super().unassessed(data)
        if data.categories is None:
            return lacks_numbers
        return lacks_numbers & np.isnan(data.categories).all(axis=0)

    def run(self, data: Data) -> Work[list[Cluster]]:
        yield Progress(self.name)
        rows, points = _points(data)
        labels = np.full(data.size, -1)
        with plain_libraries("sklearn"):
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
        points = data.rng().permutation(_points(data)[1])[:_TRIAL_ROWS]
        counts = range(2, min(_MOST, len(np.unique(points, axis=0)) - 1) + 1)
        with plain_libraries("sklearn"):
            merits = {k: self.merit(self.fitted(k, points, data.seed), points) for k in counts}
        return self.otherwise(k=max(merits, key=merits.__getitem__, default=1))

    def labels(self, points: Array, seed: int) -> Array:
        return self.fitted(self.k or 1, points, seed).predict(points)

    def remark(self, data: Data, found: int) -> str:
        if found >= (self.k or 1):
            return ""
        different = len(np.unique(_points(data)[1], axis=0))
        cause = "the other components are the likeliest for no row"
        if different < (self.k or 1):
            cause = f"the table has only {count(different, 'different row')}"
        return f"{count(found, 'cluster')} and not {self.k}, since {cause}"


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
        return self.otherwise(minsize=max(3, int(np.sum(~self.unassessed(data))) // 40))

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
