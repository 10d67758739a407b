import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp

import subtui
from benchmarks import planted
from subtui import kernels
from tests.tables import sample

FIRST, SECOND = {"d1", "d2", "d3"}, {f"d{j}" for j in range(4, 10)}


@pytest.mark.parametrize("score", ["structure", "hics", "enclus"])
def test_the_best_subspace_holds_no_noise(score):
    best = set(subtui.search(sample("synthetic"), score=score).to_dict()["subspaces"][0]["columns"])
    assert len(best) > 1 and best <= FIRST | SECOND


def test_the_label_score_follows_its_label():
    for column, own in ("truth_3d", FIRST), ("truth_6d", SECOND):
        found = subtui.search(sample("synthetic"), score=f"label:column={column}", budget=150)
        assert set(found.to_dict()["subspaces"][0]["columns"]) <= own


@pytest.mark.parametrize(("family", "structured"), [(planted.none, False), (planted.messy, True)])
def test_structure_is_not_fooled_by_skew_ties_or_correlation(family, structured, tmp_path):
    answers = planted.write(family, 0, tmp_path / "t.csv")
    result = subtui.search(tmp_path / "t.csv")
    best = [set(each["columns"]) for each in result.to_dict()["subspaces"][:5]]
    assert result.hierarchy.found.beats_chance == structured
    assert not structured or all(any(each <= a.columns for a in answers) for each in best)


def test_rand_groups_the_subspaces_of_each_clustering():
    found = subtui.search(sample("synthetic"), similarity="rand", groups=2).to_dict()["subspaces"]
    groups = [
        {each["group"] for each in found if set(each["columns"]) <= own} for own in (FIRST, SECOND)
    ]
    assert sorted(map(sorted, groups)) == [[0], [1]]


def test_a_function_can_be_the_score():
    def correlation(values):
        return abs(np.corrcoef(values.T)[0, 1]) if values.shape[1] == 2 else 0

    values = np.random.default_rng(0).normal(size=(200, 5))
    values[:, 3] += 3 * values[:, 1]
    frame = subtui.search(values, score=correlation).to_frame()
    assert frame["columns"][0] == ["column2", "column4"] and frame["score"][0] > 0.9


@given(st.integers(0, 999))
def test_slices_against_scipy(seed):
    rng = np.random.default_rng(seed)
    ranks, starts = rng.random((3, 200), np.float32), rng.random((6, 3)) / 2
    expected = []
    for i, start in enumerate(starts):
        inside = (ranks >= start[:, None]) & (ranks < start[:, None] + 0.5)
        expected.append(
            ks_2samp(
                ranks[i % 3], ranks[i % 3, np.delete(inside, i % 3, 0).all(0)], method="asymp"
            )[0]
        )
    assert kernels.slices.mean_deviation(ranks, np.argsort(ranks), starts, 0.5) == pytest.approx(
        np.mean(expected)
    )
