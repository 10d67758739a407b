"""The two use cases of the SubEval paper, and the Alternatives tab, by keys alone."""

import numpy as np
import pytest

from benchmarks import chance
from subtui.files.samples import USE_CASES
from subtui.workspace import saved
from tests.driver import Driver
from tests.tables import table_of
from tests.tui.piloting import opened


def use_case(name):
    return opened(name, cluster=[USE_CASES[name][0]], truth=USE_CASES[name][1])


def study_of(user):
    return user.shell.bench.studies.of(user.workspace, user.workspace.result)


async def test_glass_is_redundant():
    async with use_case("glass") as user:
        assert not user.workspace.stage.hierarchy
        await user.press("8 l l G space")
        assert "100% covered" in user.screen and user.workspace.selection.count > 60
        assert "[rows in over 40%]" in user.screen
        await user.press("F x 7 shift+tab enter")
        assert study_of(user).chosen.sum() > 80
        await user.press("enter r shift+tab")
        study = study_of(user)
        assert study.chosen.sum() == 4 and "SuperSpace" in user.screen
        assert "% of rows shared" in user.screen and " 100" in user.screen
        await user.press("n n n shift+tab")
        for _ in range(4):
            if "left out" not in user.screen:
                await user.press("n")
        assert "left out" in user.screen
        await user.press("6 p enter")
        pruned = study_of(user)
        assert len(pruned.clusters) < 12 and pruned.quality.overall["object_coverage"] == 1


async def test_vowel_is_splintered():
    async with use_case("vowel") as user:
        study = study_of(user)
        sizes = study.quality.by_cluster["size"]
        assert "splinters" in user.screen and np.median(sizes) < 30 < 200 < sizes.max()
        await user.press("8 G space")
        assert (
            len(study.visible) < 5
            and f"{len(study.visible)} of {len(sizes)} clusters" in user.screen
        )
        await user.press("9")
        assert "not compact: F4" in user.screen
        await user.press("i")
        assert user.workspace.selection.count == sizes.max()
        assert user.workspace.view.focus == study.clusters[study.focus].columns
        await user.press("r enter")
        assert user.app.shell.current == "dna"


def test_a_lasso_brushes_both_maps_and_can_be_reprojected():
    driver = Driver("glass", cluster=["clique:tau=0.2"], truth="type", tab="clusters")
    study = study_of(driver.press("o H H H K o J J J J o L L L L enter"))
    assert 1 < study.chosen.sum() < len(study.clusters)
    assert "reprojected" in driver.press("r").text and "◆" in driver.press("t").text
    assert "by topology" in driver.press("w 'topo enter").text


@pytest.mark.parametrize("theme", ["dark", "16"])
@pytest.mark.parametrize(("copies", "words"), [(0, "has no cluster"), (1, "1 cluster"), (3, "▶3◀")])
def test_no_cluster_one_cluster_and_identical_ones(copies, words, theme):
    driver = Driver("glass", theme=theme, results=[[(range(50), [1, 2])] * copies])
    assert words in driver.press("7").text
    assert "given" in driver.press("n space l enter r 8 space enter 6 p").text


def test_unclustered_rows_and_unused_columns_open_in_dna():
    driver = Driver("glass", results=[[(range(50), [1, 2])]], tab="coverage")
    assert "164 rows in none" in driver.press("l l enter").text
    assert "which no cluster has" in driver.press("escape l G enter").text


def test_a_sweep_is_plotted_and_two_results_are_matched():
    driver = Driver(tab="results").press("r 'kmeans enter '2/4/8 enter")
    assert "clusters by k" in driver.text and "kmeans k=8" in driver.text
    assert "split" in driver.press("g space j").text and "0 → " in driver.text


def test_alternatives_select_rows_and_become_marks():
    driver = Driver(tab="alternatives")
    second, first = driver.settle().workspace.stage.discovery.alternatives
    assert "NMI with truth_6d 1.00" in driver.text and "2 separate clusters" in driver.text
    assert "NMI with truth_3d 1.00" in driver.press("l").text
    assert (driver.press("enter j enter").workspace.selection.mask == (first.labels == 1)).all()
    cell = (first.labels == 0) & (second.labels == 1)
    assert (driver.press("tab l enter").workspace.selection.mask == cell).all()
    assert len(driver.press("A").workspace.marks) == 4
    assert len(driver.press("4 C 'hdb enter enter").scenery.colouring.names) == 4


def test_a_table_without_clusters_says_so():
    driver = Driver(table_of(np.random.default_rng(0).lognormal(size=(500, 6))))
    assert (
        "Nothing beats chance" in driver.text and "Nothing beats chance" in driver.press("5").text
    )


def test_a_failed_job_is_a_message(monkeypatch):
    monkeypatch.setattr("subtui.algorithms.doc.Doc.run", None)
    driver = Driver(cluster=["doc"], tab="results")
    driver.session.wait(driver.paint)
    driver.session.failures.clear()
    assert (
        "failed: TypeError" in driver.text
        and "1 result" in driver.press("r 'procl enter enter").text
    )


def test_segments_are_called_a_cut_and_can_become_marks():
    table = table_of(np.random.default_rng(0).normal(size=(300, 3)))
    driver = Driver(table, tab="alternatives", clusters=3)
    assert "only a cut of one cloud" in driver.text and "3 segments" in driver.text
    assert len(driver.press("A").workspace.marks) == 3


def test_a_table_of_text_opens_on_its_alternatives(tmp_path):
    driver = Driver(chance.answers(np.random.default_rng(0))[0])
    assert "1 of 1: 3 " in driver.text and '== "' in driver.text
    assert "needs numbers" in driver.press("1").text and driver.shell.current == "alternatives"
    saved.save(driver.press("A").workspace, tmp_path / "text.subtui")
    assert len(Driver(tmp_path / "text.subtui").workspace.marks) == 3
