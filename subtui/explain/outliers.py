"""Rows that are odd in some small subspace, and the columns that make them so.

A row's score in a subspace is the distance to its k-th nearest neighbour, restated as the number of
standard deviations at which a normal value would be as rare. That makes subspaces comparable.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from subtui import kernels
from subtui.disk import Batch, Pass
from subtui.explain.relations import linear_relations
from subtui.geometry.prepare import Fitted, Prepared
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Subspace
from subtui.model.text import digits_for, number
from subtui.parallel import Pool

if TYPE_CHECKING:
    from subtui.kernels.oddness import Yardstick

WIDEST = 4  # columns in a reason
_LEAST_ROWS = 12  # with all of a subspace's cells; fewer show nothing of what is usual
_REFERENCE_ROWS, _FITTED_ROWS = 512, 2000  # that others are measured against; that set the scale
_PILOT_ROWS = 31  # whose median distance is all but surely below the usual quantile
_NEIGHBOURS = 0.02  # of the reference rows: a smaller group of odd rows does not hide itself
_USUAL = 0.9  # the quantile of the distances that is matched to a normal cloud's
_TAIL = 0.01  # the share of the rows that may be odder than a normal cloud's, before it is tamed
_STEP, _HIGHEST = 0.1, 30.0  # of the table from distances to scores, which then goes on straight
_MOST_RELATED = 2000  # columns among which relations are sought
_MOST_SUBSPACES = 300  # of several columns, from the relations; and as many from the search
_BLUR = 0.01  # of a column's spread: a relation that holds exactly has this much room
_FALSE_ALARMS = 0.05  # in a whole table of normal columns, beyond the `bar`
_CHUNK_CELLS = 1_000_000  # for one task


class Outlier(NamedTuple):
    row: int
    score: float
    columns: Subspace


class _Gauge(NamedTuple):
    """Makes a subspace's rows round, by `whitener` @ (values − `centre`), and measures them."""

    centre: Array
    whitener: Array
    yardstick: Yardstick

    def raise_scores(self, values: Array, scores: Array) -> Array:
        is_raised = np.empty(len(scores), bool)
        points = self.whitener @ (values - self.centre)
        kernels.oddness.raise_scores(points, self.yardstick, scores, is_raised)
        return is_raised

    def scores(self, values: Array) -> Array:
        self.raise_scores(values, scores := np.zeros(values.shape[1], np.float32))
        return scores


