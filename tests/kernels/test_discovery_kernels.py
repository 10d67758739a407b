"""The kernels of discovery, each beside a slow and obvious version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score

from subtui import kernels
from subtui.discovery.gaussians import kmeans, ward_cuts
from subtui.discovery.graph import communities, shared_neighbour_graph
from subtui.kernels.nearby import nearest

seeds = st.integers(0, 999)


def cloud(seed):
    rng = np.random.default_rng(seed)
    return rng, rng.normal(size=(rng.integers(12, 90), rng.integers(1, 6))).astype(np.float32)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("has_queries", [False, True])
def test_nearest_is_exact_far_from_the_centre_and_takes_the_first_in_a_tie(seed, has_queries):
    rng = np.random.default_rng(seed)
    points = rng.integers(4, size=(900, 20)) + 5000 * rng.integers(2, size=(900, 1))
    queries = points[::3] + 1 if has_queries else None
    squares = cdist(queries if has_queries else points, points, "sqeuclidean")
    if not has_queries:
        np.fill_diagonal(squares, np.inf)
    assert np.array_equal(nearest(points, 30, queries), squares.argsort(kind="stable")[:, :30])


@given(seeds, st.integers(1, 11), st.booleans())
def test_nearest_neighbours(seed, k, tied):
    points = cloud(seed)[1].round(0 if tied else 6)
    distances = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    lists = nearest(points, k)
    assert np.take_along_axis(distances, lists, 1) == pytest.approx(
        np.sort(distances)[:, :k], abs=1e-5
    )
    assert all(len(set(near)) == k for near in lists)


def dense(graph):
    return csr_array((graph.weights, graph.ends, graph.starts)).toarray()


@given(seeds)
def test_edges_weigh_their_shared_neighbours(seed):
    lists = nearest(cloud(seed)[1], 5)
    around = [{row, *near} for row, near in enumerate(lists.tolist())]
    wanted = [
        [
            len(a & b) / len(a | b) if i != j and (i in b or j in a) else 0
            for j, b in enumerate(around)
        ]
        for i, a in enumerate(around)
    ]
    assert dense(shared_neighbour_graph(lists)) == pytest.approx(np.array(wanted))


@given(seeds, st.sampled_from([0.2, 1.0, 2.0]))
def test_no_move_of_a_node_raises_the_modularity(seed, resolution):
    lists = nearest(cloud(seed)[1][:30], 4)
    weights, (labels,) = dense(shared_neighbour_graph(lists)), communities(lists, [resolution])
    gains = weights - resolution * np.outer(weights.sum(0), weights.sum(0)) / weights.sum()

    def modularity(labels):
        return gains[labels[:, None] == labels].sum() / weights.sum()

    for node, other in np.argwhere(weights):
        moved = np.where(np.arange(len(labels)) == node, labels[other], labels)
        assert modularity(moved) < modularity(labels) + 0.01  # only a mover's neighbours look again
    assert modularity(labels) > modularity(np.arange(len(labels)))


@given(seeds, st.integers(1, 9))
def test_ward(seed, count):
    points = cloud(seed)[1]
    wanted = fcluster(linkage(points, "ward"), count, "maxclust")
    assert adjusted_rand_score(wanted, next(ward_cuts(points, [count]))) == 1


@pytest.mark.parametrize(
    "points", [np.zeros((2, 1)), np.zeros((30, 2)), np.arange(40.0)[:, None] % 4]
)
def test_ward_ends_among_ties(points):
    assert set(next(ward_cuts(points, [2]))) == {0, 1}


@given(seeds)
def test_kmeans(seed):
    points = cloud(seed)[1]
    start = np.append([0, 1, 2], np.full(len(points) - 3, -1))
    labels = start
    for _ in range(25):
        centres = [points[labels == each].mean(0) for each in np.unique(labels[labels >= 0])]
        labels = cdist(points, centres).argmin(1)
    assert adjusted_rand_score(labels, kmeans(points, start)) == 1


@given(seeds, st.sampled_from([1, 3]))
def test_the_steps_of_a_mixture(seed, shapes):
    rng, points = cloud(seed)
    (rows, width), across = points.shape, np.ascontiguousarray(points.T)
    means, whiteners = rng.normal(size=(3, width)), np.tril(rng.normal(size=(shapes, width, width)))
    squares, gaps = np.empty((3, rows), np.float32), points - means[:, None]
    kernels.mixtures.mahalanobis(across, means, whiteners, squares)
    assert squares == pytest.approx(np.square(gaps @ whiteners.mT).sum(2), rel=1e-3, abs=1e-4)

    heights = rng.normal(size=3).astype(np.float32)
    logs = heights[:, None] - squares / 2
    likelihoods = kernels.mixtures.share_out(heights, shares := squares.copy())
    assert shares == pytest.approx(softmax(logs, axis=0), abs=1e-4)
    assert likelihoods == pytest.approx(
        (logsumexp(logs, axis=0).sum(), logs.max(0).sum()), abs=0.01
    )

    shares[shares < 0.002] = 0
    kernels.mixtures.scatters(across, shares, means, scatters := np.empty((3, width, width)))
    assert scatters == pytest.approx((gaps * shares[:, :, None]).mT @ gaps, rel=1e-3, abs=1e-3)


@given(seeds)
def test_joint_entropies(seed):
    labelings = np.random.default_rng(seed).integers([[2], [5], [9]], size=(3, 60), dtype=np.uint16)
    kernels.entropies.joint(labelings, np.array([2, 5, 9]), found := np.empty((3, 3)))
    wanted = [[entropy(np.bincount(9 * a + b)) for a in labelings] for b in labelings]
    assert found == pytest.approx(np.array(wanted))


@given(seeds)
def test_profiles_between_centres(seed):
    points = cloud(seed)[1]
    labels = np.arange(len(points)) % 4 - 1
    centres = np.array([points[labels == each].mean(0) for each in range(3)])
    kernels.borders.profiles(points, labels, centres, counts := np.zeros((3, 3, 25)))
    own, line = points[labels == 0] - centres[0], centres[2] - centres[0]
    along = (own @ line + np.square(own).sum(1) / (len(own) - 1)) / (line @ line)
    places = 12 * along[(along >= -0.5) & (along < 1.5)] + 6
    wanted = np.maximum(1 - np.abs(places[:, None] - np.arange(25)), 0).sum(0)
    assert counts[0, 2] == pytest.approx(wanted, abs=0.05) and not counts[1, 1].any()


@given(seeds)
def test_a_spanning_tree_is_least(seed):
    heights = cdist(*[cloud(seed)[1]] * 2)
    firsts, seconds = np.zeros((2, len(heights) - 1), np.intp)
    kernels.borders.spanning_tree(heights, firsts, seconds)
    assert heights[firsts, seconds].sum() == pytest.approx(minimum_spanning_tree(heights).sum())
    assert sorted(seconds) == list(range(1, len(heights)))
