import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

from subtui.kernels import bitsets, lattice, valleys


@given(st.lists(st.integers(0, 30), min_size=12, max_size=24))
def test_the_deepest_valley_is_the_best_of_all_windows(counts):
    best = 0
    for width in 1, 3:
        sums = np.convolve(counts, np.ones(width), "valid")
        for at in range(width, len(sums) - width):
            dip, peak = sums[at], min(sums[: at - width + 1].max(), sums[at + width :].max())
            if peak > dip:
                both = (peak + dip) / 2
                best = max(best, 2 * (xlogy(peak, peak / both) + xlogy(dip, dip / both)))
    found = np.zeros((1, 5))
    valleys.deepest(np.cumsum([[0.0, *counts]], axis=1), np.array([1, 3]), found)
    assert found[0, 0] == pytest.approx(best)


def test_spreading_passes_over_a_column_that_has_had_its_share():
    candidates = np.array([[0, 1], [0, 2], [0, 3], [4, 5], [0, 6]])
    for quota, expected in (3, [0, 1, 3]), (4, [0, 1, 2, 3]):
        taken = np.zeros(5, bool)
        lattice.take_spread(candidates, quota, 2, np.zeros(7, np.intp), taken)
        assert np.flatnonzero(taken).tolist() == expected


@pytest.mark.parametrize("run", [1, 5])
@pytest.mark.parametrize("highest", [-1, 0, 6])
def test_grouping_keeps_the_order_of_each_labels_rows(run, highest):
    rng = np.random.default_rng(0)
    labels = np.repeat(rng.integers(-1, highest + 1, 60, np.int32), run)
    rows = rng.permutation(len(labels)).astype(np.int32)
    members, ends, places = bitsets.group(rows, labels)
    assert labels[places].tolist() == list(range(highest + 1))
    for label in range(highest + 1):
        assert members[ends[label] : ends[label + 1]].tolist() == rows[labels == label].tolist()
    assert len(members) == ends[-1] == np.count_nonzero(labels >= 0)
