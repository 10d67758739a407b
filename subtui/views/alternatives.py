"""The picture of a clustering, in whichever projection shows it best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from subtui.discovery.borders import rounded_within
from subtui.discovery.graph import neighbours
from subtui.discovery.labeller import MixtureLabeller
from subtui.discovery.labels import centres_of, renumbered, variance_explained
from subtui.explain.explanation import leading_columns
from subtui.explain.markers import compared_rows
from subtui.geometry.filling import filled_in
from subtui.geometry.methods import Mds, Method, Placer, Umap
from subtui.geometry.prepare import Prepared, jitter
from subtui.geometry.principal import principal
from subtui.geometry.projection import (
    Coordinates,
    Projection,
    filled_coordinates,
    flattened,
    project,
)
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.table import Subspace

_MOST_COLUMNS = 200  # of a clustering without a model; its weaker markers only add noise
_PAIRED = 4  # of the columns that part the clusters best, which are tried as plain axes
_JUDGED_ROWS, _JUDGING_NEIGHBOURS = 1500, 10  # enough to tell two pictures apart by 0.02
_WORTH_IT = 0.03  # of clarity: what a picture that is harder to read has to gain
_ROWS_OF_AN_AXIS = 20  # with more axes than that allows, a plane can part any labels
_JITTER = 0.1  # of the spread: rows with the same categories would be one dot


@dataclass(frozen=True)
class _Plane(Method):
    """The first two coordinates as they are."""

    name = "plane"

    def fit(self, values: Array) -> Placer:
        return np.asarray


def view_of(prepared: Prepared, clustering: Clustering) -> Subspace:
    """The numbers to look at it in: few enough to leave most rows complete."""
    numbers = _numbers(prepared, clustering)
    most = len(numbers) if len(numbers) <= 12 else min(6 + len(numbers) // 8, 48)
    return tuple(sorted(numbers[:most]))


def _numbers(prepared: Prepared, clustering: Clustering) -> list[int]:
    return [j for j in leading_columns(prepared, clustering) if prepared.table.columns[j].numeric]


def clustering_projection(prepared: Prepared, clustering: Clustering, method: Method) -> Projection:
    """The plainest of those that show it about as well as any. MDS stands for no choice."""
    rows = prepared.order[: 10 * _JUDGED_ROWS]
    rows = rows[compared_rows(prepared.table, clustering)[rows]][:_JUDGED_ROWS]
    best, most = None, -np.inf
    for projection in _candidates(prepared, clustering, method, rows):
        if (value := clarity(projection.place(rows), clustering.labels[rows])) > most + _WORTH_IT:
            best, most = projection, value
        if most + _WORTH_IT >= 1:
            break
    return best or project(prepared, prepared.table.features[:2], method)


def clarity(points: Array, labels: Array) -> float:
    """The share of a row's neighbours in a picture that are in its cluster; 0 if it is not drawn.

    A cluster counts by the root of its size, so that a large one cannot hide the others.
    """
    drawn, sizes = np.flatnonzero(~np.isnan(points[0])), np.bincount(labels + 1)[labels + 1]
    shares = np.zeros(len(labels))
    if len(drawn) > 3:
        lists = neighbours(points[:, drawn].T, _JUDGING_NEIGHBOURS)
        alike = np.count_nonzero(labels[drawn[lists]] == labels[drawn, None], axis=1)
        shares[drawn] = alike / np.clip(sizes[drawn] - 1, 1, lists.shape[1])
    return float(np.average(shares, weights=sizes**-0.5)) if len(labels) else 0.0


def _candidates(
    prepared: Prepared, clustering: Clustering, method: Method, rows: Array
) -> Iterator[Projection]:
    """From the easiest to read to the hardest. `rows` are those that they are judged on."""
    numbers, labels = _numbers(prepared, clustering), clustering.labels[rows]
    is_chosen, subspace = method != Mds(), tuple(numbers[:_MOST_COLUMNS])
    if numbers and len(rows) and not (is_chosen and len(numbers) > 2):
        values = filled_in(prepared.matrix(subspace, rows).T)
        explained = variance_explained(values, renumbered(labels + 1))
        best = [subspace[i] for i in np.argsort(-explained, kind="stable")[:_PAIRED]]
        pairs = combinations(dict.fromkeys([*numbers[:2], *best]), min(2, len(numbers)))
        plain = [project(prepared, pair, method) for pair in pairs]
        yield max(plain, key=lambda each: clarity(each.place(rows), labels))
    if (coordinates := _coordinates(prepared, clustering, subspace)) is None:
        return
    values = coordinates(rows)
    whole = ~np.isnan(values).any(0)
    if len(values) < 2 or (len(numbers) == 2 and len(values) == 2):
        return
    if is_chosen or len(np.unique(labels[whole & (labels >= 0)])) < 2:
        yield flattened(prepared, subspace, method, coordinates)
        return
    plane = _parting_plane(values[:, whole].T, renumbered(labels[whole])).astype(np.float32)
    name = "the plane that parts them best"
    parted = flattened(prepared, subspace, _Plane(), lambda r: plane.T @ coordinates(r), name=name)
    yield replace(parted, method=method)
    if len(values) > 2:
        yield flattened(prepared, subspace, Umap(), coordinates)


def _coordinates(
    prepared: Prepared, clustering: Clustering, subspace: Subspace
) -> Coordinates | None:
    """The space that its model works in, or else its columns. None if it has neither."""
    model, table = clustering.model, prepared.table
    if not isinstance(model, MixtureLabeller):
        return filled_coordinates(prepared, subspace) if subspace else None
    is_compared = compared_rows(table, clustering)
    spread = model.points(table, prepared.order[:_JUDGED_ROWS]).std(axis=0).mean()
    has_categories = len(model.numbers) < len(model.coding.sources)

    def coordinates(rows: Array) -> Array:
        points = model.points(table, rows).T
        if len(points) == 1:
            points = np.vstack([points, spread * jitter(rows, 0)])
        if has_categories:
            noise = [jitter(rows, salt) - jitter(rows, ~salt) for salt in range(len(points))]
            points = points + _JITTER * spread * np.array(noise)
        return np.where(is_compared[rows], points, np.nan).astype(np.float32)

    return coordinates


def _parting_plane(points: Array, labels: Array) -> Array:
    """Axes × 2: the plane of the clusters' centres; for two, their line and the widest other axis.

    Up to three clusters fit in it whole, and are made round first. Of more, that would give the
    plane to whichever is tightest.
    """
    basis = principal(points, max(2, len(points) // _ROWS_OF_AN_AXIS))[1]
    points = (points - points.mean(axis=0)) @ basis
    if labels.max() < 3:
        rounded = rounded_within(points, labels)
        basis, points = basis @ np.linalg.lstsq(points, rounded)[0], rounded
    between = centres_of(points, labels)[labels[labels >= 0]]
    parting = principal(between, min(2, labels.max()))[1]
    rest = principal(points - points @ parting @ parting.T, 1)[1]
    return (basis @ np.hstack([parting, rest]))[:, :2]
