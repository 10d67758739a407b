"""An analyst's ordinary jobs at 80×24, each within its number of keys."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.driver import Driver


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words_of(driver):
    return " ".join(driver.text.split())


def test_mice_open_on_their_two_groups_and_export_what_marks_them(shared):
    driver = Driver(shared / "data/mice_protein.csv")
    assert "2 separate groups by SOD1_N" in words_of(driver)
    assert "They match Behavior." in words_of(driver)
    assert "SOD1_N > 0.42" in driver.text and "SOD1_N < 0.42" in driver.text

    driver.press("2 e enter enter e down enter enter")
    assert driver.presses == 8
    assert "SOD1_N" in set(pd.read_csv("mice_protein-markers.csv")["column"][:3])
    assert "SOD1_N" in Path("mice_protein-heatmap.svg").read_text()


def test_dermatology_is_corrected_and_its_labels_exported(shared):
    driver = Driver(shared / "data/labelled/dermatology.csv.gz", label="truth")
    before = driver.workspace.result.labels
    merged = driver.press("& enter").workspace.result.labels
    assert merged.max() == before.max() - 1 and len(set(merged[before <= 1])) == 1
    assert len(driver.press("s").workspace.result) > merged.max() + 1

    driver.press("r 'psoriasis enter e enter enter")
    assert driver.presses == 9
    names = pd.read_csv("dermatology-labelled.csv")["alternative_1_name"]
    assert ((names == "psoriasis") == (driver.workspace.result.labels == 0)).all()


def test_credit_approval_is_cut_into_four_described_segments(shared):
    driver = Driver(shared / "data/labelled/credit_approval.csv.gz").press("# 4 enter")
    assert driver.presses == 3
    clustering = driver.scenery.named(driver.workspace.result)
    told = driver.scenery.explanation(driver.workspace.result).clusters
    assert len(clustering) == 4 and "4 groups asked (backspace lifts)" in driver.text
    for title, cluster in zip(clustering.titles, told, strict=True):
        assert title[:20] in driver.text
        assert cluster.rule.spelled(driver.workspace.table)[:20] in driver.text


def test_openngc_plots_a_colour_index_by_redshift(shared):
    driver = Driver(shared / "data/openngc.csv")
    driver.press("= 'colour␣=␣B-Mag␣-␣V-Mag enter y 'V-Mag enter c 'redshift enter")
    assert driver.presses == 9
    assert "→ colour  ↑ V-Mag" in driver.text and "Redshift: -0.0" in driver.text
    assert "4,058 of 13,969 rows; 9,910 with an empty cell" in driver.text


def test_openngc_names_its_oddest_row_and_draws_no_row_at_a_false_value(shared):
    driver = Driver(shared / "data/openngc.csv", tab="data").press("O")
    line = next(line for line in driver.text.splitlines() if "›" in line)
    assert driver.presses == 1 and "NGC" in line and "is usual" in line

    driver.press("x 'K-Mag enter y 'J-Mag enter X X f 'NGC0224 enter")
    assert "NGC0224  K-Mag 0.98" in driver.text
    projection = driver.view._required()
    place = projection.place(driver.workspace.selection.rows)[0]
    assert projection.axes[0].values_at(place) == pytest.approx(np.array([0.98]), abs=0.01)


def test_glass_shows_which_of_three_algorithms_is_best_and_why():
    driver = Driver("glass")
    driver.press("5 a 'proclus enter enter a 'clique enter enter a 'doc enter enter T enter")
    assert driver.presses == 15
    assert " best by " in driver.text and "chance" in driver.text and " ms" in driver.text
    assert "+ Best by" in driver.text
    assert "e4sc: " in driver.press("l l").text
