"""Label: Student components over an even background, which can label any row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import lgamma
from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.gaussians import (
    ROUNDS,
    SETTLED,
    log_determinants,
    own_covariances,
    ridge_for,
    square_distances,
    whiteners_of,
)
from subtui.discovery.labels import centres_of, cluster_count, one_hot
from subtui.discovery.plans import Plan, result_of, task
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER

_FREEDOM = 10.0  # of the components, whose tails keep real clusters whole; saved models rely on it
_MOST_COMPONENTS = 100  # keeps a saved model small, and labelling fast
SURE_ODDS = 20  # to one, at which a row is taken to be where it is likeliest
_TINY = 1e-7  # keeps a share that has run out from dividing by zero


@dataclass(frozen=True, eq=False)
class Mixture:
    """A curved cluster has several components; `owners` has each component's cluster.

    `means` is components × axes, and `whiteners` components × axes × axes, lower triangular.
    `background` is the log density of the rows that are in no cluster.
    """

    means: Array
    whiteners: Array
    weights: Array
    owners: Array
    background: float

    def log_densities(self, points: Array) -> tuple[Array, Array]:
        """Components × rows: the weighted log density, and the squared distance."""
        squares = self.square_distances(points)
        return self.logs_at(squares, np.arange(len(squares))[:, None]), squares

    def square_distances(self, points: Array) -> Array:
        across = np.ascontiguousarray(points.T, np.float32)
        return square_distances(across, self.means, self.whiteners)

    def logs_at(self, squares: Array, components: Array) -> Array:
        """The weighted log density of each of these components, at its squared distance."""
        width = self.means.shape[1]
        power = (_FREEDOM + width) / 2
        constant = lgamma(power) - lgamma(_FREEDOM / 2) - width / 2 * np.log(_FREEDOM * np.pi)
        heights = np.log(self.weights) + log_determinants(self.whiteners) + constant
        return heights.astype(np.float32)[components] - power * np.log1p(squares / _FREEDOM)

    def likelihood(self, points: Array) -> float:
        """The log-likelihood of all the points."""
        logs = np.logaddexp.reduce(self.log_densities(points)[0], axis=0)
        return float(np.logaddexp(logs, self.background).sum(dtype=float))

    def label(self, points: Array) -> Array:
        """Each row's likeliest cluster; none if the background is likelier."""
        logs = self.log_densities(points)[0]
        return np.where(
            logs.max(0) > self.background,
            self.owners[logs.argmax(0)],
            NO_CLUSTER,
        )


class _Fit(NamedTuple):
    """Whether the model `keeps_all` the clusters, and gives nearly every row its own."""

    model: Mixture
    keeps_all: bool
    is_faithful: bool


def fit_mixture(points: Array, labels: Array, pieces: Array | None = None) -> Plan[Mixture]:
    """A model that gives the points these labels, with as few components as that takes.

    `pieces` are parts of the clusters to start from. If no row is in the background, it only takes
    those that are surely further out than any of these.
    """
    pieces = labels if pieces is None else pieces
    fit = yield from result_of(task(_fit, points, labels, pieces))
    if not fit.is_faithful:
        fits = (task(_fit, points, labels, finer) for finer in _finer_pieces(points, pieces))
        coming = list(islice(fits, 1))
        while coming and not fit.is_faithful:
            this, coming = coming[0], list(islice(fits, 1))
            fit = yield from result_of(this, meanwhile=coming)
    if fit.keeps_all and (labels < 0).any():
        return fit.model
    model = fit.model if fit.keeps_all else _nearest_typical(points, labels)
    return replace(model, background=sparse_background(points))


def _fit(points: Array, labels: Array, pieces: Array) -> _Fit:
    model = fit_pieces(points, labels, pieces, bool((labels < 0).any()))
    given = model.owners[model.log_densities(points)[0].argmax(axis=0)]
    keeps_all = len(np.unique(given)) == cluster_count(labels)
    is_faithful = keeps_all and np.mean((given == labels)[labels >= 0]) >= parameters.FAITHFUL
    return _Fit(model, keeps_all, bool(is_faithful))


