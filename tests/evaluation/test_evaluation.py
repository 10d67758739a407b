import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import subtui
from subtui.evaluation.criteria import assess
from subtui.evaluation.matching import correspond
from subtui.evaluation.pruning import Cover
from subtui.evaluation.sets import Sets
from subtui.model.clustering import Cluster, from_clusters
from subtui.model.progress import finish
from subtui.model.provenance import Imported
from subtui.parallel import Pool
from tests.tables import blobs, sample, table_of


def random_quality(seed, count):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(90, 5))

    def some(limit):
        return np.sort(rng.permutation(limit)[: rng.integers(1, limit)])

    clusters = tuple(Cluster(some(90), tuple(some(5).tolist())) for _ in range(count))
    table = table_of(values)
    return values, finish(assess(table, from_clusters("", clusters, Imported(), table), Pool(2)))


@given(st.integers(0, 999), st.sampled_from([2, 9, 300]))
def test_criteria_against_plain_sets(seed, count):
    values, quality = random_quality(seed, count)
    own, *others = quality.clustering.clusters

    def alike(members):
        return [len(members(own) & members(c)) / len(members(own) | members(c)) for c in others]

    rows, columns = alike(lambda c: set(c.rows)), alike(lambda c: set(c.columns))
    cells = alike(lambda c: {(row, j) for row in c.rows for j in c.columns})
    ratios = (values[own.rows].std(0) / values.std(0))[list(own.columns)]
    expected = {
        "member_redundancy": max(rows),
        "dimension_redundancy": max(columns),
        "redundancy": max(cells),
        "split_up": max(r * (c <= 0.5) for r, c in zip(rows, columns, strict=True)),
        "compactness": np.clip(1 - ratios, 0, 1).mean(),
        "size": len(own.rows),
    }
    assert {name: quality.by_cluster[name][0] for name in expected} == pytest.approx(
        expected, abs=1e-5
    )


@given(st.integers(0, 999), st.sampled_from([1, 40]))
def test_pruning_keeps_the_coverage_and_accounts_for_every_cluster(seed, count):
    quality = random_quality(seed, count)[1]
    cover = Cover.of(quality)
    pruned = cover.pruned(cover.needed(1.0))
    assert ((pruned.labels == -1) == (quality.row_uses == 0)).all()
    assert sorted(i for group in pruned.provenance.stands_for for i in group) == list(range(count))
    assert all(
        i in group
        for i, group in zip(pruned.provenance.kept, pruned.provenance.stands_for, strict=True)
    )


def test_each_diagnosis_names_its_clusters():
    rng = np.random.default_rng(0)
    tight, labels = blobs(rng, [[0, 0, 0, 0], [1, 1, 1, 1]], 400)
    table = table_of(np.hstack([tight, rng.random((400, 2))]))
    a, b, whole = np.flatnonzero(labels == 0), np.flatnonzero(labels == 1), [0, 1, 2, 3]
    left = tight[b, 0] < 1

    def kinds(*clusters):
        found = subtui.evaluate(table, list(clusters)).evaluations[0].diagnoses
        return {each.kind: each.clusters.tolist() for each in found}

    assert kinds((a, whole), (b, whole)) == {}
    assert kinds((a, whole), (a[5:], whole), (b, whole)) == {"redundant": [0, 1]}
    assert kinds((a, whole), (b[left], whole), (b[~left], whole)) == {"split_objects": [1, 2]}
    assert kinds((a, [0, 1]), (a, [2, 3])) == {"split_subspaces": [0, 1], "missing_column": [0, 1]}
    assert kinds((a, [*whole, 4]), (b[:5], whole)) == {"loose_column": [0], "splinters": [1]}
    assert set(kinds((np.arange(400), [4]))) == {"big_loose", "few_dimensions", "loose_column"}


def test_partitions_get_ari_and_nmi_and_the_truth_scores_1():
    table = sample("glass")
    classes, labels = table.columns[table.find("type")].values, np.arange(214) // 40
    given, itself = subtui.evaluate(table, labels, "type", label="type").to_dict()["results"]
    assert given["external"]["ari"] == pytest.approx(adjusted_rand_score(classes, labels))
    assert given["external"]["nmi"] == pytest.approx(normalized_mutual_info_score(classes, labels))
    assert given["against"]["f1"] == "type"
    assert itself["external"] == pytest.approx(dict.fromkeys(itself["external"], 1.0))


def test_an_empty_result_is_judged_too():
    (found,) = subtui.evaluate(sample("glass"), [], truth="type").to_dict()["results"]
    assert (
        found["clusters"] == found["external"]["e4sc"] == found["criteria"]["object_coverage"] == 0
    )


def test_correspondence():
    def sets(*spans):
        return Sets([np.arange(*span) for span in spans], 100)

    first = sets((0, 10), (10, 30), (30, 40), (40, 50), (60, 70))
    links = correspond(first, sets((0, 9), (10, 20), (20, 30), (30, 50), (80, 90)))
    assert [(link.kind, link.first, link.second) for link in links] == [
        ("match", (0,), (0,)),
        ("split", (1,), (1, 2)),
        ("merge", (2, 3), (3,)),
        ("only first", (4,), ()),
        ("only second", (), (4,)),
    ]


def test_a_result_that_knows_nothing_is_shown_beside_what_that_gives():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 600, p=[0.6, 0.3, 0.1])
    given = {"one": np.zeros(600, int), "random": rng.permutation(truth), "right": truth}
    result = subtui.evaluate(rng.normal(size=(600, 3)), given, truth=truth)
    one, random, right = result.to_dict()["results"]
    assert one["external"] == one["trivial"] == right["trivial"] and "e4sc" in one["warnings"][0]
    assert random["external"] == pytest.approx(right["shuffled"], abs=0.08) and random["warnings"]
    assert not right["warnings"] and "trivial" in repr(result)
