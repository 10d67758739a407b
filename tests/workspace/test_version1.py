"""Workspaces that subtui 0.1.0 saved. `applied.json` has the labels that it gave `new_rows.csv`."""

import json
from pathlib import Path

import pytest

import subtui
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
