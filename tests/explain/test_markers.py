"""Markers beside a naive computation, scikit-learn and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score

import subtui


def awkward(seed, rows=80):
    """With ties, zeros, negative values and empty cells."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.arange(rows) % 3)
    frame = pd.DataFrame(
        {
            "plain": rng.normal(1e6 + group),
            "tied": rng.integers(-2, 3, rows) + (group == 1),
            "sparse": rng.poisson(0.3 + group / 2) * rng.random(rows),
            "holes": np.where(rng.random(rows) < 0.3, np.nan, rng.normal(group).round()),
        }
    )
    return frame.assign(group=np.array(list("abc"))[group])


def markers_of(frame, by="group", **options):
    clusters = subtui.profile(frame, by, **options).to_dict()["clusters"]
    return {each["name"]: {m["column"]: m for m in each["markers"]} for each in clusters}


@given(st.integers(0, 999), st.sampled_from([None, "a"]))
def test_every_figure_equals_a_naive_one(seed, against):
    frame = awkward(seed)
    found = markers_of(frame, against=against)
    assert set(found) == set("abc") - {against}
    for name, markers in found.items():
        is_other = frame["group"] == against if against else frame["group"] != name
        plain_p = {}
        for column, marker in markers.items():
            sides = frame[column][frame["group"] == name], frame[column][is_other]
            own, rest = (side.dropna().to_numpy() for side in sides)
            pooled = (own.var() * len(own) + rest.var() * len(rest)) / (len(own) + len(rest) - 2)
            naive = {
                "auc": np.mean(np.sign(own[:, None] - rest)) / 2 + 0.5,
                "median": np.median(own),
                "median_rest": np.median(rest),
                "difference": (own.mean() - rest.mean()) / np.sqrt(pooled),
                "nonzero": np.mean(own != 0),
                "nonzero_rest": np.mean(rest != 0),
                "empty": sides[0].isna().mean(),
                "empty_rest": sides[1].isna().mean(),
            }
            assert {key: marker[key] for key in naive} == pytest.approx(naive, abs=1e-7)
            is_own = np.arange(len(own) + len(rest)) < len(own)
            assert marker["auc"] == pytest.approx(roc_auc_score(is_own, np.r_[own, rest]))
            test = mannwhitneyu(own, rest, use_continuity=False, method="asymptotic")
            plain_p[column] = test.pvalue
        least = min(plain_p, key=plain_p.get)
        assert markers[least]["p_value"] == pytest.approx(min(1, 4 * plain_p[least]))


def test_within_strata_only_rows_of_one_stratum_are_paired():
    rng = np.random.default_rng(0)
    learns = rng.random(600) < 0.5
    is_mutant = rng.random(600) < np.where(learns, 0.85, 0.15)
    frame = pd.DataFrame({"by learning": rng.normal(4 * learns), "by gene": rng.normal(is_mutant)})
    frame = frame.assign(
        learning=np.where(learns, "yes", "no"), group=np.where(is_mutant, "m", "w")
    )
    assert next(iter(markers_of(frame, exclude="learning")["m"])) == "by learning"
    markers = markers_of(frame, within="learning")["m"]
    assert list(markers) == ["by gene", "by learning"]
    assert markers["by gene"]["p_value"] < 1e-6 and markers["by learning"]["p_value"] > 0.01
    pairs = (is_mutant[:, None] & ~is_mutant) & (learns[:, None] == learns)
    values = frame["by gene"].to_numpy()
    assert markers["by gene"]["auc"] == pytest.approx((values[:, None] > values)[pairs].mean())


def test_a_duplicated_column_appears_once():
    frame = awkward(0)
    markers = markers_of(frame.assign(again=frame["plain"], scaled=frame["plain"] * 3))["a"]
    assert markers["plain"]["same_as"] == ["again", "scaled"] and "again" not in markers


def test_a_category_lists_its_most_enriched_values():
    frame = awkward(0)
    frame["site"] = np.where(frame["group"] == "a", "north", np.resize(["south", "west"], 80))
    first = next(iter(markers_of(frame)["a"].values()))
    assert first["values"] == [{"value": "north", "share": 1, "share_rest": 0}]


def test_a_trivial_difference_is_called_one():
    rng = np.random.default_rng(0)
    group = rng.integers(2, size=100_000)
    result = subtui.profile(pd.DataFrame({"x": rng.normal(0.05 * group)}), group)
    assert result.markers["1"][0].verdict == "alike"
    assert np.abs(result.plots()[0].values - 0.5).max() < 0.03


@pytest.mark.parametrize("how", [{"by": "kmeans:k=2"}, {"select": "tied > 0"}, {}])
def test_a_grouping_from_the_same_columns_gets_no_p_values(how):
    found = subtui.profile(awkward(0), **how).to_dict()
    assert {m["p_value"] for each in found["clusters"] for m in each["markers"]} == {None}
    assert "no p-values" in found["notes"][0] and "these columns" in found["notes"][0]


