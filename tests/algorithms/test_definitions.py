"""Each algorithm and kernel against its definition, written plainly."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.stats import chisquare, poisson

import subtui
from subtui import kernels
from subtui.algorithms import ALGORITHMS, BASELINES, levels
from subtui.algorithms.base import Data, TooManyError
from subtui.algorithms.clique import Clique
from subtui.algorithms.p3c_cores import Cores, Interval, dense_intervals
from subtui.algorithms.peeling import Remaining
from subtui.algorithms.subclu import Subclu
from subtui.api.request import Request
from subtui.model.agreement import adjusted_rand
from subtui.model.progress import finish
from tests.tables import blobs, sample, table_of

seeds = st.integers(0, 10**6)


def table(seed, rows=60, columns=4):
    rng = np.random.default_rng(seed)
    values = rng.normal(rng.integers(3, size=(columns, rows)), 0.3).round(int(rng.choice([1, 9])))
    values[rng.random(values.shape) < rng.choice([0, 0.1])] = np.nan
    return values


def subspaces(width):
    return (each for size in range(1, width + 1) for each in combinations(range(width), size))


def found_by(algorithm, values):
    return {(c.columns, tuple(c.rows.tolist())) for c in finish(algorithm.run(Data(values)))}


def parts(items, linked):
    labels = connected_components(linked)[1] if len(items) else []
    return [
        [item for item, label in zip(items, labels, strict=True) if label == each]
        for each in set(labels)
    ]


@given(seeds, st.integers(1, 7), st.sampled_from([0.02, 0.07, 0.2]), st.booleans())
def test_clique(seed, xi, tau, in_small_batches):
    values, expected = table(seed), set()
    low, high = np.nanmin(values, 1)[:, None], np.nanmax(values, 1)[:, None]
    grid = np.minimum(np.floor((values - low) / ((high - low) / xi)), xi - 1)
    for space in subspaces(len(values)):
        cells = defaultdict(list)
        for row, cell in enumerate(grid[list(space)].T):
            cells[tuple(cell)] += [row] * (not np.isnan(cell).any())
        dense = [cell for cell, rows in cells.items() if len(rows) >= tau * 60]
        for part in parts(dense, dense and cdist(dense, dense, "cityblock") == 1):
            expected.add((space, tuple(sorted(row for cell in part for row in cells[cell]))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(levels, "_BATCH", 50 if in_small_batches else levels._BATCH)
        assert found_by(Clique(xi, tau), values) == expected


@given(seeds, st.sampled_from([0.1, 0.3, 0.5]), st.integers(1, 8), st.booleans())
def test_subclu(seed, eps, minpts, border):
    values, expected = table(seed), set()
    values += (
        np.random.default_rng(seed).normal(0, 1e-6, values.shape) * border
    )  # no equal distances
    for space in subspaces(len(values)):
        distances = np.nan_to_num(cdist(*[values[list(space)].T] * 2), nan=np.inf)
        cores = np.flatnonzero((distances <= eps).sum(1) >= minpts)
        for part in parts(cores, distances[np.ix_(cores, cores)] <= eps):
            nearest = cores[distances[:, cores].argmin(1)]
            reached = np.flatnonzero(np.isin(nearest, part) & (distances[:, cores].min(1) <= eps))
            expected.add((space, tuple(reached if border else part)))
    assert found_by(Subclu(eps, minpts, border), values) == expected


@given(seeds, st.integers(1, 12), st.sampled_from([0.1, 0.45]))
def test_the_best_box_around_a_pivot(seed, least, beta):
    values = table(seed, 150, 6)
    near, gain = np.abs(values - values[:, :1]) <= 0.6, -math.log(beta)

    def score(columns):
        rows = near[list(columns)].all(0).sum()
        return math.log(rows) + gain * len(columns) if rows >= least and len(columns) else -np.inf

    padded, chosen = Remaining(Data(values)).values, np.zeros(6, bool)
    best = kernels.boxes.by_mining(padded, 0, 0.6, gain, least, 10**6, chosen)
    assert best == pytest.approx(max(map(score, subspaces(6)))) == score(np.flatnonzero(chosen))
    samples = np.random.default_rng(seed).integers(150, size=(30, 2))
    rule = kernels.boxes.BoxRule(width=0.6, gain=gain, least=least)
    best = kernels.boxes.by_sampling(padded, 0, rule, samples, -np.inf, chosen)
    assert best == pytest.approx(
        max(score(np.flatnonzero(near[:, each].all(1))) for each in samples)
    )


@given(seeds)
def test_medoid_kernels(seed):
    rng = np.random.default_rng(seed)
    values, labels = rng.random((5, 70), np.float32), np.empty(70, np.int32)
    points = np.ascontiguousarray(values.T)
    chosen = (rng.random((3, 5)) < 0.5) | np.eye(3, 5, dtype=bool)
    kernels.medoids.assign(values, points[:3], chosen, np.full(3, 0.2, np.float32), labels)
    distances = np.array([np.abs(points - points[m])[:, chosen[m]].mean(1) for m in range(3)])
    assert (labels == np.where(distances.min(0) <= 0.2, distances.argmin(0), -1)).all()
    found = np.zeros((3, 5), np.float32)
    kernels.medoids.cluster_deviations(points, labels, np.bincount(labels[labels >= 0]), found)
    own = points[labels == 0]
    assert found[0] == pytest.approx(np.abs(own - own.mean(0)).sum(0), abs=1e-4)
    full, local = kernels.medoids.distances(values, points[0], 70), np.zeros(5, np.float32)
    kernels.medoids.local_deviations(points, points[0], full, 1.5, local)
    gaps = np.abs(points - points[0])
    assert local == pytest.approx(gaps[gaps.sum(1) <= 1.5].mean(0), abs=1e-4)


@given(seeds)
def test_p3c_cores_are_the_largest_sets_that_pass_the_poisson_test(seed):
    rng = np.random.default_rng(seed)
    values = rng.random((5, 600))
    for rows in np.split(np.arange(450), 3):
        for j in rng.permutation(5)[:3]:
            values[j, rows] = rng.integers(10) / 10 + 0.01 + 0.08 * rng.random(150)
    intervals = [
        Interval.of(j, line, *ends)
        for j, line in enumerate(values)
        for ends in dense_intervals(line, 0.001)
    ]
    for j, line in enumerate(values):
        marked = np.logical_or.reduce(
            [line < 0, *(each.inside for each in intervals if each.column == j)]
        )
        counts = np.histogram(line[~marked], 10, (0, 1))[0]
        assert chisquare(counts[counts > 0]).pvalue >= 0.001

    def passes(core):
        def support(some):
            return np.logical_and.reduce([each.inside for each in some]).sum()

        expected = [support([e for e in core if e is not each]) * each.width for each in core]
        return all(
            support(core) > mean and poisson.logpmf(support(core), mean) < -30 for mean in expected
        )

    valid = [
        set(core)
        for size in range(2, 6)
        for core in combinations(intervals, size)
        if len({each.column for each in core}) == size and passes(core)
    ]
    largest = {frozenset(a) for a in valid if not any(a < b for b in valid)}
    assert set(map(frozenset, Cores(intervals, 30, "").maximal())) == largest


@pytest.mark.parametrize("name", ALGORITHMS)
def test_defaults_find_clusters_and_name_their_parameters(name):
    (found,) = subtui.cluster(sample("synthetic"), name).clusterings
    assert len(found) >= 2 and np.mean(found.statuses != -1) > 0.5
    assert all(f"{each.name}=" in found.name for each in ALGORITHMS[name].parameters())
    again = subtui.cluster(sample("synthetic"), found.name).clusterings[0]
    assert (again.statuses == found.statuses).all()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_cluster_has_an_empty_cell_and_rows_keep_their_numbers(name):
    rng = np.random.default_rng(0)
    values = np.hstack([blobs(rng, [[0, 0, 1], [1, 1, 0]], 300)[0], rng.random((300, 1))])
    values[rng.random(values.shape) < 0.05] = np.nan
    result = subtui.cluster(
        table_of(np.c_[np.arange(300), values]), name, id="c0", where="c0 >= 100"
    )
    assert result.clusterings[0].clusters
    for each in result.clusterings[0].clusters:
        assert each.rows.min() >= 100
        empty = np.isnan(values[np.ix_(each.rows, np.array(each.columns) - 1)])
        assert name in BASELINES or not empty.any()


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize(
    "values",
    [
        [[1], [2], [3], [4], [9]],
        np.eye(5, 9),
        [[1, 1]] * 30 + [[2, 3]],
        [[1e300, 1], [-1e300, 2]] * 5,
    ],
)
def test_odd_tables_give_a_result_or_a_reason(name, values):
    try:
        assert len(subtui.cluster(table_of(values), name).clusterings) == 1
    except subtui.InputError as error:
        assert len(str(error).splitlines()) == 1


def test_an_explosion_names_the_parameter_and_a_sweep_goes_on():
    values = np.repeat(np.random.default_rng(0).random((12, 1)), 30, 1)
    with pytest.raises(TooManyError, match="limit of 100,000 clusters; raise tau"):
        subtui.cluster(table_of(values), "clique:tau=0.05")
    sweep = subtui.cluster(table_of(values), "clique:tau=0.05/0.9")
    assert len(sweep.clusterings) == len(sweep.failures) == 1 and sweep.to_dict()["failures"]


@pytest.mark.parametrize("spec", ["kmeans:k=2", "gmm:k=2", "hdbscan:minsize=100"])
def test_a_baseline_takes_categories_and_empty_cells(spec):
    rng = np.random.default_rng(0)
    camp = rng.integers(2, size=400)
    answers = {f"q{i}": np.where(camp, "agree", "object") for i in range(6)}
    frame = pd.DataFrame(answers).assign(x=rng.normal(size=400), y=rng.normal(size=400))
    result = subtui.cluster(frame.mask(rng.random(frame.shape) < 0.2), spec)
    assert adjusted_rand(result.clusterings[0].labels + 1, camp) > 0.95
    assert result.categories == list(answers)


def test_a_baseline_says_why_it_has_fewer_clusters_than_asked():
    result = subtui.cluster(np.tile([[0.5, 1], [2.5, 0], [4, 4.5]], (20, 1)), "kmeans:k=5")
    assert "only 3 different rows" in result.to_dict()["notes"][0]


def test_a_baseline_does_not_see_the_truth():
    frame = pd.DataFrame(
        {"x": np.random.default_rng(0).random(99), "kind": np.resize(["a", "b"], 99)}
    )
    table = Request.of({"truth": "kind"}).start(frame).table
    assert not subtui.cluster(table, "kmeans:k=2").categories
