import gc
import subprocess
import sys
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import subtui
from subtui.api import estimators
from subtui.files.samples import SAMPLES

FRAME = pd.read_csv(SAMPLES["synthetic"])


def test_results_have_a_frame_a_repr_and_a_plot():
    clustered = subtui.cluster(FRAME, "proclus:k=2/4")
    for result, rows, word in (
        (subtui.search(FRAME, groups=2, budget=12 + 10), None, "representative"),
        (subtui.discover(FRAME), 750, "truth_3d"),
        (clustered, 6, "proclus:k=4"),
        (subtui.evaluate(FRAME, clustered, truth=FRAME["truth_3d"]), 2, "e4sc"),
    ):
        assert rows in (None, len(result.to_frame())) and word in repr(result)
        assert result.plot().axes and result.plot()._repr_png_()


def test_a_clustering_from_elsewhere_in_any_form():
    labels = (FRAME["truth_6d"] == "x").astype(int)
    pairs = [(np.flatnonzero(labels == each), range(12)) for each in (0, 1)]
    named = [{"rows": labels == each, "columns": FRAME.columns[:12]} for each in (0, 1)]
    forms = labels, labels.tolist(), FRAME["truth_6d"], "truth_6d", pairs, named
    assert subtui.evaluate(FRAME, *forms, truth="truth_6d").to_frame()["ce"].tolist() == [1] * 6
    with pytest.raises(subtui.InputError, match="750 rows"):
        subtui.evaluate(FRAME, labels[1:])
    with pytest.raises(subtui.InputError, match="did you mean 'budget'"):
        subtui.search(FRAME, bugdet=3)


def test_the_import_is_light_and_only_explore_needs_textual():
    code = """
import sys, subtui
assert "numpy" not in sys.modules
found = subtui.cluster(sys.argv[1], "kmeans:k=2")
subtui.evaluate(sys.argv[1], found), subtui.discover, subtui.search, subtui.report, subtui.explore
assert "textual" not in sys.modules
"""
    assert (
        subprocess.run([sys.executable, "-c", code, SAMPLES["glass"]], check=False).returncode == 0
    )


def test_the_discovery_estimator_predicts_what_it_found():
    values = FRAME.iloc[:, :12]
    model = subtui.Discovery().fit(values)
    assert sorted(model.subspaces_) == [(0, 1, 2), (3, 4, 5, 6, 7, 8)]
    assert (model.predict(values[:99]) == model.labels_[:99]).all()


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [getattr(subtui, name)() for name in estimators.__all__],
    expected_failed_checks=estimators.expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "call",
    [["discover"], ["search"], ["outliers"], ["cluster", "proclus"], ["profile", "truth_3d"]],
)
def test_a_table_is_freed_with_its_result(call):
    result = getattr(subtui, call[0])(SAMPLES["synthetic"], *call[1:])
    assert str(result) and result.to_dict()
    table = weakref.ref(result.table)
    del result
    gc.collect()
    assert table() is None
