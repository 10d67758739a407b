"""P3C (Moise, Sander and Ester, ICDM 2006)."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from subtui.algorithms.base import Algorithm, Data, TooManyError
from subtui.algorithms.p3c_cores import Cores, Interval, dense_intervals
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter

_ROUNDS = 10
_FITTED_ROWS = 20_000


@dataclass(frozen=True)
class P3c(Algorithm):
    """Intervals that hold more rows together than chance gives, refined by a mixture."""

    name = "p3c"
    remedy = "raise poisson"
    poisson: float | None = parameter(
        None, "intervals combine below a chance of 10^-poisson", above=0, high=1e6
    )
    alpha: float = parameter(0.001, "the level of the χ² tests", above=0, high=0.5)

    def resolved(self, data: Data) -> Self:
        if self.poisson:
            return self
        intervals, poisson = self._intervals(_unit_scaled(data)), max(4, round(data.size / 100))
        while True:
            try:
                (chosen := replace(self, poisson=poisson))._cores(intervals)
                return chosen
            except TooManyError:
                poisson *= 3

    def _intervals(self, scaled: Data) -> list[Interval]:
        return [
            Interval.of(j, line, *ends)
            for j, line in enumerate(scaled.values)
            for ends in dense_intervals(line, self.alpha)
        ]

    def _cores(self, intervals: list[Interval]) -> list[list[Interval]]:
        assert self.poisson
        return Cores(intervals, self.poisson * math.log(10), self.spec).maximal()

    def run(self, data: Data) -> Work[list[Cluster]]:
        from scipy.special import chdtri

        intervals = self._intervals(scaled := _unit_scaled(data))
        if not (cores := self._cores(intervals)):
            return []
        columns = [sorted(each.column for each in core) for core in cores]
        supports = np.array(
            [np.logical_and.reduce([each.inside for each in core]) for core in cores]
        )
        labels = yield from _likeliest(
            scaled.filled[sorted({j for own in columns for j in own})], supports
        )
        found = []
        for label, own in enumerate(columns):
            rows = scaled.cluster(np.flatnonzero(labels == label), np.array(own)).rows
            if len(rows) > len(own) + 1:
                points = scaled.values[own][:, rows]
                squares = _Gaussian(scaled.filled[own], supports[label] * 1.0).squares(points)
                rows = rows[squares <= chdtri(len(own), self.alpha)]
                found.append(self._with_further_columns(scaled, rows, own, intervals))
        return found

    def _with_further_columns(
        self, data: Data, rows: Array, own: list[int], intervals: list[Interval]
    ) -> Cluster:
        """Add columns that are uniform in the table, but not among these rows."""
        uniform = sorted(set(range(data.width)) - {each.column for each in intervals})
        more = [
            j for j in uniform if dense_intervals(data.values[j, rows], self.alpha / len(uniform))
        ]
        return data.cluster(rows, np.array(sorted(own + more)))


def _unit_scaled(data: Data) -> Data:
    low, high = (each.reduce(data.values, 1)[:, None] for each in (np.fmin, np.fmax))
    return Data((data.values - low) / np.where(high > low, high - low, np.nan))


class _Gaussian:
    def __init__(self, points: Array, weights: Array) -> None:
        held = np.flatnonzero(weights > 1e-3)[:_FITTED_ROWS]
        points, self.total, weights = points.take(held, 1), weights.sum() + 1e-12, weights[held]
        self._mean = (points @ weights / (weights.sum() + 1e-12))[:, None]
        scatter = (
            ((points - self._mean) * weights) @ (points - self._mean).T / (weights.sum() + 1e-12)
        )
        self._whitener = np.linalg.inv(np.linalg.cholesky(scatter + 1e-5 * np.eye(len(points))))

    def squares(self, points: Array) -> Array:
        white = self._whitener @ points - self._whitener @ self._mean
        return np.einsum("jn,jn->n", white, white)

    def log_density(self, points: Array) -> Array:
        return np.log(self.total) + np.log(np.diag(self._whitener)).sum() - self.squares(points) / 2


def _likeliest(points: Array, supports: Array) -> Work[Array]:
    """Each row's cluster, by expectation-maximisation from the cores' rows."""
    shares, labels = supports / np.maximum(supports.sum(0), 1), np.zeros(points.shape[1], np.intp)
    for done in range(_ROUNDS):
        logs = np.array([_Gaussian(points, each).log_density(points) for each in shares])
        before, labels = labels, logs.argmax(0)
        if np.mean(before != labels) < 0.01:
            break
        shares = np.exp(np.maximum(logs - logs.max(0), -30))
        shares /= shares.sum(0)
        yield Progress("p3c", done, _ROUNDS)
    return labels
