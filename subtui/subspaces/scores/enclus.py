"""ENCLUS (Cheng, Fu and Zhang, KDD 1999), in the form that looks for a gain in interest."""

from dataclasses import dataclass

import numpy as np

from subtui.geometry.prepare import scramble
from subtui.model.arrays import Array
from subtui.model.spec import parameter
from subtui.subspaces.scores.base import Rule, Sample, Score, Scorer


@dataclass(frozen=True)
class Enclus(Score):
    """Interest: the bits by which a grid's entropy is below that of independent columns."""

    name = "enclus"
    xi: int = parameter(8, "cells along each column", low=2, high=255)
    omega: float = parameter(8.5, "the most entropy, in bits, that a subspace may have", above=0)
    epsilon: float = parameter(0.1, "the least gain in interest over its parents", low=0)

    def bind(self, sample: Sample) -> Scorer:
        return _EnclusScorer(self, sample)


def _entropy(cells: Array) -> float:
    shares = np.unique(cells, return_counts=True)[1] / len(cells)
    return float(-shares @ np.log2(shares))


class _EnclusScorer(Scorer):
    def __init__(self, score: Enclus, sample: Sample) -> None:
        super().__init__(sample)
        self._score, self._least = score, sample.least_rows(10)
        values = sample.prepared.matrix(self.columns, sample.rows)
        cells = np.fmin(values * score.xi, score.xi - 1).astype(np.intp)
        self._keys = scramble(cells + score.xi * np.arange(len(cells))[:, None])
        self._filled, self.chance = ~np.isnan(values), score.epsilon

    def __call__(self, subspaces: Array) -> Array:
        return np.array([self._interest(np.searchsorted(self.columns, each)) for each in subspaces])

    def _interest(self, lines: Array) -> float:
        """Against columns shifted out of step, which have the same bias in a small sample."""
        rows = np.flatnonzero(self._filled[lines].all(0))[: self.rows]
        if len(rows) < self._least:
            return np.nan
        keys = self._keys[lines][:, rows]
        if (entropy := _entropy(keys.sum(0))) >= self._score.omega:
            return 0.0
        return _entropy(np.sum([np.roll(line, i) for i, line in enumerate(keys)], 0)) - entropy

    def rule(self) -> Rule:
        return self

    def judge(self, level: Array, scores: Array, parents: Array) -> tuple[Array, Array]:
        gains = (scores > np.maximum(parents, 0) + self._score.epsilon) & (level.shape[1] > 1)
        return gains, (scores > self._score.epsilon / 2) | (level.shape[1] == 1)
