"""Propose: Gaussian mixtures and k-means, from the cuts of Ward's hierarchy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from subtui import kernels
from subtui.discovery.labels import cluster_count, one_hot, renumbered
from subtui.model.arrays import Array

ROUNDS, SETTLED = 25, 5e-3  # a fit ends then, or when a row's log-likelihood gains less than this
_RIDGE = 1e-3  # of each axis's variance: keeps a cluster of tied rows from having no width


class Fit(NamedTuple):
    """`icl` is the integrated completed likelihood (Biernacki et al. 2000); higher is better."""

    labels: Array
    icl: float


def ward_cuts(points: Array, counts: Sequence[int]) -> Iterator[Array]:
    """Labels for each number of clusters."""
    rows = len(points)
    pairs, heights = np.empty((rows - 1, 2), np.intp), np.empty(rows - 1)
    kernels.ward.merges(np.array(points.T, np.float32, order="C"), pairs, heights)
    pairs = pairs[np.argsort(heights, kind="stable")]
    for count in counts:
        labels = np.empty(rows, np.intp)
        kernels.ward.cut(pairs[: max(rows - count, 0)], labels)
        yield labels


def kmeans(points: Array, labels: Array) -> Array:
    """Lloyd's rounds from these labels. A row with a negative one starts in no cluster."""
    labels = labels.copy()
    kernels.mixtures.kmeans(np.ascontiguousarray(points.T), labels, cluster_count(labels), ROUNDS)
    return renumbered(labels)


def ridge_for(across: Array) -> Array:
    """What is added to every covariance. `across` is axes × rows."""
    return np.diag((across.var(axis=1) + np.finfo(np.float32).eps) * (_RIDGE + 1 / across.shape[1]))


def own_covariances(across: Array, shares: Array, means: Array, prior: Array | int) -> Array:
    """Each component's covariance, drawn towards their mean as if by `prior` more rows."""
    sizes, scatters = shares.sum(axis=1), np.empty((len(means), len(across), len(across)))
    kernels.mixtures.scatters(across, shares, means, scatters)
    pooled = scatters.sum(axis=0) / sizes.sum()
    return (scatters + np.reshape(prior, (-1, 1, 1)) * pooled) / (sizes + prior)[:, None, None]


def whiteners_of(covariances: Array) -> Array:
    """Lower triangular matrices that turn these covariances into the identity."""
    return np.linalg.inv(np.linalg.cholesky(covariances))


def square_distances(across: Array, means: Array, whiteners: Array) -> Array:
    """Float32, components × rows: Mahalanobis distances, squared."""
    squares = np.empty((len(means), across.shape[1]), np.float32)
    kernels.mixtures.mahalanobis(across, means, whiteners, squares)
    return squares


def log_determinants(whiteners: Array) -> Array:
    return np.log(np.diagonal(whiteners, axis1=1, axis2=2)).sum(axis=1)


def fit_gaussians(points: Array, labels: Array, tied: bool, grain: Array) -> Fit:
    """Expectation-maximisation from `labels`, with one covariance for all if `tied`."""
    (rows, width), across = points.shape, np.ascontiguousarray(points.T)
    products, ridge = across.astype(float) @ points, ridge_for(across) + grain[:width, :width]
    shares, likelihood = one_hot(labels), -np.inf
    for _ in range(ROUNDS):
        sizes = shares.sum(axis=1, dtype=float)
        if sizes.min() < 2 <= sizes.max():
            shares, sizes = shares[sizes >= 2], sizes[sizes >= 2]
        means = shares @ points / sizes[:, None]
        if tied:
            covariances = ((products - (means.T * sizes) @ means) / rows + ridge)[None]
        else:
            covariances = own_covariances(across, shares, means, prior=width + 2) + ridge
        whiteners = whiteners_of(covariances)
        heights = (np.log(sizes / rows) + log_determinants(whiteners)).astype(np.float32)
        shares = square_distances(across, means, whiteners)
        before = likelihood
        likelihood, completed = kernels.mixtures.share_out(heights, shares)
        if likelihood < before + SETTLED * rows:
            break
    free = len(means) * (width + 1) + len(whiteners) * width * (width + 1) / 2
    return Fit(renumbered(shares.argmax(axis=0)), completed - free / 2 * np.log(rows))
