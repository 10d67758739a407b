"""The scenarios of Tatu et al., by keyboard, at 80×24."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from tests.driver import Driver


def truth(table, name):
    return table.columns[table.find(name)].values


def test_synthetic_clusters_of_one_view_are_mixed_in_another():
    user = Driver(tab="groups")
    assert set(user.workspace.stage.representatives[0]) <= {0, 1, 2}
    user.press("i n space m enter" + " n space m enter" * 3)
    marks = user.workspace.marks.labels
    marked = marks >= 0
    assert marked.mean() > 0.95
    assert (
        adjusted_rand_score(truth(user.workspace.table, "truth_3d")[marked], marks[marked]) > 0.95
    )

    user.press("groups l i n space")
    assert set(user.workspace.subspace) <= set(range(3, 9))
    assert "truth_6d" in user.text
    shares = (
        np.bincount(marks[user.workspace.selection.mask & marked]) / user.workspace.selection.count
    )
    assert len(shares) == 4
    assert shares.min() > 0.15

    user.press("0 ranking o 'marks enter i")
    assert set(user.workspace.subspace) <= {0, 1, 2}


def test_foods_carbohydrate_and_fibre():
    user = Driver("foods", tab="groups")
    assert "in 12 groups" in user.text
    user.press("ranking w 'carbohydrate,fibre enter o 'columns enter i")
    assert user.workspace.table.names(user.workspace.subspace) == ["carbohydrate", "fibre"]

    user.press("n space")
    assert "Beef Products" in user.text
    assert "▼ carbohydrate" in user.text
    user.press("m 'meat enter K K K K L L L L b L L L L K K K K b")
    assert "▲ fibre" in user.text
    assert "Breakfast Cere" in user.text
    user.press("m 'grain enter")
    assert user.workspace.marks.names == ["meat", "grain"]

    group = user.workspace.stage.group_of(user.workspace.subspace)
    user.press("groups g" + " l" * group + " enter l")
    assert user.workspace.stage.group_of(user.workspace.subspace) == group
    assert "meat" in user.text
    user.press("map enter")
    assert "same neighbours" in user.text
    assert "grain" in user.text
