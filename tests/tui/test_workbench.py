"""Searching, selecting and drilling, by keys."""

import time

import numpy as np
import pytest

from subtui.model.progress import Progress
from subtui.tui.plots.plotting import BRAILLE
from tests.driver import Driver
from tests.tables import table_of


@pytest.fixture
def driver():
    return Driver(tab="groups")


def test_levels_members_and_expansion(driver):
    before = driver.workspace.stage.representatives
    assert driver.press("]").workspace.stage.representatives[:-1] == before
    assert "2 groups" in driver.press("[ " * (len(before) - 1) + "t").text
    driver.press("t space G space")
    assert driver.view.gallery.count == len(driver.workspace.stage.hierarchy.found)
    driver.press("escape : 'similarity enter 'tanimoto enter")
    assert driver.workspace.stage.hierarchy.measure.name == "tanimoto"


def test_selections_add_subtract_invert_and_undo(driver):
    def selected(keys):
        return driver.press(keys).workspace.selection.count

    a, both = selected("v 'a enter"), selected("V v 'b enter")
    assert 0 < a < both
    assert selected("V / 'truth_3d=a enter") == both - a
    assert selected("~") == 750 - both + a
    assert selected("u u") == both
    assert selected("U m 'one enter u") == both - a and not len(driver.workspace.marks)


def test_a_lasso_and_a_brush_select_what_they_enclose(driver):
    workspace = driver.press(
        "i" + " H J" * 9 + " (" + " L" * 12 + " (" + " K" * 12 + " enter"
    ).workspace
    rows, (x, y) = driver.scenery.projection(workspace.subspace).everything
    assert np.mean(workspace.selection.mask[rows] == (y < x)) > 0.99
    workspace = driver.press("tab space K K K space").workspace
    values = workspace.table.columns[workspace.subspace[0]].values
    assert values[workspace.selection.mask].min() > values[~workspace.selection.mask].max()


def is_yellow(red, green, blue):
    return min(red, green) > 150 and blue < 100


def test_one_found_row_shows_in_every_thumbnail():
    driver = Driver("foods", (160, 48), budget=300, tab="groups").press(
        "f 'butter,␣salted enter enter"
    )
    assert np.flatnonzero(driver.workspace.selection.mask).tolist() == [0]
    lit = [
        character
        for strip in driver.strips
        for text, style, _ in strip
        if style.color and is_yellow(*style.color.get_truecolor())
        for character in text
        if BRAILLE < ord(character) < BRAILLE + 256
    ]
    assert len(lit) == len(driver.workspace.stage.groups)


def test_drilling_down_and_stepping_back_keeps_the_marks(driver):
    above = driver.workspace.stage
    driver.press("v 'x enter m enter v 'class enter d")
    marked = driver.workspace.marks.clusters[0].rows
    assert driver.workspace.table.rows.tolist() == marked.tolist()
    assert all(set(s) <= {0, 1, 2} for s in driver.workspace.stage.representatives)
    assert driver.press("backspace").workspace.stage is above


def test_a_built_subspace_is_scored_and_can_be_pinned(driver):
    driver.press("3 w ctrl+x 'd10 space 'd11 space enter")
    assert driver.workspace.subspace == (9, 10)
    assert abs(driver.scenery.score((9, 10))) < 0.06
    assert driver.press("*").workspace.stage.group_of((9, 10)) is not None
    assert "stress" in driver.press(": 'join enter enter p 'pca enter : 'stress enter").text


def test_a_changed_role_or_preparation_searches_again(driver):
    driver.press(
        "6 shift+tab shift+tab enter 'role enter 'ignored enter j enter 'prep enter 'rank enter"
    )
    assert "ranked" in driver.text
    driver.press("groups")
    assert all(0 not in s for s in driver.workspace.stage.hierarchy.found.subspaces)


def test_more_budget_says_whether_the_groups_changed():
    driver = Driver(budget=40).press("ranking B")
    assert driver.workspace.stage.found.evaluated > 40
    assert "scored:" in driver.text


def test_escape_stops_a_search_and_says_how_to_go_on(monkeypatch):
    def endless(*_, **__):
        while True:
            time.sleep(0.01)
            yield Progress("searching")

    monkeypatch.setattr("subtui.workspace.jobs.search", endless)
    driver = Driver(tab="data").press("4 ?", waits=False)
    assert "Each card is a different view" in driver.text
    assert "B runs it again" in driver.press("escape", waits=False).press("escape").text


def test_hundreds_of_columns_do_not_overflow():
    rng = np.random.default_rng(0)
    values = rng.random((300, 400))
    values[:, [350, 390]] += 3 * rng.integers(2, size=(300, 1))
    lines = Driver(table_of(values), tab="groups").text.splitlines()
    assert any("c350 · c390" in line for line in lines[:4])
    assert any("columns " in line and "█" in line for line in lines[:4])
