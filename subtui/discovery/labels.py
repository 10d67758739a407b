"""Labelings of the same rows, and how they relate. A negative label is in no cluster."""

import numpy as np

from subtui.discovery import parameters
from subtui.model.agreement import cross_table, informations
from subtui.model.arrays import Array


def numbers_by_size(labels: Array, count: int = 0, least: int = 1) -> Array:
    """For each of at least `count` clusters, its rank by size; -1 if it has under `least` rows."""
    sizes = np.bincount(labels[labels >= 0], minlength=count)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= least)]
    numbers = np.full(len(sizes), -1)
    numbers[order] = np.arange(len(order))
    return numbers


def renumbered(labels: Array, least: int = 1) -> Array:
    """From 0, the largest cluster first; a cluster of fewer than `least` rows is dissolved."""
    return np.append(numbers_by_size(labels, least=least), -1)[np.maximum(labels, -1)]


def cluster_count(labels: Array) -> int:
    return int(labels.max()) + 1


def one_hot(labels: Array, count: int | None = None) -> Array:
    """Float32, clusters × rows. `count` is the number of clusters, if the last may be empty."""
    return (labels == np.arange(count or cluster_count(labels))[:, None]).astype(np.float32)


def centres_of(values: Array, labels: Array) -> Array:
    """Clusters × columns, from rows × columns."""
    members = one_hot(labels)
    return members @ values / np.maximum(members.sum(axis=1, keepdims=True), 1)


def joint(a: Array, b: Array) -> Array:
    """A cluster for each pair of labels that occurs."""
    return renumbered(np.where((a >= 0) & (b >= 0), a * cluster_count(b) + b, -1))


def explained(labels: Array, by: Array) -> float:
    """The share of the information in `labels` that `by` holds too, beyond what chance gives."""
    own, _, shared = informations(labels, by)
    table = cross_table(labels, by)
    freedom = (np.count_nonzero(table.any(1)) - 1) * (np.count_nonzero(table.any(0)) - 1)
    chance = min(freedom / 2 / max(table.sum(), 1), own / 2)
    return max(0.0, (shared - chance) / (own - chance)) if own else 0.0


def singles_out(labels: Array, other: Array) -> bool:
    """Whether all its clusters but one are each nearly a cluster of the other."""
    table = cross_table(labels, other)
    sizes = table.sum(axis=1)[:, None] + table.sum(axis=0)
    is_same = 2 * table > (1 - parameters.SMALL) * sizes
    return bool(np.count_nonzero(is_same.any(axis=1)) >= len(table) - 1)


def variance_explained(values: Array, labels: Array) -> Array:
    """For each column, the share of its variance that lies between the clusters, beyond chance."""
    filled = (~np.isnan(values) & (labels >= 0)[:, None]).astype(np.float32)
    values, members = np.nan_to_num(values) * filled, one_hot(labels)
    sizes, sums = members @ filled, members @ values
    rows = np.maximum(sizes.sum(axis=0), 1)
    squares = np.square(values).sum(axis=0)
    within = squares - (sums**2 / np.maximum(sizes, 1)).sum(axis=0)
    total = squares - sums.sum(axis=0) ** 2 / rows
    freedom = (rows - 1) / np.maximum(rows - np.count_nonzero(sizes, axis=0), 1)
    left = np.divide(within * freedom, total, out=np.ones_like(total), where=total > 1e-4 * squares)
    return np.clip(1 - left, 0, 1)
