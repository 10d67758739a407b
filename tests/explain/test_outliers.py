import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtui
from benchmarks.outliers import far, line, planted, ring, skewed_line, total
from subtui import kernels


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 9))
def test_the_kernel_gives_the_higher_of_the_old_score_and_the_kth_distance(seed, width, k):
    rng = np.random.default_rng(seed)
    points, reference = rng.normal(size=(2, width, 64)).astype(np.float32)
    points[:, 0], reference[:, 50:] = np.nan, np.inf
    before = rng.uniform(0, 2, 64).astype(np.float32)
    squares = np.square(np.arange(0, 3, 0.1), dtype=np.float32)
    yardstick = kernels.oddness.Yardstick(reference, k, squares, 0.1)
    kernels.oddness.raise_scores(points, yardstick, scores := before.copy(), raised := before < 0)
    distances = np.linalg.norm(points[:, :, None] - reference[:, None], axis=0)
    np.testing.assert_allclose(scores, np.fmax(before, np.sort(distances)[:, k - 1]), atol=1e-4)
    assert (raised == (scores > before)).all()


@pytest.mark.parametrize("seed", [100, 101])
@pytest.mark.parametrize("kind", [line, skewed_line, total, far])
def test_the_planted_row_comes_first_with_its_columns(kind, seed):
    frame, row, columns = planted(kind, seed)
    frame = frame.mask(
        np.random.default_rng(0).random(frame.shape) < 0.02 * (frame.index != row)[:, None]
    )
    first = subtui.outliers(frame).to_dict()["outliers"][0]
    assert (first["row"], set(first["columns"])) == (row, columns)


def test_the_search_supplies_a_shape_that_no_line_describes(run, tmp_path):
    frame, row, columns = planted(ring, 100)
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    found = json.loads(run("outliers", path, "--top", "3", "--json", "-o", tmp_path / "o.png")[1])
    assert len(found["outliers"]) == 3
    assert (row, columns) in [(each["row"], set(each["columns"])) for each in found["outliers"]]


@pytest.mark.parametrize("seed", range(3))
def test_hardly_a_row_of_a_normal_cloud_is_called_odd(seed):
    result = subtui.outliers(np.random.default_rng(seed).normal(size=(2000, 10)))
    assert np.sum(result.scores > result.found.bar) <= 2
