"""The screen shows the state, and hands on what it shows."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.tui.keymap import VIEWS
from subtui.tui.widgets import card
from subtui.workspace import jobs
from tests.driver import Driver


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES["synthetic"], "t.csv")


def test_showing_again_changes_nothing_starts_nothing_and_sends_nothing(monkeypatch):
    driver = Driver(label="truth_3d", budget=100)
    sent = []
    for view in VIEWS:
        before = driver.press(view).do(driver.pilot.pause, 0.2).workspace
        with monkeypatch.context() as patch:
            patch.setattr(driver.desk.session.background, "spawn", lambda *job: sent.append(job))
            patch.setattr(driver.app, "_display", lambda _, update: update and sent.append(update))
            driver.do(driver.pilot.pause, 0.05)
        assert driver.workspace is before and not sent, view


@pytest.mark.parametrize(
    ("job", "keys", "call"),
    [
        ("search", "groups", lambda: subtui.search("t.csv", budget=50)),
        ("discover", "alternatives", lambda: subtui.discover("t.csv")),
        ("cluster", "a 'kmeans enter enter", lambda: subtui.cluster("t.csv", "kmeans")),
        ("evaluate", ": 'open␣clusters enter", lambda: subtui.evaluate("t.csv", "truth_3d")),
    ],
)
def test_the_screen_and_the_api_call_one_function(job, keys, call, monkeypatch):
    calls, real = [], getattr(jobs, job)
    monkeypatch.setattr(jobs, job, lambda *a, **k: calls.append(job) or real(*a, **k))
    Driver(tab="data", label="truth_3d", budget=50).press(keys)
    assert calls == [job]
    call()
    assert calls == [job, job]


@pytest.mark.parametrize("keys", ["ranking", "ranking G", "groups", "groups enter", "map enter"])
def test_an_exported_plot_is_the_one_on_screen(keys, monkeypatch):
    driver = Driver().press(f"3 p 'pca enter v 'a enter {keys}")
    drawn = []
    monkeypatch.setattr(card, "draw_thumbnail", lambda _, *picture: drawn.append(picture))
    with driver.desk.session.memo.waiting():
        driver.view.show()
        plots = driver.view.plots()
    assert len(plots) == len(drawn) > 0
    for plot, (projection, ink) in zip(plots, drawn, strict=True):
        np.testing.assert_allclose(plot.points, projection.points, atol=1e-6)
        assert len(np.unique(plot.colours)) == len(np.unique(ink.codes(projection.rows)))


def test_a_zoomed_plot_is_exported_zoomed():
    driver = Driver(tab="inspect")
    whole = driver.view.plots()[0].points.shape[1]
    assert driver.press("+").view.plots()[0].points.shape[1] < whole == 750


def test_a_custom_score_reopens_as_what_it_was():
    subtui.search("t.csv", score=lambda values: values.std(), budget=40).save("w.subtui")
    driver = Driver(Path("w.subtui"), tab="ranking")
    assert "custom: " in driver.text
    assert "Python code" in driver.press("B").text
    assert (
        "score none" in driver.press("3 w ctrl+x 'd10 space 'd11 space 'd12 space 'd1 enter").text
    )


def test_the_command_of_a_drill_gives_that_drill():
    driver = Driver(Path("t.csv"), tab="data")
    assert "no option can say a drill" in driver.press("v 'a enter d !").text
    assert not driver.app.clipboard
    driver.press("enter enter")
    again = Driver(Path(shlex.split(driver.app.clipboard)[1]))
    assert again.workspace.table.rows.tolist() == driver.workspace.table.rows.tolist()
    driver.press("escape e 'report enter enter")
    assert "No command line gives" in Path("t-report.html").read_text()


def test_pinning_leaves_a_longer_search_running():
    driver = Driver(budget=40).press("groups 3 w ctrl+x 'd10 space 'd11 space enter")
    before = driver.workspace.stage.found.evaluated
    stage = driver.press("'B*").workspace.stage
    assert stage.found.evaluated > before and stage.group_of((9, 10)) is not None
    assert driver.press("*").workspace.stage.group_of((9, 10)) is None
