import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtui
from benchmarks import chance
from subtui.explain.rules import round_between
from subtui.model.where import rows_where
from tests.tables import sample


def quoted_answers():
    table = chance.answers(np.random.default_rng(0))[0]
    return table.replace({"red": 'a "red" one', "blue": "it's blue", "grey": "1, or 2"})


@pytest.mark.parametrize("table", [lambda: sample("glass"), quoted_answers])
def test_a_rule_is_a_filter_with_the_stated_precision_and_recall(table):
    result = subtui.discover(table())
    found = result.to_dict()["alternatives"][0]
    labels = np.array(found["labels"])
    for each in found["clusters"]:
        fitting = labels[rows_where(result.table, each["rule"])] == each["label"]
        assert each["precision"] == pytest.approx(fitting.mean())
        assert each["recall"] == pytest.approx(fitting.sum() / each["size"])
        assert each["recall"] > 0.6


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e6))
def test_a_threshold_lies_between_its_neighbours(low, gap):
    assert low < round_between(low, low + gap) < low + gap
