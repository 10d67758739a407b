"""Workspaces that subtui 0.1.0 saved. `applied.json` has the labels that it gave `new_rows.csv`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.api.request import Request
from subtui.files.results import read_results
from subtui.model.provenance import Pruned, Run
from subtui.workspace import saved

FOLDER = Path(__file__).with_name("version1")
APPLIED = json.loads((FOLDER / "applied.json").read_text())
CONTENTS = {
    "searched": "1 mark, 1 result, 1 alternative, the search",
    "alternatives": "3 alternatives",
    "unlike": "2 alternatives",
    "drill": "1 mark, 1 result, 6 alternatives, the search",
}


@pytest.mark.parametrize(("name", "contents"), CONTENTS.items())
def test_it_opens_whole_and_its_models_give_its_labels(name, contents):
    work = saved.load(FOLDER / f"{name}.subtui")
    assert work.contents == contents
    for stage in work.stages:
        table = stage.prepared.table
        for found in stage.discovery.alternatives:
            assert (found.model.label(table, table.rows) == found.statuses[table.rows]).all()


def test_a_drill_keeps_its_rows_and_marks():
    work = saved.load(FOLDER / "drill.subtui")
    assert [len(stage.prepared.table.rows) for stage in work.stages] == [360, 249]
    assert work.marks.names == ["heavy"]


@pytest.mark.parametrize("name", APPLIED)
def test_apply_gives_the_same_labels_also_after_saving_again(name, tmp_path):
    saved.save(saved.load(FOLDER / f"{name}.subtui"), again := tmp_path / "again.subtui")
    for path in FOLDER / f"{name}.subtui", again:
        found = subtui.apply(path, FOLDER / "new_rows.csv").clusterings
        assert {each.name: each.statuses.tolist() for each in found}.items() >= APPLIED[
            name
        ].items()


def test_a_table_with_blank_rows_has_everything_on_the_same_records():
    work = saved.load(FOLDER / "gaps.subtui")
    frame = pd.read_csv(FOLDER / "gaps.csv").query("z > -1.5")
    assert work.contents == "1 mark, 2 results, 1 alternative, 1 pin, the search"
    assert work.table.rows.tolist() == frame.index.tolist()
    assert work.marks.clusters[0].rows.tolist() == frame.query("x > 4").index.tolist()
    assert work.selection.rows.tolist() == frame.query("z > 1").index.tolist()
    imported = read_results(FOLDER / "gaps.json", work.table)
    for clustering in *work.results, *work.alternatives, work.truth, *imported:
        assert pd.crosstab(clustering.labels[frame.index], frame["kind"]).max().sum() == len(frame)
    assert [type(each.provenance) for each in work.results] == [Run, Pruned]
    assert work.result is work.results[1] and work.table.names(work.view.focus) == ["z"]


def test_marks_are_carried_to_a_table_that_has_grown(tmp_path):
    shutil.copy(FOLDER / "gaps.subtui", tmp_path)
    (tmp_path / "gaps.csv").write_text((FOLDER / "gaps.csv").read_text() + "new,9,1,0,q\n" * 3)
    work = saved.load(tmp_path / "gaps.subtui")
    before = saved.load(FOLDER / "gaps.subtui")
    assert work.carried and work.marks.scope.tolist() == before.marks.scope.tolist()


def test_a_custom_score_is_not_taken_for_the_default():
    assert saved.load(FOLDER / "custom.subtui").settings.score.spec == "custom"


REREAD = ["last_sd", "code_99", "limits", "mean_row", "two_headers", "answers"]


def assert_marks_are_where_x_is_high(work):
    x = work.table.columns[1].values
    assert work.marks.names == ["high"]
    marked, high = set(work.marks.clusters[0].rows), set(np.flatnonzero(x > 16))
    assert len(marked) >= 18 and marked <= high and high - marked <= {1, 39}  # those were dropped


@pytest.mark.parametrize("name", REREAD)
def test_a_table_that_now_reads_differently_keeps_its_marks(name, tmp_path):
    work = saved.load(FOLDER / f"{name}.subtui")
    assert work.table.size == 40 + (name == "two_headers")  # it keeps the names of its first line
    assert_marks_are_where_x_is_high(work)
    assert "read" in work.reread + work.carried
    assert len(work.results) == (name != "answers")  # whose third number is now a list
    saved.save(work, again := tmp_path / "again.subtui")
    assert_marks_are_where_x_is_high(saved.load(again))


@pytest.mark.parametrize("name", REREAD[:4])
def test_a_result_of_such_a_table_is_on_the_same_records(name):
    table = Request.of({}).start(FOLDER / f"{name}.csv").table
    [result] = read_results(FOLDER / f"{name}.json", table)
    [before] = saved.load(FOLDER / f"{name}.subtui").results
    assert [c.rows.tolist() for c in result.clusters] == [c.rows.tolist() for c in before.clusters]
    for cluster in result.clusters if name != "code_99" else ():
        assert len(set(cluster.rows % 2)) == 1
    assert result.provenance.is_reread


def test_another_table_is_not_taken_for_one_that_reads_differently(tmp_path):
    header, first, second, *others = (FOLDER / "last_sd.csv").read_text().splitlines()
    (tmp_path / "t.csv").write_text("\n".join([header, second, first, *others]))
    with pytest.raises(subtui.InputError, match="another table"):
        subtui.evaluate(tmp_path / "t.csv", FOLDER / "last_sd.json")
