"""Keys, the mouse, dialogs and the palette."""

import numpy as np
import pytest
from textual import events

from subtui.tui.bindings import method_of
from subtui.tui.keymap import EVERYWHERE, KEYMAP, VIEWS, keys_for
from tests.driver import Driver


def test_a_key_has_one_action_in_the_whole_program():
    alike = {"next_here": "next_blob", "previous_here": "previous_blob", "tree": "layout"}
    alike |= {"overlay": "truth", "reproject": "only_selected"}
    meanings = {}
    for action, keys, *_ in (key for section in KEYMAP.values() for key in section):
        for key in keys:
            assert meanings.setdefault(key, alike.get(action, action)) == alike.get(action, action)


def test_every_action_has_its_method_and_every_footer_fits():
    driver = Driver(cluster=["kmeans:k=3"], budget=40)
    for name in VIEWS:
        driver.press(name)
        for action in keys_for(KEYMAP, name):
            method = f"action_{method_of(action)}"
            is_shared = any(key.action == action for part in EVERYWHERE for key in KEYMAP[part])
            assert hasattr(driver.view, method) or (is_shared and hasattr(driver.desk, method))
        assert driver.text.endswith("? help")


def test_the_settings_give_actions_other_keys():
    driver = Driver(keys={"rename": "f2", "toggle": "r"})
    assert "f2 rename" in driver.text and not driver.press("space").workspace.selection.count
    assert driver.press("r").workspace.selection.count
    assert "rename 0" in driver.press("f2").text


def test_a_burst_of_keys_has_its_effects_in_order():
    driver = Driver(tab="data")
    driver.do(driver.pilot.press, *"/d1>50", "enter", *":invert", "enter", *"msmall", "enter")
    marked, values = driver.workspace.marks.clusters[0], driver.workspace.table.columns[0].values
    assert marked.name == "small" and (marked.rows == np.flatnonzero(values <= 50)).all()


def test_a_modifier_is_not_typing_and_alt_q_is_not_q():
    driver = Driver(tab="data")
    alt_q, shift = events.Key("alt+q", "q"), events.Key("left_shift", None)
    assert not driver.do(driver.app.post_message, alt_q).has_ended
    driver.press("f 'ab")
    for key in events.Key("alt+q", "q"), shift:
        driver.do(driver.app.post_message, key)
    assert driver.app.focused.value == "ab"


def test_a_huge_paste_is_refused_at_once():
    driver = Driver(tab="data").press("=")
    driver.do(driver.app.post_message, events.Paste("d1+" * 70_000))
    assert "past the limit" in driver.message and not driver.app.focused.value


def test_a_wrong_answer_stays_to_be_mended():
    driver = Driver(tab="data").press("/ 'd1>>5 enter")
    assert driver.message and driver.app.focused.value == "d1>>5"
    assert driver.press("left left delete enter").workspace.selection.count
    assert driver.app.screen is driver.desk


def test_the_palette_says_when_nothing_matches():
    driver = Driver(tab="data").press(": 'zzzz")
    assert "No matches" in driver.do(driver.pilot.pause, 0.8).text


def test_tabs_hints_lists_and_dialogs_are_clicked():
    driver = Driver(budget=40)
    assert driver.click("4 Subspaces").desk.current == "groups"
    assert driver.click("Ranking").desk.current == "ranking"
    driver.click("1 Alternatives").click("truth_3d")
    assert driver.workspace.result.name == "truth_3d"
    assert "merge " in driver.click("& merge").text
    assert driver.click("esc cancel").app.screen is driver.desk
    driver.click("3 Inspect").click("x across").click("d11 ")
    assert driver.workspace.subspace[0] == 10
    driver.click("6 Data")
    driver.do(driver.pilot.click, driver.view.rows, offset=(12, 1))
    assert "▼d1" in driver.text and driver.view._row() == np.argmax(driver.workspace.table.cells(0))


@pytest.mark.parametrize("pane", ["columns", "rows"])
def test_the_wheel_scrolls_the_pane_that_it_points_at(pane):
    driver = Driver(tab="data")
    x, y = map(int, getattr(driver.view, pane).region.center)
    turn = events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False)
    driver.do(driver.app.post_message, turn)
    moved = {name for name in ("columns", "rows") if getattr(driver.view, name).scroll_y}
    assert moved == {pane}


def test_a_click_names_a_row_a_drag_selects_and_a_resize_keeps_both():
    driver = Driver(x="d1", y="d2")
    x, y = driver.place_of("⣿")
    assert "\n row " in driver.do(driver.pilot.click, offset=(x, y)).text
    driver.do(driver.pilot.mouse_down, offset=(8, 2)).do(driver.pilot.hover, offset=(40, 17))
    selected = driver.do(driver.pilot.mouse_up, offset=(40, 17)).workspace.selection.count
    assert 100 < selected < 650
    for size in (20, 5), (160, 48):
        driver.do(driver.pilot.resize_terminal, *size)
    assert f"{selected} rows selected" in driver.text