def animals(seed, units=40, replicates=10):
    """Two columns recognise the animal, and one follows its genotype."""
    rng = np.random.default_rng(seed)
    unit = np.repeat(np.arange(units), replicates)
    own = rng.normal(size=(units, 2))[unit] + rng.normal(0, 0.02, (len(unit), 2))
    return pd.DataFrame(own, columns=["own1", "own2"]).assign(
        gene=rng.normal(2.0 * (unit % 2)),
        group=np.where(unit % 2, "m", "w"),
        animal=[f"{each}_{i % replicates}" for i, each in enumerate(unit + 100)],
    )


@pytest.mark.parametrize("seed", range(3))
def test_replicates_are_no_evidence(seed):
    frame, options = animals(seed), {"label": "group", "replicates": "animal"}
    markers = markers_of(frame, **options)["m"]
    assert markers["gene"]["p_value"] < 1e-4 < markers["own1"]["p_value"]

    def best(**options):
        return subtui.search(frame, score="label", **options).to_dict()["subspaces"][0]["columns"]

    assert {"own1", "own2"} <= set(best(label="group")) and "gene" in best(**options)
    assert not subtui.discover(frame, columns="own*", **options).alternatives


def test_replicates_have_to_name_units():
    with pytest.raises(subtui.InputError, match="differs in every row"):
        subtui.describe(awkward(0), replicates="plain")


def test_two_complementary_rules_share_their_threshold():
    rng = np.random.default_rng(0)
    group = rng.integers(2, size=500)
    clusters = subtui.profile(pd.DataFrame({"x": rng.normal(2 * group)}), group).to_dict()[
        "clusters"
    ]
    assert len({each["conditions"][0]["value"] for each in clusters}) == 1


def test_a_cluster_is_named_after_its_markers():
    rng = np.random.default_rng(0)
    level = rng.integers(3, size=600)
    frame = pd.DataFrame({"water": rng.normal(10 * level), "noise": rng.normal(size=600)})
    names = subtui.profile(frame, "kmeans:k=3", prepare="none").markers
    assert set(names) == {"low water", "medium water", "high water"}


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".json", ".svg", ".png"])
def test_the_command_exports(run, tmp_path, suffix):
    awkward(0).to_csv(table := tmp_path / "t.csv", index=False)
    status, out, _ = run("profile", table, "--by", "group", "-o", path := tmp_path / f"m{suffix}")
    assert status == 0 and "AUC" in out and path.stat().st_size > 500
    if read := {".csv": pd.read_csv, ".parquet": pd.read_parquet}.get(suffix):
        wanted = json.loads(run("profile", table, "--by", "group", "--json")[1])["clusters"]
        aucs = [marker["auc"] for each in wanted for marker in each["markers"]]
        assert read(path)["auc"].tolist() == pytest.approx(aucs)


def test_a_distribution_has_each_cluster_at_its_own_median():
    frame = awkward(0).assign(site=np.resize(["x", "y"], 80))
    numbers, shares = subtui.profile(frame, "group", plot="plain,site").plots()
    medians = frame.groupby("group")["plain"].median()[[name for name, _ in numbers.legend]]
    np.testing.assert_allclose(numbers.axis.values_at(numbers.quantiles[:, 2]), medians, rtol=1e-9)
    np.testing.assert_allclose(shares.values.sum(axis=1), 1)


def test_a_cross_table_equals_that_of_pandas():
    frame = awkward(0)
    result = subtui.cross(frame, "group", "holes")
    found, wanted = result.to_dict(), pd.crosstab(frame["group"], frame["holes"])
    assert found["counts"] == wanted.loc[found["first"]["clusters"]].to_numpy().tolist()
    assert found["left_out"] == frame["holes"].isna().sum() and "all" in repr(result)


def test_a_marker_of_two_cells_is_not_called_strong():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": ["a", "b"] * 50, "thin": rng.normal(size=100)})
    frame["fair"] = rng.normal(size=100) + (frame["kind"] == "a")
    frame.loc[4::2, "thin"], frame.loc[[0, 2], "thin"] = np.nan, [9.0, 8.0]
    fair, thin = subtui.profile(frame, "kind").markers["a"]
    assert (fair.column, thin.auc, thin.verdict) == ("fair", 1, "too few cells")


def test_nearly_all_rows_are_not_named_after_what_the_few_others_lack():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": rng.normal(size=400) + 30 * (np.arange(400) < 12), "age": 1.0})
    assert sorted(subtui.profile(frame, "kmeans:k=2").markers) == ["high dose", "most rows"]


def test_a_baseline_clusters_a_table_of_text():
    frame = pd.DataFrame({"a": ["x", "y"] * 20, "b": ["u", "v"] * 20})
    (found,) = subtui.cluster(frame, "kmeans:k=2").clusterings
    assert len(set(found.labels[::2])) == 1 and found.labels[0] != found.labels[1]
