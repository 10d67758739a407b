"""The density-connected sets of every subspace, which SUBCLU and INSCY both start from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data
from subtui.algorithms.levels import Level, climb
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.errors import InputError

MAX_ROWS = 200_000


def _largest_square(eps: float) -> float:
    square = eps * eps
    while np.sqrt(square) <= eps and square < np.inf:
        square = np.nextafter(square, np.inf)
    return float(np.nextafter(square, 0))


@dataclass(eq=False)
class Branch:
    """The subspaces whose first column is `first`. It numbers the rows in that column's order.

    A level's tags are its sets' numbers, and `densities` belongs to the level yielded last.
    """

    data: Data
    first: int
    eps: float
    densities: Array = field(init=False)

    def __post_init__(self) -> None:
        if self.data.size > MAX_ROWS:
            raise InputError(
                f"its time grows with the square of the rows, so the limit is {MAX_ROWS:,}; "
                "narrow them with --where"
            )
        self.order = np.argsort(self.data.values[self.first], kind="stable").astype(np.int32)
        values = np.take(self.data.values, self.order, 1)
        line, reach = values[self.first], self.eps * (1 + 1e-9)
        windows = np.searchsorted(line, [line - reach, line + reach], "right")
        windows[0] = np.searchsorted(line, line - reach)
        self._table = kernels.density.SortedTable(values, windows)
        self._limit = _largest_square(self.eps)

    def levels(self, dense: float, least: int = 1, power: int = 0) -> Iterator[Level]:
        density, table = kernels.density, self._table
        rule = density.DensityRule(
            eps=float(self.eps), limit=self._limit, power=power, dense=float(dense), least=least
        )

        @cache
        def possible(column: int) -> Array:
            counts = np.empty(self.data.size, np.int32)
            density.box_counts(table.values[column], table.windows, rule.eps, counts)
            return counts >= dense * (self.eps * (1 - 1e-9) if power else 1)

        def extend(level: Level, column: int) -> Level:
            spaces, sizes = level.plus(column), np.empty(len(level.spaces), np.intp)
            rows, labels = np.empty((2, len(level.rows)), np.int32)
            self.densities = np.empty(len(level.rows))
            candidates = density.Candidates(spaces, level.starts, level.rows, possible(column))
            result = density.DenseSets(sizes, rows, labels, self.densities)
            density.components(table, candidates, rule, result)
            return Level.of(spaces, sizes, rows, labels)

        if len((single := extend(Level.root(self.data.size), self.first)).spaces):
            yield single
            yield from climb(single, range(self.first + 1, self.data.width), extend)

    def clusters(self, level: Level, labels: Array) -> list[Cluster]:
        """In the data's own numbering."""
        rows = self.order[level.rows]
        spaces = np.repeat(np.arange(len(level.spaces)), np.diff(level.starts))
        by_row = np.argsort(spaces * len(self.order) + rows)
        return level.clusters(labels[by_row], rows[by_row])

    def bordered(self, level: Level) -> Level:
        """With each row that is within reach of a set added to the nearest."""
        parts = []
        for i, space in enumerate(level.spaces):
            own, labels = slice(*level.starts[i : i + 2]), np.full(self.data.size, -1, np.int32)
            kernels.density.with_borders(
                self._table, space, level.rows[own], level.tags[own], self._limit, labels
            )
            rows = np.flatnonzero(labels >= 0).astype(np.int32)
            parts.append(Level(space[None], np.array([0, len(rows)]), rows, labels[rows]))
        return Level.joined(parts)
