import numpy as np
import pytest

import subtui
from subtui.algorithms import algorithms_of
from subtui.algorithms.base import Data
from subtui.evaluation.external import measure
from subtui.files.results import read_results
from subtui.geometry.prepare import Prepared
from subtui.model.progress import finish
from tests.reference import FOLDER, as_set, cases, name_of, stored, table_for


def run(case, seed=0):
    return subtui.cluster(table_for(case["data"]), case["spec"], prepare="none", seed=seed)


def truth_for(case):
    return read_results(FOLDER / case["data"].replace(".arff", ".true"), table_for(case["data"]))[0]


@pytest.mark.parametrize("case", cases(lambda c: c["deterministic"]), ids=name_of)
def test_deterministic_cases_give_exactly_the_stored_clusters(case):
    assert as_set(run(case).to_dict()) == stored(case["result"])


@pytest.mark.parametrize("case", cases(lambda c: "agreement" in c), ids=name_of)
def test_inscy_has_the_candidates_and_the_walk_of_the_definition(case):
    found, table = as_set(run(case).to_dict()), table_for(case["data"])
    assert len(found) == case["agreement"]["walk"]
    assert len(found & stored(case["result"])) == case["agreement"]["walk_shared"]
    data = Data.of(Prepared(table, "none"), table.features)
    parts = (each.candidate for each in finish(algorithms_of([case["spec"]])[0].components(data)))
    candidates = {(tuple(table.names(c.columns)), tuple(c.rows.tolist())) for c in parts if c}
    assert candidates == stored(case["candidates"])


@pytest.fixture
def without_accuracy(monkeypatch):
    monkeypatch.setattr("subtui.evaluation.external._accuracy", lambda *_: None)


@pytest.mark.parametrize("case", cases(), ids=name_of)
def test_measures_match_the_peer(case, without_accuracy):
    table = table_for(case["data"])
    found = subtui.evaluate(table, FOLDER / case["result"], truth=truth_for(case))
    for name in case["measures"].keys() - {"accuracy"}:
        assert found.evaluations[0].external[name] == pytest.approx(
            case["measures"][name], abs=1e-3
        )


@pytest.mark.parametrize(
    "case", cases(lambda c: c["spec"].startswith(("proclus", "doc", "mineclus"))), ids=name_of
)
def test_randomised_algorithms_are_as_good_as_the_peer(case, without_accuracy):
    table, truth = table_for(case["data"]), truth_for(case)
    found = [measure(table, run(case, seed).clusterings[0], truth)["e4sc"] for seed in range(10)]
    peer = case["spread"]["e4sc"][1] if "spread" in case else case["measures"]["e4sc"]
    assert np.mean(found) >= peer - 0.03


@pytest.mark.parametrize(
    "name", ["opensubspace_clique_glass.txt", "r_subspace_clique_glass.txt", "elki_clique_glass"]
)
def test_the_peers_own_files_hold_the_same_clique_result(shared, name):
    table = table_for("data/glass.arff")
    (found,) = read_results(FOLDER / "native" / name, table)
    clusters = {(tuple(table.names(c.columns)), tuple(c.rows.tolist())) for c in found.clusters}
    assert clusters == stored("results/glass_clique_xi10_tau0.2.json") and len(clusters) == 132


def test_every_native_file_fits_its_table_and_no_other(shared):
    for path in (FOLDER / "native").glob("*glass*"):
        assert len(read_results(path, table_for("data/glass.arff"))[0])
        with pytest.raises(subtui.InputError):
            read_results(path, table_for("data/diabetes.arff"))