def _finer_pieces(points: Array, pieces: Array) -> Iterator[Array]:
    while True:
        finer = _halved(points, pieces)
        if not cluster_count(pieces) < cluster_count(finer) <= _MOST_COMPONENTS:
            return
        yield (pieces := finer)


def sparse_background(points: Array) -> float:
    """The log density of a background that surely none of these points came from."""
    return -np.log(SURE_ODDS * len(points)) - _log_volume(points)


def _nearest_typical(points: Array, labels: Array) -> Mixture:
    """Equal, round components, each at a typical row of its cluster, so that none is empty."""
    gaps = np.linalg.norm(points - centres_of(points, labels)[labels], axis=1)
    typical = np.where(one_hot(labels) > 0, gaps, np.inf).argmin(axis=1)
    count, width = len(typical), points.shape[1]
    whiteners = np.tile(np.eye(width) / points.std(), (count, 1, 1))
    means, weights = points[typical].astype(float), np.full(count, 1 / count)
    return Mixture(means, whiteners, weights, np.arange(count), -np.inf)


def _log_volume(points: Array) -> float:
    return float(np.log(np.ptp(points, axis=0) + np.finfo(np.float32).eps).sum())


def fit_pieces(points: Array, labels: Array, pieces: Array, strays: bool) -> Mixture:
    """Expectation-maximisation, in which a row only joins its own cluster or the background."""
    across, shares = np.ascontiguousarray(points.T), one_hot(pieces)
    owners = labels[shares.argmax(axis=1)]
    allowed, ridge = np.flatnonzero((owners[:, None] == labels) | (labels < 0)), ridge_for(across)
    components, rows = np.divmod(allowed, len(labels))
    stray, pull, likelihood = parameters.NEGLIGIBLE, np.ones_like(shares), -np.inf
    log_volume = _log_volume(points)
    is_settled = not strays and len(owners) == cluster_count(labels)  # no row has a choice
    for _ in range(2 if is_settled else ROUNDS):
        sizes, pulled = shares.sum(axis=1, dtype=float) + _TINY, shares * pull
        means = pulled @ points / (pulled.sum(axis=1, dtype=float) + _TINY)[:, None]
        lacking = np.maximum(2 * len(across) - sizes, 1)  # rows, to estimate a covariance
        whiteners = whiteners_of(own_covariances(across, pulled, means, lacking) + ridge)
        background = np.log(stray) - log_volume if strays else -np.inf
        model = Mixture(means, whiteners, (1 - stray) * sizes / sizes.sum(), owners, background)
        squares = model.square_distances(points)
        logs = model.logs_at(squares.take(allowed), components)
        top = np.maximum(_table(logs, allowed, squares.shape, -np.inf).max(axis=0), background)
        shares = _table(np.exp(logs - top[rows]), allowed, squares.shape, 0)
        rest = np.exp(background - top)
        total = shares.sum(axis=0) + rest
        shares /= total
        stray = float(np.clip(np.mean(rest / total), _TINY, 1 - parameters.SMALL))
        pull = (_FREEDOM + len(across)) / (_FREEDOM + squares)
        before, likelihood = likelihood, np.mean(np.log(total) + top)
        if likelihood < before + SETTLED:
            break
    return model


def _table(values: Array, places: Array, shape: tuple[int, ...], elsewhere: float) -> Array:
    """With these values in these flat places."""
    table = np.full(shape, elsewhere, values.dtype)
    table.ravel()[places] = values
    return table


def _halved(points: Array, pieces: Array) -> Array:
    """Cut each piece that is large enough across its longest axis."""
    finer = pieces.copy()
    for piece in np.flatnonzero(np.bincount(pieces + 1)[1:] >= 4 * parameters.LEAST_ROWS):
        members = np.flatnonzero(pieces == piece)
        centred = points[members] - points[members].mean(axis=0)
        beyond = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
        if 0 < beyond.sum() < len(members):
            finer[members[beyond]] = cluster_count(finer)
    return finer
