"""Choose: rows that are scattered evenly among the clusters, and belong to none."""

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.gaussians import log_determinants
from subtui.discovery.graph import neighbours
from subtui.discovery.labels import renumbered
from subtui.discovery.mixture import fit_pieces
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER


def without_strays(points: Array, labels: Array) -> Array:
    """The labels with NO_CLUSTER for rows that are scattered evenly, if there are many such.

    Every method makes clusters of them or hands them out. The sparsest clusters are dissolved
    where a background explains their rows as well.
    """
    rows, width = points.shape
    if width > parameters.FEW:  # a box in many axes is nearly empty, and explains nothing
        return labels
    model = fit_pieces(points, labels, labels, True)
    heights = np.log(model.weights) + log_determinants(model.whiteners)
    order = np.argsort(heights)
    if len(order) > 2:
        sparse = order[: 1 + np.diff(heights[order])[:-1].argmax()]
        fewer = renumbered(np.where(np.isin(labels, sparse), NO_CLUSTER, labels))
        simpler = fit_pieces(points, fewer, fewer, True)
        saved = len(sparse) * (width + 1) * (width + 2) / 4 * np.log(rows)  # as BIC has it
        if simpler.likelihood(points) > model.likelihood(points) - saved:
            model = simpler
    found = model.label(points)
    strays = points[found < 0]
    is_many = len(strays) > max(parameters.SMALL * rows, parameters.NEIGHBOURS)
    if is_many and len(np.unique(found)) > 2 and _are_even(strays, np.ptp(points, axis=0)):
        return renumbered(found)
    return labels


def _are_even(points: Array, box: Array) -> bool:
    """Whether each point has at least half the room that it would in an even fill of the box."""
    even = np.random.default_rng(0).random(points.shape) * box
    logs = [
        np.log(
            np.linalg.norm(each - each[neighbours(each, parameters.LEAST_ROWS)[:, -1]], axis=1)
            + np.finfo(float).eps
        ).mean()
        for each in (points, even)
    ]
    return bool(len(box) * (logs[1] - logs[0]) < np.log(2))
