"""A model of some clusters that can label any row, also one with empty cells."""

from dataclasses import dataclass
from math import lgamma

import numpy as np

from subtui.discovery.cuts import principal
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED

_FREEDOM = 10.0  # of the Student components, whose tails keep real clusters whole
_MAX_AXES = 12
_FAITHFUL = 0.97


@dataclass(frozen=True, eq=False)
class Mixture:
    """Student components over an even background. A curved cluster has several components.

    `axes` reduces many columns to a few. `middles` and `spreads` describe the components in the
    columns themselves, for rows with empty cells.
    """

    axes: Array
    means: Array
    whiteners: Array
    weights: Array
    owners: Array
    background: float
    middles: Array
    spreads: Array

    def log_densities(self, points: Array) -> tuple[Array, Array]:
        """For each component and point: the weighted log density, and the squared distance."""
        width = len(points)
        squares = np.empty((len(self.means), points.shape[1]), np.float32)
        points = np.vstack([points, np.ones(points.shape[1])], dtype=np.float32)
        shifts = -self.whiteners @ self.means[:, :, None]
        for square, move in zip(squares, np.dstack([self.whiteners, shifts]), strict=True):
            white = move.astype(np.float32) @ points
            np.einsum("jn,jn->n", white, white, out=square)
        constant = (
            lgamma((_FREEDOM + width) / 2)
            - lgamma(_FREEDOM / 2)
            - width / 2 * np.log(_FREEDOM * np.pi)
        )
        heights = np.log(self.weights) + np.linalg.slogdet(self.whiteners)[1] + constant
        return heights[:, None] - (_FREEDOM + width) / 2 * np.log1p(squares / _FREEDOM), squares

    def label(self, values: Array) -> Array:
        """A cluster for each row; -1 for the background; NOT_ASSESSED if its cells cannot tell."""
        empty = np.isnan(values)
        partial, unsure = np.flatnonzero(empty.any(0)), np.zeros(values.shape[1], bool)
        if len(partial):
            likeliest, unsure[partial] = self._from_filled_cells(values[:, partial])
            values = values.copy()
            values[:, partial] = np.where(
                empty[:, partial], self.middles[likeliest].T, values[:, partial]
            )
        logs = self.log_densities(self.axes @ values)[0]
        labels = np.where(logs.max(0) > self.background - 1, self.owners[logs.argmax(0)], -1)
        return np.where(unsure, NOT_ASSESSED, labels)

    def _from_filled_cells(self, values: Array) -> tuple[Array, Array]:
        filled, values = ~np.isnan(values), np.nan_to_num(values)
        precision = 1 / self.spreads**2
        logs = precision @ values**2 - 2 * (self.middles * precision) @ values
        logs += (self.middles**2 * precision + 2 * np.log(self.spreads)) @ filled
        logs = np.log(self.weights)[:, None] - logs / 2
        odds, best = np.exp(logs - logs.max(0)), logs.argmax(0)
        own = (odds * (self.owners[:, None] == self.owners[best])).sum(0) / odds.sum(0)
        return best, (own < 0.95) | (4 * filled.sum(0) < len(values))


def _axes_for(values: Array, labels: Array) -> Array:
    if len(values) <= _MAX_AXES:
        return np.eye(len(values))
    means = np.array([values[:, labels == c].mean(1) for c in range(labels.max() + 1)]).T
    parting = principal(means - means.mean(1, keepdims=True), min(len(means.T) - 1, 2 * _MAX_AXES))[
        0
    ]
    centred = values - values.mean(1, keepdims=True)
    return np.vstack([parting, principal(centred - parting.T @ (parting @ centred), 4)[0]])


