"""Ward's hierarchy over subspaces, and the groups at each of its levels."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.progress import Progress, Work, finish
from subtui.model.table import Subspace
from subtui.parallel import Pool
from subtui.subspaces.canonical import Canonical
from subtui.subspaces.search import Found
from subtui.subspaces.similarity import Similarity

_USUAL_GROUPS = 12
_ALIKE = 0.6


@dataclass(frozen=True, eq=False)
class Group:
    """Indices into `Found.subspaces`; the members are best first."""

    representative: int
    members: Array


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """`merges` is SciPy's linkage matrix; node i < len(found) is subspace i.

    When a group splits, the half with its representative keeps its number, and the other half
    takes the next one. So a group's number, and with it its colour and place, is the same on
    every level.
    """

    found: Found
    measure: Similarity
    similarity: Array
    merges: Array
    seconds: float = 0.0

    @classmethod
    def ungrouped(cls, found: Found, measure: Similarity) -> Hierarchy:
        """As if no two were alike: each level sets the next best subspace apart."""
        size = len(found)
        merges = [[i and size + i - 1, size - 1 - i, 1, i + 2] for i in range(size - 1)]
        return cls(found, measure, np.eye(size, dtype=np.float32), np.reshape(merges, (-1, 4)))

    @cached_property
    def _tree(self) -> tuple[list[int], list[tuple[int, int]]]:
        """Each node's representative; and each merge's children, the one with it first."""
        widths = list(map(len, self.found.subspaces))
        leaders, children = list(range(len(widths))), []
        for pair in self.merges[:, :2].astype(int).tolist():
            heir, other = sorted(pair, key=lambda node: (widths[leaders[node]], leaders[node]))
            leaders.append(leaders[heir])
            children.append((heir, other))
        return leaders, children

    @cached_property
    def births(self) -> tuple[Array, Array]:
        """For each group in order of appearance: its representative, and the group it left."""
        leaders, children = self._tree
        representatives = np.array([leaders[-1], *(leaders[b] for _, b in reversed(children))])
        number = np.argsort(representatives)
        return representatives, np.array([0, *(number[leaders[a]] for a, _ in reversed(children))])

    @property
    def heights(self) -> Array:
        """For each group, the height at which it leaves its parent; infinite for the first."""
        return np.append(np.inf, self.merges[::-1, 2])

    def labels(self, count: int) -> Array:
        """Each subspace's group on the level with `count` groups."""
        representatives, parents = self.births
        group = list(range(len(parents)))
        for i, parent in enumerate(parents.tolist()[count:], count):
            group[i] = group[parent]
        labels = np.empty(len(group), np.intp)
        labels[representatives] = group
        return labels

    def cut(self, count: int) -> list[Group]:
        labels = self.labels(count)
        order = np.argsort(labels, kind="stable")
        parts = np.split(order, np.cumsum(np.bincount(labels))[:-1])
        return [Group(int(self.births[0][i]), members) for i, members in enumerate(parts)]

    def level(self, wanted: int | None) -> int:
        """`wanted` groups if there can be that many; by default a dozen, or as many as differ."""
        if wanted is not None:
            return max(1, min(wanted, len(self.found)))
        most = min(_USUAL_GROUPS, len(self.found), max(4, round(1.2 * len(self.found) ** 0.5)))
        leaders = self.births[0][:most]
        alike = np.flatnonzero(
            np.tril(self.similarity[np.ix_(leaders, leaders)], -1).max(1) > _ALIKE
        )
        return int(alike[0]) if len(alike) else most

    def model_for(self, subspace: Subspace) -> Subspace | None:
        """The subspace whose orientation this one should take: the nearest representative
        of the first hundred groups, which keeps the chain of models short."""
        if (index := self.found.index.get(subspace)) is None:
            return None
        representatives, parents = self.births
        group = int(np.flatnonzero(representatives == index)[0])
        if not group:
            return None
        while (group := parents[group]) >= 100:
            pass
        return self.found.subspaces[representatives[group]]


def group_subspaces(
    prepared: Prepared, found: Found, similarity: Similarity, pool: Pool
) -> Work[Hierarchy]:
    yield Progress("grouping")
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    canonical = Canonical.of(prepared)
    subspaces = canonical.own(found.subspaces)
    finish(similarity.matrix(canonical, subspaces[:1], pool))  # loads its kernels
    began = time.perf_counter()
    matrix = yield from similarity.matrix(canonical, subspaces, pool)
    # One minus the agreement is a squared Euclidean distance, so Ward gets its root.
    distances = np.sqrt(np.maximum(1 - squareform(matrix, checks=False), 0))
    merges = linkage(distances, "ward") if len(found) > 1 else np.zeros((0, 4))
    return Hierarchy(found, similarity, matrix, merges, time.perf_counter() - began)
