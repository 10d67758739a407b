"""The first screen, and the profile behind it."""

import numpy as np

from benchmarks import chance
from subtui.workspace import saved
from tests.driver import Driver
from tests.tables import table_of


def test_every_grouping_is_listed_and_can_be_selected_from():
    driver = Driver(cluster=["kmeans:k=3"], tab="alternatives")
    for name in "found", "1: 2 groups", "2: 4 groups", "columns", "truth_3d", "yours", "kmeans:k=3":
        assert name in driver.text
    first, second = driver.workspace.stage.discovery.alternatives
    assert "match truth_3d" in " ".join(driver.click("2: 4 groups").text.split())
    selected = driver.press("enter j space").workspace.selection.mask
    assert (selected == (second.labels == 1)).all()
    driver.press("2 ^ 'alternative_1 enter g l enter")
    assert (driver.workspace.selection.mask == (second.labels == 0) & (first.labels == 1)).all()


def test_fewer_and_more_groups_and_back():
    driver = Driver().press("l")
    assert len(driver.press("]").workspace.result) > 4
    assert len(driver.press("# 3 enter").workspace.result) == 3
    assert len(driver.press("[").workspace.result) == 2
    assert "two groups" in driver.press("[").message
    assert driver.press("backspace").workspace.settings.clusters is None


def test_what_narrows_the_analysis_is_named_with_the_key_that_lifts_it():
    driver = Driver(size=(160, 48), unlike="truth_6d", where="d12 > 20").press("space d")
    for lifted in "drill", "unlike truth_6d", "where d12 > 20":
        status = driver.press("escape").text.splitlines()[-2]
        assert lifted in status and "(backspace lifts)" in status
        assert lifted not in driver.press("backspace escape").text.splitlines()[-2]
    assert len(driver.workspace.table.rows) == 750


def test_a_cloud_is_only_cut_when_asked():
    driver = Driver(table_of(np.random.default_rng(0).normal(size=(300, 3))))
    assert "Nothing beats chance" in driver.text and "Nothing beats" in driver.press("4").text
    assert "3 segments only cut one cloud" in driver.press("# 3 enter").text
    assert "into how many parts?" in driver.press("s").text
    assert len(driver.press("enter").workspace.result) == 4
    assert len(driver.press(": 'adopt enter").workspace.marks) == 4


def test_selected_rows_move_to_a_new_cluster_and_undo_brings_them_back():
    driver = Driver().press("/ 'd12>90 enter @ 'far enter")
    moved, values = driver.workspace.result.clusters[-1], driver.workspace.table.cells(11)
    assert moved.name == "far" and (moved.rows == np.flatnonzero(values > 90)).all()
    assert len(driver.press("u").workspace.result) == 2


def test_markers_are_sorted_compared_and_plotted():
    driver = Driver().press("l 2")
    assert "each cluster against the rest" in driver.text
    assert "against 1 " in driver.press("A enter").text
    assert "within each truth_6d" in driver.press("escape | 'truth_6d enter").text
    assert "›d1 " in driver.press("escape o 'name enter").text
    assert "→ d10" in driver.press("j enter").text and driver.desk.current == "inspect"


def test_a_table_of_text_has_groups_and_keeps_its_marks(tmp_path):
    driver = Driver(chance.answers(np.random.default_rng(0))[0])
    assert "1: 3 groups" in driver.text and '== "' in driver.text
    assert "needs numbers" in driver.press("4").text and driver.desk.current == "alternatives"
    saved.save(driver.press(": 'adopt enter h").workspace, tmp_path / "text.subtui")
    assert len(Driver(tmp_path / "text.subtui").workspace.marks) == 3


def test_another_level_keeps_what_was_corrected_by_hand():
    driver = Driver("foods", label="group").press("[")
    assert not driver.press("]").workspace.results
    workspace = driver.press("r 'mine enter [").workspace
    assert workspace.results[0].names[0] == "mine" and len(workspace.result) == 4


def test_escape_leads_back_from_a_plot_and_z_gives_a_list_the_room():
    driver = Driver(tab="data").press("O enter")
    assert driver.desk.current == "inspect" and driver.press("escape").desk.current == "data"
    assert driver.press("1 z").view.clusters.size.height > 12
