"""The density-connected sets of every subspace, which SUBCLU and INSCY both start from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data
from subtui.algorithms.levels import Level, climb
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.errors import InputError

if TYPE_CHECKING:
    from subtui.kernels.crowding import DensityRule

MAX_ROWS = 200_000


def _largest_square(eps: float) -> float:
    square = eps * eps
    while np.sqrt(square) <= eps and square < np.inf:
        square = np.nextafter(square, np.inf)
    return float(np.nextafter(square, 0))


@dataclass(eq=False)
class Branch:
    """The subspaces whose first column is `first`. It numbers the rows in that column's order.

    A level has the rows of its sets and of their borders, tagged as in `kernels.density.Members`.
    """

    data: Data
    first: int
    eps: float

    def __post_init__(self) -> None:
        if self.data.size > MAX_ROWS:
            raise InputError(
                f"its time can grow with the square of the rows, so the limit is {MAX_ROWS:,}; "
                "narrow them with --where"
            )
        self.order = np.argsort(self.data.values[self.first], kind="stable").astype(np.int32)
        self._values = np.empty_like(self.data.values)
        self._values[self.first :] = np.take(self.data.values[self.first :], self.order, 1)
        line, reach = self._values[self.first], self.eps * (1 + 1e-9)
        starts = np.searchsorted(line, line - reach)
        self._windows = np.stack([starts, np.searchsorted(line, line + reach, "right")])

    def levels(
        self,
        dense: float,
        least: int = 1,
        power: int = 0,
        denser: Callable[[int], float] = lambda width: 0.0,
        nearest: bool = False,
    ) -> Iterator[Level]:
        """`denser` gives that threshold for a number of columns. See `DensityRule`, `SetRule`."""
        density, eps = kernels.density, float(self.eps)
        limit, set_rule = _largest_square(eps), density.SetRule(least, nearest)

        @cache
        def possible(column: int) -> Array:
            counts = np.empty(self.data.size, np.int32)
            density.box_counts(self._values[column], self._windows, eps, counts)
            return counts >= dense * (eps * (1 - 1e-9) if power else 1)

        @cache
        def density_rule(width: int) -> DensityRule:
            higher = max(dense, denser(width))
            return kernels.crowding.DensityRule(eps, limit, power, float(dense), float(higher))

        def extend(level: Level, column: int) -> Level:
            spaces = level.plus(column)
            parents = density.Members(level.starts, level.rows, level.tags)
            result = density.Members(*map(np.empty_like, parents))
            rules = density_rule(spaces.shape[1]), set_rule
            density.components(self._values, spaces, parents, possible(column), rules, result)
            return Level.of(spaces, np.diff(result.starts), result.rows, result.tags)

        tags = np.full((self.data.size, 2), kernels.crowding.DENSE, np.int32)
        if len(
            (single := extend(replace(Level.root(self.data.size), tags=tags), self.first)).spaces
        ):
            yield single
            yield from climb(single, range(self.first + 1, self.data.width), extend)

    def clusters(self, level: Level, labels: Array) -> list[Cluster]:
        """In the data's own numbering."""
        rows = self.order[level.rows]
        spaces = np.repeat(np.arange(len(level.spaces)), np.diff(level.starts))
        by_row = np.argsort(spaces * len(self.order) + rows)
        return level.clusters(labels[by_row], rows[by_row])


def sets_of(level: Level, grade: int) -> Array:
    """Each row's set, or -1 if its grade is lower than this."""
    sets, grades = level.tags[:, kernels.density.SET], level.tags[:, kernels.density.GRADE]
    return np.where(grades >= grade, sets, -1)
