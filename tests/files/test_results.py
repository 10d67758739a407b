import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import subtui
from subtui import InputError
from subtui.export.files import write_results
from subtui.files.results import read_results
from subtui.model.clustering import Cluster, from_clusters
from subtui.model.provenance import Imported
from tests.tables import sample, table_of

TABLE = table_of(np.random.default_rng(0).random((20, 3)))
reused = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def ascending(limit):
    return st.sets(st.integers(0, limit - 1), min_size=1).map(sorted)


clusterings = st.lists(
    st.builds(Cluster, ascending(20).map(np.array), ascending(3).map(tuple)), min_size=1, max_size=5
).map(lambda found: from_clusters("x", found, Imported(), TABLE))


@reused
@given(clusterings, st.sampled_from([".json", ".txt", ".true", ".csv", ".parquet"]))
def test_round_trip(tmp_path, clustering, suffix):
    def contents(each):
        columns = suffix not in (".csv", ".parquet")
        return sorted((c.rows.tolist(), columns and c.columns) for c in each.clusters)

    write_results([clustering], TABLE, path := tmp_path / f"r{suffix}")
    assert contents(read_results(path, TABLE)[0]) == contents(clustering)


@reused
@given(clusterings, st.sampled_from([".json", ".txt", ".true", ".csv"]), st.data())
def test_damage_gives_a_clear_error_or_a_result_that_fits(tmp_path, clustering, suffix, data):
    write_results([clustering], TABLE, path := tmp_path / f"r{suffix}")
    whole = path.read_bytes()
    at = data.draw(st.integers(0, len(whole)))
    patch = data.draw(st.sampled_from([b"", b"-", b"9" * 30, b"\xff", b"null", b"[", b".5", b"\n"]))
    path.write_bytes(whole[:at] + patch + whole[at + data.draw(st.sampled_from([0, 1, 999])) :])
    try:
        found = read_results(path, TABLE)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert all(0 <= c.rows.min() <= c.rows.max() < 20 for each in found for c in each.clusters)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"clusters": [{"rows": [20], "columns": ["c0"]}]}, "row 20"),
        ({"clusters": [{"rows": [-1], "columns": ["c0"]}]}, "row -1"),
        ({"clusters": [{"rows": [1], "columns": ["weight"]}]}, "unknown column 'weight'"),
        ({"fingerprint": "0"}, "another table"),
        ({"version": 2}, "version 2"),
    ],
)
def test_a_result_that_does_not_fit_is_refused(tmp_path, change, cause):
    document = {"format": "subtui-clustering", "version": 1, "clusters": []} | change
    (path := tmp_path / "r.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=cause):
        read_results(path, TABLE)


def test_labels_line_up_by_identifier_or_else_by_count(tmp_path):
    table, path = sample("glass"), tmp_path / "labels.csv"
    path.write_text("id;kind\n" + "".join(f"{i};{'ab'[i > 4]}\n" for i in range(214, 0, -1)))
    assert read_results(path, table)[0].clusters[0].rows.tolist() == [0, 1, 2, 3]
    for header, labels in ("", "01"), ("cluster\n", "01"), ("", "ab"), ("cluster\n", "ab"):
        path.write_text(header + f"{labels[0]}\n" * 4 + f"{labels[1]}\n" * 210)
        assert read_results(path, table)[0].clusters[0].rows.tolist() == [0, 1, 2, 3]
    path.write_text("cluster\n" + "1\n" * 213)
    with pytest.raises(InputError, match="213 labels"):
        read_results(path, table)


@pytest.mark.parametrize("first", [0, 1])
def test_elki_may_count_its_rows_from_0_or_1(tmp_path, first):
    lines = [f"ID={row + first} {TABLE.columns[0].values[row]} 0.5" for row in (3, 4, 9)]
    (tmp_path / "cluster.txt").write_text("\n".join(["# Cluster: c", *lines]))
    assert read_results(tmp_path, TABLE)[0].clusters[0].rows.tolist() == [3, 4, 9]


def test_an_imported_empty_cluster_is_mentioned():
    found = subtui.evaluate(TABLE, [([1, 2, 3], [0]), ([], [1])]).to_dict()["results"][0]
    assert "1 empty cluster" in found["warnings"][0]
