import numpy as np
import pytest

import subtui
from subtui.files.samples import SAMPLES


@pytest.mark.parametrize("name", ["clique", "subclu", "inscy"])
def test_chosen_thresholds_do_not_explode_on_skewed_columns(name):
    values = np.random.default_rng(0).lognormal(0, 2, (600, 24))
    clusters = subtui.cluster(values, name).clusterings[0].clusters
    assert len(clusters) < 2000
    assert any(len(each.columns) > 1 and len(each.rows) < 300 for each in clusters)


def test_proclus_does_not_take_empty_columns_for_tight_ones():
    values = np.loadtxt(SAMPLES["synthetic"], delimiter=",", skiprows=1, usecols=range(12))
    values[np.random.default_rng(0).random(750) < 0.95, 9:] = np.nan
    clusters = subtui.cluster(values, "proclus").clusterings[0].clusters
    assert all(max(each.columns) < 9 for each in clusters)
