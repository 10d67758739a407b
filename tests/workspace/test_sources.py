"""Each source of a clustering goes the same way: colour, evaluate, export, save and reopen."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from subtui.files.samples import SAMPLES
from subtui.model import provenance
from subtui.model.agreement import adjusted_rand
from subtui.workspace import saved
from tests.driver import Driver

MARK_ALL = " ".join(f"/ 'truth_3d={name} enter m '{name} enter" for name in "abcd")
SOURCES = {
    "alternative_2": (provenance.Discovered, "1"),
    "truth_3d": (provenance.FromColumn, ""),
    "marks": (provenance.Marked, MARK_ALL),
    "kmeans:k=4 in d1 · d2 · d3": (
        provenance.Run,
        "3 w ctrl+x 'd1 space 'd2 space 'd3 space enter : 'cluster enter 'kmeans enter '4 enter",
    ),
    "theirs.csv": (provenance.Imported, "results I 'theirs.csv enter"),
    "true.csv": (provenance.Imported, "results T 'true.csv enter"),
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_goes_the_same_way(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(SAMPLES["synthetic"])
    frame.to_csv("t.csv", index=False)
    for path in "theirs.csv", "true.csv":
        frame["truth_3d"].rename("group").to_csv(path, index=False)
    kind, keys = SOURCES[name]
    is_inside = (frame["d12"] > 30).to_numpy()
    classes = np.where(is_inside, frame["truth_3d"].factorize()[0], -1)
    driver = Driver(Path("t.csv"), tab="data", label="truth_3d", where="d12 > 30").press(keys)

    def clustering_in(workspace):
        return next(each for each in workspace.candidates.values() if each.name == name)

    clustering = clustering_in(driver.workspace)
    assert isinstance(clustering.provenance, kind)

    driver.press(f"data c '{name.split()[0]} enter")
    assert (driver.scenery.colouring.labels == clustering.labels).all()
    assert adjusted_rand(clustering.labels, classes) > 0.99

    driver.do(driver.desk.bench.look, result=driver.workspace.key_of(clustering))
    assert "4 clusters" in driver.press("clusters").text
    assert driver.desk.bench.studies.evaluation(driver.workspace, clustering).external["ari"] > 0.99

    driver.press("e 'result enter 'out.csv enter")
    exported = pd.read_csv("out.csv")
    exported = exported.get(f"{name}_name", exported[name])
    assert exported.notna().tolist() == is_inside.tolist()
    names = driver.scenery.named(clustering).names
    assert exported.dropna().astype(str).str.removesuffix(".0").tolist() == [
        names[label] for label in clustering.labels[is_inside]
    ]

    driver.press("W enter")
    again = saved.load(Path("t.subtui"))
    reopened = clustering_in(again)
    assert again.result is reopened and again.view.colour == driver.workspace.view.colour
    assert (reopened.statuses == clustering.statuses).all() and reopened.names == clustering.names
    assert reopened.columns == clustering.columns and isinstance(reopened.provenance, kind)
