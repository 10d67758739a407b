"""PROCLUS (Aggarwal, Procopiuc, Wolf, Yu and Park, SIGMOD 1999)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Algorithm, Data
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter

_SAMPLED, _CANDIDATES = 23, 11  # times k
_PATIENCE = 20
_SMALL = 0.1  # of the mean size
_SEARCH_ROWS = 20_000


@dataclass(frozen=True)
class Proclus(Algorithm):
    """k medoids, each with the columns in which its rows are close."""

    name = "proclus"
    k: int | None = parameter(None, "clusters", low=1, high=2000)
    dims: int | None = parameter(None, "the mean number of columns of a cluster", low=1)

    def resolved(self, data: Data) -> Self:
        k = int(np.clip(round(0.8 * data.size ** (1 / 3)), 1, 12))
        fullest = np.argsort(np.isnan(data.values).sum(1), kind="stable")[:24]
        complete = np.logical_and.accumulate(~np.isnan(data.values[fullest])).mean(1)
        usable = int(np.count_nonzero(complete >= 0.5 * complete[0]))
        return self.otherwise(k=k, dims=min(data.width, max(2, (usable + 1) // 2)))

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.k and self.dims
        if self.k > data.size or self.dims > data.width:
            raise InputError(
                f"proclus: k may be at most {data.size:,} and dims at most {data.width:,} here"
            )
        sample, rng = _Medoids(data.sample(_SEARCH_ROWS), self.dims), data.rng()
        candidates = sample.far_apart(_SAMPLED * self.k, _CANDIDATES * self.k)
        best = trial = rng.permutation(candidates)[: self.k]
        lowest, stale, labels = np.inf, 0, np.zeros(0, np.int32)
        while stale < _PATIENCE:
            cost, found = sample.cost(trial)
            if cost < lowest:
                best, lowest, stale, labels = trial, cost, -1, found
            stale += 1
            sizes = np.bincount(labels + 1, minlength=self.k + 1)[1:]
            bad = np.flatnonzero(
                (sizes < _SMALL * sizes.mean()) | (np.arange(self.k) == sizes.argmin())
            )
            unused = candidates[np.isin(candidates, best, invert=True, kind="table")]
            spare = rng.choice(unused, min(len(bad), len(unused)), replace=False)
            trial = best.copy()
            trial[bad[: len(spare)]] = spare
            yield Progress("proclus", stale, _PATIENCE)
        medoids, chosen = sample.points[best], sample.refined_columns(best, labels)
        reach = np.array(
            [
                np.abs(medoids[:, own] - medoid[own]).mean(1)
                for medoid, own in zip(medoids, chosen, strict=True)
            ]
        )
        np.fill_diagonal(reach, np.inf)
        labels = _assign(sample.standard(data.values), medoids, chosen, reach.min(1))
        return [
            data.cluster(np.flatnonzero(labels == m), np.flatnonzero(own))
            for m, own in enumerate(chosen)
        ]


def _assign(values: Array, medoids: Array, chosen: Array, reach: Array) -> Array:
    labels = np.empty(values.shape[1], np.int32)
    kernels.medoids.assign(values, medoids, chosen, reach.astype(np.float32), labels)
    return labels


def _with_holes_as_noise(data: Data) -> Array:
    """Empty cells at the column's mean would make the emptiest columns look the tightest."""
    if not (empty := np.isnan(data.values)).any():
        return data.values
    values = data.values.copy()
    values[empty] = data.rng().uniform(size=empty.sum())
    low, high = (each(data.filled, 1, keepdims=True) for each in (np.min, np.max))
    return np.where(empty, low + values * (high - low), values)


class _Medoids:
    """Judges choices of medoids among the rows of a sample."""

    def __init__(self, data: Data, dims: int) -> None:
        self._middle, self._scale, self._dims = data.filled.mean(1)[:, None], data.spread, dims
        self._values = self.standard(_with_holes_as_noise(data))
        self.points = np.ascontiguousarray(self._values.T)
        self._distances = lru_cache((1 << 26) // data.size)(self._distances_from)
        self._locality = lru_cache(1 << 14)(self._deviations_around)

    def standard(self, values: Array) -> Array:
        """Centred, so that single precision is enough."""
        return ((values - self._middle) / self._scale).astype(np.float32)

    def _distances_from(self, row: int, among: int | None = None) -> Array:
        return kernels.medoids.distances(self._values, self.points[row], among or len(self.points))

    def far_apart(self, among: int, count: int) -> Array:
        """Of the first rows, each the farthest from those before it."""
        among = min(among, len(self.points))
        if count >= among:
            return np.arange(among)
        nearest, chosen = np.full(among, np.inf), [0]
        while len(chosen) < count:
            nearest = np.minimum(nearest, self._distances_from(chosen[-1], among))
            nearest[chosen[-1]] = -1
            chosen.append(int(nearest.argmax()))
        return np.array(chosen)

    def _deviations_around(self, row: int, radius: float) -> Array:
        found = np.zeros(len(self._values), np.float32)
        kernels.medoids.local_deviations(
            self.points, self.points[row], self._distances(row), radius, found
        )
        return found

    def _columns(self, deviations: Array) -> Array:
        """The columns with the lowest standardised deviations: two each, then the best of all."""
        scores = deviations - deviations.mean(1, keepdims=True)
        scores /= scores.std(1, keepdims=True) + 1e-12
        np.put_along_axis(scores, np.argsort(scores, 1)[:, : min(2, self._dims)], -np.inf, 1)
        chosen, count = np.zeros(scores.size, bool), len(scores) * self._dims
        chosen[np.argpartition(scores, count - 1, None)[:count]] = True
        return chosen.reshape(scores.shape)

    def cost(self, rows: Array) -> tuple[float, Array]:
        """The mean distance from the centroids in the clusters' columns, and each row's cluster."""
        between = np.array([self._distances(row).take(rows) for row in rows.tolist()])
        np.fill_diagonal(between, np.inf)
        chosen = self._columns(
            np.array(list(map(self._locality, rows.tolist(), between.min(1).tolist(), strict=True)))
        )
        labels = _assign(self._values, self.points[rows], chosen, np.full(len(rows), np.inf))
        spread = np.zeros(chosen.shape, np.float32)
        kernels.medoids.cluster_deviations(self.points, labels, np.bincount(labels), spread)
        return float(((spread * chosen).sum(1) / chosen.sum(1)).sum()), labels

    def refined_columns(self, rows: Array, labels: Array) -> Array:
        spread = np.zeros((len(rows), len(self._values)), np.float32)
        np.add.at(spread, labels, np.abs(self.points - self.points[rows][labels]))
        return self._columns(spread)
