"""Maps of things, rather than of rows."""

from dataclasses import dataclass

import numpy as np

from subtui.geometry.mds import lay_out
from subtui.model.arrays import Array
from subtui.subspaces.search import Found
from subtui.subspaces.similarity import membership, tanimoto


@dataclass(frozen=True, eq=False)
class Layout:
    """Points in the unit square, a little in from its edges."""

    points: Array
    stress: float

    @classmethod
    def framed(cls, points: Array, stress: float) -> Layout:
        low, high = points.min(1, keepdims=True), points.max(1, keepdims=True)
        extent = np.maximum(high - low, max(float((high - low).max()) / 2, 1e-4))
        return cls(0.5 + 0.94 * (points - (low + high) / 2) / extent, stress)

    def at(self, index: int) -> tuple[float, float]:
        return float(self.points[0, index]), float(self.points[1, index])

    def towards(self, start: int, across: int, down: int, among: Array | None = None) -> int:
        """The nearest point in that direction, or else `start`."""
        dx, dy = self.points - self.points[:, [start]]
        ahead, aside = dx * across - dy * down, np.abs(dx * down + dy * across)
        cost = np.where(ahead > 2e-3, ahead + 2.5 * aside, np.inf)
        if among is not None:
            cost[~among] = np.inf
        return int(cost.argmin()) if np.isfinite(cost.min()) else start

    def nearest(self, x: float, y: float, among: Array | bool = True) -> int:
        return int(
            np.where(among, np.square(self.points - np.array([[x], [y]])).sum(0), np.inf).argmin()
        )


def subspace_map(found: Found) -> tuple[Layout, Array]:
    """The subspaces laid out by Tanimoto distance, and their `membership`."""
    held = membership(found.subspaces)[1]
    placed = lay_out(len(held), lambda some, others: 1 - tanimoto(held[some], held[others]), 400)
    return Layout.framed(*placed), held
