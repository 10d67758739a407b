"""A subspace coloured by its own clusters."""

import numpy as np

from subtui.discovery.own import own_clusters
from subtui.geometry.prepare import SHOWN_ROWS, Prepared
from subtui.model.clustering import NO_CLUSTER
from subtui.model.table import Subspace
from subtui.views.ink import Colouring


def own_colouring(prepared: Prepared, subspace: Subspace) -> Colouring:
    """Only the rows that may be drawn get a label."""
    table = prepared.table
    if (labeller := own_clusters(prepared, subspace)) is None:
        return Colouring.none(table.size)
    labels, rows = np.full(table.size, NO_CLUSTER, np.int8), prepared.shown
    if any(map(table.has_empty_cells, subspace)):
        rows = np.union1d(rows, table.complete(subspace, prepared.order)[:SHOWN_ROWS])
    labels[rows] = labeller.label(table, rows).clip(NO_CLUSTER)
    return Colouring.of_labels("", labels, list(map(str, range(labeller.mixture.owners.max() + 1))))
