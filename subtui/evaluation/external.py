"""Measures against a truth, as OpenSubspace defines them. For each, 1 is best."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from subtui import kernels
from subtui.evaluation.sets import Cells, Sets
from subtui.model.agreement import adjusted_rand, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, Cluster, Clustering, flattened
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.parallel import Pool

MEASURES = ("f1", "accuracy", "entropy", "coverage", "rnia", "ce", "e4sc", "ari", "nmi")
MEANINGS = {
    "f1": "how well the clusters' rows make up each true class",
    "accuracy": "how often a row's clusters tell its class",
    "entropy": "how purely each cluster holds one class",
    "rnia": "the share of cells that it and the truth both cover",
    "ce": "the share of cells in the best one-to-one match with the truth",
    "e4sc": "how well its clusters match true ones, in rows and columns",
    "ari": "how far it pairs rows as the truth does, beyond chance",
    "nmi": "the information that it shares with the truth",
}
type Measures = dict[str, float | None]
MAX_PAIRS = 50_000_000
_TREE_ROWS, _TREE_CLUSTERS, _FOLDS = 5000, 1000, 10


def measure(
    table: Table, found: Clustering, truth: Clustering | None, classes: Clustering | None = None
) -> Measures:
    """F1, accuracy and entropy are against the classes, and the rest against the truth.

    Each stands in for the other if that is missing. ARI and NMI need two partitions.
    """
    cells = Cells.of(found.clusters, table)
    return measure_each(table, found, cells, [(truth, classes)], Pool(1))[0]


def measure_each(
    table: Table,
    found: Clustering,
    cells: Cells,
    standards: Sequence[tuple[Clustering | None, Clustering | None]],
    pool: Pool,
) -> list[Measures]:
    """As `measure`, for several pairs of a truth and classes at little more cost than one."""
    values: Measures = dict.fromkeys(MEASURES)
    values["coverage"] = float(np.mean(cells.rows.uses()[table.rows] > 0))
    pairs = [
        (first, classes or first) for truth, classes in standards if (first := truth or classes)
    ]
    if not pairs:
        return [values.copy() for _ in standards]
    if len(found) * (most := max(map(len, pairs[0]))) > MAX_PAIRS:
        raise InputError(
            f"{len(found):,} × {most:,} clusters is past the limit of {MAX_PAIRS:,} pairs"
        )
    if not len(found):
        return [values | dict.fromkeys(MEASURES[:7], 0.0) for _ in standards]
    covered = _covered_cells(found.clusters, [truth.clusters for truth, _ in pairs], table)
    return [
        values | _against(table, found, cells, truth, classes, sums, pool)
        for (truth, classes), sums in zip(pairs, covered.tolist(), strict=True)
    ]


def _against(
    table: Table,
    found: Clustering,
    cells: Cells,
    truth: Clustering,
    classes: Clustering,
    covered: Sequence[int],
    pool: Pool,
) -> Measures:
    union, both = covered
    known, true = Cells.of(classes.clusters, table).rows, Cells.of(truth.clusters, table)
    common, shared = cells.rows.common(known), cells.common(true)
    labels = np.where(classes.statuses == MIXED, MIXED, classes.labels)
    values = {
        "f1": _f1(cells.rows, known, common),
        "accuracy": _accuracy(cells.rows, labels, table, pool),
        "entropy": _purity(common, cells.rows.sizes),
        "rnia": both / union,
        "ce": _best_matching(shared) / union,
        "e4sc": _e4sc(2 * shared / (cells.sizes[:, None] + true.sizes)),
    }
    if not any((each.statuses == MIXED).any() for each in (truth, found)):
        own, theirs = (each.labels[table.rows] for each in (found, truth))
        values |= {"ari": adjusted_rand(own + 1, theirs), "nmi": nmi(own + 1, theirs)}
    return values


def _f1(found: Sets, known: Sets, common: Array) -> float:
    owners, total = (common.astype(float) ** 2 / known.sizes).argmax(1), 0.0
    for i in np.unique(owners):
        union = found.uses(np.flatnonzero(owners == i)) > 0
        total += float(2 * union.take(known.members[i]).sum() / (union.sum() + known.sizes[i]))
    return float(total / len(known))


def _purity(common: Array, sizes: Array) -> float:
    shares = common / np.maximum(common.sum(1, keepdims=True), 1)
    entropies = -(shares * np.log(shares + (shares == 0))).sum(1) / np.log(max(2, common.shape[1]))
    return float(1 - np.average(np.where(common.any(1), entropies, 1), weights=sizes))


def _accuracy(found: Sets, classes: Array, table: Table, pool: Pool) -> float | None:
    """Of an entropy tree that tells the classes from the memberships, by cross-validation.

    A unit's replicates share a fold.
    """
    from sklearn.model_selection import GroupKFold, StratifiedKFold

    rows = np.sort(np.random.default_rng(0).permutation(table.rows)[:_TREE_ROWS])
    bits, classes = found.bits[:: 1 + (len(found) - 1) // _TREE_CLUSTERS], classes[rows]
    units, largest = table.units[rows], int(np.unique_counts(classes).counts.max())
    if (count := min(_FOLDS, largest, len(np.unique(units)))) < 2:
        return None
    inside = (bits[:, rows >> 6] >> (rows & 63).astype(np.uint64) & np.uint64(1)).astype(bool, "C")
    if (inside == inside[:, :1]).all():  # the tree would be one leaf
        return float(largest / len(rows))
    holders = kernels.bitsets.Runs(*flattened(list(map(np.flatnonzero, inside.T))))
    shared = inside, holders, classes.astype(np.intp)
    with warnings.catch_warnings(action="ignore"):  # about classes with fewer rows than folds
        if table.replicates:
            folds = GroupKFold(count).split(rows, groups=units)
        else:
            folds = StratifiedKFold(count, shuffle=True, random_state=1).split(rows, classes)
        return sum(pool.local(_told_right, shared, folds)) / len(rows)


def _told_right(shared: tuple[Array, Any, Array], fold: tuple[Array, Array]) -> int:
    (inside, holders, classes), (known, asked) = shared, fold
    by_class = known[np.argsort(classes[known], kind="stable")]
    return kernels.deciding.told_right(inside, holders, classes, by_class, asked)


def _covered_cells(
    found: Sequence[Cluster], truths: Sequence[Sequence[Cluster]], table: Table
) -> Array:
    """Truths × 2: over all cells, the larger and the smaller number of clusters that hold it."""
    sums, holders = np.zeros((len(truths), 2), np.int64), Counter[tuple[bytes, ...]]()
    sides = [found, *truths]
    held = [np.zeros((len(table.columns), len(side)), bool) for side in sides]
    for side, flags in zip(sides, held, strict=True):
        columns, starts = flattened([cluster.columns for cluster in side])
        flags[columns, np.repeat(np.arange(len(side)), np.diff(starts))] = True
    holders.update(tuple(flags[j].tobytes() for flags in held) for j in range(len(table.columns)))
    rows = [Sets([cluster.rows for cluster in side], table.size) for side in sides]
    for keys, columns_alike in holders.items():  # columns that the same clusters hold count alike
        own, *others = (
            sets.uses(np.flatnonzero(np.frombuffer(key, bool)))
            for sets, key in zip(rows, keys, strict=True)
        )
        larger, smaller = np.maximum(own, others), np.minimum(own, others)
        sums += columns_alike * np.column_stack([larger.sum(axis=1), smaller.sum(axis=1)])
    return sums


def _best_matching(shared: Array) -> float:
    from scipy.optimize import linear_sum_assignment

    return float(shared[linear_sum_assignment(shared, maximize=True)].sum())


def _e4sc(f1s: Array) -> float:
    recall, precision = f1s.max(0).mean(), f1s.max(1).mean()
    return float(2 * recall * precision / (recall + precision)) if recall else 0.0
