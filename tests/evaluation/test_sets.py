"""Both ways to count what sets share, and what is built on them, against plain matrices."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from subtui.evaluation import external, sets
from subtui.evaluation.criteria import assess
from subtui.evaluation.sets import Sets
from subtui.model.clustering import Cluster, from_clusters
from subtui.model.progress import finish
from subtui.model.provenance import Imported
from subtui.parallel import Pool
from tests.tables import table_of


def sets_of(flags):
    return Sets([np.flatnonzero(line) for line in flags], flags.shape[1])


@pytest.mark.parametrize("cost", [-1, 10**6], ids=["tallies", "words"])
@pytest.mark.parametrize("limit", [1, 7, 700])
def test_common_members(monkeypatch, cost, limit):
    monkeypatch.setattr(sets, "_MEMBER_COST", cost)
    monkeypatch.setattr(sets, "_SET_COST", cost)
    rng = np.random.default_rng(limit)
    shares = np.linspace(0, 1, 330)[:, None]  # from an empty set to a full one
    some, others = rng.random((2, 330, limit)) < shares
    expected = some.astype(float) @ others.T
    assert (sets_of(some).common(sets_of(others)) == expected).all()
    theirs, own = rng.permutation(330)[:70], [300, 2, 2, 41]
    assert (sets_of(some).common(sets_of(others), theirs, own) == expected[own][:, theirs]).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_each_cluster_has_its_earliest_best_partner_across_blocks(threads):
    rng = np.random.default_rng(0)
    flags = rng.random((600, 12)) < 0.4
    flags[:, 0] = True
    table = table_of(rng.normal(size=(12, 2)))
    clusters = [Cluster(np.flatnonzero(line), (0, 1)) for line in flags]
    clustering = from_clusters("", clusters, Imported(), table)
    quality = finish(assess(table, clustering, Pool(threads)))
    flags = np.array([np.isin(np.arange(12), cluster.rows) for cluster in clustering.clusters])
    alike = (flags[:, None] & flags).sum(2) / (flags[:, None] | flags).sum(2)
    np.fill_diagonal(alike, -1)
    assert (quality.by_cluster["member_redundancy"] == alike.max(1)).all()
    assert (quality.partners["member_redundancy"] == alike.argmax(1)).all()


def naive_tree(flags, classes, known, asked):
    """How many of the asked rows it tells right."""
    counts, entropies = np.bincount(classes[known]), {}
    for cluster, inside in enumerate(flags[:, known]):
        if min(inside.sum(), (~inside).sum()) >= 2:
            sides = classes[known][inside], classes[known][~inside]
            entropies[cluster] = round(sum(len(s) * entropy(np.bincount(s)) for s in sides), 9)
    if not entropies or counts.max() == len(known):
        return np.sum(classes[asked] == counts.argmax())
    inside = flags[min(entropies, key=entropies.get)]
    return sum(
        naive_tree(flags, classes, known[side[known]], asked[side[asked]])
        for side in (inside, ~inside)
    )


@pytest.mark.parametrize(("share", "threads"), [(0.05, 1), (0.3, 2)])
def test_accuracy_is_that_of_a_cross_validated_tree(share, threads):
    rng = np.random.default_rng(0)
    flags = rng.random((8, 200)) < share
    classes = np.where(rng.random(200) < 0.2, rng.integers(3, size=200), flags[:3].sum(0) % 3)
    table = table_of(rng.normal(size=(200, 2)))
    found = external._accuracy(sets_of(flags), classes, table, Pool(threads))
    folds = list(StratifiedKFold(10, shuffle=True, random_state=1).split(classes, classes))
    assert found == sum(naive_tree(flags, classes, *fold) for fold in folds) / 200
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    theirs = cross_val_score(tree, flags.T, classes, cv=folds).mean()
    assert found == pytest.approx(theirs, abs=0.02)  # it breaks ties at random


def test_uses_count_the_sets_that_hold_each_number():
    flags = np.random.default_rng(0).random((300, 40)) < 0.3
    assert (sets_of(flags).uses() == flags.sum(0)).all()
    assert (sets_of(flags).uses(np.array([7, 299])) == flags[[7, 299]].sum(0)).all()
