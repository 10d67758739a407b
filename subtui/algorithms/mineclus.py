"""MineClus (Yiu and Mamoulis, ICDM 2003)."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Self

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data, TooManyError
from subtui.algorithms.peeling import Peeling, Remaining
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.model.progress import Progress, Work
from subtui.model.spec import parameter

MAX_STEPS = 20_000_000  # for one pivot
_TIGHT = 0.3  # the share of columns lost, plus the share of variance left


@dataclass(frozen=True)
class MineClus(Peeling):
    """Boxes around random rows, each in its best columns, refined and merged down to k."""

    name = "mineclus"
    k: int | None = parameter(None, "the most clusters", low=1)

    def resolved(self, data: Data) -> Self:
        return super().resolved(data).otherwise(k=min(20, int(1 / self.alpha)))

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.width and self.k
        least, shapes = max(2, int(self.alpha * data.size)), _Shapes(data)
        left, rng, boxes = Remaining(data), data.rng(), list[Cluster]()
        bounds = np.full(data.size, np.inf)  # a pivot's best score only falls as rows are taken
        while len(left) >= least:
            pivots = rng.permutation(len(left))[: 2 * len(left) // least]
            if not (best := self._best_box(left, pivots, bounds, least)):
                break
            boxes.append(left.peel(*best, self.width))
            yield Progress("mineclus", data.size - len(left), data.size)
        found = self._significant(boxes)
        while len(found) > self.k:
            found = shapes.with_tightest_merged(found)
            yield Progress("mineclus: merging")
        return shapes.with_leftovers(found)

    def _best_box(
        self, left: Remaining, pivots: Array, bounds: Array, least: int
    ) -> tuple[int, Array] | None:
        assert self.width
        best, winner = -np.inf, None
        for pivot in pivots[np.argsort(-bounds[left.rows[pivots]], kind="stable")].tolist():
            if bounds[row := left.rows[pivot]] <= best:
                break
            chosen = np.zeros(len(left.values), bool)
            bounds[row] = kernels.boxes.by_mining(
                left.values, pivot, float(self.width), self.gain, least, MAX_STEPS, chosen
            )
            if np.isnan(bounds[row]):
                raise TooManyError(
                    f"{self.spec} passed the limit of {MAX_STEPS:,} column sets for one box; "
                    "lower width"
                )
            if bounds[row] > best:
                best, winner = bounds[row], (pivot, chosen)
        return winner

    def _significant(self, boxes: list[Cluster]) -> list[Cluster]:
        """Those above the largest gap in log score that leaves k."""
        assert self.k
        scores = np.array([np.log(len(c.rows)) + self.gain * len(c.columns) for c in boxes])
        order = np.argsort(-scores, kind="stable")
        gaps = -np.diff(scores[order])[self.k - 1 : 3 * self.k]
        return [boxes[i] for i in order[: self.k + gaps.argmax() if len(gaps) else None]]


class _Shapes:
    def __init__(self, data: Data) -> None:
        self._data = data
        self._values = data.values / (data.filled.std(1)[:, None] + 1e-300)
        self._cost = cache(self._cost_of)

    def _distances(self, cluster: Cluster, points: Array) -> Array:
        """From the centroid, saturating at 1 for a column that is far off."""
        columns = list(cluster.columns)
        centre = self._values.take(cluster.rows, 1)[columns].mean(1, keepdims=True)
        return -np.expm1(-np.abs(points[columns] - centre)).mean(0)

    def with_tightest_merged(self, clusters: list[Cluster]) -> list[Cluster]:
        """The pair whose union is tightest and loses the fewest columns; else drop the weakest."""
        a, b = min(combinations(clusters, 2), key=self._cost)
        if self._cost((a, b)) > _TIGHT:
            return clusters[:-1]
        union = Cluster(np.union1d(a.rows, b.rows), tuple(sorted({*a.columns} & {*b.columns})))
        return [union if each is a else each for each in clusters if each is not b]

    def _cost_of(self, pair: tuple[Cluster, Cluster]) -> float:
        a, b = pair
        shared = list({*a.columns} & {*b.columns})
        if (lost := 1 - len(shared) / max(len(a.columns), len(b.columns))) > _TIGHT:
            return np.inf
        return lost + self._values.take(np.concatenate([a.rows, b.rows]), 1)[shared].var(1).mean()

    def with_leftovers(self, clusters: list[Cluster]) -> list[Cluster]:
        """Add columns as tight as the loosest own one, and free rows as near as the farthest."""
        free, grown = np.ones(self._data.size, bool), []
        for each in clusters:
            free[each.rows] = False
        for each in clusters:
            spreads = self._values[:, each.rows].var(1)
            each = Cluster(
                each.rows,
                tuple(np.flatnonzero(spreads <= spreads[list(each.columns)].max()).tolist()),
            )
            distances = self._distances(each, self._values)
            taken = free & (distances <= distances[each.rows].max())
            free &= ~taken
            grown.append(Cluster(np.union1d(each.rows, np.flatnonzero(taken)), each.columns))
        return grown
