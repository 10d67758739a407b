"""A caller's own function as a score."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.subspaces.scores.base import Rule, Sample, Score, Scorer


@dataclass(frozen=True)
class Custom(Score):
    """`function` gets a subspace's complete rows × columns, from 0 to 1; higher is better.

    The columns come in the order of their names.
    """

    name = "custom"
    function: Callable[[Array], float]

    def bind(self, sample: Sample) -> Scorer:
        return _CustomScorer(self.function, sample)


class _CustomScorer(Scorer):
    def __init__(self, function: Callable[[Array], float], sample: Sample) -> None:
        super().__init__(sample)
        self._function, self._least = function, sample.least_rows(2)
        self._values = sample.prepared.matrix(self.columns, sample.rows).astype(float)

    def __call__(self, subspaces: Array) -> Array:
        scores = np.full(len(subspaces), np.nan)
        for i, subspace in enumerate(subspaces):
            values = self._values[np.searchsorted(self.columns, subspace)].T
            if len(values := values[~np.isnan(values).any(1)][: self.rows]) >= self._least:
                scores[i] = self._function(values)
        return np.where(np.isfinite(scores), scores, np.nan)

    def rule(self) -> Rule:
        return self

    def judge(self, level: Array, scores: Array, parents: Array) -> tuple[Array, Array]:
        return (scores > parents) & (level.shape[1] > 1), np.ones(len(level), bool)


@dataclass(frozen=True)
class Absent(Score):
    """Stands for a caller's own score in a saved workspace, which holds no code."""

    name = "custom"
    was: str

    @property
    def spec(self) -> str:
        return self.was

    def bind(self, sample: Sample) -> Scorer:
        raise InputError(f"the score {self.was} was Python code, which is not saved; pick another")
