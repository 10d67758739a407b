"""INSCY (Assent, Krieger, Müller and Seidl, ICDM 2008)."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data, rounded
from subtui.algorithms.dense import Branch, sets_of
from subtui.algorithms.inscy_walk import Component, Walk
from subtui.algorithms.thresholds import LatticeAlgorithm
from subtui.model.clustering import Cluster, flattened
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter


@dataclass(frozen=True)
class Inscy(LatticeAlgorithm):
    """Dense sets that beat the expected density, without those that a higher one repeats."""

    name = "inscy"
    remedy = "raise minsize or minpts, or lower eps"
    quadratic = True
    eps: float | None = parameter(None, "the radius of a neighbourhood", above=0)
    minpts: float | None = parameter(None, "the least density of a row", above=0)
    minsize: int | None = parameter(None, "the fewest rows of a cluster", low=1)
    density: float = parameter(2.0, "times the expected density that a row must have", low=0)
    grid: float | None = parameter(None, "the cell width of the walk", above=0)
    redundancy: float = parameter(0.3, "a part this large makes a cluster redundant", low=0, high=1)
    kernel: int = parameter(1, "1 counts rows, 2 is Epanechnikov's, 3 its square", low=1, high=3)
    prune: str = parameter("exact", "walk is OpenSubspace's form", choices=("exact", "walk"))

    def with_density(self, data: Data, scale: float, share: float, rows: int) -> Self:
        eps, rows = self.eps or rounded(0.4 * scale * data.spread), max(3, round(share * rows))
        minpts = rows if self.kernel == 1 else rounded(rows / (self.kernel * eps))
        return self.otherwise(
            eps=eps, minpts=minpts, minsize=max(8, rows), grid=rounded(1.25 * eps)
        )

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.grid
        components = yield from self.components(data)
        if self.prune == "walk":
            return (yield from Walk(data.values, self.grid, self.redundancy, components).run())
        found = [each.candidate for each in components if each.candidate]
        rows = kernels.bitsets.Runs(*flattened([c.rows for c in found]))
        columns = kernels.bitsets.Runs(*flattened([c.columns for c in found]))
        first_rows = rows.members[rows.starts[:-1]]
        order = np.argsort(first_rows, kind="stable")
        starts = np.searchsorted(first_rows[order], np.arange(data.size + 1))
        by_first_row, dropped = kernels.bitsets.Runs(order, starts), np.zeros(len(found), bool)
        kernels.bitsets.mark_repeated(rows, columns, by_first_row, float(self.redundancy), dropped)
        return [each for each, gone in zip(found, dropped.tolist(), strict=True) if not gone]

    def components(self, data: Data) -> Work[list[Component]]:
        """The connected sets in two or more columns, and what is left of each as a candidate."""
        assert self.eps and self.minpts and self.minsize
        dense = max(1, int(self.minpts)) if self.kernel == 1 else self.minpts
        extent = float(np.fmax.reduce(data.values, None) - np.fmin.reduce(data.values, None)) or 1.0

        @cache
        def expected(width: int) -> float:
            if width == 1:  # one column gives no cluster
                return 0.0
            return self.density * data.size * self._volume(width, extent)

        found: list[Component] = []
        members = 0
        for first in range(data.width - 1):
            branch = Branch(data, first, self.eps)
            for level in branch.levels(dense, self.minsize, self.kernel - 1, expected):
                if level.spaces.shape[1] == 1:
                    continue
                sets = sets_of(level, kernels.crowding.DENSE)
                kept = sets_of(level, kernels.crowding.DENSER)
                sizes = np.bincount(sets + 1)[1:]
                kept_sizes = np.bincount(kept + 1, minlength=len(sizes) + 1)[1:]
                members += int(sizes.sum())
                self.check(data, len(found) + len(sizes), members)
                enough = (kept_sizes >= self.minsize) & (sizes > self.minsize)
                wholes = branch.clusters(level, sets)
                parts = iter(
                    branch.clusters(level, np.where(enough[kept], kept, -1))
                    if (kept_sizes < sizes).any()
                    else [w for w, ok in zip(wholes, enough, strict=True) if ok]
                )
                found += [
                    Component(w, next(parts) if ok else None)
                    for w, ok in zip(wholes, enough.tolist(), strict=True)
                ]
                yield Progress("inscy", first, data.width)
        return found

    def _volume(self, width: int, extent: float) -> float:
        """The kernel's integral, as a share of the data's cube."""
        assert self.eps
        radii = np.linspace(0, 1, 11)
        unit = math.exp(width / 2 * math.log(math.pi) - math.lgamma(width / 2 + 1))
        balls = unit * (radii * self.eps / extent) ** width
        if self.kernel == 1:
            return float(balls[-1])
        heights = (1 - radii**2) ** (self.kernel - 1) / self.eps
        return float(np.diff(balls) @ (heights[1:] + heights[:-1]) / 2)
