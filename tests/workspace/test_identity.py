"""A table is told from any other, and from itself in another order."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.api.request import Request
from subtui.workspace import edits, saved

CSV, SAVED = Path("t.csv"), Path("t.subtui")


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    group = rng.integers(0, 2, 120)
    values = rng.normal(size=(120, 3)) + np.outer(group, [8, 8, 0])
    return pd.DataFrame(values.round(3), columns=list("abc")).assign(
        kind=np.array(["x", "y"])[group]
    )


def save_marked(frame, rows, **options):
    frame.to_csv(CSV, index=False)
    workspace = edits.select(Request.of(options).start(CSV), np.array(rows))
    saved.save(edits.mark(workspace, "mine"), SAVED)


def test_a_clustering_is_refused_on_sorted_rows(frame):
    found = subtui.discover(frame).alternatives[0]
    with pytest.raises(subtui.InputError, match="another order"):
        subtui.evaluate(frame.sort_values("c"), found)


def test_a_shuffled_series_is_refused_for_a_file(frame):
    frame.to_csv(CSV, index=False)
    with pytest.raises(subtui.InputError, match="sort_index"):
        subtui.evaluate(CSV, frame.sort_values("c")["kind"])


def test_labels_with_repeated_identifiers_are_refused_on_sorted_rows(frame):
    frame = frame.assign(patient=[f"P{i // 2}" for i in range(120)])
    subtui.discover(frame, id="patient").save("labels.csv")
    assert subtui.evaluate(frame, "labels.csv", id="patient", label="kind").to_frame()["f1"][0] == 1
    with pytest.raises(subtui.InputError, match="another order"):
        subtui.evaluate(frame.sort_values("c"), "labels.csv", id="patient")


def test_rows_that_tie_in_their_numbers_are_told_apart_by_their_names(frame):
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"name": [f"n{i}x" for i in range(120)], "kind": frame["kind"]})
    people["age"] = np.sort(rng.integers(20, 30, 120))
    save_marked(people, [0, 1, 2])
    people.sort_values(["age", "kind"]).to_csv(CSV, index=False)
    workspace = saved.load(SAVED)
    assert {workspace.table.row_name(row) for row in workspace.marks.scope} == {"n0x", "n1x", "n2x"}


def test_a_filter_is_applied_again_to_a_changed_table(frame):
    save_marked(frame, np.flatnonzero(frame["kind"] == "x")[:3], where="kind = x")
    frame.assign(kind="x").to_csv(CSV, index=False)
    workspace = saved.load(SAVED)
    assert len(workspace.table.rows) == 120 and "all 3 marked rows" in workspace.carried


def test_marks_outlive_a_renamed_column(frame):
    frame = frame.assign(id=[f"S{i}" for i in range(120)])
    save_marked(frame, [3, 4, 50])
    frame.rename(columns={"c": "other"}).to_csv(CSV, index=False)
    assert saved.load(SAVED).marks.scope.tolist() == [3, 4, 50]


def test_two_tables_of_text_have_different_fingerprints(frame):
    texts = [
        frame[["kind"]].assign(more=frame["kind"].sample(frac=1, random_state=seed).to_numpy())
        for seed in (0, 1)
    ]
    first, second = (Request.of({}).start(each).table.fingerprint for each in texts)
    assert first != second


def test_an_imported_workspace_is_never_overwritten(frame):
    subtui.discover(frame).save(SAVED)
    with pytest.raises(subtui.InputError, match="is an input"):
        subtui.evaluate(frame, SAVED).save(SAVED, overwrite=True)
