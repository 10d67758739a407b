import numpy as np
import pytest

from subtui.tui.canvas import Canvas, fit, width_of
from subtui.tui.display import as_text
from subtui.tui.keymap import EVERYWHERE, KEYMAP, TABS, keys_for
from subtui.tui.theme import THEMES
from subtui.tui.widgets.plotext_glyphs import scatter_glyphs
from subtui.views.dots import braille
from tests.driver import Driver
from tests.tables import table_of


@pytest.fixture
def driver():
    return Driver().settle()


def test_every_key_has_an_action_and_no_two_collide(driver):
    for name in TABS:
        driver.shell.open(name)
        assert all(driver.shell._action(key.action) for key in KEYMAP[name])
        pressed = [key for each in keys_for(KEYMAP, name).values() for key in each.keys]
        assert len(pressed) == len(set(pressed))
    driver.shell.open("inspect")
    assert all(driver.shell._action(key.action) for name in EVERYWHERE for key in KEYMAP[name])


def test_plotext_lights_exactly_the_dots_asked_for():
    lit = np.random.default_rng(0).random((12, 22)) < 0.3
    glyphs = scatter_glyphs(lit)
    assert (np.where(glyphs == 32, 0, glyphs - 0x2800) == braille(lit)).all()


def test_levels_members_and_expansion(driver):
    before = driver.workspace.stage.representatives
    assert driver.press("]").workspace.stage.representatives[:-1] == before
    assert "2 groups" in driver.press("[ " * (len(before) - 1) + "t").text
    driver.press("t space G space")
    assert driver.shell.tab.gallery.count == len(driver.workspace.stage.hierarchy.found)
    driver.press("escape s 'tanimoto enter")
    assert driver.workspace.stage.hierarchy.measure.name == "tanimoto"


def test_selections_add_subtract_invert_and_undo(driver):
    def selected(keys):
        return driver.press(keys).workspace.selection.count

    a, both = selected("v 'a enter"), selected("a v 'b enter")
    assert 0 < a < both
    assert selected("a / 'truth_3d=a enter") == both - a
    assert selected("~") == 750 - both + a
    assert selected("u u") == both
    assert selected("U m 'one enter u") == both - a and not len(driver.workspace.marks)


def test_a_lasso_and_a_brush_select_what_they_enclose(driver):
    workspace = driver.press(
        "4" + " H J" * 5 + " o" + " L" * 9 + " o" + " K" * 9 + " enter"
    ).workspace
    rows, (x, y) = driver.scenery.projection(workspace.subspace).everything
    assert np.mean(workspace.selection.mask[rows] == (y < x)) > 0.99
    workspace = driver.press("tab space K K K space").workspace
    values = workspace.table.columns[workspace.subspace[0]].values
    assert values[workspace.selection.mask].min() > values[~workspace.selection.mask].max()


def test_one_found_row_shows_in_every_thumbnail():
    driver = Driver("foods", (160, 48), budget=300).press("f 'butter,␣salted enter enter")
    assert np.flatnonzero(driver.workspace.selection.mask).tolist() == [0]
    canvas = driver.paint()
    bright = (
        (canvas.pens >> 8 & 255 > 150)
        & (canvas.pens >> 16 & 255 > 150)
        & (canvas.pens & 255 < 100)
        & (canvas.chars > 0x2800)
    )
    assert bright.sum() == len(driver.workspace.stage.groups)


def test_drilling_down_and_stepping_back_keeps_the_marks(driver):
    above = driver.workspace.stage
    driver.press("v 'x enter m enter v 'class enter d")
    marked = driver.workspace.marks.clusters[0].rows
    assert driver.workspace.table.rows.tolist() == marked.tolist()
    assert all(set(s) <= {0, 1, 2} for s in driver.workspace.stage.representatives)
    assert driver.press("backspace").workspace.stage is above


def test_a_built_subspace_is_scored_and_can_be_pinned(driver):
    driver.press("4 w ctrl+x 'd10 space 'd11 space enter")
    assert driver.workspace.subspace == (9, 10)
    assert abs(driver.scenery.score((9, 10))) < 0.06
    assert driver.press("*").workspace.stage.group_of((9, 10)) is not None
    assert "stress" in driver.press("& enter p 'pca enter s").text


def test_a_changed_role_or_preparation_searches_again(driver):
    driver.press("0 r 'ignored enter j p 'rank enter")
    assert "ranked" in driver.text
    driver.press("1")
    assert all(0 not in s for s in driver.workspace.stage.hierarchy.found.subspaces)


def test_more_budget_says_whether_the_groups_changed():
    driver = Driver(budget=40).press("2 B")
    assert driver.workspace.stage.found.evaluated > 40
    assert "scored:" in driver.text


def test_escape_stops_a_search_and_says_how_to_go_on():
    driver = Driver("foods")
    driver.paint()
    driver.shell.press("escape")
    assert "B runs it again" in driver.text


def test_ascii_and_mono_lose_no_meaning():
    from dataclasses import replace

    driver = Driver(theme="mono", label="truth_3d")
    assert "aaa" in driver.text
    driver.shell.theme = replace(driver.shell.theme, ascii=True)
    for key in TABS.values():
        assert driver.press(key).text.isascii()


def test_wide_names_stay_aligned_and_text_stays_text():
    assert {width_of(fit("身長と体重", width)) - width for width in range(14)} == {0}
    canvas = Canvas.blank(12, 1, THEMES["dark"])
    canvas.text(0, 0, "身長[b]\x1b")
    canvas.text(1, 0, "x")
    assert as_text(canvas) == " x長[b]\ufffd"


def test_hundreds_of_columns_do_not_overflow():
    rng = np.random.default_rng(0)
    values = rng.random((300, 400))
    values[:, [350, 390]] += 3 * rng.integers(2, size=(300, 1))
    lines = Driver(table_of(values)).text.splitlines()
    assert any("c350 · c390" in line for line in lines[:3])
    assert any(line.count("█") >= 3 for line in lines[:4])
