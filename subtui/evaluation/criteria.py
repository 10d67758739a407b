"""A number for each of SubEval's quality criteria, for each cluster and for the clustering."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from subtui import kernels
from subtui.evaluation.sets import Cells
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering, flattened
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.parallel import Pool

if TYPE_CHECKING:
    from subtui.kernels.pairs import ClusterFacts

MAX_BITS = 1 << 33  # clusters × rows
_MEASURED_ROWS = 5000  # of a cluster
_BLOCK = 256

CRITERIA = {
    "dimension_redundancy": "C1.1: the highest Jaccard index of its columns with another cluster's",
    "member_redundancy": "C1.2: the highest Jaccard index of its rows with another cluster's",
    "redundancy": "C1.1 and C1.2: the highest Jaccard index of its cells with another cluster's",
    "split_up": "C1.3: the same for its rows, among clusters that share at most half the columns",
    "object_coverage": "C2.1: the share of the rows that are in a cluster",
    "dimension_coverage": "C2.2: the share of the features that are in a subspace",
    "compactness": "C3.1: 1 less its deviation over the table's, on average in its columns",
    "separability": "C3.2: the gap to the nearest cluster of its subspace; 1 from six deviations",
    "dimensionality": "C3.3: its number of columns",
    "size": "C3.4: its number of rows",
}


@dataclass(frozen=True, eq=False)
class Quality:
    """`means` and `deviations` are by cluster and column, in the table's standard deviations.

    `partners` names, for some criteria, the other cluster that gives the figure.
    """

    table: Table
    clustering: Clustering
    cells: Cells
    held: Array
    means: Array
    deviations: Array
    by_cluster: dict[str, Array]
    partners: dict[str, Array]

    @cached_property
    def row_uses(self) -> Array:
        return self.cells.rows.uses()

    @cached_property
    def tightness(self) -> Array:
        """Compactness by cluster and column; NaN where a cluster has only empty cells."""
        return np.clip(1 - self.deviations, 0, 1)

    @cached_property
    def overall(self) -> dict[str, float | None]:
        """The mean over the clusters that have a figure; the coverages are of all together."""
        found = {name: values[~np.isnan(values)] for name, values in self.by_cluster.items()}
        means = {name: float(v.mean()) if len(v) else None for name, v in found.items()}
        return means | {
            "object_coverage": float(np.mean(self.row_uses[self.table.rows] > 0)),
            "dimension_coverage": float(self.held[:, self.table.features].any(0).mean()),
        }


def _moments(table: Table, cells: Cells, held: Array) -> tuple[Array, Array]:
    means, deviations = np.full((2, len(table.columns), len(cells.rows)), np.nan, np.float32)
    columns = np.union1d(table.features, np.flatnonzero(held.any(0))).tolist()
    whole, scales = flattened([table.rows]), np.empty((len(table.columns), 2, 1))
    for j in columns:
        kernels.pairs.add_moments(table.columns[j].values, *whole, 20 * _MEASURED_ROWS, *scales[j])
    for (rows, starts), at in cells.rows.parts():
        found = np.empty((2, len(starts) - 1))
        for j in columns:
            kernels.pairs.add_moments(table.columns[j].values, rows, starts, _MEASURED_ROWS, *found)
            scale = float(scales[j, 1, 0]) or 1.0
            means[j, at : at + found.shape[1]] = (found[0] - scales[j, 0]) / scale
            deviations[j, at : at + found.shape[1]] = found[1] / scale
    return np.ascontiguousarray(means.T), np.ascontiguousarray(deviations.T)


def _extremes(shared: tuple[Cells, ClusterFacts, Array], first: int) -> tuple[Array, Array]:
    """From the pairs whose later cluster, in this order, is in the block at `first`."""
    cells, facts, order = shared
    some, block = order[: first + _BLOCK], order[first : first + _BLOCK]
    extremes, partners = np.full((len(cells.rows), 5), -1.0), np.full((len(cells.rows), 5), -1)
    rows, columns = (each.common(each, block, some) for each in (cells.rows, cells.columns))
    kernels.pairs.keep_extremes(some, rows, columns, facts, extremes, partners)
    return extremes, partners


def assess(table: Table, clustering: Clustering, pool: Pool) -> Work[Quality]:
    yield Progress("evaluating")
    if (count := len(clustering)) * table.size > MAX_BITS:
        raise InputError(
            f"{count:,} clusters × {table.size:,} rows is past the limit of {MAX_BITS:,} for "
            "evaluating"
        )
    cells, held = Cells.of(clustering.clusters, table), np.zeros((count, len(table.columns)), bool)
    spaces, space_starts = flattened(cells.columns.members)
    held[np.repeat(np.arange(count), cells.columns.sizes), spaces] = True
    means, deviations = _moments(table, cells, held)
    extremes, partners = np.full((count, 5), -1.0), np.full((count, 5), -1)
    facts = kernels.pairs.ClusterFacts(
        cells.rows.sizes, spaces, space_starts, held, means, deviations
    )
    # A pair then costs the rows of its smaller cluster.
    shared = (cells, facts, np.argsort(cells.rows.sizes, kind="stable"))
    firsts = range(0, count, _BLOCK)
    _ = cells.rows.bits, cells.columns.bits  # once, before the threads ask for them
    for first, (values, others) in zip(firsts, pool.local(_extremes, shared, firsts), strict=True):
        is_better = (values > extremes) | ((values == extremes) & (others < partners))
        partners = np.where(is_better, others, partners)
        extremes = np.maximum(values, extremes)
        yield Progress("evaluating", first, count)
    names = ("dimension_redundancy", "member_redundancy", "redundancy", "split_up", "separability")
    figures = dict(zip(names, np.maximum(extremes, 0).T, strict=True))
    tight = np.where(held, np.nan_to_num(np.clip(1 - deviations, 0, 1)), 0)
    figures |= {
        "object_coverage": cells.rows.sizes / len(table.rows),
        "dimension_coverage": cells.columns.sizes / len(table.features),
        "compactness": tight.sum(1) / cells.columns.sizes,
        "separability": np.where(partners[:, -1] >= 0, 1 - extremes[:, -1], np.nan),
        "dimensionality": cells.columns.sizes,
        "size": cells.rows.sizes,
    }
    by_cluster = {name: figures[name] for name in CRITERIA}
    return Quality(
        table,
        clustering,
        cells,
        held,
        means,
        deviations,
        by_cluster,
        dict(zip(names, partners.T, strict=True)),
    )
