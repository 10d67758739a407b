"""No label lands on the wrong row."""

import inspect
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.files.samples import SAMPLES

FRAME = pd.read_csv(SAMPLES["synthetic"])
GLASS = pd.read_csv(SAMPLES["glass"])


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_blank_rows(frame, blank, sep=",", comment=False):
    lines = frame.to_csv(index=False, sep=sep).splitlines()
    for at in 300, 101, 100, 1:
        lines.insert(at, sep.join([blank] * frame.shape[1]))
    lines[50:50] = ["", "# a remark"] if comment else [""]
    Path("gaps.csv").write_text("\n".join([*lines, sep * (frame.shape[1] - 1)]) + "\n")
    return pd.read_csv("gaps.csv", sep=sep, comment="#")[:-1]


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(("blank", "sep", "comment"), [("", ",", 0), ("NA", ",", 0), ("", ";", 1)])
def test_a_blank_row_keeps_its_number_and_changes_no_cluster(run, blank, sep, comment, named):
    frame = FRAME.assign(name=[f"s{i}" for i in range(750)]) if named else FRAME
    read = with_blank_rows(frame, blank, sep, comment)
    is_blank, clean = read["d1"].isna(), subtui.discover(frame)
    found = json.loads(run("discover", "gaps.csv", "-o", "labels.csv", "--json")[1])
    labels = pd.read_csv("labels.csv")["alternative_1"]
    assert labels.isna().tolist() == is_blank.tolist()
    assert labels.dropna().tolist() == clean.labels[:, 0].tolist()
    assert found["alternatives"][0]["unlabelled"] == np.flatnonzero(is_blank).tolist()
    back = subtui.evaluate("gaps.csv", "labels.csv", truth="truth_6d").to_frame()
    assert back["ari"][0] == 1


def test_blank_rows_change_no_role_score_or_algorithm():
    read = with_blank_rows(FRAME.round(), "")
    FRAME.round().to_csv("clean.csv", index=False)
    for call in (
        lambda path: subtui.describe(path)["columns"],
        lambda path: subtui.search(path, budget=100, score="surfing").to_dict()["subspaces"],
    ):
        assert call("gaps.csv") == call("clean.csv")
    gaps, clean = (subtui.cluster(f"{name}.csv", "proclus") for name in ("gaps", "clean"))
    assert (gaps.clusterings[0].labels[read["d1"].notna()] == clean.clusterings[0].labels).all()


@pytest.mark.parametrize("index", ["numbers", "text", "named", "two levels", "repeated"])
def test_a_frame_gets_its_index_back(index):
    frame = FRAME.copy()
    frame.index = {
        "numbers": frame.index,
        "text": frame.index.map("s{}".format),
        "named": frame.index.map("s{}".format).rename("id"),
        "two levels": pd.MultiIndex.from_product([range(250), list("abc")], names=["i", "j"]),
        "repeated": frame.index // 2,
    }[index]
    frame = frame.sort_values("d12")
    found = subtui.discover(frame)
    for result in found, subtui.apply(found, frame):
        assert result.to_frame().index.equals(frame.index)
        frame["c"] = result.to_frame()["alternative_1"]
        assert frame.groupby("truth_6d")["c"].nunique().tolist() == [1, 1]
        result.to_frame().reset_index()  # which fails if a name is both a column and the index


def test_a_series_is_aligned_by_its_index():
    frame, labels = FRAME.sort_values("d12"), FRAME["truth_3d"]
    members = [(labels == each, ["d1"]) for each in "abcd"]
    assert subtui.evaluate(frame, labels, members, truth="truth_3d").to_frame()["ari"].min() == 1
    assert subtui.evaluate(frame[:300], "truth_3d", truth=labels).to_frame()["ari"][0] == 1
    bare = pd.Series(frame["truth_3d"][:300].to_numpy())
    assert subtui.evaluate(frame[:300], bare, truth="truth_3d").to_frame()["ari"][0] == 1
    with pytest.raises(subtui.InputError, match="index"):
        subtui.evaluate(frame, labels.rename("s{}".format))


@pytest.mark.parametrize("source", ["t.csv", FRAME], ids=["file", "frame"])
def test_a_result_of_other_rows_is_refused(run, source):
    FRAME.to_csv("t.csv", index=False)
    FRAME.sort_values("d1").to_csv("sorted.csv", index=False)
    subtui.discover(source, clusters=2, columns="d4,d5,d6").save("model.subtui")
    FRAME.assign(mine=FRAME["truth_3d"]).to_csv("labelled.csv", index=False)
    for given in "model.subtui", "labelled.csv":
        assert run("evaluate", "t.csv", given)[0] == 0
        for arguments in (
            ["evaluate", "sorted.csv", given],
            ["evaluate", "sorted.csv", "truth_3d", "--truth", given],
            ["report", "sorted.csv", "-o", "r.html", "--result", given],
        ):
            status, _, errors = run(*arguments)
            assert status == 2 and "another order" in errors
    with pytest.raises(subtui.InputError, match="another table"):
        subtui.evaluate("sorted.csv", subtui.discover(source))


