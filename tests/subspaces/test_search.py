from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import cKDTree
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import planted
from subtui.api.request import Request
from subtui.api.searching import search
from subtui.geometry.prepare import Prepared
from subtui.model.progress import finish
from subtui.parallel import Pool
from subtui.subspaces.canonical import Canonical
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.lattice import joins
from subtui.subspaces.scores.surfing import Surfing
from subtui.subspaces.search import Found
from subtui.subspaces.similarity import Tanimoto, Topology
from subtui.workspace.searcher import Searcher
from subtui.workspace.settings import Settings
from subtui.workspace.stage import Stage
from tests.tables import WidePool, blobs, sample, table_of

PUBLISHED = {"score": "surfing:k=10,noise=0", "prepare": "minmax", "sample": "all"}


def naive_surfing(values):
    values = (values - np.nanmin(values, 0)) / (np.nanmax(values, 0) - np.nanmin(values, 0))
    values = values[~np.isnan(values).any(1)]
    d = cKDTree(values).query(values, 11)[0][:, 10]
    below = (d < d.mean()).sum()
    return np.abs(d - d.mean()).sum() / (2 * d.mean() * below) if below else 0


@pytest.mark.parametrize("name", ["synthetic", "glass", "foods"])
def test_surfing_equals_scipy(name):
    table = sample(name)
    found = search(table, budget=300, **PUBLISHED).hierarchy.found
    assert len(found) > 5
    for subspace, score in list(zip(found.subspaces, found.scores, strict=True))[:40]:
        values = np.column_stack([table.columns[j].values for j in subspace])
        assert score == pytest.approx(naive_surfing(values), abs=1e-3)


def test_the_walk_is_the_published_one():
    table = sample("vowel")
    values = np.column_stack([c.values if c.numeric else np.zeros(990) for c in table.columns])
    values[:, table.features] = np.exp(2 * values[:, table.features])
    scores = {(j,): naive_surfing(values[:, [j]]) for j in table.features}
    best, worst = max(scores.values()), min(scores.values())
    threshold = best / 2 if worst > 2 / 3 * best else worst
    level, interesting = [s for s in scores if scores[s] > threshold], set()
    while level:
        unions = {tuple(sorted({*a, *b})) for a, b in combinations(level, 2)}
        unions = [s for s in unions if len(s) == len(level[0]) + 1]
        scores |= {s: naive_surfing(values[:, s]) for s in unions}
        good = [
            s
            for s in unions
            if all(scores[s] > scores.get(p, 0) for p in combinations(s, len(s) - 1))
        ]
        level = [s for s in unions if s in good or scores[s] >= threshold]
        threshold = min((scores[s] for s in good), default=threshold)
        interesting |= set(good)
    found = search(table_of(values), columns="c3,c4,c5,c6,c7,c8,c9,c10,c11,c12", **PUBLISHED)
    found = found.hierarchy.found
    assert (found.complete, found.evaluated) == (True, len(scores))
    assert interesting <= set(found.subspaces)


@pytest.mark.parametrize("options", [PUBLISHED, {}])
def test_threads_change_nothing(options):
    one, two = (search(sample("foods"), budget=400, threads=n, **options).to_dict() for n in (1, 2))
    assert one | {"seconds": 0} == two | {"seconds": 0}


def test_a_large_search_is_the_same_in_blocks_and_parts_on_many_cores(monkeypatch):
    table = table_of(planted(3000, 9, "holes")[0])
    alone = search(table, sample="all", threads=1).to_dict()
    monkeypatch.setattr("subtui.subspaces.blocks._BLOCK_CELLS", 6000)
    monkeypatch.setattr("subtui.subspaces.batches._LEAST_ROWS", 2000)
    monkeypatch.setattr("subtui.subspaces.similarity._COMPARED", 50)
    monkeypatch.setattr(Request, "pool", lambda self: WidePool())
    assert search(table, sample="all").to_dict() | {"seconds": 0} == alone | {"seconds": 0}


