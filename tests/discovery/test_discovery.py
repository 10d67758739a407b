import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import subtui
from benchmarks import harder, planted, real
from subtui import kernels
from subtui.discovery.rules import round_between
from subtui.model.where import rows_where
from tests.tables import blobs, sample, table_of

FAMILIES = planted.FAMILIES | harder.HARDER


@pytest.mark.parametrize(
    "family", [name for name in FAMILIES if name not in ("no_curves", "swamped")]
)
def test_planted_clusterings_are_found_and_nothing_else(family, tmp_path):
    answers = planted.write(FAMILIES[family], 0, tmp_path / "t.csv")
    found = subtui.discover(tmp_path / "t.csv").to_dict()["alternatives"]
    assert len(found) == len(answers)
    assert all(any(a.matches(r["columns"], r["labels"]) for r in found) for a in answers)


@pytest.mark.parametrize(("name", "wanted"), real.TARGETS.items())
def test_real_tables(shared, name, wanted):
    result = subtui.discover(shared / "data" / name)
    for column, least in wanted.items():
        truth = result.table.columns[result.table.find(column)].categories[0]
        scores = [normalized_mutual_info_score(truth, each) for each in result.labels.T[:5]]
        assert max(scores) >= least and sum(score > 0.6 for score in scores) <= 1


def test_order_units_and_threads_change_nothing_and_equal_rows_share_a_label():
    rng, table = np.random.default_rng(0), sample("synthetic")
    values = np.array([table.columns[j].values for j in table.features]).T
    values = np.vstack([values, values[:50]])
    rows, columns = rng.permutation(800), rng.permutation(12)
    plain = subtui.discover(values, threads=1)
    mixed = subtui.discover(
        (values * 10.0 ** rng.integers(-3, 4, 12) + 7)[rows][:, columns], threads=2
    )
    assert plain.labels.shape == (800, 2) and (plain.labels[:50] == plain.labels[750:]).all()
    for a, b in zip(plain.alternatives, mixed.alternatives, strict=True):
        assert adjusted_rand_score(a.labels[rows], b.labels) == 1
        assert set(a.columns) == set(columns[list(b.columns)]) and a.stability > 0.9


def test_a_rule_is_a_filter_with_the_stated_precision_and_recall():
    result = subtui.discover(sample("glass"))
    found = result.to_dict()["alternatives"][0]
    labels = np.array(found["labels"])
    assert found["agrees_with"][0]["column"] == "type"
    for each in found["clusters"]:
        fitting = labels[rows_where(result.table, each["rule"])] == each["label"]
        assert each["precision"] == pytest.approx(fitting.mean())
        assert (
            each["recall"] == pytest.approx(fitting.sum() / each["size"]) and each["recall"] > 0.6
        )


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e6))
def test_a_threshold_lies_between_its_neighbours(low, gap):
    assert low < round_between(low, low + gap) < low + gap


def test_unlike_looks_past_a_known_grouping():
    table = sample("synthetic")
    found = subtui.discover(table, unlike="truth_3d").to_dict()["alternatives"]
    assert [each["agrees_with"][0]["column"] for each in found] == ["truth_6d"]
    with pytest.raises(subtui.InputError, match="no grouping"):
        subtui.discover(table, unlike="d1")


def test_not_assessed_is_counted_apart_from_no_cluster():
    values = blobs(np.random.default_rng(0), [[0, 0], [1, 1]], 300)[0]
    values[:7] = np.nan
    result = subtui.discover(values)
    found = result.to_dict()["alternatives"][0]
    assert (found["not_assessed"], found["unclustered"], found["labels"][:7]) == (7, 0, [-1] * 7)
    assert result.to_frame()["alternative_1"].isna().sum() == 7


@pytest.mark.parametrize("shape", [(5, 3), (300, 1), (20, 200), (17, 2)])
def test_noise_of_any_shape_yields_nothing(shape):
    result = subtui.discover(table_of(np.random.default_rng(0).normal(size=shape)))
    assert not result.alternatives and "Nothing beats chance" in repr(result)


@given(st.integers(0, 999))
def test_counting_by_label(seed):
    rng = np.random.default_rng(seed)
    bins, labels = rng.integers(4, size=(2, 50), dtype=np.uint8), rng.integers(-1, 3, 50)
    kernels.grouping.count_by_label(bins, labels, counts := np.zeros((2, 3, 4), np.float32))
    assert counts[1, 2].tolist() == np.bincount(bins[1, labels == 2], minlength=4).tolist()


def test_three_close_clusters_in_a_small_real_table_are_found():
    values, cultivars = load_wine(return_X_y=True)
    assert normalized_mutual_info_score(subtui.discover(values).labels[:, 0], cultivars) > 0.85


@pytest.mark.parametrize("blur", [0.01, 0.04])
@pytest.mark.parametrize("bend", [lambda t: np.sin(8 * t), lambda t: np.tanh(3 * t)])
def test_stretches_of_a_curve_are_no_clusters(bend, blur):
    rng = np.random.default_rng(0)
    t = rng.uniform(-1, 1, 1000)
    values = np.column_stack([t, bend(t), rng.random(1000)]) + rng.normal(0, blur, (1000, 3))
    assert not subtui.discover(values).alternatives


def test_values_that_were_mostly_rounded_are_no_clusters():
    rng = np.random.default_rng(0)
    ratio = rng.normal(4, 1.2, 600)
    written = np.where(rng.random(600) < 0.85, ratio.round(), ratio.round(2))
    assert not subtui.discover(
        np.column_stack([written, ratio + rng.normal(size=600)])
    ).alternatives
