"""Samples in columns, sheets of annotations, and AnnData's files."""

import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import subtui
from subtui.api.request import Request
from subtui.files import sparse as sparse_columns
from subtui.model.column import Role
from subtui.workspace import saved
from subtui.workspace.command import command_line
from tests.files.reading import cells, exported, names, opened, read

GENES = (
    "gene,symbol,Length,S1,S2,S3,S4\ngroup,,,ctl,ctl,hot,hot\n"
    "g1,Aa,900,1.10,2,3,4\ng2,Bb,1200,5,<0.5,7,9\ng3,Cc,450,2,8,1,1\n"
)


def test_transposing_makes_rows_of_the_files_columns(tmp_path):
    work = opened(tmp_path, GENES, transpose=True, exclude="Length,S4")
    assert exported(work, tmp_path) == [
        ["sample", "g1", "g2", "g3", "group"],
        ["S1", "1.10", "5", "2", "ctl"],
        ["S2", "2", "<0.5", "8", "ctl"],
        ["S3", "3", "7", "1", "hot"],
    ]
    assert command_line(work, "t") == "subtui t --transpose --exclude=Length,S4"
    saved.save(work, path := tmp_path / "w.subtui")
    assert saved.load(path).table.fingerprint == work.table.fingerprint
    table = read(tmp_path, GENES, transpose=True, columns="symbol,S?")
    assert (table.size, names(table)[1:4]) == (4, ["Aa", "Bb", "Cc"])


def test_a_model_applies_to_another_transposed_file(tmp_path):
    (path := tmp_path / "t.csv").write_text(GENES)
    result = subtui.cluster(path, "kmeans:k=2", transpose=True, exclude="Length")
    applied = subtui.apply(result, path, transpose=True, columns="S1,S4")
    assert applied.to_frame()["sample"].tolist() == ["S1", "S4"]


def test_transposing_is_suggested_for_many_named_rows_of_one_kind():
    counts = np.random.default_rng(0).poisson(40, (2000, 6))
    frame = pd.DataFrame(counts, [f"g{i}" for i in range(2000)])
    assert "--transpose" in subtui.describe(frame)["notes"][-1]
    assert "--transpose" not in subtui.describe(frame * 10 ** np.arange(6))["notes"][-1]


def test_annotations_are_joined_by_identifier_and_strangers_are_reported(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(
        "age,who,arm\n61,s3,b\n40,S1,a\n52,S9,c\n33,S2,a\n"
    )
    options = {"transpose": True, "columns": "S?", "with_": sheet}
    work = opened(tmp_path, GENES, **options)
    table = work.table
    assert cells(table, "arm") == ["a", "a", "b", ""] and cells(table, "age")[:2] == ["40", "33"]
    assert table.names(table.features) == ["g1", "g2", "g3"]
    assert table.notes[-2:] == ("1 row not in sheet.csv: S4", "1 row of sheet.csv not in t.csv: S9")
    with pytest.raises(subtui.InputError, match="input"):
        subtui.cluster(tmp_path / "t.csv", "kmeans:k=2", **options).save(sheet, overwrite=True)
    saved.save(work, tmp_path / "w.subtui")
    moved = shutil.move(tmp_path, tmp_path.with_name(tmp_path.name + "_moved"))
    assert cells(saved.load(moved / "w.subtui").table, "arm") == cells(table, "arm")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [("who,arm\nX1,a\nX2,b\n", "such as 'S1'"), ("who,arm\nS1,a\nS1,b\nS2,a\n", "several lines")],
)
def test_annotations_that_do_not_fit_are_refused(tmp_path, sheet, message):
    (path := tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(subtui.InputError, match=message):
        read(tmp_path, GENES, transpose=True, columns="S?", with_=path)


COUNTS = np.random.default_rng(0).poisson(np.kron(np.eye(2), np.full((60, 4), 9)) + 0.1)


def write_h5ad(path, matrix):
    with h5py.File(path, "w") as file:
        if sparse.issparse(matrix):
            group = file.create_group("X")
            group.attrs.update({"encoding-type": f"{matrix.format}_matrix", "shape": matrix.shape})
            for name in "data", "indices", "indptr":
                group[name] = getattr(matrix, name)
        else:
            file["X"] = matrix
        for name, size in zip(("obs", "var"), matrix.shape, strict=True):
            file[f"{name}/_index"] = [f"{name}{i}" for i in range(size)]
            file[name].attrs["_index"] = "_index"
        file["obs/type/codes"] = np.repeat(np.int8([1, 0]), 60)
        file["obs/type/categories"], file["obs/depth"] = ["T", "NA"], matrix.sum(axis=1)
        file["obs"].attrs["column-order"] = ["type", "depth"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_array])
def test_h5ad(tmp_path, form, monkeypatch):
    monkeypatch.setattr(sparse_columns, "_BLOCK_CELLS", 100)
    write_h5ad(path := tmp_path / "t.h5ad", form(COUNTS.astype(np.float32)))
    result = subtui.discover(path)
    table = result.table
    assert np.array_equal([table.columns[j].values for j in table.features], COUNTS.T)
    assert (table.row_name(3), cells(table, "type")[0]) == ("obs3", "NA")
    assert table.names(table.having(Role.LABEL)) == ["type", "depth"]
    assert np.array_equal(
        result.clusterings[0].labels, subtui.discover(COUNTS).clusterings[0].labels
    )
    turned = Request.of({"transpose": True, "exclude": "var0"}).start(path).table
    assert turned.size == 7 and np.array_equal(turned.columns[1].values, COUNTS[0, 1:])


@pytest.mark.parametrize("seed", range(5))
def test_a_sparse_column_gives_what_a_dense_one_does(seed):
    rng = np.random.default_rng(seed)
    dense = rng.normal(size=(400, 3)) * (rng.random((400, 3)) < [0, 0.5, 1])
    columns = sparse_columns.from_matrix(sparse.coo_array(dense))
    for column, values in zip(columns, dense.T, strict=True):
        for rows in slice(None), slice(7, 90), rng.permutation(400)[:9], values > 0, 399, []:
            assert np.array_equal(column[rows], values[rows])
        assert column.extent == (values.min(), values.max())
    assert np.array_equal([row[:] for row in sparse_columns.turned(columns)], dense)


def test_of_a_huge_sparse_matrix_the_most_varied_columns_are_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(sparse_columns, "MAX_CELLS", 100)
    monkeypatch.setattr(sparse_columns, "_MOST_SEARCHED", 8)
    faint = np.random.default_rng(1).poisson(0.1, (120, 30))
    result = subtui.discover(sparse.csr_array(np.c_[faint, COUNTS]))
    assert result.table.features == tuple(range(30, 38)) and len(result.clusterings[0]) == 2
    result.save(path := tmp_path / "w.subtui")
    reopened = saved.load(path).table
    assert isinstance(reopened.columns[0].store, sparse_columns.Sparse)
    assert reopened.fingerprint == result.table.fingerprint
