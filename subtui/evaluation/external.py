"""Measures against a truth, as OpenSubspace defines them. For each, 1 is best."""

import warnings
from collections.abc import Sequence

import numpy as np

from subtui.evaluation.sets import Cells, Sets
from subtui.model.agreement import adjusted_rand, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.table import Table

MEASURES = ("f1", "accuracy", "entropy", "coverage", "rnia", "ce", "e4sc", "ari", "nmi")
MAX_PAIRS = 50_000_000
_TREE_ROWS, _TREE_CLUSTERS, _FOLDS = 5000, 1000, 10


def measure(
    table: Table, found: Clustering, truth: Clustering | None, classes: Clustering | None = None
) -> dict[str, float | None]:
    """F1, accuracy and entropy are against the classes, and the rest against the truth.

    Each stands in for the other if that is missing. ARI and NMI need two partitions.
    """
    cells, values = Cells.of(found.clusters, table), dict[str, float | None].fromkeys(MEASURES)
    values["coverage"] = float(np.mean(cells.rows.uses()[table.rows] > 0))
    if not (truth := truth or classes):
        return values
    classes = classes or truth
    if len(found) * max(len(truth), len(classes)) > MAX_PAIRS:
        raise InputError(
            f"{len(found):,} × {max(len(truth), len(classes)):,} clusters is past the limit "
            f"of {MAX_PAIRS:,} pairs"
        )
    if not len(found):
        return values | dict.fromkeys(MEASURES[:7], 0.0)
    known, true = Cells.of(classes.clusters, table).rows, Cells.of(truth.clusters, table)
    common, shared = cells.rows.common(known), cells.common(true)
    union, both = _covered_cells(found.clusters, truth.clusters, table)
    values |= {
        "f1": _f1(cells.rows, known, common),
        "accuracy": _accuracy(
            cells.rows, np.where(classes.statuses == MIXED, MIXED, classes.labels), table.rows
        ),
        "entropy": _purity(common, cells.rows.sizes),
        "rnia": both / union,
        "ce": _best_matching(shared) / union,
        "e4sc": _e4sc(2 * shared / (cells.sizes[:, None] + true.sizes)),
    }
    if not any((each.statuses == MIXED).any() for each in (found, truth)):
        labels = [each.labels[table.rows] for each in (found, truth)]
        values |= {
            "ari": adjusted_rand(labels[0] + 1, labels[1]),
            "nmi": nmi(labels[0] + 1, labels[1]),
        }
    return values


def _f1(found: Sets, known: Sets, common: Array) -> float:
    owners, total = (common.astype(float) ** 2 / known.sizes).argmax(1), 0.0
    for i in np.unique(owners):
        union = found.uses(np.flatnonzero(owners == i)) > 0
        total += 2 * union.take(known.members[i]).sum() / (union.sum() + known.sizes[i])
    return float(total / len(known))


def _purity(common: Array, sizes: Array) -> float:
    shares = common / np.maximum(common.sum(1, keepdims=True), 1)
    entropies = -(shares * np.log(shares + (shares == 0))).sum(1) / np.log(max(2, common.shape[1]))
    return float(1 - np.average(np.where(common.any(1), entropies, 1), weights=sizes))


def _accuracy(found: Sets, classes: Array, rows: Array) -> float | None:
    """Of an entropy tree that tells the classes from the memberships, by cross-validation."""
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.tree import DecisionTreeClassifier

    rows = np.sort(np.random.default_rng(0).permutation(rows)[:_TREE_ROWS])
    bits, classes = found.bits[:: 1 + (len(found) - 1) // _TREE_CLUSTERS], classes[rows]
    if (folds := min(_FOLDS, np.unique(classes, return_counts=True)[1].max())) < 2:
        return None
    inside = (bits[:, rows >> 6] >> (rows & 63).astype(np.uint64) & np.uint64(1)).T
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # about classes with fewer rows than folds
        splits = StratifiedKFold(folds, shuffle=True, random_state=1)
        return float(
            np.mean(
                cross_val_predict(tree, inside.astype(np.float32), classes, cv=splits) == classes
            )
        )


def _covered_cells(
    found: Sequence[Cluster], true: Sequence[Cluster], table: Table
) -> tuple[int, int]:
    """Over all cells, the sums of the larger and of the smaller number of clusters that hold it."""
    union = both = 0
    for j in {j for cluster in (*found, *true) for j in cluster.columns}:
        a, b = (
            Sets([c.rows for c in each if j in c.columns], table.size).uses()
            for each in (found, true)
        )
        union, both = union + int(np.maximum(a, b).sum()), both + int(np.minimum(a, b).sum())
    return union, both


def _best_matching(shared: Array) -> float:
    from scipy.optimize import linear_sum_assignment

    return float(shared[linear_sum_assignment(shared, maximize=True)].sum())


def _e4sc(f1s: Array) -> float:
    recall, precision = f1s.max(0).mean(), f1s.max(1).mean()
    return float(2 * recall * precision / (recall + precision)) if recall else 0.0
