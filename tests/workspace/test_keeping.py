"""No work is lost: in a drill, to another copy, on quitting, or when the table changes."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.workspace import autosave, saved
from subtui.workspace.autosave import state_folder
from tests.driver import Driver

TABLE = Path("t.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES["synthetic"], TABLE)


def marks_of(workspace):
    return {each.name: each.rows.tolist() for each in workspace.marks.clusters}


def drilled():
    return Driver(TABLE, tab="alternatives").press(": 'adopt enter space d")


def test_adopting_in_a_drill_splits_that_class_only():
    driver = drilled()
    before, after = marks_of(driver.workspace), marks_of(driver.press(": 'adopt enter").workspace)
    split, other = before
    assert after.pop(other) == before[other]
    assert len(after) == 4 and all(name.startswith(f"{split} / ") for name in after)
    assert sorted(row for rows in after.values() for row in rows) == before[split]
    assert marks_of(driver.press("u").workspace) == before


def test_a_drill_keeps_the_outer_alternatives():
    driver = drilled().press("W enter e 'labels enter enter e 'report enter enter")
    names = ["alternative_1", "alternative_2", "drill_1_alternative_1"]
    assert [each.name for each in saved.load(Path("t.subtui")).alternatives] == names
    assert list(subtui.apply("t.subtui", TABLE).labels) == [*names, "marks"]
    assert all(name in Path("t-report.html").read_text() for name in names)
    exported = pd.read_csv("t-labelled.csv")
    assert exported[names[2]].notna().equals(exported[names[0]] == 0)
    driver.press("backspace data v 'x enter d W enter")
    assert list(subtui.apply("t.subtui", TABLE).labels) == [*names[:2], "marks"]


def test_undo_brings_back_a_drill_and_takes_back_no_result():
    driver = drilled()
    inner = driver.workspace.stage.discovery
    assert driver.press("backspace u").workspace.stage.discovery is inner
    driver.press("results a 'kmeans enter enter u u")
    assert len(driver.workspace.stages) == len(driver.workspace.results) == 1


def test_a_file_that_another_copy_wrote_is_not_replaced_unasked():
    Driver(TABLE, tab="data").press("W enter")
    first, second = (Driver(Path("t.subtui")) for _ in range(2))
    first.press("v 'a enter m 'first enter W enter v 'b enter m 'again enter W enter")
    assert "changed by another" in second.press("v 'c enter m 'second enter W enter").text
    second.press("enter enter")
    assert saved.load(Path("t.subtui")).marks.names == ["first", "again"]
    assert saved.load(Path("t-2.subtui")).marks.names == ["second"]


def quit_(driver):
    assert driver.press("q").app.return_code == 0
    driver.close()


def test_quitting_keeps_a_quick_run_on_offer():
    quit_(Driver(TABLE, tab="results").press("a 'kmeans enter '3 enter"))
    assert Driver(TABLE, tab="data").press("R enter").workspace.results[0].name == "kmeans:k=3"


def test_quitting_asks_only_if_the_autosave_failed(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(TABLE.absolute() / "state"))
    quit_(Driver(TABLE, tab="alternatives"))
    driver = Driver(TABLE, tab="data").press("v 'a enter m 'mine enter q")
    assert not driver.has_ended and "save it to a file" in driver.text
    assert not driver.press("escape").has_ended
    assert driver.press("q enter enter").app.return_code == 0
    assert saved.load(Path("t.subtui")).marks.names == ["mine"]


def test_making_room_drops_results_and_never_marks(monkeypatch):
    quit_(Driver(TABLE, tab="results", cluster=["kmeans:k=2"]))
    quit_(Driver(TABLE, cluster=["clique"]).press("v 'a enter m 'old enter"))
    before = max(path.stat().st_size for path in state_folder().iterdir())
    monkeypatch.setattr(autosave, "ALLOWANCE", 10_000)
    quit_(Driver(TABLE, tab="data").press("v 'b enter m 'new enter"))
    paths = list(state_folder().glob("*.subtui"))
    assert sorted(saved.load(path).marks.names for path in paths) == [["new"], ["old"]]
    assert max(path.stat().st_size for path in paths) < before / 5


def records():
    frame = pd.read_csv(SAMPLES["synthetic"])[:200]
    return frame.assign(record=np.random.default_rng(0).random(200))


CHANGES = {
    "appended": lambda frame, new: pd.concat([frame, new]),
    "put first": lambda frame, new: pd.concat([new, frame]),
    "sorted": lambda frame, new: pd.concat([frame, new]).sort_values("d5"),
    "thinned": lambda frame, new: frame[::2],
}


@pytest.mark.parametrize("naming", [None, "text", "count"])
@pytest.mark.parametrize("change", CHANGES)
def test_marks_follow_their_records_into_a_changed_table(change, naming):
    def write(frame):
        ids = {"text": frame["record"].map("s{}".format), "count": range(len(frame))}
        (frame.assign(id=ids[naming]) if naming else frame).to_csv(TABLE, index=False)

    write(frame := records())
    Driver(TABLE, tab="data").press("/ 'truth_3d=a enter m 'mine enter W enter")
    write(changed := CHANGES[change](frame, frame[:30].assign(record=np.arange(30) + 2.5)))
    driver = Driver(Path("t.subtui"))
    wanted = np.flatnonzero((changed["truth_3d"] == "a") & (changed["record"] < 1))
    assert marks_of(driver.workspace) == {"mine": wanted.tolist()}
    assert "carried over" in driver.text and f" {len(wanted)} " in driver.message
    assert "exists" in driver.press("W enter").text


def test_marks_follow_identifiers_when_the_values_have_changed():
    frame = records().assign(name=[f"s{i}" for i in range(200)])
    frame.to_csv(TABLE, index=False)
    quit_(Driver(TABLE, tab="data").press("/ 'truth_3d=a enter m 'mine enter"))
    (changed := frame.assign(d1=frame["d1"] / 2).sort_values("d2")).to_csv(TABLE, index=False)
    driver = Driver(TABLE, tab="data").press("R enter")
    assert marks_of(driver.workspace) == {"mine": [*np.flatnonzero(changed["truth_3d"] == "a")]}


def test_marks_do_not_go_to_other_records_with_the_same_numbers():
    records().assign(id=range(200)).to_csv(TABLE, index=False)
    driver = Driver(TABLE, tab="data").press("/ 'truth_3d=a enter m 'mine enter W enter")
    quit_(driver.press("/ 'truth_3d=b enter m 'unsaved enter"))
    records().assign(id=range(200), record=np.arange(200) / 7).to_csv(TABLE, index=False)
    with pytest.raises(subtui.InputError, match="none of the marked rows"):
        saved.load(Path("t.subtui"))
    assert not Driver(TABLE, tab="data").desk.keeper.offers


def test_restored_work_does_not_replace_a_file_unasked():
    quit_(Driver(TABLE, tab="data").press("v 'a enter m 'old enter"))
    driver = Driver(TABLE, tab="data").press("v 'b enter m 'precious enter W enter R enter W enter")
    assert "exists" in driver.text and saved.load(Path("t.subtui")).marks.names == ["precious"]


def test_restoring_brings_back_nothing_that_is_excluded_now():
    quit_(Driver(TABLE, tab="data").press("v 'a enter m 'old enter"))
    workspace = Driver(TABLE, tab="data", exclude="d1").press("R enter").workspace
    assert (
        workspace.marks.names == ["old"]
        and workspace.table.columns[workspace.table.find("d1")].is_excluded
    )
