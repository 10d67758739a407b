import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import subtui
from subtui.files.samples import SAMPLES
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