@pytest.mark.parametrize("budget", [5, 60, 400])
def test_the_budget_is_a_cap(budget):
    found = search(sample("foods"), budget=budget).hierarchy.found
    assert 0.9 * budget <= found.evaluated <= budget
    assert not found.complete


def test_a_continued_search_reaches_the_complete_result():
    prepared, settings = Prepared(sample("synthetic")), Settings(score=Surfing())
    stepwise, direct = (
        Searcher(Stage(prepared, settings).search_task, Pool(1)).search for _ in range(2)
    )
    assert not finish(stepwise.run(50)).complete
    assert finish(stepwise.run(5000)).subspaces == finish(direct.run(5000)).subspaces


def test_joins_are_all_unions_one_column_larger():
    level = np.array(list(combinations(range(60, 67), 3)))[::2]
    unions, _, whole = joins(level, np.arange(len(level)), 10_000)
    expected = {tuple(sorted({*a, *b})) for a, b in combinations(level.tolist(), 2)}
    assert whole
    assert sorted(map(tuple, unions.tolist())) == sorted(s for s in expected if len(s) == 4)


def test_a_clustering_is_found_among_hundreds_of_columns():
    rng = np.random.default_rng(0)
    values = rng.random((500, 300))
    values[:, [70, 299]] = blobs(rng, [[0, 0], [1, 0.4], [0.5, 1]], 500)[0]
    assert search(table_of(values)).hierarchy.found.subspaces[0] == (70, 299)


def test_subspaces_with_too_few_complete_rows_are_skipped():
    values = np.random.default_rng(0).random((400, 3))
    values[:200, 0] = values[190:, 1] = np.nan
    found = search(table_of(values)).hierarchy.found
    assert (0, 1) not in found.subspaces
    assert "skipped 1" in found.notes[-1]


def test_ward_on_agreement_is_ward_on_neighbour_vectors():
    result = search(
        sample("synthetic"), similarity="topology:share=0.1", groups=6, prepare="minmax"
    )
    prepared, found = Canonical.of(result.workspace.stage.prepared), result.hierarchy.found
    vectors = np.zeros((len(found), 75, 750))
    for vector, subspace in zip(vectors, prepared.own(found.subspaces), strict=True):
        points = prepared.matrix(subspace).T
        np.put_along_axis(vector, cKDTree(points).query(points[:75], 21)[1][:, 1:], 1, 1)
    expected = fcluster(linkage(vectors.reshape(len(found), -1), "ward"), 6, "maxclust")
    assert adjusted_rand_score(expected, result.hierarchy.labels(6)) == 1


def test_groups_keep_their_number_and_have_the_simplest_representative():
    hierarchy = search(sample("synthetic")).hierarchy
    found = hierarchy.found
    for count in range(1, len(found)):
        groups, finer = hierarchy.cut(count), hierarchy.cut(count + 1)
        assert [g.representative for g in groups] == [g.representative for g in finer[:count]]
        for group in groups:
            simplest = min(group.members, key=lambda i: (len(found.subspaces[i]), -found.scores[i]))
            assert group.representative == simplest


def test_similarities_with_empty_cells():
    rng = np.random.default_rng(0)
    values = rng.random((1000, 4))[:, [0, 1, 0, 1, 2, 3]]
    values[rng.random(values.shape) < 0.15] = np.nan
    given = Prepared(table_of(values), "minmax"), [(0, 1), (2, 3), (4, 5), (0, 1, 2)], Pool(1)
    agreement, shared = finish(Topology().matrix(*given)), finish(Tanimoto().matrix(*given))
    assert agreement[0, 1] > 0.85
    assert abs(agreement[0, 2]) < 0.03
    assert shared[0].tolist() == pytest.approx([1, 0, 0, 2 / 3])


@pytest.mark.parametrize("size", [1, 2, 7])
def test_a_first_glimpse_shows_the_best_subspaces_in_order(size):
    found = Found(tuple((j, j + 1) for j in range(size)), -np.arange(size), size, False)
    groups = Hierarchy.ungrouped(found, Topology()).cut(min(size, 4))
    assert [group.representative for group in groups] == list(range(min(size, 4)))
