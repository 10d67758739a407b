"""A search follows from a table's content, and says what it sampled."""

import numpy as np
import pandas as pd
import pytest

import subtui
from benchmarks.measuring import SHARED
from benchmarks.tables import planted
from subtui import kernels
from subtui.files.samples import SAMPLES
from subtui.geometry.prepare import FITTED_ROWS, Prepared
from subtui.parallel import Pool
from subtui.subspaces.scores.base import Sample
from subtui.workspace.searcher import Searcher
from tests.tables import table_of


def generated(rows, kind="plain"):
    values, (labels, _) = planted(rows, 11, kind)
    frame = pd.DataFrame(values).add_prefix("c")
    return frame.assign(kind=np.array(list("abc"))[labels])


def with_copies():
    """Rows that are equal but for their class and their unit, and a repeated column."""
    rng = np.random.default_rng(0)
    frame = generated(300, "ties").sample(2000, replace=True, random_state=0)
    frame = frame.assign(again=frame.c1, unit=[f"u{i}" for i in rng.integers(700, size=2000)])
    return frame.assign(kind=np.where(rng.random(2000) < 0.2, "a", frame.kind))


def penguins():
    if not (path := SHARED / "data/penguins-raw.csv").exists():
        pytest.skip("needs outside data")
    return pd.read_csv(path)


CASES = {
    "penguins": (penguins, {}),
    "glass": (lambda: pd.read_csv(SAMPLES["glass"]), {}),
    "holes": (lambda: generated(5000, "holes"), {}),
    "more than are fitted": (lambda: generated(FITTED_ROWS + 500, "ties"), {}),
    "filtered": (lambda: generated(600), {"where": "c0 > 0.3"}),
    "copies": (with_copies, {}),
    "replicates": (with_copies, {"replicates": "unit"}),
    "label": (with_copies, {"score": "label:column=kind"}),
    "surfing": (lambda: generated(400, "ties"), {"score": "surfing"}),
    "hics": (lambda: generated(400, "ties"), {"score": "hics"}),
    "enclus": (lambda: generated(400, "ties"), {"score": "enclus"}),
    "rand": (lambda: generated(300), {"similarity": "rand", "budget": 30}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_order_of_rows_and_columns_changes_nothing(case):
    make, options = CASES[case]
    frame, lists = make(), []
    for seed in range(3):
        shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
        result = subtui.search(shuffled.reset_index(drop=True), **{"budget": 150} | options)
        listed = result.to_dict()["subspaces"]
        lists.append([each | {"columns": set(each["columns"])} for each in listed])
    assert len(lists[0]) > 1
    assert lists[0] == lists[1] == lists[2]


def test_any_subspace_gets_the_score_that_it_is_listed_with():
    result = subtui.search(generated(400).iloc[:, ::-1], budget=100)
    searcher, found = Searcher(result.workspace.stage.search_task, Pool(1)), result.hierarchy.found
    assert list(map(searcher.score, found.subspaces)) == pytest.approx(found.scores)


def test_copies_of_a_row_are_sampled_in_proportion():
    values = np.repeat([[0, 0], [0, 1], [1, 1]], [6000, 3000, 1000], axis=0)
    drawn, other = (Sample.draw(Prepared(table_of(values), seed=s), 1000).rows for s in (0, 1))
    assert np.bincount(values[drawn].sum(axis=1)) == pytest.approx([600, 300, 100], abs=45)
    assert set(drawn) != set(other)


def test_a_search_says_that_it_scored_a_sample():
    some, whole = (subtui.search(generated(2000), budget=50, sample=n) for n in (None, "all"))
    assert "a sample: 1,500 of the 2,000 rows; --sample takes more" in repr(some)
    assert some.to_dict()["sample"] == {"scored": 1500, "of": 2000}
    assert "sample" not in repr(whole)
    assert whole.to_dict()["sample"] == {"scored": 2000, "of": 2000}


def test_only_equal_rows_have_equal_hashes():
    cells = [0.0, -0.0, 1.0, 2.0, np.nan, -np.nan, np.inf]
    values, hashes = np.random.default_rng(0).choice(cells, (3, 400)), np.zeros(400, np.uint64)
    for salt, column in enumerate(values):
        kernels.hashes.add_column(column, salt, hashes)
    plain = np.nan_to_num(values.T, nan=-1)
    assert ((hashes[:, None] == hashes) == (plain[:, None] == plain).all(axis=2)).all()
