"""SURFING (Baumgartner, Plant, Kailing, Kriegel and Kröger, ICDM 2004)."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.spec import parameter
from subtui.subspaces.scores.base import Columns, Rule, Sample, Score, Scorer


@dataclass(frozen=True)
class Surfing(Score):
    """How uneven the distances to the k-th neighbour are; the score of Tatu et al."""

    name = "surfing"
    k: int = parameter(10, "which neighbour's distance is taken", low=1, high=200)
    noise: float = parameter(0.01, "uniform rows added, as a share of the rows", low=0, high=1)

    def bind(self, sample: Sample) -> Scorer:
        return _SurfingScorer(self, sample)


class _SurfingRule:
    """What beats all its parents is interesting; what stays above the threshold is extended."""

    threshold = 0.0

    def judge(self, level: Array, scores: Array, parents: Array) -> tuple[Array, Array]:
        if level.shape[1] == 1:
            best, worst = scores.max(), scores.min()
            even = worst > 2 / 3 * best or best == 0
            self.threshold = best / 2 if even else worst
            return np.zeros(len(level), bool), even | (scores > worst) | (len(level) == 2)
        interesting = scores > parents
        extended = interesting | (scores >= self.threshold)
        if interesting.any():
            self.threshold = scores[interesting].min()
        return interesting, extended


class _SurfingScorer(Scorer):
    def __init__(self, score: Surfing, sample: Sample) -> None:
        super().__init__(sample)
        self._k = sample.neighbours(score.k)
        self._least = sample.least_rows(self._k)
        values = sample.prepared.matrix(sample.features, sample.rows)
        if added := round(score.noise * len(sample.rows)):
            # Each noise row has the empty cells of the row it goes next to, so that every
            # subspace gets the same share of them.
            places = np.linspace(0, len(sample.rows) - 1, added).astype(int)
            uniform = np.random.default_rng(sample.prepared.seed).random((len(values), added))
            noise = uniform * np.fmax.reduce(values, 1)[:, None] + 0 * values[:, places]
            values = np.insert(values, places, noise, axis=1)
        size = sample.size * values.shape[1] // len(sample.rows)
        self._columns = Columns(values, sample.features, size, sample.pool)

    def __call__(self, subspaces: Array) -> Array:
        used, scores = np.empty((2, len(subspaces)))
        kernels.spread.unevenness(self._columns.kth_distances(subspaces, self._k), used, scores)
        return np.where(used >= self._least, scores, np.nan)

    def rule(self) -> Rule:
        return _SurfingRule()
