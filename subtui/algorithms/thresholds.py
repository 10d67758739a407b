"""Thresholds for the algorithms that search every subspace, tried out on a sample."""

from dataclasses import dataclass
from math import comb
from typing import ClassVar, Self

import numpy as np

from subtui.algorithms.base import Algorithm, Data, TooManyError
from subtui.model.progress import finish

_TRIAL_ROWS, _TRIAL_COLUMNS, _TRIAL_CLUSTERS = 1000, 48, 1000
_SCALES = 1, 0.25, 0.05, 0.01
_SHARES = 0.99, 0.9, 0.7, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01
_TELLING = 0.5  # a place that holds more of the rows than this tells none apart
_MOST_PAIRS = 300


@dataclass(frozen=True)
class LatticeAlgorithm(Algorithm):
    quadratic: ClassVar[bool] = False
    """Whether a cluster can cost the square of the rows, so that a large table affords fewer."""

    def with_density(self, data: Data, scale: float, share: float, rows: int) -> Self:
        """With the missing parameters set so that a dense place holds this share of the rows.

        `scale` shrinks the usual size of such a place.
        """
        raise NotImplementedError

    def resolved(self, data: Data) -> Self:
        """Skewed columns are dense nearly everywhere, so they need smaller places."""
        strict, lax = (self.with_density(data, 1, share, data.size) for share in (1, _SHARES[-1]))
        if strict == lax:  # the thresholds were given
            return strict
        values = data.sample(_TRIAL_ROWS).values[:: 1 + (data.width - 1) // _TRIAL_COLUMNS]
        most = _TRIAL_CLUSTERS
        if self.quadratic:
            most = int(np.clip(most * (2500 / data.size) ** 2, 40 + len(values), most))
        trial = Data(np.ascontiguousarray(values), data.seed, most)
        chosen, lowest = self, np.inf
        for scale in _SCALES:
            if (share := self._lowest_share(data, scale, trial)) < lowest:
                chosen, lowest = self.with_density(data, scale, share, data.size), share
            if lowest < _TELLING:
                break
        return chosen

    def _lowest_share(self, data: Data, scale: float, trial: Data) -> float:
        """Ever lower, until the result says enough or would explode."""
        tolerable = 1.0
        most_pairs = min(0.5, _MOST_PAIRS / max(1, comb(data.width, 2))) * comb(trial.width, 2)
        for share in _SHARES:
            try:
                found = finish(self.with_density(data, scale, share, trial.size).run(trial))
            except TooManyError:
                break
            pairs = len({each.columns for each in found if len(each.columns) == 2})
            if pairs > most_pairs and data.width > 10:  # then chance is dense enough
                break
            tolerable = share
            wide = [each.rows for each in found if len(each.columns) >= min(3, data.width)]
            if len(wide) > 200 or (wide and len(np.unique(np.hstack(wide))) > 0.8 * trial.size):
                break
        return tolerable
