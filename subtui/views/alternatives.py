"""The picture of a clustering."""

import numpy as np

from subtui.discovery.axes import principal
from subtui.discovery.borders import rounded_within
from subtui.discovery.labeller import MixtureLabeller
from subtui.discovery.labels import centres_of, renumbered
from subtui.explain.explanation import telling_columns
from subtui.geometry.methods import Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection, project
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED, Clustering
from subtui.model.table import Column, Subspace, Table

_MOST_PLAIN = 4  # columns; flattening more would hide the gaps between the clusters
_MOST_CELLS = 5_000_000  # that are coded for one picture
_JITTER = 0.03  # of an axis's spread: rows with the same categories would be one dot


def view_of(table: Table, clustering: Clustering) -> Subspace:
    """The numbers to draw it in: few enough to leave most rows complete."""
    numbers = [j for j in telling_columns(table, clustering) if table.columns[j].numeric]
    most = len(numbers) if len(numbers) <= 12 else min(6 + len(numbers) // 8, 48)
    return tuple(sorted(numbers[:most]))


def clustering_projection(prepared: Prepared, clustering: Clustering, method: Method) -> Projection:
    """A few columns of numbers as they are; any others on the axes that part the clusters best."""
    model, table = clustering.model, prepared.table
    telling, view = telling_columns(table, clustering), view_of(table, clustering)
    rows = prepared.shown[: _MOST_CELLS // len(model.names if model else telling)]
    rows = rows[clustering.statuses[rows] > NOT_ASSESSED]
    labels = clustering.labels[rows]
    is_plain = len(view) == len(telling) <= _MOST_PLAIN
    if is_plain or not isinstance(model, MixtureLabeller) or labels.max(initial=0) < 1:
        return project(prepared, view or telling[:1], method)
    flat = _parting_plane(model.points(table, rows), renumbered(labels))
    if not all(table.columns[j].numeric for j in telling):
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
