"""Corrections, and any saved clustering on new rows."""

import json

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.api.request import Request
from subtui.model.agreement import adjusted_rand
from subtui.workspace import edits, saved

CENTRES = np.array([[20, 20, 50], [40, 20, 50], [20, 44, 50], [20, 52, 50]])


def batch(seed, rows=600):
    rng = np.random.default_rng(seed)
    kind = rng.integers(4, size=rows)
    frame = pd.DataFrame(rng.normal(CENTRES[kind]), columns=["mass", "length", "noise"])
    return frame.assign(kind=np.array(list("abcd"))[kind])


def numbers(frame):
    return frame.drop(columns="kind")


def agreement(labels, frame):
    return adjusted_rand(labels + 1, frame["kind"].factorize()[0])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A workspace with an alternative, k-means, a label column and marks."""
    folder, frame = tmp_path_factory.mktemp("apply"), batch(0)
    frame.to_csv(table := folder / "t.csv", index=False)
    result = subtui.profile(subtui.discover(table, label="kind"), "kmeans:k=4")
    workspace = edits.select(result.workspace, np.flatnonzero(frame["kind"] == "b"))
    saved.save(edits.mark(workspace, "heavy"), path := folder / "t.subtui")
    table.unlink()
    return path


def test_every_kind_of_clustering_labels_new_rows(model):
    new = batch(1)
    applied = subtui.apply(model, numbers(new))
    found, frame = applied.to_dict(), applied.to_frame()
    assert [each["name"] for each in found["clusterings"]] == ["marks", "kind", "kmeans:k=4"]
    assert all(each["accuracy"] > 0.99 for each in found["clusterings"])
    assert (frame["kind"] == new["kind"]).mean() > 0.99
    assert ((frame["marks"] == "heavy") == (new["kind"] == "b")).all()
    assert agreement(applied.labels["alternative_1"], new) > 0.98


def test_a_row_unlike_any_is_in_no_cluster(model):
    new = numbers(batch(1, 50))
    new.iloc[0], new.iloc[1] = [40, 50, 50], [300, 20, 50]
    for name, labels in subtui.apply(model, new).labels.items():
        assert labels[1] == -1 and (labels[0] == -1 or name == "marks")  # which go by mass alone


@pytest.mark.parametrize("change", [lambda x: x / 10, lambda x: x * 2.54, lambda x: x + 100])
def test_a_shifted_column_stops_it_and_is_named(model, run, tmp_path, change):
    new = numbers(batch(1))
    new.assign(length=change(new["length"])).to_csv(path := tmp_path / "new.csv", index=False)
    status, _, error = run("apply", model, path)
    assert status == 2 and "'length'" in error and "'mass'" not in error
    status, out, error = run("apply", model, path, "--allow-shift", "--json")
    assert status == 0 and "'length'" in error and "'length'" in json.loads(out)["notes"][0]


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_small_batch_or_one_of_a_single_cluster_passes(model, seed):
    new = batch(seed)
    for part in new[:1], new[:25], *(own for _, own in new.groupby("kind")):
        assert (subtui.apply(model, numbers(part)).to_frame()["kind"] == part["kind"]).mean() > 0.95


def test_corrections_reach_exports_figures_and_apply(tmp_path):
    frame = batch(0)
    found = subtui.discover(frame, label="kind")
    a, b, c, d = (found.labels[frame["kind"] == kind, 0][0] for kind in "abcd")
    result = subtui.edit(found, rename={a: "plain", c: "long"}, merge=[c, d])
    assert {"plain", "long"} < set(result.clustering.names) and len(result.clustering) == 3
    result = subtui.edit(result, move={"mass > 30 and noise > 50": "noisy"})
    result.save(path := tmp_path / "t.subtui")
    new = batch(1)
    for rows, labelled in (frame, result), (new, subtui.apply(path, numbers(new))):
        names = labelled.to_frame()["alternative_1_name"]
        assert (names[rows["kind"].isin(["c", "d"])] == "long").mean() > 0.99
        assert (names[rows.eval("mass > 30 and noise > 50.2")] == "noisy").mean() > 0.95
    assert any("plain" in name for name, _ in result.plots()[0].legend)
    assert found.alternatives[0].names[b] in result.clustering.names


def test_splitting_changes_one_cluster_only(run, tmp_path):
    frame = batch(0)
    coarse = frame["kind"].replace({"c": "long", "d": "long"})
    numbers(frame).assign(coarse=coarse).to_csv(path := tmp_path / "t.csv", index=False)
    found = json.loads(run("edit", path, "--by", "coarse", "--split", "long", "--json")[1])
    names = {each["name"] for each in found["clusters"]}
    assert names == {"a", "b", "long / high length", "long / low length"}
    assert agreement(np.array(found["labels"]), frame) > 0.99
    status, _, error = run("edit", path, "--by", "coarse", "--split", "a")
    assert status == 2 and "nothing beats chance" in error


def test_merges_by_number_mean_the_numbers_before_any():
    result = subtui.edit(numbers(batch(0)), "kmeans:k=5", merge=[[0, 1], [3, 4], [1, 2]])
    before = subtui.cluster(numbers(batch(0)), "kmeans:k=5").clusterings[0].labels
    assert (result.clustering.labels == (before > 2)).all()


def test_more_than_26_classes_can_be_marked(tmp_path):
    workspace = Request.of({}).start(batch(0))
    for i in range(60):
        workspace = edits.mark(edits.select(workspace, np.arange(10) + 10 * i), f"class {i}")
    saved.save(workspace, path := tmp_path / "t.subtui")
    assert saved.load(path).marks.names == [f"class {i}" for i in range(60)]


def test_a_column_that_the_labels_rest_on_may_not_be_empty(model):
    with pytest.raises(subtui.InputError, match="'length' is empty"):
        subtui.apply(model, numbers(batch(1)).assign(length=np.nan))
    new = batch(1)
    labels = subtui.apply(model, numbers(new).assign(noise=np.nan)).labels
    assert agreement(labels["kind"], new) > 0.99


def test_a_recoded_category_is_named():
    frame = numbers(batch(0)).assign(site=np.tile(["north", "south"], 300))
    frame["kind"] = frame["site"].map({"north": "x", "south": "y"})
    result = subtui.profile(frame, "kind")
    assert agreement(subtui.apply(result, frame).labels["kind"], frame) == 1
    with pytest.raises(subtui.InputError, match="'site' has new values"):
        subtui.apply(result, frame.assign(site=frame["site"].str[0]))


def test_a_label_is_told_from_the_numbers_and_not_from_another_label(tmp_path):
    frame = batch(0).assign(code=lambda own: own["kind"].str.upper() + "1")
    result = subtui.profile(frame, "kind")
    assert not any("code" in each["rule"] for each in result.to_dict()["clusters"])
    result.save(tmp_path / "m.subtui")
    new = batch(1)
    assert agreement(subtui.apply(tmp_path / "m.subtui", numbers(new)).labels["kind"], new) > 0.99


def test_a_row_is_strange_also_in_columns_that_do_not_tell_the_classes_apart():
    def wide(seed):
        noise = np.random.default_rng(seed).normal(size=(600, 20))
        return batch(seed).join(pd.DataFrame(noise).add_prefix("other"))

    result, new = subtui.profile(wide(0), "kind"), wide(1)
    new.iloc[0, 4:] = 100
    new.iloc[1, 4] = 1e6
    labels = subtui.apply(result, new).labels["kind"]
    assert labels[0] == -1 and (labels[2:] >= 0).all()
