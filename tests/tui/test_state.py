"""The screen shows the state, and hands on what it shows."""

import shlex
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.tui.display import as_text
from subtui.tui.keymap import TABS
from subtui.tui.widgets import card
from subtui.workspace import jobs
from tests.driver import Driver


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES["synthetic"], "t.csv")


@pytest.mark.parametrize("is_computed", [False, True])
@pytest.mark.parametrize("tab", TABS)
def test_painting_twice_changes_nothing_and_starts_nothing(tab, is_computed, monkeypatch):
    driver = Driver(tab=tab, label="truth_3d", budget=100)
    driver.session.wait(driver.paint if is_computed else lambda: None)
    before, started = driver.workspace, []
    monkeypatch.setattr(threading.Thread, "start", started.append)
    first, second = (as_text(driver.shell.paint(*driver.size)) for _ in range(2))
    assert first == second and driver.workspace is before
    assert not started and not driver.session.busy


@pytest.mark.parametrize(
    ("job", "keys", "call"),
    [
        ("search", "1", lambda: subtui.search("t.csv", budget=50)),
        ("discover", "5", lambda: subtui.discover("t.csv")),
        ("cluster", "6 r 'kmeans enter enter", lambda: subtui.cluster("t.csv", "kmeans")),
        ("evaluate", "7", lambda: subtui.evaluate("t.csv", "truth_3d")),
    ],
)
def test_the_screen_and_the_api_call_one_function(job, keys, call, monkeypatch):
    calls, real = [], getattr(jobs, job)
    monkeypatch.setattr(jobs, job, lambda *a, **k: calls.append(job) or real(*a, **k))
    Driver(tab="data", label="truth_3d", budget=50).press(keys)
    assert calls == [job]
    call()
    assert calls == [job, job]


@pytest.mark.parametrize("keys", ["2", "2 G", "1", "1 enter", "3 enter"])
def test_an_exported_plot_is_the_one_on_screen(keys, monkeypatch):
    driver = Driver().press(f"4 p 'pca enter v 'a enter {keys}")
    drawn = []
    monkeypatch.setattr(card, "draw_rows", lambda _, *picture: drawn.append(picture))
    driver.paint()
    with driver.session.memo.waiting():
        plots = driver.shell.tab.plots()
    assert len(plots) == len(drawn) > 0
    for plot, (projection, ink) in zip(plots, drawn, strict=True):
        np.testing.assert_allclose(plot.points, projection.points, atol=1e-6)
        assert len(np.unique(plot.colours)) == len(np.unique(ink.codes(projection.rows)))


def test_a_zoomed_plot_is_exported_zoomed():
    driver = Driver(tab="inspect").settle()
    whole = driver.shell.tab.plots()[0].points.shape[1]
    assert driver.press("+").shell.tab.plots()[0].points.shape[1] < whole == 750


def test_a_custom_score_reopens_as_what_it_was():
    subtui.search("t.csv", score=lambda values: values.std(), budget=40).save("w.subtui")
    driver = Driver(Path("w.subtui"), tab="ranking")
    assert "custom: " in driver.text
    assert "Python code" in driver.press("B").text
    assert "no score" in driver.press("4 w ctrl+x 'd10 space 'd11 space 'd12 space 'd1 enter").text


def test_the_command_of_a_drill_gives_that_drill():
    driver, copied = Driver(Path("t.csv"), tab="data"), []
    driver.shell.clipboard = copied.append
    assert "no option can say a drill" in driver.press("v 'a enter d !").text and not copied
    driver.press("enter enter")
    again = Driver(Path(shlex.split(copied[0])[1]))
    assert again.workspace.table.rows.tolist() == driver.workspace.table.rows.tolist()
    driver.press("escape e 'report enter enter")
    assert "No command line gives" in Path("t-report.html").read_text()


def test_pinning_leaves_a_longer_search_running():
    driver = Driver(budget=40).press("1 4 w ctrl+x 'd10 space 'd11 space enter")
    before = driver.workspace.stage.found.evaluated
    for key in "B*":
        driver.shell.press(key)
        driver.paint()
    stage = driver.settle().workspace.stage
    assert stage.found.evaluated > before and stage.group_of((9, 10)) is not None
    assert driver.press("*").workspace.stage.group_of((9, 10)) is None
