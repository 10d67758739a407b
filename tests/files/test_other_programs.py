"""Files as instruments, R, pandas and older programs write them."""

import json

import h5py
import numpy as np
import openpyxl
import pytest
from scipy import sparse

from subtui import InputError
from tests.files.reading import cells, names, read
from tests.files.test_evidence import HEADER, ROWS, VALUES, text
from tests.files.test_omics import COUNTS, write_h5ad

NUMBERS = [row.partition(",")[2] for row in ROWS]


@pytest.mark.parametrize("header", ["400,450,500", "900,850,800", "405,450,620"])
def test_wavelengths_above_the_rows_are_names(tmp_path, header):
    table = read(tmp_path, text(header, *NUMBERS))
    assert (names(table), table.size) == (header.split(","), 30)
    assert any("--header none" in note for note in table.notes)


def test_a_first_row_whose_numbers_happen_to_rise_stays(tmp_path):
    rising = [",".join(map(str, sorted(row))) for row in VALUES]
    assert read(tmp_path, text(*rising)).size == 30


@pytest.mark.parametrize("name", ["% fat", "# of visits"])
@pytest.mark.parametrize("place", [0, 12])
def test_a_row_named_like_a_comment_stays(tmp_path, name, place):
    table = read(tmp_path, text(HEADER, *ROWS[:place], f"{name},21.5,280.25,4.5", *ROWS[place:]))
    assert table.size == 31 and cells(table, "well")[place] == name


def test_rows_may_leave_off_their_empty_ends(tmp_path):
    table = read(tmp_path, text(HEADER + ",flag,remark", *ROWS[:-1], ROWS[-1] + ",x,cracked"))
    assert (names(table)[-2:], table.size) == (["flag", "remark"], 30)


@pytest.mark.parametrize("mark", ["..", ":", "…", "---", "#NAME?", "#NULL!"])
def test_what_stands_for_no_value_is_empty_however_often(tmp_path, mark):
    rows = [row.rpartition(",")[0] + "," + mark for row in ROWS[10:]]
    column = read(tmp_path, text(HEADER, *ROWS[:10], *rows)).columns[3]
    assert column.numeric and column.missing == 20


def test_text_that_a_sparse_arff_row_omits_is_empty(tmp_path):
    head = "@relation r", "@attribute a real", "@attribute note string", "@data"
    table = read(tmp_path, text(*head, "{0 1.5,1 hot}", "{0 2.5}", "{1 cold}"), "t.arff")
    assert table.columns[0].values.tolist() == [1.5, 2.5, 0] and table.columns[1].missing == 1


def json_lines(rows):
    return text(*map(json.dumps, rows))


@pytest.mark.parametrize("odd", ["c", 7], ids=["one type", "mixed types"])
def test_lists_of_numbers_and_null_objects_in_json_lines(tmp_path, odd):
    rows = [
        {"name": "a", "vector": [1.5, 2], "at": None},
        {"name": "b", "vector": [3.5, 4], "at": {"x": 0.5}},
        {"name": odd, "vector": [6.5, 1], "at": {"x": 2.5}},
    ]
    table = read(tmp_path, json_lines(rows), "t.jsonl")
    assert names(table) == ["name", "vector_1", "vector_2", "at.x"]
    assert table.columns[2].values.tolist() == [2, 4, 1]


@pytest.mark.parametrize("rows", [[{"a": {"0": 1, "1": 2}}], [[1, 2], [3, 4], [5, 7]]])
def test_other_json_is_refused_with_the_way_to_write_it(tmp_path, rows):
    with pytest.raises(InputError, match="lines=True"):
        read(tmp_path, json_lines(rows), "t.json")


def test_a_sheet_of_text_is_found_behind_a_cover(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A survey"])
    sheet = book.create_sheet("Answers")
    for row in [["pet", "drink"], *[["cat", "tea"], ["dog", "milk"]] * 4]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert names(read(tmp_path, None, "t.xlsx")) == ["pet", "drink"]
    assert names(read(tmp_path, None, "t.xlsx", sheet=2)) == ["pet", "drink"]


def test_h5ad_with_text_of_fixed_length_in_its_attributes(tmp_path):
    write_h5ad(path := tmp_path / "t.h5ad", sparse.csr_array(COUNTS))
    with h5py.File(path, "r+") as file:
        file["X"].attrs["encoding-type"] = np.array([b"csr_matrix"])
        file["obs"].attrs["_index"] = np.bytes_(b"_index")
        file["obs"].attrs["column-order"] = np.array([b"type", b"depth"])
    table = read(tmp_path, None, "t.h5ad")
    assert np.array_equal([table.columns[j].values for j in table.features], COUNTS.T)


def test_h5ad_without_x_names_its_layers(tmp_path):
    write_h5ad(path := tmp_path / "t.h5ad", COUNTS)
    with h5py.File(path, "r+") as file:
        file.create_group("layers")
        file.move("X", "layers/counts")
    with pytest.raises(InputError, match="counts"):
        read(tmp_path, None, "t.h5ad")


def arms(tmp_path, table, sheet):
    (path := tmp_path / "sheet.csv").write_text(sheet)
    return cells(read(tmp_path, table, with_=path), "arm")


@pytest.mark.parametrize("spelling", ["{}", "{}.0"])
def test_identifiers_match_after_a_spreadsheet_or_pandas_made_numbers_of_them(tmp_path, spelling):
    table = text("id,a", "007,1.5", "012,2.5", "030,0.5")
    lines = (f"{spelling.format(key)},{arm}" for key, arm in [(30, "z"), (7, "x"), (12, "y")])
    assert arms(tmp_path, table, text("id,arm", *lines)) == ["x", "y", "z"]


def test_the_line_numbers_that_r_writes_do_not_outvote_the_identifiers(tmp_path):
    table = text("," + HEADER, *(f"{i},{row}" for i, row in enumerate(ROWS, 1)))
    wells = ["X99", *(row[:3] for row in ROWS[:0:-1])]
    sheet = text(",well,arm", *(f"{i},{well},of {well}" for i, well in enumerate(wells, 1)))
    assert arms(tmp_path, table, sheet)[1:] == [f"of {row[:3]}" for row in ROWS[1:]]


def test_annotations_without_a_header_are_refused(tmp_path):
    sheet = text(*(f"{row[:3]},{'xyz'[i]}" for i, row in enumerate(ROWS[:3])))
    with pytest.raises(InputError, match="line of column names"):
        arms(tmp_path, text(HEADER, *ROWS), sheet)


def test_transposing_keeps_samples_named_like_identifiers_and_drops_an_empty_description(tmp_path):
    lines = "gene,description,ID1,ID2,ID3", "g1,,5,2,9", "g2,,1,8,3", "g3,,7,4,0"
    assert cells(read(tmp_path, text(*lines), transpose=True), "sample") == ["ID1", "ID2", "ID3"]
