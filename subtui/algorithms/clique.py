"""CLIQUE (Agrawal, Gehrke, Gunopulos and Raghavan, SIGMOD 1998)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data
from subtui.algorithms.levels import Level, climb
from subtui.algorithms.thresholds import LatticeAlgorithm
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter


@dataclass(frozen=True)
class Clique(LatticeAlgorithm):
    """Touching dense cells of a grid, in every subspace."""

    name = "clique"
    remedy = "raise tau or xi"
    xi: int | None = parameter(None, "cells along each column", low=1, high=1000)
    tau: float | None = parameter(
        None, "the share of the rows that a dense cell holds", above=0, high=1
    )

    def with_density(self, data: Data, scale: float, share: float, rows: int) -> Self:
        return self.otherwise(xi=round(10 / scale), tau=share)

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.xi and self.tau
        xi, bins = self.xi, _bins(data.values, self.xi)
        least = max(1, math.ceil(self.tau * data.size - 1e-9))

        def extend(level: Level, column: int) -> Level:
            sizes = np.empty(len(level.spaces), np.intp)
            rows, cells = np.empty((2, len(level.rows) + 1), np.int32)
            parents = kernels.cells.DenseCells(level.starts, level.rows, level.tags)
            result = kernels.cells.SplitCells(sizes, rows, cells)
            kernels.cells.split(parents, bins[column], xi, least, result)
            return Level.of(level.plus(column), sizes, rows, cells)

        found: list[Cluster] = []
        members = 0
        for level in climb(Level.root(data.size), range(data.width), extend):
            labels = np.empty_like(level.rows)
            dense = kernels.cells.DenseCells(level.starts, level.rows, level.tags)
            kernels.cells.connect(level.spaces, dense, bins, labels)
            members += len(labels)
            self.check(data, len(found) + int(labels.max()) + 1, members)
            found += level.clusters(labels)
            yield Progress(f"clique: {len(found):,} clusters")
        return found


def _bins(values: Array, xi: int) -> Array:
    """An empty cell, and every cell of a constant column, gets `xi`."""
    bins = np.full(values.shape, xi, np.int16)
    for line, cells in zip(values, bins, strict=True):
        low, high = np.fmin.reduce(line), np.fmax.reduce(line)
        if high > low:
            found = np.minimum((line - low) / ((high - low) / xi), xi - 1)
            cells[:] = np.nan_to_num(found, nan=xi)
    return bins
