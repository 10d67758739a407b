"""What discovery promises, from a table to its answers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import subtui
from benchmarks import accuracy, chance, real, variants
from tests.tables import blobs, sample, table_of

# docs/performance.md says how often these fail.
UNRELIABLE = {"no_curves", "sheared_cube"}


def marked(families):
    known = pytest.mark.xfail(
        reason="discovery often misjudges it", raises=AssertionError, strict=False
    )
    return [pytest.param(name, marks=known if name in UNRELIABLE else ()) for name in families]


def answer(table, **options):
    return subtui.discover(table, **options).to_dict()


@pytest.mark.parametrize("family", marked(accuracy.PLANTED))
def test_planted_clusterings_are_found_and_nothing_else(family):
    found, planted, spurious = accuracy.on_planted(family, 0)
    assert (found, spurious) == (planted, 0)


@pytest.mark.parametrize("family", marked(accuracy.NULLS))
def test_artefacts_are_no_groups(family):
    assert not accuracy.is_false(family, 0)


@pytest.mark.parametrize("family", accuracy.GROUPED)
def test_groups_that_are_easy_to_miss_are_found(family):
    assert accuracy.is_found(family, 0)


@pytest.mark.parametrize(("name", "wanted"), real.TARGETS.items())
@pytest.mark.parametrize("seed", [0, 2])
def test_real_clusterings_in_some_of_the_columns(shared, name, wanted, seed):
    for column, least in wanted.items():
        assert accuracy.on_known(name, column, seed) >= least


def test_real_tables_with_known_classes(shared):
    scores = [accuracy.on_labelled(name, 0) for name in real.labelled_names()]
    first, levels, reported = zip(*scores, strict=True)
    assert np.concatenate(first).mean() >= 0.55 and np.concatenate(levels).mean() >= 0.63
    assert np.count_nonzero(reported) >= 24 and max(reported) <= 6


@pytest.mark.parametrize("seed", range(4))
def test_the_wines_are_found_on_any_seed(seed):
    values, cultivars = load_wine(return_X_y=True)
    labels = subtui.discover(values, seed=seed).labels[:, 0]
    assert adjusted_mutual_info_score(labels, cultivars) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_power_does_not_fall_as_rows_are_added(seed):
    values, truth = chance.rotated(np.random.default_rng(seed), gap=4.1, width=10, rows=30_000)
    for rows in 300, 500, 501, 1000, 2000, 2001, 5000, 30_000:
        labels = subtui.discover(values[:rows]).labels
        assert labels.shape[1] == 1 and chance.mean_f1(truth[:rows], labels[:, 0]) >= 0.9, rows


@pytest.mark.parametrize(("gap", "evidence"), [(3.6, "overlapping"), (7, "separate")])
def test_the_grade_says_whether_there_is_a_gap(gap, evidence):
    values = chance.rotated(np.random.default_rng(0), gap, width=4, rows=1500)[0]
    document = answer(values)
    assert [each["evidence"] for each in document["alternatives"]] == [evidence]
    assert "segments" not in document


@pytest.mark.parametrize("shape", [(5, 3), (300, 1), (20, 200), (17, 2)])
def test_noise_of_any_shape_yields_only_segments(shape):
    result = subtui.discover(table_of(np.random.default_rng(0).normal(size=shape)))
    document = result.to_dict()
    assert document["alternatives"] == [] and result.labels.shape == (shape[0], 0)
    assert "Nothing beats chance" in repr(result) and "a cut of one cloud" in repr(result)
    assert min(document["segments"]["labels"]) == 0 < max(document["segments"]["labels"])
    assert result.to_frame()["segments"].tolist() == document["segments"]["labels"]


def test_another_grain_is_a_level_and_no_second_alternative():
    centres = np.array([[0, 0, 0], [0, 8, 0], [0, 4, 8], [40, 30, 0], [47, 30, 7]])
    values, fine = chance.blobs(np.random.default_rng(0), centres, 1500)
    result = subtui.discover(values, levels=True)
    (found,) = result.to_dict()["alternatives"]
    levels = [each["labels"] for each in found["levels"]]
    counts = [len(set(labels) - {-1}) for labels in levels]
    assert counts == sorted(set(counts)) and len(counts) <= 5 and found["labels"] in levels
    for truth in fine, fine > 2:
        assert max(adjusted_rand_score(truth, labels) for labels in levels) > 0.98
    assert result.to_frame()["alternative_1_k2"].tolist() == levels[0]
    assert "levels" not in answer(values)["alternatives"][0]


@pytest.mark.parametrize("count", [2, 3, 7, 40, 200])
@pytest.mark.parametrize("gap", [0, 8])
def test_a_given_count_is_exact_and_leaves_no_row_out_that_has_cells(count, gap):
    rng = np.random.default_rng(count)
    values = chance.rotated(rng, gap, width=4, rows=600)[0]
    values[rng.random(values.shape) < 0.15] = np.nan
    values[0], values[1] = np.nan, 1e6
    for found in subtui.discover(values, clusters=count).discovery.answers:
        has_cells = ~np.isnan(values[:, list(found.columns)]).all(axis=1)
        assert set(found.labels[has_cells]) == set(range(count)) and found.labels[0] < 0


@pytest.mark.parametrize(("count", "words"), [(1, "from 2"), (9, "too few"), (999, "at most 200")])
def test_an_impossible_count_is_refused(count, words):
    with pytest.raises(subtui.InputError, match=words):
        subtui.discover(np.random.default_rng(0).normal(size=(8, 2)), clusters=count)


def with_a_text_column(gap):
    rng = np.random.default_rng(0)
    values, labels = chance.blobs(rng, np.array([[0, 0], [gap, gap]]), 900)
    hints = np.where(rng.random((900, 6)) < 0.15, 1 - labels[:, None], labels[:, None])
    table = chance.frame(values).join(variants.texts(hints))
    return table.assign(kind=np.where(labels, "wild", "tame"))


def test_text_only_agrees_where_the_numbers_have_a_gap():
    (found,) = answer(with_a_text_column(gap=6))["alternatives"]
    assert sorted(found["columns"]) == ["v0", "v1"]
    assert found["agrees_with"][0] == {"column": "kind", "nmi": pytest.approx(1)}


def test_text_joins_in_where_the_numbers_overlap_and_is_then_no_witness():
    found = answer(with_a_text_column(gap=1.5))["alternatives"][0]
    assert {"kind", "q0", "v0"} <= set(found["columns"]) and found["agrees_with"] == []
    assert {each["rule"] for each in found["clusters"]} == {'kind == "wild"', 'kind == "tame"'}


def test_a_label_stays_out_and_columns_choose_among_the_text():
    table = with_a_text_column(gap=1.5)
    found = answer(table, label="kind")["alternatives"][0]
    assert "kind" not in found["columns"] and found["agrees_with"][0]["column"] == "kind"
    assert subtui.discover(table, columns="v0,v1,q0").categories == ("q0",)
    assert subtui.discover(table, columns="v*").categories == ()
    roles = {each["name"]: each["role"] for each in subtui.describe(table)["columns"]}
    assert roles["kind"] == roles["q0"] == "label"


def test_a_table_of_text_is_discovered_saved_and_applied(tmp_path):
    table = chance.answers(np.random.default_rng(0))[0]
    result = subtui.discover(table)
    result.save(tmp_path / "text.subtui")
    shouted = table[:50].map(str.upper)
    applied = subtui.apply(tmp_path / "text.subtui", shouted).labels["alternative_1"]
    assert (applied == result.alternatives[0].labels[:50]).all()
    with pytest.raises(subtui.InputError, match="no numeric column"):
        subtui.search(table)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("camps", "loyalty"), [(2, 0.85), (3, 0.9), (3, 0.95)])
def test_camps_that_mostly_give_the_same_answers_are_found(seed, camps, loyalty):
    rng = np.random.default_rng(seed)
    camp = rng.integers(camps, size=300)
    said = np.where(
        rng.random((300, 12)) < loyalty, camp[:, None], rng.integers(camps, size=(300, 12))
    )
    table = variants.texts(said).replace({"a": "AA", "b": "Aa", "c": "aa"})
    assert adjusted_rand_score(camp, subtui.discover(table).labels[:, 0]) > 0.95


def test_a_value_that_a_model_never_saw_says_nothing():
    table = chance.answers(np.random.default_rng(0))[0]
    result = subtui.discover(table)
    assert subtui.apply(result, table[:1]).labels["alternative_1"] == result.labels[0]
    renamed = subtui.apply(result, table[:50] + "ish", allow_shift=True)
    assert renamed.to_frame()["alternative_1"].isna().all()


@pytest.mark.parametrize("seed", range(4))
def test_a_class_number_beside_its_clusters_hides_nothing(seed):
    rng = np.random.default_rng(seed)
    values, labels = chance.blobs(rng, np.array([[0, 0], [13, 7], [29, -13]]), 300)
    (found,) = subtui.discover(np.c_[values[:, :2], labels]).labels.T
    assert adjusted_rand_score(labels, found) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_few_far_rows_do_not_cut_the_cloud(seed):
    values = np.random.default_rng(seed).normal(size=(600, 4))
    values[:6] += 1000
    for found in subtui.discover(values).labels.T:
        assert len(set(found[6:]) - {-1}) == 1


def test_rows_that_are_repeated_in_some_columns_are_no_groups():
    rng = np.random.default_rng(0)
    values = np.c_[np.tile(chance.correlated(rng, 3, 0.3, 100), (5, 1)), rng.normal(size=500)]
    assert not subtui.discover(values).alternatives


def test_unlike_looks_past_a_known_grouping():
    table = sample("synthetic")
    found = answer(table, unlike="truth_3d")["alternatives"]
    assert [each["agrees_with"][0]["column"] for each in found] == ["truth_6d"]
    with pytest.raises(subtui.InputError, match="no grouping"):
        subtui.discover(table, unlike="d1")


def test_unlike_removes_a_gain_for_each_batch():
    rng = np.random.default_rng(0)
    kind, batch = rng.integers(3, size=(2, 1500))
    values = (8 * np.eye(3)[kind] + rng.normal(size=(1500, 3))) * np.array([1, 1.7, 3])[batch, None]
    table = chance.frame(values).assign(day=np.array(["mon", "tue", "wed"])[batch])
    (labels,) = subtui.discover(table, unlike="day").labels.T
    assert adjusted_rand_score(kind, labels) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_unlike_is_not_misled_by_batches_of_unequal_make_up(seed):
    rng = np.random.default_rng(seed)
    kind = rng.integers(3, size=900)
    batch = (kind + rng.choice(3, 900, p=[0.7, 0.2, 0.1])) % 3
    values = 9 * np.eye(3, 6)[kind] + rng.normal(0, 4, (3, 6))[batch] + rng.normal(size=(900, 6))
    table = chance.frame(values).assign(day=np.array(["mon", "tue", "wed"])[batch])
    assert adjusted_rand_score(kind, subtui.discover(table, unlike="day").labels[:, 0]) > 0.98
    table.loc[:9, "day"] = None
    assert subtui.discover(table, unlike="day", clusters=3).labels.min() == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("noise", [0.1, 3])
def test_drift_is_called_so(seed, noise):
    rng = np.random.default_rng(seed)
    result = subtui.discover(
        np.cumsum(rng.normal(size=(1500, 4)), 0) + rng.normal(0, noise, (1500, 4))
    )
    assert all(each.provenance.follows_row_order for each in result.discovery.answers)
    assert "row order" in repr(result) and any(
        "row order" in each for each in result.to_dict()["notes"]
    )


@pytest.mark.parametrize("gap", [3.8, 9])
def test_a_file_that_is_sorted_by_class_is_found_and_is_no_drift(gap):
    values, labels = chance.rotated(np.random.default_rng(0), gap, width=4, rows=1200)
    (found,) = subtui.discover(values[np.argsort(labels)]).alternatives
    assert not found.provenance.follows_row_order and found.labels.max() == 2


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
        assert set(a.columns) == set(columns[list(b.columns)]) and a.provenance.stability > 0.9


def test_not_assessed_is_counted_apart_from_no_cluster():
    values = blobs(np.random.default_rng(0), [[0, 0], [1, 1]], 300)[0]
    values[:7] = np.nan
    result = subtui.discover(values)
    found = result.to_dict()["alternatives"][0]
    assert (found["not_assessed"], found["unclustered"], found["labels"][:7]) == (7, 0, [-1] * 7)
    assert result.to_frame()["alternative_1"].isna().sum() == 7


@pytest.mark.parametrize("value", [0, -999, 1e9])
def test_a_far_or_zero_cell_is_never_called_empty(value):
    values = 50 + blobs(np.random.default_rng(0), [[0, 0], [1, 1]], 300)[0]
    values[:20, 0], values[15:35, 1] = value, value
    result = subtui.discover(values, keep_codes=True)
    assert result.to_dict()["alternatives"][0]["not_assessed"] == 0
    assert not result.to_frame()["alternative_1"].isna().any()


def test_scattered_rows_are_in_no_cluster():
    rng = np.random.default_rng(0)
    values, labels = chance.rotated(rng, gap=12, width=3, rows=1000)
    values[:250] = rng.uniform(values.min(0) - 3, values.max(0) + 3, (250, 3))
    (found,) = subtui.discover(values).labels.T
    assert np.mean(found[:250] < 0) > 0.7 and adjusted_rand_score(labels[250:], found[250:]) > 0.95


def test_verbose_gives_the_reasons(run, tmp_path):
    rng = np.random.default_rng(0)
    values = np.c_[chance.rotated(rng, 8, 2, 500)[0], chance.correlated(rng, 3, 0.6, 500)]
    pd.DataFrame(values, columns=list("abxyz")).to_csv(path := tmp_path / "t.csv", index=False)
    status, output, notes = run("discover", path, "--verbose", "--clusters", 4)
    assert status == 0 and "alternative_1: 4 " in output
    assert "x, y, z: dropped: valleys" in notes and "kept 3 clusters" in notes
    assert "kept" not in run("discover", path)[2]
