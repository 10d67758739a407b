"""HiCS (Keller, Müller and Böhm, ICDE 2012)."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.spec import parameter
from subtui.subspaces.copula import Ranks
from subtui.subspaces.scores.base import Sample, Score, Scorer


@dataclass(frozen=True)
class Hics(Score):
    """Contrast: how far a column changes within slices of the others."""

    name = "hics"
    slices: int = parameter(50, "random slices tested in each subspace", low=1, high=2000)
    alpha: float = parameter(0.1, "the share of the rows that a slice aims at", above=0, high=0.9)

    def bind(self, sample: Sample) -> Scorer:
        return _HicsScorer(self, sample)


class _HicsScorer(Scorer):
    def __init__(self, score: Hics, sample: Sample) -> None:
        super().__init__(sample)
        self._score, self._seed = score, sample.prepared.seed
        values = sample.prepared.matrix(self.columns, sample.rows)
        self._ranks = Ranks.of(values).spread(np.random.default_rng(self._seed))
        self._orders, self._least = np.argsort(self._ranks, axis=1), sample.least_rows(10)
        self.chance = 1.2 / (score.alpha * sample.size) ** 0.5

    def __call__(self, subspaces: Array) -> Array:
        return np.array([self._contrast(np.searchsorted(self.columns, each)) for each in subspaces])

    def _contrast(self, lines: Array) -> float:
        ranks, orders = self._ranks[lines], self._orders[lines]
        rows = np.flatnonzero(~np.isnan(ranks).any(0))[: self.rows]
        if len(rows) < self._least or len(lines) == 1:
            return np.nan if len(rows) < self._least else 0.0
        if len(rows) < ranks.shape[1]:
            ranks = np.ascontiguousarray(ranks[:, rows])
            orders = np.argsort(ranks, axis=1)
        width = self._score.alpha ** (1 / (len(lines) - 1))
        starts = np.random.default_rng(self._seed).random((self._score.slices, len(lines)))
        found = kernels.slices.mean_deviation(ranks, orders, starts * (1 - width), width)
        return found - (self.chance or 0) * ((self.rows / len(rows)) ** 0.5 - 1)
