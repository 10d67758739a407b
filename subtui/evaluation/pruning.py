"""A few clusters that keep a redundant result's coverage."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.evaluation.sets import jaccard
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering, clusters_of
from subtui.model.provenance import Pruned

_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Cover:
    """Clusters in the order in which they are taken, and the share of the result's rows so far."""

    quality: Quality
    order: Array
    covered: Array

    @classmethod
    def of(cls, quality: Quality) -> Cover:
        """Take the cluster with the most new rows × summed compactness, until none has new rows."""
        rows, figures = quality.cells.rows, quality.by_cluster
        weights = (figures["compactness"] * figures["dimensionality"] + 1e-3).tolist()
        waiting = sorted((-size * weights[i], i) for i, size in enumerate(rows.sizes.tolist()))
        free, order, gains = np.ones(rows.limit, bool), [], []
        while waiting:
            _, i = heapq.heappop(waiting)
            if not (new := np.count_nonzero(free.take(rows.members[i]))):
                continue
            if waiting and (-new * weights[i], i) > waiting[0]:
                heapq.heappush(waiting, (-new * weights[i], i))
                continue
            free[rows.members[i],] = False
            order.append(i)
            gains.append(new)
        return cls(quality, np.array(order, np.intp), np.cumsum(gains) / max(sum(gains), 1))

    def needed(self, share: float) -> int:
        return min(len(self.order), int(np.searchsorted(self.covered, share - 1e-12)) + 1)

    def pruned(self, count: int) -> Clustering:
        """The first clusters. `stands_for` lists for each the clusters that are most like it."""
        cells, whole, kept = self.quality.cells, self.quality.clustering, self.order[:count]
        best, owners = np.full(len(whole), -1.0), np.zeros(len(whole), np.intp)
        for at in range(0, len(kept), _BLOCK):
            some = kept[at : at + _BLOCK]
            alike = jaccard(cells.common(cells, some), cells.sizes, cells.sizes[some])
            alike += jaccard(
                cells.rows.common(cells.rows, some), cells.rows.sizes, cells.rows.sizes[some]
            )
            owners = np.where(alike.max(1) > best, at + alike.argmax(1), owners)
            best = np.maximum(best, alike.max(1))
        owners[kept] = np.arange(len(kept))
        stands_for = tuple(tuple(group.rows.tolist()) for group in clusters_of(owners, ()))
        return replace(
            whole,
            name=f"{whole.name} (pruned)",
            clusters=tuple(whole.clusters[i] for i in kept),
            provenance=Pruned(whole.provenance, tuple(kept.tolist()), stands_for),
            model=None,
        )
