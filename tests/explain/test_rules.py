import numpy as np
import pandas as pd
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


NAMES = ["class", "body mass", "µg/l", "it's", "a`b", "2x", "in", "größe", "index", "x#1", "None"]


@pytest.mark.parametrize("name", NAMES)
def test_a_rule_gives_its_figures_in_pandas_and_in_a_filter(name):
    rng = np.random.default_rng(len(name))
    groups = rng.integers(3, size=400)
    frame = pd.DataFrame({name: (groups + rng.normal(0, 0.1, 400)) * 10.0 ** rng.integers(-9, 22)})
    frame["b"] = np.where(rng.random(400) < 0.3, np.nan, groups + rng.normal(0, 0.3, 400))
    for words in ["Aa", "aa", "AA"], ['say "x"', "it's", "a\\n & `b` @c"]:
        for table in frame, pd.DataFrame(dict.fromkeys([name, *"bcd"], np.array(words)[groups])):
            result = subtui.discover(table, clusters=3)
            for answer, clustering in zip(
                answers_of(result), result.discovery.answers, strict=True
            ):
                for each in filter(lambda each: each["rule"], answer["clusters"]):
                    rows = table.query(each["rule"]).index
                    assert rows.tolist() == rows_where(result.table, each["rule"]).tolist()
                    hits = np.count_nonzero(clustering.labels[rows] == each["label"])
                    assert each["precision"] == pytest.approx(hits / max(len(rows), 1))
                    assert each["recall"] == pytest.approx(hits / each["size"])


def answers_of(result):
    document = result.to_dict()
    return document["alternatives"] or [document["segments"]]


def test_precision_counts_the_rows_that_were_not_assessed():
    result = subtui.discover(sample("foods", label="group"))
    found = result.to_dict()["alternatives"][0]
    assert found["not_assessed"]
    for each in found["clusters"]:
        fitting = result.labels[rows_where(result.table, each["rule"]), 0] == each["label"]
        assert each["precision"] == pytest.approx(fitting.mean())