def _estimate(
    values: Array,
    axes: Array,
    shares: Array,
    owners: Array,
    stray: float,
    pull: Array | float = 1.0,
) -> Mixture:
    """The components that `shares` of the rows give. `pull` is less for rows in the tails."""
    points, sizes, weights = axes @ values, shares.sum(1) + 1e-9, shares * pull
    means = weights @ points.T / (weights.sum(1) + 1e-9)[:, None]
    scatters = np.empty((len(means), len(points), len(points)))
    for scatter, mean, weight in zip(scatters, means, weights, strict=True):
        rows = np.flatnonzero(weight > 1e-4)
        gaps = points[:, rows] - mean[:, None]
        scatter[:] = (gaps * weight[rows]) @ gaps.T
    prior, pooled = len(points) + 1.0, scatters.sum(0) / sizes.sum()
    covariances = (scatters + prior * pooled / 2) / (sizes + prior)[:, None, None]
    whiteners = np.linalg.inv(np.linalg.cholesky(covariances + 1e-6 * np.eye(len(points))))
    middles = shares @ values.T / sizes[:, None]
    spreads = np.sqrt(np.maximum(shares @ (values**2).T / sizes[:, None] - middles**2, 0) + 1e-3)
    background = np.log(stray) - np.log(np.ptp(points, axis=1) + 1e-9).sum()
    return Mixture(
        axes,
        means,
        whiteners,
        (1 - stray) * sizes / sizes.sum(),
        owners,
        background,
        middles,
        spreads,
    )


def _one_hot(labels: Array) -> Array:
    return (labels == np.arange(labels.max() + 1)[:, None]).astype(float)


def _improved(values: Array, model: Mixture, allowed: Array | float, rounds: int) -> Mixture:
    """Expectation-maximisation, in which a row may only join the components it is `allowed`."""
    points, likelihood = model.axes @ values, -np.inf
    for _ in range(rounds):
        logs, squares = model.log_densities(points)
        top = np.maximum(logs.max(0), model.background)
        odds, stray = np.exp(logs - top) * allowed, np.exp(model.background - top)
        total = odds.sum(0) + stray + 1e-300
        pull = (_FREEDOM + len(points)) / (_FREEDOM + squares)
        share = float(np.clip((stray / total).mean(), 1e-7, 0.9))
        model = _estimate(values, model.axes, odds / total, model.owners, share, pull)
        before, likelihood = likelihood, np.mean(np.log(total) + top)
        if likelihood < before + 0.003:
            break
    return model


def _pieces(points: Array, labels: Array, count: int) -> tuple[Array, Array]:
    """Halve each cluster's longest piece until it has `count`; each row's piece, and the owners."""
    pieces, owners = labels.copy(), list(range(labels.max() + 1))
    for owner in range(len(owners)):
        for _ in range(min(count, int(np.sum(labels == owner)) // 15) - 1):
            own = [np.flatnonzero(pieces == i) for i, each in enumerate(owners) if each == owner]
            rows = max(own, key=lambda rows: len(rows) * points[:, rows].var(1).sum())
            centred = points[:, rows] - points[:, rows].mean(1, keepdims=True)
            pieces[rows[principal(centred, 1)[0][0] @ centred > 0]] = len(owners)
            owners.append(owner)
    return pieces, np.array(owners)


def fit_mixture(values: Array, labels: Array, loose: float) -> Mixture:
    """Model the labelled clusters.

    If one component for each gives over `loose` of the rows their label, the clusters may move.
    """
    axes, labelled = _axes_for(values, labels), labels >= 0
    for count in 1, 4, 10, 24:
        pieces, owners = _pieces(axes @ values, labels, count)
        model = _estimate(values, axes, _one_hot(pieces), owners, 0.05)
        allowed = (owners[:, None] == labels) | ~labelled
        model = _improved(values, model, allowed, 5)
        found = model.label(values)
        sure = labelled & (found >= 0)
        agreed = np.mean(found[sure] == labels[sure]) if sure.any() else 0
        kept = sure.sum() / labelled.sum()
        if count == 1 and agreed > loose and (kept > 0.8 or loose < 0.9):
            return _improved(values, model, 1.0, 15)
        if agreed > _FAITHFUL + 0.02 * (count < 10) and kept > 0.95:
            break
    return model