@dataclass(frozen=True, eq=False)
class Outliers:
    """For each row of the file its score, NaN if it has none, and the subspace that gave it.

    That is its place among the `gauges`. Chance alone would hardly take any row beyond the `bar`.
    """

    prepared: Prepared
    gauges: Mapping[Subspace, _Gauge]
    scores: Array
    places: Array

    @property
    def bar(self) -> float:
        from scipy.special import ndtri

        tests = len(self.prepared.table.rows) * len(self.gauges)
        return float(-ndtri(_FALSE_ALARMS / tests / 2))

    def oddest(self, most: int) -> list[Outlier]:
        """Each with the fewest of its subspace's columns in which it is about as odd."""
        filled = self.scores[~np.isnan(self.scores)]
        least = np.partition(filled, -most)[-most] if most < len(filled) else -np.inf
        scored = np.flatnonzero(self.scores >= least)
        rows = scored[np.argsort(-self.scores[scored], kind="stable")[:most]]
        subspaces, found = list(self.gauges), dict[int, Subspace]()
        for place in np.unique(self.places[rows]).tolist():
            own = rows[self.places[rows] == place]
            found |= zip(own.tolist(), self._reasons(subspaces[place], own), strict=True)
        return [Outlier(row, float(self.scores[row]), found[row]) for row in rows.tolist()]

    def _reasons(self, subspace: Subspace, rows: Array) -> list[Subspace]:
        reasons = [subspace] * len(rows)
        enough = np.minimum(0.8 * self.scores[rows], self.bar)
        for width in range(len(subspace) - 1, 0, -1):
            highest = enough.copy()
            for part in combinations(subspace, width):
                if gauge := self.gauges.get(part) or _gauge(self.prepared, part):
                    scores = gauge.scores(_values(self.prepared, part, rows))
                    for i in np.flatnonzero(scores >= highest).tolist():
                        reasons[i], highest[i] = part, scores[i]
        return reasons

    def why(self, outlier: Outlier) -> str:
        """Its last column's cell, and what is usual there in rows that are like it in the rest."""
        prepared, table, columns = self.prepared, self.prepared.table, outlier.columns
        rows = table.complete(columns, prepared.independent[: 10 * _FITTED_ROWS])[:_FITTED_ROWS]
        rows = rows[rows != outlier.row]
        last, *others = (table.columns[j] for j in columns[::-1])
        if others:
            gaps = _values(prepared, columns[:-1], rows)
            gaps -= _values(prepared, columns[:-1], np.array([outlier.row]))
            rows = rows[np.argsort(np.square(gaps).sum(axis=0))[: max(5, len(rows) // 40)]]
        low, high = np.quantile(last.store[rows], [0.05, 0.95])
        value, digits = float(last.store[outlier.row]), digits_for(low, high)
        usual = f"{number(low, digits)} to {number(high, digits)}"
        said = f"{last.name} is {number(value, digits)}"
        if others:
            cells = (
                f"{each.name} {number(float(each.store[outlier.row]))}" for each in others[::-1]
            )
            said += f" at {' and '.join(cells)}"
        if low < value < high:
            return f"{said}, in a gap between the others"
        return f"{said}, where {usual} is usual"


def _values(prepared: Prepared, columns: Sequence[int], rows: Array) -> Array:
    """Float32, columns × rows: as prepared, but with no value clipped."""
    cells = (prepared.table.columns[j].store[rows] for j in columns)
    return _unclipped(map(prepared.fitted, columns), cells, rows)


def _unclipped(fits: Iterable[Fitted], cells: Iterable[Array], rows: Array) -> Array:
    with np.errstate(over="ignore"):
        lines = [
            fit.transform.unclipped(values, fit.spread(rows))
            for fit, values in zip(fits, cells, strict=True)
        ]
    return np.clip(lines, -1e9, 1e9).astype(np.float32)


@cache
def _normal_distances(width: int, share: float) -> Array:
    """For each score, the radius of the ball that holds this share of a standard normal cloud,
    around a point that is as rare in that cloud."""
    from scipy.special import chdtri, chndtrix, ndtr

    rarity = 2 * ndtr(-np.arange(0, _HIGHEST, _STEP))
    distances = np.sqrt(chndtrix(share, width, chdtri(width, rarity)))
    return distances + np.arange(len(distances)) * 1e-6  # so that no two are equal


def _gauge(prepared: Prepared, subspace: Subspace) -> _Gauge | None:
    """None if too few rows have all of its cells, or they are all alike."""
    from scipy.special import ndtri

    rows = prepared.table.complete(subspace, prepared.independent[: 10 * _FITTED_ROWS])
    values = _values(prepared, subspace, rows[:_FITTED_ROWS])
    if len(rows) < _LEAST_ROWS or not np.ptp(values.clip(-1, 2), axis=1).all():
        return None
    centre, whitener = _rounding(values)
    points, block = whitener @ (values - centre), kernels.oddness.BLOCK
    size = min(_REFERENCE_ROWS, points.shape[1])
    reference = np.full((len(subspace), -(-size // block) * block), np.inf, np.float32)
    reference[:, :size] = points[:, :size]
    k = max(4, round(_NEIGHBOURS * size))

    def gauge_by(distances: Array) -> _Gauge:
        squares = np.square(distances).astype(np.float32)
        return _Gauge(centre, whitener, kernels.oddness.Yardstick(reference, k, squares, _STEP))

    steps, normal = np.arange(0, _HIGHEST, _STEP), _normal_distances(len(subspace), k / size)
    plain = gauge_by(steps)  # by which a score is the distance itself
    # Only the upper quantiles count, and a row that is seen to be below the median is soon done.
    own = np.full(values.shape[1], np.median(plain.scores(values[:, -_PILOT_ROWS:])), np.float32)
    plain.raise_scores(values, own)
    own.sort()
    tail = max(_TAIL, 2 * k / len(own))
    factors = [
        own[int(share * (len(own) - 1))] / np.interp(ndtri((1 + share) / 2), steps, normal)
        for share in (_USUAL, 1 - min(tail, 1 - _USUAL))
    ]
    return gauge_by(normal * max(*factors, _BLUR))


def _rounding(values: Array) -> tuple[Array, Array]:
    """A centre and a whitener, fitted again without the furthest twentieth of the rows."""
    if len(values) == 1:
        return values.mean(axis=1, keepdims=True), 1 / values.clip(-1, 2).std(axis=1, keepdims=True)
    kept = values = values.astype(float)
    for _ in range(2):
        centre = kept.mean(axis=1, keepdims=True)
        scatter = np.atleast_2d(np.cov(kept))
        blur = _BLUR**2 * np.diag(scatter) + 1e-12 * values.var(axis=1).clip(max=1)
        whitener = np.linalg.inv(np.linalg.cholesky(scatter + np.diag(blur)))
        squares = np.square(whitener @ (values - centre)).sum(axis=0)
        kept = values[:, squares <= np.sort(squares)[-1 - len(squares) // 20]]
    return centre.astype(np.float32), whitener.astype(np.float32)


def _subspaces(prepared: Prepared, searched: Sequence[Subspace]) -> list[Subspace]:
    features = prepared.table.features
    related = features[:_MOST_RELATED]
    relations = linear_relations(prepared.matrix(related, prepared.independent[:_FITTED_ROWS]).T)
    tightest = sorted(relations, key=relations.__getitem__)[:_MOST_SUBSPACES]
    small = [each for each in searched if 1 < len(each) <= WIDEST]
    several = [*(tuple(related[i] for i in each) for each in tightest), *small[:_MOST_SUBSPACES]]
    return list(dict.fromkeys([*((j,) for j in features), *several]))


def _scored(
    shared: tuple[Mapping[int, Fitted], Mapping[Subspace, _Gauge]], batch: Batch
) -> tuple[Array, Array]:
    (fits, gauges), rows = shared, batch.rows
    line = {j: i for i, j in enumerate(fits)}
    values = _unclipped(fits.values(), (column.values for column in batch.table.columns), rows)
    scores, places = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.int32)
    for place, (subspace, gauge) in enumerate(gauges.items()):
        places[gauge.raise_scores(values[[line[j] for j in subspace]], scores)] = place
    scores[np.isnan(values).all(axis=0)] = np.nan
    return scores, places


def find_outliers(prepared: Prepared, searched: Sequence[Subspace], pool: Pool) -> Work[Outliers]:
    """In each column, each linear relation, and the small ones of the `searched` subspaces."""
    table, gauges = prepared.table, {}
    yield Progress("finding relations")
    subspaces = _subspaces(prepared, searched)
    for done, gauge in enumerate(pool.local(_gauge, prepared, subspaces)):
        if gauge:
            gauges[subspaces[done]] = gauge
        yield Progress("measuring subspaces", done, len(subspaces))
    if not gauges:
        raise InputError(f"it takes {_LEAST_ROWS} rows with a number that varies to tell odd ones")
    step = max(_FITTED_ROWS, _CHUNK_CELLS // len(table.features))
    fits = {j: prepared.fitted(j) for j in table.features}
    scoring, done = Pass(_scored, (fits, gauges), step), 0
    scores, places = np.full(table.size, np.nan, np.float32), np.zeros(table.size, np.int32)
    for rows, found in scoring.over(table, table.features, pool):
        scores[rows], places[rows] = found
        yield Progress("scoring rows", done := done + len(rows), len(table.rows))
    return Outliers(prepared, gauges, scores, places)
