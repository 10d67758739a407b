import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import subtui
from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.files.source import Source
from subtui.workspace import saved
from tests.files.reading import cells, read
from tests.tables import sample

GLASS = pd.read_csv(SAMPLES["glass"])


def columns_of(data, **options):
    return subtui.describe(data, **options)["columns"]


def test_every_form_gives_the_same_table(tmp_path):
    GLASS.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Read me": ["words"]}).to_excel(book, sheet_name="about", index=False)
        GLASS.to_excel(book, sheet_name="data", index=False, startrow=3, startcol=1)
        book.sheets["data"]["B1"] = "Glass fragments"
    for data in tmp_path / "t.parquet", tmp_path / "t.xlsx", GLASS, pl.from_pandas(GLASS):
        assert columns_of(data) == columns_of(SAMPLES["glass"])
        assert sample("glass").fingerprint == subtui.cluster(data, "kmeans:k=2").table.fingerprint


def test_arrays(tmp_path):
    values = GLASS.iloc[:, 1:10].to_numpy()
    np.save(tmp_path / "t.npy", np.asfortranarray(values))
    assert [c["max"] for c in columns_of(tmp_path / "t.npy")] == values.max(0).tolist()
    for bad in np.array([{}], object), np.zeros((2, 2, 2)):
        np.save(tmp_path / "t.npy", bad)
        with pytest.raises(subtui.InputError, match="not a plain"):
            columns_of(tmp_path / "t.npy")


def test_a_frame_keeps_every_row_and_its_index_names_them():
    frame = pd.DataFrame({"a": [1.5, None, 2, 3.5], "b": ["1", None, 2, "4.5"]}, list("wxyz"))
    found = subtui.describe(frame)
    assert found["rows"] == 4 and [c["role"] for c in found["columns"]] == [
        "id",
        "feature",
        "feature",
    ]


def test_several_sheets_need_a_choice(tmp_path):
    book = openpyxl.Workbook()
    for sheet, top in (book.active, 5), (book.create_sheet("Second"), 9):
        for row in ["x"], [1.5], [2], [top]:
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(subtui.InputError, match="--sheet"):
        columns_of(path)
    assert columns_of(path, sheet="second")[0]["max"] == columns_of(path, sheet="2")[0]["max"] == 9


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx", ".npy"])
def test_a_cut_off_file_is_one_line(tmp_path, suffix):
    path, writers = tmp_path / f"t{suffix}", {".parquet": GLASS.to_parquet, ".xlsx": GLASS.to_excel}
    writers.get(suffix, lambda path: np.save(path, np.ones((99, 9))))(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(subtui.InputError, match=path.name):
        columns_of(path)


def test_a_table_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    for module in "options", "delimited":
        monkeypatch.setattr(f"subtui.files.{module}.MAX_ROWS", 1000)
    monkeypatch.setattr("subtui.files.delimited._parsed", None)
    (path := tmp_path / "t.csv").write_text("a,b\n" + "1,2\n" * 5000)
    with pytest.raises(subtui.InputError, match="more than 1,000 rows"):
        columns_of(path)


X = np.arange(12) ** 1.5


def table_of(data, **options):
    return Request.of(options).start(data).table


def test_declared_categories_and_typed_text_are_believed():
    words = ["-", "NA", "more", "abc", "ABC", "2"] * 2
    table = table_of(pd.DataFrame({"x": X, "c": pd.Categorical(words), "t": words, "n": "1.5"}))
    assert cells(table, "c") == cells(table, "t") == words and not table.columns[3].numeric


def test_numbers_stored_as_text_are_pointed_out_and_can_be_named():
    frame = {"x": X, "y": ["1.5", "?", "2"] * 4}
    assert "--columns" in table_of(frame).columns[1].notes[0]
    assert table_of(frame, columns="x,y").columns[1].missing == 4


def test_masks_sub_arrays_and_huge_integers():
    values = np.ma.zeros(12, [("id", ">i8"), ("flux", "f4", 2), ("ok", bool)])
    values["id"], values["flux"], values["ok"] = 2**60 + np.arange(12), np.c_[X, -X], X > 9
    values["flux"][3, 1] = np.ma.masked
    table = table_of(values)
    assert table.names(table.features) == ["flux_1", "flux_2", "ok"]
    assert table.columns[2].missing == 1 and table.row_name(1) == str(2**60 + 1)


def test_the_index_in_parquet_is_no_measurement(tmp_path):
    pd.DataFrame({"x": X, "age": X[::-1].round()}).set_index("age").to_parquet(
        tmp_path / "t.parquet"
    )
    table = table_of(tmp_path / "t.parquet")
    assert table.names(table.features) == ["x"]


def test_merged_cells_hidden_sheets_and_a_decimal_mark_for_text_only(tmp_path):
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("old"):
        for row in ["site", "x"], ["north", 1.866], [None, "2,5"], ["NA", 4], [None, "n/a"]:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "t.xlsx")
    table = table_of(path, decimal=",")
    assert cells(table, "site") == ["north", "north", "NA"]
    assert cells(table, "x") == ["1.866", "2.5", "4"]


