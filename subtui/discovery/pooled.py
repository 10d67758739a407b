"""Clusters in a small table, where no gap is significant alone but all of them together are."""

import numpy as np

from subtui.discovery.bridges import Cloud
from subtui.discovery.cuts import principal, standardised
from subtui.model.arrays import Array

MOST_ROWS, _LEAST_COLUMNS = 500, 5
_AXES, _ROUNDS, _LEAST_SIZE = 6, 10, 15
_EACH_GAP, _ALL_GAPS = 2.8, 4.7  # standard deviations; a Gaussian cloud reaches about 4


def pooled_clusters(values: Array) -> tuple[Array, float] | None:
    """A label for each row, and the mean depth of the gaps between neighbouring clusters."""
    width, size = values.shape
    if width < _LEAST_COLUMNS or not 4 * _LEAST_SIZE <= size <= MOST_ROWS:
        return None
    axes, variances = principal(values := standardised(values), _AXES)
    points = axes @ values
    uncorrelated = variances[0] < 1.5 * (1 + (width / size) ** 0.5) ** 2
    if uncorrelated or Cloud(values).is_thin:
        return None
    from scipy.cluster.hierarchy import cut_tree, linkage

    best, found = _ALL_GAPS, None
    for start in cut_tree(linkage(points.T, "ward"), [2, 3, 4, 5]).T:
        if settled := _settled(points, start):
            evidence, depths = _gaps(*settled)
            total = evidence.sum() / len(evidence) ** 0.5
            if evidence.min() > _EACH_GAP and total > best:
                best, found = total, (settled[0], float(depths.mean()))
    return found


def _settled(points: Array, labels: Array) -> tuple[Array, Array, Array] | None:
    """k-means, in the end with a shared covariance: the labels, and whitened points and centres."""
    count, white = labels.max() + 1, points
    for done in range(_ROUNDS):
        if np.bincount(labels, minlength=count).min() < _LEAST_SIZE:
            return None
        centres = np.transpose([points[:, labels == c].mean(1) for c in range(count)])
        if done >= 4:
            scatter = np.cov(points - centres[:, labels]) + 1e-3 * np.eye(len(points))
            whitener = np.linalg.inv(np.linalg.cholesky(scatter))
            white, centres = whitener @ points, whitener @ centres
        labels = np.square(white[:, None] - centres[:, :, None]).sum(0).argmin(0)
    return labels, white, centres


def _gaps(labels: Array, points: Array, centres: Array) -> tuple[Array, Array]:
    """Between neighbouring centres: how surely, and by what share, the middle holds fewer rows."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    squares, counts = np.square(centres[:, None] - centres[:, :, None]).sum(0), []
    for a, b in zip(*minimum_spanning_tree(squares).nonzero(), strict=True):
        offsets = points[:, (labels == a) | (labels == b)] - centres[:, [a]]
        along = (centres[:, b] - centres[:, a]) @ offsets / squares[a, b]
        counts.append([np.sum(np.abs(along - at) < 1 / 6) for at in (0, 0.5, 1)])
    first, middle, last = np.transpose(counts)
    peak = (np.sqrt(first * last) + np.minimum(first, last)) / 2
    return 1.6 * (np.sqrt(peak + 0.4) - np.sqrt(middle + 0.4)), 1 - middle / np.maximum(peak, 1)
