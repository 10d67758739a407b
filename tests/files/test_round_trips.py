"""Random tables in random dialects and formats give back every row, value and text."""

import csv
import gzip
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import subtui
from subtui.export.files import write_rows
from subtui.model.text import inert
from subtui.workspace import saved
from subtui.workspace.state import Origin
from tests.files.reading import cells, exported, names, opened

WORDS = ["Cat", "CAT", "cat", "NA", "-", "a, b", 'say "x"', "two\nlines", "é", "x;y", "more"]
IDS = ["10E{}", "+4917000{:04}", "{:05}", "A{}", "{}.10", "9007199254740993{}", "{}"]


def random_column(rng, size, decimal):
    """Its cells as they are typed, and their values."""
    values = rng.normal(rng.choice([0, 50, 4000]), rng.choice([1, 30]), size).round(2)
    form = rng.choice(["{:.2f}", "{:.3f}", "{:+.2f}", "{:.2f}%", "${:.2f}", "{:.6E}", "{:.6E}D"])
    texts = [form.format(value).replace(".", decimal) for value in values]
    texts = [each[:-1].replace("E", "D") if each[-1] == "D" else each for each in texts]
    for row in rng.choice(size, rng.integers(3), replace=False):
        if rng.random() < 0.5:
            texts[row], values[row] = rng.choice(["", "NA", "?"]), np.nan
        else:
            texts[row], values[row] = f"<0{decimal}05", 0.05
    return texts, values


def random_sheet(rng, decimal):
    size = int(rng.choice([12, 60, 260]))
    numbers = [random_column(rng, size, decimal) for _ in range(rng.integers(3, 6))]
    form = rng.choice(IDS)
    columns = {"id": [form.format(i + 1) for i in range(size)]}
    columns |= {f"x{'abcdef'[j]}": texts for j, (texts, _) in enumerate(numbers)}
    columns["kind"] = rng.choice(WORDS, size).tolist()
    return [list(columns), *map(list, zip(*columns.values(), strict=True))], [v for _, v in numbers]


@pytest.mark.parametrize("seed", range(60))
def test_text(tmp_path, seed):
    rng = np.random.default_rng(seed)
    lines, values = random_sheet(rng, decimal=rng.choice([".", ","]))
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=rng.choice(list(",;\t|")),
        quoting=int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    writer.writerows([["A title"], []][: rng.integers(3)])
    writer.writerows(lines)
    writer.writerows([[], ["Source: nobody"]][: rng.integers(3)])
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig"]))
    work = opened(tmp_path, gzip.compress(content) if seed % 3 == 0 else content)
    table = work.table
    assert cells(table, "id") == [line[0] for line in lines[1:]]
    np.testing.assert_allclose([column.values for column in table.columns[1:-1]], values)
    assert exported(work, tmp_path) == [[inert(cell) for cell in line] for line in lines]


def write_workbook(frame, path):
    book = openpyxl.Workbook()
    for row in [list(frame.columns), *frame.astype(object).where(frame.notna(), None).values]:
        book.active.append(list(row))
    book.save(path)


def write_json_lines(frame, path):
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_arff(frame, path):
    def spelled(cell):
        if isinstance(cell, str):
            return "'" + cell.replace("\n", "\\n") + "'"
        return "?" if pd.isna(cell) else str(cell)

    kinds = {name: "string" if name in ("id", "kind") else "numeric" for name in frame}
    head = ["@relation r", *(f"@attribute {n} {kind} % c" for n, kind in kinds.items()), "@data"]
    rows = ["\t".join(map(spelled, row)) + ", {2} % c" for row in frame.astype(object).values]
    path.write_text("\n".join(head + rows))


WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
    "xlsx": write_workbook,
    "jsonl": write_json_lines,
    "arff": write_arff,
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("suffix", WRITERS)
def test_typed_formats(tmp_path, suffix, seed):
    lines, values = random_sheet(np.random.default_rng(seed), ".")
    frame = pd.DataFrame(lines[1:], columns=lines[0])
    for name, column in zip(lines[0][1:-1], values, strict=True):
        frame[name] = column
    WRITERS[suffix](frame, tmp_path / f"t.{suffix}")
    work = opened(tmp_path, None, f"t.{suffix}", decimal=",")
    table = work.table
    assert names(table) == lines[0]
    assert [cells(table, "id"), cells(table, "kind")] == [[*frame["id"]], [*frame["kind"]]]
    np.testing.assert_array_equal([column.values for column in table.columns[1:-1]], values)
    write_rows(work, table.rows, tmp_path / "again.parquet")
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "again.parquet").astype({"id": str}), frame, check_dtype=False
    )


SHEET = "id,a,b,kind\n1,1.10,99,Cat\n2,2.50,1,CAT\nA17,<0.5,99,NA\n4,29%,2,=1+1\n5,3,3,Cat\n"


def test_a_table_from_a_pipe_keeps_its_cells_in_a_workspace(tmp_path):
    work = opened(tmp_path, SHEET, where="a < 29")
    saved.save(replace(work, origin=Origin()), path := tmp_path / "w.subtui")
    assert exported(saved.load(path), tmp_path) == exported(work, tmp_path)
    assert exported(work, tmp_path)[3] == ["A17", "<0.5", "99", "NA"]
    with zipfile.ZipFile(path) as archive:
        assert not any(b"29%" in archive.read(name) for name in archive.namelist())


def test_parquet_has_numbers_where_the_text_had_nothing_else(tmp_path):
    work = opened(tmp_path, SHEET)
    write_rows(work, work.table.rows, path := tmp_path / "t.parquet")
    frame = pd.read_parquet(path)
    assert frame["b"].tolist() == [99, 1, 99, 2, 3] and frame["a"][2] == "<0.5"


@pytest.mark.parametrize(
    "cell", ["=1+1", " =A1", "+A1", "-2+3", "@SUM(1)", "\t=1", "-cmd|x", "\x1b[2J"]
)
def test_what_would_run_is_guarded_and_counted(tmp_path, cell):
    frame = {"id": [cell, "-", "+49 170", "-5%", "-1,5e3", "+", "--"], "x": np.arange(7) ** 1.5}
    with pytest.warns(UserWarning, match="guarded 1 cell "):
        subtui.cluster(frame, "kmeans:k=2").save(path := tmp_path / "labels.csv")
    written = pd.read_csv(path, keep_default_na=False)["id"].tolist()
    assert written == [inert(cell), *frame["id"][1:]] and written[0] != cell


def test_a_large_file_that_has_changed_is_not_exported_as_if_it_had_not(tmp_path, monkeypatch):
    monkeypatch.setattr("subtui.files.source._HELD_BYTES", 10)
    work = opened(tmp_path, SHEET.replace("<0.5", "1").replace("29%", "2"))
    assert exported(work, tmp_path)[1][1] == "1.10"
    (tmp_path / "t.csv").write_text(SHEET)
    with pytest.raises(subtui.InputError, match="has changed since it was read"):
        exported(work, tmp_path)
