"""SUBCLU (Kailing, Kriegel and Kröger, SDM 2004)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data, rounded
from subtui.algorithms.dense import Branch, sets_of
from subtui.algorithms.thresholds import LatticeAlgorithm
from subtui.model.clustering import Cluster
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter


@dataclass(frozen=True)
class Subclu(LatticeAlgorithm):
    """DBSCAN's clusters, in every subspace."""

    name = "subclu"
    remedy = "raise minpts or lower eps"
    quadratic = True
    eps: float | None = parameter(None, "the radius of a neighbourhood", above=0)
    minpts: int | None = parameter(None, "rows within it that make a core row", low=1)
    border: bool = parameter(True, "add the rows next to core rows; false as in OpenSubspace")

    def with_density(self, data: Data, scale: float, share: float, rows: int) -> Self:
        return self.otherwise(
            eps=rounded(0.3 * scale * data.spread), minpts=max(3, round(share * rows))
        )

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.eps and self.minpts
        found: list[Cluster] = []
        members = 0
        grade = kernels.crowding.SPARSE if self.border else kernels.crowding.DENSE
        for first in range(data.width):
            branch = Branch(data, first, self.eps)
            for level in branch.levels(self.minpts, nearest=self.border):
                sets = sets_of(level, grade)
                members += int(np.count_nonzero(sets >= 0))
                self.check(data, len(found) + int(sets.max()) + 1, members)
                found += branch.clusters(level, sets)
                yield Progress("subclu", first, data.width)
        return found
