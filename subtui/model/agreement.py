"""How far two labelings of the same rows agree. A negative label is in no cluster."""

import numpy as np

from subtui.model.arrays import Array


def cross_table(a: Array, b: Array) -> Array:
    """Counts of the rows that are in a cluster in both."""
    both, shape = (a >= 0) & (b >= 0), (max(int(a.max()) + 1, 1), max(int(b.max()) + 1, 1))
    cells = a[both].astype(np.intp) * shape[1] + b[both]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def informations(a: Array, b: Array) -> tuple[float, float, float]:
    """The entropy of each, and their mutual information."""
    table = cross_table(a, b)
    first, second = entropy(table.sum(1)), entropy(table.sum(0))
    return first, second, max(0.0, first + second - entropy(table))


def nmi(a: Array, b: Array) -> float:
    first, second, shared = informations(a, b)
    return 2 * shared / (first + second) if first + second else 1.0


def adjusted_rand(a: Array, b: Array) -> float:
    table = cross_table(a, b).astype(float)
    both, first, second, every = (
        (counts * (counts - 1)).sum() for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    chance = first * second / every if every else 0
    most = (first + second) / 2
    return float((both - chance) / (most - chance)) if most > chance else 1.0
