"""The picture of an alternative."""

import numpy as np

from subtui.discovery.alternative import Alternative
from subtui.discovery.axes import principal
from subtui.discovery.borders import rounded_within
from subtui.discovery.labeller import Labeller
from subtui.discovery.labels import centres_of, renumbered
from subtui.geometry.methods import Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection, project
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.table import Column, Table

_MOST_PLAIN = 4  # columns; flattening more would hide the gaps between the clusters
_MOST_CELLS = 5_000_000  # that are coded for one picture
_JITTER = 0.03  # of an axis's spread: rows with the same categories would be one dot


def alternative_projection(
    prepared: Prepared, alternative: Alternative, method: Method
) -> Projection:
    """A few columns of numbers as they are; any others on the axes that part the clusters best."""
    labeller, table = alternative.labeller, prepared.table
    is_plain = len(alternative.view) == len(alternative.telling) <= _MOST_PLAIN
    rows = prepared.shown[: _MOST_CELLS // len(labeller.names)]
    rows = rows[alternative.labels[rows] >= NO_CLUSTER]
    if (
        is_plain
        or not isinstance(labeller, Labeller)
        or alternative.labels[rows].max(initial=0) < 1
    ):
        return project(prepared, alternative.view or alternative.telling[:1], method)
    flat = _parting_plane(labeller.points(table, rows), renumbered(alternative.labels[rows]))
    if len(alternative.numbers) < len(alternative.telling):
        flat += np.random.default_rng(0).normal(0, _JITTER * flat.std(axis=0), flat.shape)
    places = np.full((flat.shape[1], table.size), np.nan)
    places[:, rows] = flat.T
    axes = tuple(Column(f"parting axis {i}", values) for i, values in enumerate(places, 1))
    drawn = Prepared(Table(table.name, axes, kept=table.rows), "minmax", prepared.seed)
    return project(drawn, tuple(range(len(axes))), method)


def _parting_plane(points: Array, labels: Array) -> Array:
    """Rows × 2: the plane of the clusters' centres; for two, their line and the widest other axis.

    Up to three clusters fit in it whole, and are made round first. Of more, that would give the
    plane to whichever is tightest.
    """
    rounded = rounded_within(points, labels) if labels.max() < 3 else points
    rounded = rounded - rounded.mean(axis=0)
    between = centres_of(rounded, labels)[labels[labels >= 0]]
    parting = principal(between, min(2, labels.max()))[1]
    rest = principal(rounded - rounded @ parting @ parting.T, 1)[1]
    return (rounded @ np.hstack([parting, rest]))[:, : min(2, points.shape[1])]
