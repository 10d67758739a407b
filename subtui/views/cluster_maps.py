"""SubEval's two interlinked maps: clusters laid out by their rows, and by their columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.evaluation.sets import Cells, Sets, jaccard
from subtui.geometry.mds import euclidean, lay_out
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.table import Subspace
from subtui.parallel import Pool
from subtui.subspaces.similarity import Topology
from subtui.views.layouts import Layout

DISTANCES = {
    "jaccard": "shared over all",
    "overlap": "shared over the smaller: a part counts as the same",
    "topology": "subspaces by their rows' neighbours; members by Jaccard",
}
MAX_TOPOLOGIES = 3000
LANDMARKS = 500
type Between = Callable[[Array, Array], Array]


@dataclass(frozen=True, eq=False)
class ClusterMap:
    title: str
    layout: Layout
    between: Between

    def nearest(self, place: int, among: int, most: int = 3) -> list[tuple[int, float]]:
        """The places that are truly nearest, among the first ones, and their distances."""
        distances = self.between(np.arange(among), np.array([place]))[:, 0]
        return [
            (i, float(distances[i]))
            for i in np.argsort(distances, kind="stable")[: most + 1].tolist()
            if i != place
        ][:most]


@dataclass(frozen=True, eq=False)
class Maps:
    """`shown` has the cluster at each place. Any places after those are the truth's clusters."""

    shown: Array
    members: ClusterMap
    dimensions: ClusterMap


def _by_sets(sets: Sets, overlap: bool) -> Between:
    def between(some: Array, others: Array) -> Array:
        common, sizes = sets.common(sets, others, slice(len(some))), sets.sizes
        if overlap:
            return 1 - common / np.minimum(sizes[some, None], sizes[others])
        return 1 - jaccard(common, sizes[some], sizes[others])

    return between


def _by_topology(prepared: Prepared, subspaces: list[Subspace]) -> Between:
    distinct = {subspace: i for i, subspace in enumerate(dict.fromkeys(subspaces))}
    if len(distinct) > MAX_TOPOLOGIES:
        raise InputError(f"the topological distance takes at most {MAX_TOPOLOGIES:,} subspaces")
    alike = finish(Topology().matrix(prepared, list(distinct), Pool(1)))
    which = np.array([distinct[each] for each in subspaces])
    return lambda some, others: np.sqrt(1 - alike[np.ix_(which[some], which[others])])


def _by_centres(prepared: Prepared, cells: Cells) -> Between:
    columns = cells.columns.members[0]
    values = np.nan_to_num(
        prepared.matrix(columns, np.concatenate([rows[:200] for rows in cells.rows.members])),
        nan=0.5,
    )
    sizes = np.minimum(cells.rows.sizes, 200)
    centres = np.add.reduceat(values, np.cumsum(sizes) - sizes, 1) / sizes
    return lambda some, others: euclidean(centres[:, some], centres[:, others])


def cluster_maps(
    quality: Quality, prepared: Prepared, shown: Array, truth: Clustering | None, distance: str
) -> Maps:
    clusters = [
        *(quality.clustering.clusters[i] for i in shown.tolist()),
        *(truth.clusters if truth else ()),
    ]
    cells, subspaces = Cells.of(clusters, quality.table), [each.columns for each in clusters]

    def mapped(title: str, between: Between) -> ClusterMap:
        return ClusterMap(
            title, Layout.framed(*lay_out(len(clusters), between, LANDMARKS)), between
        )

    if len(set(subspaces)) == 1:
        second = mapped("by centres", _by_centres(prepared, cells))
    elif distance == "topology":
        second = mapped("by topology", _by_topology(prepared, subspaces))
    else:
        second = mapped("by dimensions", _by_sets(cells.columns, distance == "overlap"))
    return Maps(shown, mapped("by members", _by_sets(cells.rows, distance == "overlap")), second)
