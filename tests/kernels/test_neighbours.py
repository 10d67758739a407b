import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from subtui.kernels import agreement, mds, spread
from subtui.kernels.neighbours import kth_distances


def random_columns(seed, rows, width, levels, holes):
    rng = np.random.default_rng(seed)
    columns = rng.random((width, rows), np.float32)
    if levels:
        columns = np.floor(columns * levels)
    columns[rng.random(columns.shape) < holes] = np.nan
    return columns


def naive_kth(columns, k, limit):
    used = np.flatnonzero(~np.isnan(columns).any(0))[:limit]
    result = np.full(columns.shape[1], np.nan)
    if len(used) > k:
        result[used] = np.sort(cdist(columns.T[used], columns.T[used]))[:, k]
    return result


tables = st.builds(
    random_columns,
    st.integers(0, 99),
    st.integers(1, 700),
    st.integers(1, 9),
    st.sampled_from([0, 0, 2, 9]),
    st.sampled_from([0, 0.1]),
)


@given(tables, st.sampled_from([1, 10, 20]), st.sampled_from([50, 10_000]))
def test_kth_distances_match_brute_force(columns, k, limit):
    order = np.argsort(columns).astype(np.uint32)
    found = kth_distances(columns, order, np.arange(len(columns))[None], k, limit)
    np.testing.assert_allclose(found[0], naive_kth(columns, k, limit), rtol=1e-5)


@pytest.mark.parametrize("rows", [511, 512, 513, 4097])
def test_trees_of_several_levels_and_many_subspaces(rows):
    columns, subspaces = random_columns(rows, rows, 4, 0, 0.0), np.array([[0, 1], [3, 1], [2, 3]])
    found = kth_distances(columns, np.argsort(columns).astype(np.uint32), subspaces, 10, rows)
    for line, subspace in zip(found, subspaces, strict=True):
        np.testing.assert_allclose(line, naive_kth(columns[subspace], 10, rows), rtol=1e-5)


def test_the_kernel_is_right_on_a_cpu_without_wide_vectors(tmp_path):
    check = (
        "from tests.kernels.test_neighbours import *; "
        "test_trees_of_several_levels_and_many_subspaces(513)"
    )
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", check], env=os.environ | plain, check=True)


@given(st.integers(0, 99), st.integers(30, 200), st.integers(1, 4), st.sampled_from([0, 0.15]))
def test_neighbour_lists_break_ties_by_row(seed, rows, width, holes):
    columns = random_columns(seed, rows, width, 6, holes)
    lists = agreement.neighbour_lists(columns, np.arange(width), 21, 10)
    complete = np.flatnonzero(~np.isnan(columns).any(0))
    for query, listed in enumerate(lists):
        others = complete[complete != query]
        if query in complete and len(others) >= 10:
            squares = np.square(columns[:, others] - columns[:, [query]]).sum(0)
            assert sorted(listed) == sorted(others[np.argsort(squares, kind="stable")[:10]])
        else:
            assert (listed == agreement.ABSENT).all()


def test_shared_neighbours_are_set_intersections():
    rng = np.random.default_rng(0)
    lists = np.argsort(rng.random((7, 5, 30)))[:, :, :6].astype(np.uint16)
    lists[2, 3] = agreement.ABSENT
    shared = np.zeros((5, 5), np.int32)
    scratch = np.empty((30, 5), np.uint16), np.empty(30, np.int32)
    agreement.count_shared(lists, 0, *scratch, shared[:3])
    agreement.count_shared(lists, 3, *scratch, shared[3:])
    for s, t in zip(*np.tril_indices(5, -1), strict=True):
        assert shared[s, t] == sum(len(set(query[s]) & set(query[t])) for query in lists)


def test_summaries_skip_unused_rows():
    distances = random_columns(0, 100, 3, 0, 0.2)
    used, uneven, logs = np.empty((3, 3))
    spread.unevenness(distances, used, uneven)
    bins = np.arange(100, dtype=np.uint8)[None] % 8
    spread.mean_log(distances, np.zeros((3, 1), np.intp), bins, used, logs)
    for line, count, quality, log in zip(distances, used, uneven, logs, strict=True):
        d, shares = line[~np.isnan(line)], np.bincount(bins[0, ~np.isnan(line)])
        shares = shares / shares.sum()
        assert count == len(d)
        expected = np.abs(d - d.mean()).sum() / (2 * d.mean() * (d < d.mean()).sum())
        assert quality == pytest.approx(expected, 1e-5)
        assert log == pytest.approx(np.log(d).mean() + shares @ np.log(8 * shares), 1e-5)


def test_a_pull_is_a_guttman_step():
    rng = np.random.default_rng(0)
    anchors, points = rng.random((2, 20), np.float32), rng.random((2, 5), np.float32)
    wanted, found = rng.random((5, 20), np.float32), np.empty((5, 20), np.float32)
    mds.distances_between(points, anchors, found)
    np.testing.assert_allclose(found, cdist(points.T, anchors.T), rtol=1e-5)
    gaps = points[:, :, None] - anchors[:, None]
    expected = (anchors[:, None] + wanted / found * gaps).mean(2)
    mds.pull(wanted, anchors, points, 1)
    np.testing.assert_allclose(points, expected, atol=1e-5)
