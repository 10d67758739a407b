"""What DOC and MineClus share: boxes around pivot rows, peeled off one at a time."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from subtui.algorithms.base import Algorithm, Data, rounded
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.spec import parameter


@dataclass(frozen=True)
class Peeling(Algorithm):
    remedy = "raise alpha"
    alpha: float = parameter(0.05, "the least share of the rows in a cluster", low=0.0001, high=1)
    beta: float = parameter(
        0.25, "the share of rows that one more column is worth", above=0, high=0.49
    )
    width: float | None = parameter(None, "half the side of a cluster's box", above=0)

    def resolved(self, data: Data) -> Self:
        narrowing = min(1, 30 / data.width) ** 0.15  # many columns fill wide boxes by chance
        return self.otherwise(width=rounded(0.4 * narrowing * data.spread))

    @property
    def gain(self) -> float:
        """The log score of one more column."""
        return -math.log(self.beta)


class Remaining:
    """The rows that are in no cluster yet. `values` is padded with NaN to a multiple of 64."""

    def __init__(self, data: Data) -> None:
        self._data = data
        self._keep(np.arange(data.size))

    def __len__(self) -> int:
        return len(self.rows)

    def _keep(self, rows: Array) -> None:
        self.rows, self.values = rows, np.full((self._data.width, -(-len(rows) // 64) * 64), np.nan)
        self.values[:, : len(rows)] = self._data.values.take(rows, 1)

    def peel(self, pivot: int, chosen: Array, width: float) -> Cluster:
        values = self.values[chosen, : len(self)]
        inside = (np.abs(values - values[:, [pivot]]) <= width).all(0)
        cluster = Cluster(self.rows[inside], tuple(np.flatnonzero(chosen).tolist()))
        self._keep(self.rows[~inside])
        return cluster
