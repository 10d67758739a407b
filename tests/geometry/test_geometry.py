import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import skew

from subtui.discovery.frame import draw_frame
from subtui.geometry.blobs import find_blobs
from subtui.geometry.methods import Mds, Pca, Tsne
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import project
from subtui.geometry.shapes import inside
from subtui.geometry.transforms import MODES
from tests.tables import blobs, sample, table_of

cells = st.one_of(st.floats(-1e200, 1e200), st.sampled_from([0, 1, np.nan]))


@given(arrays(float, st.integers(1, 60), elements=cells), st.sampled_from(list(MODES)))
def test_prepared_values_are_in_range_in_order_and_nothing_is_invented(values, mode):
    prepared = Prepared(table_of(values[:, None]), mode)
    found = prepared.column(0, np.arange(len(values)))
    assert (np.isnan(found) == np.isnan(values)).all()
    assert not ((found < 0) | (found > 1)).any()
    assert not (np.diff(prepared.transform(0).apply(np.sort(values))) < -1e-9).any()


def test_auto_tames_skew_ties_and_wild_values():
    rng = np.random.default_rng(0)
    wild = np.append(rng.normal(size=1992), [999] * 8)
    prepared = Prepared(
        table_of(np.c_[rng.lognormal(0, 2, 2000), rng.integers(5, size=2000), wild])
    )
    skewed, tied, clipped = prepared.matrix([0, 1, 2])
    assert abs(skew(skewed)) < 0.6
    assert len(np.unique(tied)) > 1900
    assert clipped.std() > 0.1
    for j, word in enumerate(["asinh", "ties", "clipped"]):
        assert word in prepared.transform(j).description
    transform = prepared.transform(0)
    assert transform.invert(transform.apply(np.array([3.0]))) == pytest.approx(3)


def test_mds_has_less_stress_than_pca():
    prepared = Prepared(sample("vowel"))
    mds, pca = (project(prepared, prepared.table.features, method) for method in (Mds(), Pca()))
    assert mds.stress[0] < 0.95 * pca.stress[0]
    np.testing.assert_allclose(mds.place(mds.rows[:50]), mds.points[:, :50], atol=1e-4)


def test_two_columns_are_plain_axes_in_the_files_units():
    prepared = Prepared(sample("synthetic"), "minmax")
    projection = project(prepared, (0, 2), Mds())
    for axis, column in enumerate((0, 2)):
        expected = prepared.table.columns[column].values[projection.rows]
        np.testing.assert_allclose(
            projection.axes[axis].values_at(projection.points[axis]), expected, atol=1e-3
        )


@pytest.mark.parametrize("method", [Mds(), Pca(), Tsne(landmarks=200)])
def test_similar_subspaces_are_oriented_alike(method):
    values, _ = blobs(np.random.default_rng(1), [[0, 0, 0], [1, 0, 1], [0, 1, 0.4]], 300)
    prepared = Prepared(table_of(np.c_[values, -values[:, ::-1]]))
    first = project(prepared, (0, 1, 2), method)
    second = project(prepared, (3, 4, 5), method, like=first)
    for a, b in zip(first.points, second.points, strict=True):
        assert np.corrcoef(a, b)[0, 1] > 0.8


def test_blobs_are_the_clusters():
    values, labels = blobs(np.random.default_rng(0), [[0.2, 0.2], [0.8, 0.3], [0.4, 0.8]], 600)
    found = find_blobs(values.T).at(values.T)
    assert found.max() == 2
    assert np.mean(found >= 0) > 0.97
    assert len({(a, b) for a, b in zip(found, labels, strict=True) if a >= 0}) == 3


def test_a_lasso_may_be_concave():
    points = np.array([[1, 1], [2, 3], [3.8, 3], [5, 1]]).T
    assert inside(points, [(0, 0), (4, 0), (4, 4), (2, 2), (0, 4)]).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("sign", [1, -1])
def test_pictures_and_discovery_bend_a_column_alike(sign):
    values = sign * np.random.default_rng(0).lognormal([0, 0, 5], [1.2, 1.2, 0.05], (1500, 3))
    prepared = Prepared(table_of(values), modes={1: "minmax"})
    coded = draw_frame(prepared)
    drawn = prepared.matrix(range(3), coded.rows)
    assert all(np.corrcoef(drawn[j], coded.values[:, j])[0, 1] > 0.97 for j in range(3))
    assert (coded.coding.scales.bend > 0).tolist() == [True, False, False]