@pytest.mark.parametrize("classes", [(-1, 1), ("None", "High"), ("noise", "a|b"), (-1, 0)])
def test_the_values_of_a_truth_are_classes(classes):
    perfect = (FRAME["truth_6d"] == "x").to_numpy(int)
    frame = FRAME.assign(outcome=np.array(classes)[perfect])
    for option in {"label": "outcome"}, {"truth": "outcome"}, {"truth": frame["outcome"]}:
        judged = subtui.evaluate(frame, perfect, **option).to_frame()
        assert judged["f1"][0] == judged["ari"][0] == 1


def test_a_column_is_judged_as_its_classes_unless_it_holds_cluster_numbers():
    signs = np.where(FRAME["truth_6d"] == "x", -1, 1)
    frame = FRAME.assign(label=signs, cluster=signs.clip(max=0))
    assert subtui.evaluate(frame, "label", "cluster").to_frame()["clusters"].tolist() == [2, 1]


def test_rows_outside_a_filter_have_no_label(run):
    FRAME.to_csv("t.csv", index=False)
    is_outside, options = (FRAME["d12"] <= 50).tolist(), ["--where", "d12 > 50", "--force"]
    run("discover", "t.csv", "-o", "m.subtui")
    for command in (
        ["discover", "t.csv", "--levels"],
        ["cluster", "t.csv", "kmeans:k=2", "clique:tau=0.15"],
        ["apply", "m.subtui", "t.csv"],
    ):
        for path, read in ("l.csv", pd.read_csv), ("l.parquet", pd.read_parquet):
            assert run(*command, *options, "-o", path)[0] == 0
            for _, labels in read(path).drop(columns="row").items():
                assert labels.isna().tolist() == is_outside
    found = subtui.discover(FRAME, where="d12 > 50")
    assert found.to_frame()["alternative_1"].isna().tolist() == is_outside
    assert (found.labels[is_outside] == -1).all()
    assert found.to_dict()["alternatives"][0]["unlabelled"] == np.flatnonzero(is_outside).tolist()


def test_a_row_that_an_algorithm_could_not_use_has_no_label():
    frame = FRAME.select_dtypes("number")[12:].reindex(FRAME.index).assign(id=range(len(FRAME)))
    result = subtui.cluster(frame, "kmeans:k=2")
    result.save("r.json")
    again = subtui.evaluate(frame, "r.json").clusterings[0]
    assert result.clusterings[0].unlabelled.tolist() == again.unlabelled.tolist() == [*range(12)]


@pytest.mark.parametrize("name", ["Clique", "Subclu", "Proclus", "MineClus"])
def test_an_estimators_labels_index_its_clusters(name):
    model = getattr(subtui, name)().fit(GLASS.iloc[:, 1:10])
    covered = np.unique(np.concatenate([rows for rows, _ in model.clusters_]))
    assert np.flatnonzero(model.labels_ >= 0).tolist() == covered.tolist()
    assert all(row in model.clusters_[model.labels_[row]][0] for row in covered)


def test_estimators_follow_scikit_learn_on_jobs_and_seeds():
    def options(**given):
        return subtui.Proclus(**given)._options()

    every = options(n_jobs=-1)["threads"]
    assert [options(n_jobs=n)["threads"] for n in (None, 3, -2)] == [1, 3, max(1, every - 1)]
    values = GLASS.iloc[:, 1:10]
    first, second = (subtui.Doc(random_state=seed).fit(values) for seed in (5, np.int64(5)))
    assert first.labels_.tolist() == second.labels_.tolist()
    assert options(random_state=np.int64(5))["seed"] == 5


def test_an_option_of_another_function_is_refused():
    for option in {"sample": 10}, {"score": "hics"}:
        with pytest.raises(subtui.InputError, match="discover has no option"):
            subtui.discover(FRAME, **option)


@pytest.mark.parametrize(
    "name", ["describe", "discover", "search", "cluster", "evaluate", "apply", "report", "explore"]
)
def test_a_function_names_and_documents_each_option_of_its_command(name):
    from subtui.cli.main import commands

    function = getattr(subtui, name)
    parameters = inspect.signature(function).parameters
    only_typed = {"as_json", "output", "force", "keep", "verbose", "model_only"}
    assert {each.name for each in commands.commands[name].params} - only_typed <= set(parameters)
    for each in parameters.values():
        assert each.kind is not each.VAR_KEYWORD
        assert each.kind is not each.KEYWORD_ONLY or each.name in function.__doc__
