"""How two labelings of the same rows relate. A negative label is in no cluster."""

import numpy as np
from numpy.random import Generator

from subtui.model.agreement import cross_table, entropy, informations
from subtui.model.arrays import Array


def entropy_of(labels: Array) -> float:
    return entropy(np.bincount(labels[labels >= 0]))


def explained(labels: Array, by: Array) -> float:
    """The share of the information in `labels` that `by` holds too."""
    own, _, shared = informations(labels, by)
    covered = np.mean(by[labels >= 0] >= 0) if own else 0
    return shared / own if covered > 0.3 else 0.0


def joint(a: Array, b: Array) -> Array:
    return renumbered(np.where((a >= 0) & (b >= 0), a * (b.max() + 1) + b, -1))


def renumbered(labels: Array, least: int = 1) -> Array:
    """From 0, the largest cluster first; a cluster of fewer than `least` rows is dissolved."""
    sizes = np.bincount(labels[labels >= 0])
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= least)]
    number = np.full(len(sizes) + 1, -1)
    number[order] = np.arange(len(order))
    return number[np.maximum(labels, -1)]


def are_free(a: Array, b: Array) -> bool:
    """Whether every cluster of one occurs with every cluster of the other."""
    table = cross_table(a, b)
    expected = np.outer(table.sum(1), table.sum(0)) / max(table.sum(), 1)
    return not ((table < 0.12 * expected) & (expected >= 6)).any()


def donors(labels: Array, able: Array, rng: Generator) -> Array:
    """For each row a random one of the same cluster among those `able`, or else itself."""
    chosen = np.arange(len(labels))
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        if len(pool := members[able[members]]):
            chosen[members] = rng.choice(pool, len(members))
    return chosen
