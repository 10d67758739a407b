"""The two use cases of the SubEval paper, by keys alone."""

import numpy as np
import pytest

from subtui.files.samples import USE_CASES
from tests.driver import Driver


def use_case(name):
    return Driver(name, cluster=[USE_CASES[name][0]], truth=USE_CASES[name][1])


def study_of(user):
    return user.desk.bench.studies.of(user.workspace, user.workspace.result)


def test_glass_is_redundant():
    user = use_case("glass")
    assert not user.workspace.stage.hierarchy
    user.press("coverage l l G space")
    assert "100% covered" in user.text and user.workspace.selection.count > 60
    assert "[rows in over 40%]" in user.text
    user.press("F 0 clusters shift+tab enter")
    assert study_of(user).chosen.sum() > 80
    user.press("enter . shift+tab")
    study = study_of(user)
    assert study.chosen.sum() == 4 and "SuperSpace" in user.text
    assert "rows in another" in user.text and "100%" in user.text
    user.press("n n n shift+tab")
    for _ in range(4):
        if "left out" not in user.text:
            user.press("n")
    assert "left out" in user.text
    user.press("results % enter")
    pruned = study_of(user)
    assert len(pruned.clusters) < 12 and pruned.quality.overall["object_coverage"] == 1


def test_vowel_is_splintered():
    user = use_case("vowel")
    study = study_of(user)
    sizes = study.quality.by_cluster["size"]
    assert "splinters" in user.text and np.median(sizes) < 30 < 200 < sizes.max()
    user.press("coverage G space")
    assert len(study.visible) < 5 and f"{len(study.visible)} of {len(sizes)} clusters" in user.text
    user.press("dna")
    assert "not compact: F4" in user.text
    user.press("i")
    assert user.workspace.selection.count == sizes.max()
    assert user.workspace.view.focus == study.clusters[study.focus].columns
    user.press(": 'residents enter enter")
    assert user.desk.current == "dna"


def test_a_lasso_brushes_both_maps_and_can_be_reprojected():
    driver = Driver("glass", cluster=["clique:tau=0.2"], truth="type", tab="clusters")
    study = study_of(driver.press("( H H H K ( J J J J ( L L L L enter"))
    assert 1 < study.chosen.sum() < len(study.clusters)
    assert "reprojected" in driver.press('"').text and "◆" in driver.press("T").text
    assert "by topology" in driver.press(": 'distance enter 'topo enter").text


@pytest.mark.parametrize("theme", ["dark", "16"])
@pytest.mark.parametrize(("copies", "words"), [(0, "has no cluster"), (1, "1 cluster"), (3, "▶3◀")])
def test_no_cluster_one_cluster_and_identical_ones(copies, words, theme):
    driver = Driver("glass", theme=theme, result=[[(range(50), [1, 2])] * copies])
    assert words in driver.press("clusters").text
    assert "given" in driver.press("n space l enter . coverage space enter results %").text


def test_unclustered_rows_and_unused_columns_open_in_dna():
    driver = Driver("glass", result=[[(range(50), [1, 2])]], tab="coverage")
    assert "164 rows in none" in driver.press("l l enter").text
    assert "which no cluster has" in driver.press("escape l G enter").text


def test_a_sweep_is_plotted_and_two_results_are_matched():
    driver = Driver(tab="results").press("a 'kmeans enter '2/4/8 enter")
    assert "clusters by k" in driver.text and "kmeans k=8" in driver.text
    assert "split" in driver.press("g space j").text and "0 → " in driver.text


def test_a_failed_job_is_a_message(monkeypatch):
    monkeypatch.setattr("subtui.algorithms.doc.Doc.run", None)
    driver = Driver(tab="results")
    with pytest.raises(TypeError):
        driver.press("a 'doc enter enter")
    driver.desk.session.failures.clear()
    assert "failed: TypeError" in driver.settle().text
    assert "1 result" in driver.press("a 'procl enter enter").text