def test_a_folder_of_parquet_files_has_its_partitions_as_labels(tmp_path):
    frame = pd.DataFrame({"x": X, "site": ["a b"] * 5 + ["c"] * 7, "year": 2026})
    frame.to_parquet(folder := tmp_path / "parts", partition_cols=["site", "year"], index=False)
    (folder / "_SUCCESS").touch()
    table = table_of(folder)
    assert cells(table, "site") == [*frame["site"]] and table.features == (0,)
    subtui.cluster(folder, "kmeans:k=2").save(tmp_path / "w.subtui")
    assert len(saved.load(tmp_path / "w.subtui").results) == 1


def test_json_lines_with_nesting_dates_and_mixed_types(tmp_path):
    rows = [{"at": "2026-01-02", "p": {"x": x}, "y": "NA" if x == 1 else x} for x in X]
    (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    table = table_of(path)
    assert table.names(table.features) == ["p.x", "y"] and cells(table, "at")[0] == "2026-01-02"


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_compressed_standard_input(packer):
    piped = Source.piped(io.BytesIO(packer.compress(SAMPLES["glass"].read_bytes())))
    assert table_of(piped).fingerprint == sample("glass").fingerprint


def test_a_dict_and_a_lazy_frame():
    for data in GLASS.to_dict("list"), pl.from_pandas(GLASS).lazy():
        assert table_of(data).fingerprint == sample("glass").fingerprint
    wide = pl.DataFrame({"id": pl.Series([2**100, 1, 2], dtype=pl.Int128), "x": [1.5, 2, 4]})
    assert table_of(wide).row_name(0) == str(2**100)


def test_odd_cells_do_not_stop_a_run(tmp_path):
    frame = pd.DataFrame({"x": X, "y": [1.7e308, -1.7e308, *X[2:]]})
    frame["name"] = pd.Series([f"\ud800{i}" for i in range(12)], dtype=object)
    frame["day"] = np.array(["2020-01-01", "12000-01-01"] * 6, "M8[s]")
    subtui.discover(frame).save(tmp_path / "labels.csv")
    assert pd.read_csv(tmp_path / "labels.csv")["name"][0] == "?0"
    assert table_of(frame).columns[1].missing == 2


def zipped(offset, value):
    """With a field of its directory's entry overwritten."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv", "a,b\n1,2\n3,5\n")
    content = bytearray(packed.getvalue())
    content[content.index(b"PK\1\2") + offset] = value
    return bytes(content)


def npz():
    np.savez(packed := io.BytesIO(), a=X, b=X)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (zipped(8, 1), {}, "encrypted"),
        (zipped(10, 9), {}, "Deflate64"),
        (npz(), {}, r"\.npz of several arrays \(a, b\)"),
        ("a,b\n1.5,2\n", {}, "only one row"),
        ("a,b\n1,2\n", {"encoding": "undefined"}, "unknown encoding"),
        ('{"a": 1}\n[2]\n', {}, "line 2 is not a JSON object"),
        ("@attribute a real\n@attribute b real\n@data\n1,2\n3\n", {}, "line 5 has 1 value"),
        ("@attribute a real\n@data\n1\nx\n", {}, "'a' holds 'x'"),
    ],
    ids=range(8),
)
def test_clear_errors(tmp_path, content, options, message):
    with pytest.raises(subtui.InputError, match=message):
        read(tmp_path, content, "t.data", **options)


def test_a_huge_integer_in_a_spec_is_refused():
    with pytest.raises(subtui.InputError, match="up to 1000000000, not '9999999999999"):
        subtui.cluster(GLASS, f"subclu:minpts={'9' * 20}")


def test_a_packed_file_just_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr("subtui.files.source._HELD_BYTES", 10)
    monkeypatch.setattr("subtui.files.options.MAX_CELLS", 10_000)
    monkeypatch.setattr("subtui.files.delimited._parsed", None)
    with pytest.raises(subtui.InputError, match="more than 10,000 cells"):
        read(tmp_path, gzip.compress(b"a,b\n" + b"1,2\n" * 5001), "t.csv.gz")
