import bz2
import gzip
import lzma

import numpy as np
import pytest

from subtui.api.request import Request
from subtui.model.errors import InputError
from tests.files.reading import read
from tests.tables import sample

NAMES = ["name", "body mass", "length", "kind"]
ROWS = [
    ["oak tree", "1234.5", "0.25", "plant"],
    ["elk", "480.25", "2.5", "animal"],
    ["fern", "", "0.75", "plant"],
    ["fox", "7.5", "-1.125", "animal"],
    ["moss", "0.5", "3", "plant"],
    ["whale", "15000", "28.5", "animal"],
]


def joined(sep=",", cell=lambda text: text, header=NAMES, rows=ROWS, end="\n"):
    return "".join(sep.join(row) + end for row in [header, *([*map(cell, r)] for r in rows)] if row)


def german(text):
    return text.replace(".", ",").replace("1234", "1.234").replace("15000", "15.000")


def english(text):
    return '"' + text.replace("1234", "1,234").replace("15000", "15,000") + '"'


CLEAN = joined()
FORMS = {
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "pipes": joined("|"),
    "spaces after commas": joined(", "),
    "quotes after spaces": joined(", ", lambda c: f'"{c}"'),
    "runs of tabs": joined("\t", lambda c: (c or "NA") + "\t" * (len(c) < 4)),
    "aligned": joined("  ", lambda c: (c or "NA").ljust(9)),
    "decimal commas": joined(";", lambda c: c.replace(".", ",")),
    "quoted decimal commas": joined(",", lambda c: '"' + c.replace(".", ",") + '"'),
    "thousands points": joined(";", german),
    "thousands commas": joined(",", english),
    "thousands spaces": joined(";", lambda c: c.replace("15000", "15\u00a0000")),
    "unicode minus": CLEAN.replace("-", "−"),
    "currency": CLEAN.replace(",7.5", ",$7.5"),
    "title": "Field notes, 2020\n\n" + CLEAN,
    "padded title": "Field notes,,,\n,,,\n" + CLEAN,
    "comments": "# one\n# two, three\n" + CLEAN.replace("fox", "# a remark\nfox"),
    "commented header": "# " + CLEAN,
    "excel's hint": "sep=;\n" + joined(";"),
    "units": CLEAN.replace("kind\n", "kind\n,kg,m,\n"),
    "empty rows": CLEAN.replace("fox", "\n,,,\nfox") + ",,,\n\n",
    "trailing separators": joined(end=",\n"),
    "totals": CLEAN + "Total,16722.75,33.875,\n",
    "unnamed totals": CLEAN + ",16722.75,33.875,\n",
    "footnote": CLEAN + "\nSource: a survey\n",
    "padded footnote": CLEAN + "Source: a survey,,,\n",
    "repeated header": CLEAN.replace("fox", ",".join(NAMES) + "\nfox"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": joined(end="\r\n"),
    "CR": joined(end="\r"),
    "a full stop": CLEAN.replace("3,plant", "3,plant."),
    "wide letters": CLEAN.replace("3,plant", "3,ｐｌａｎｔ"),
    "wide digits": CLEAN.replace("480.25", "４８０．２５"),
    "letter case": CLEAN.replace("3,plant", "3,PLANT "),
    **{
        f"empty as {word}": joined(cell=lambda c, w=word: c or w)
        for word in ("NA", "?", "-", "n/a")
    },
}


def assert_clean(table):
    assert [column.name for column in table.columns] == NAMES
    assert [[column.cell(row) for column in table.columns] for row in table.rows] == ROWS
    assert [column.role for column in table.columns] == ["id", "feature", "feature", "label"]


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_table(tmp_path, form):
    assert_clean(read(tmp_path, FORMS[form]))


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(tmp_path, suffix, packer):
    packed = packer.compress(CLEAN.encode())
    assert_clean(read(tmp_path, packed, f"t.csv.{suffix}"))
    with pytest.raises(InputError):
        read(tmp_path, packed[:-20], f"t.csv.{suffix}")


def test_arff_dense_and_sparse(tmp_path):
    header = "% a\n@RELATION t\n@attribute name string\n@attribute 'body mass' real\n"
    header += "@attribute length numeric\n@attribute kind {plant, animal}\n@data\n"
    body = joined(", ", lambda c: f"'{c}'" if " " in c else c or "?", None)
    assert_clean(read(tmp_path, header + body, "t.arff"))
    table = read(tmp_path, header + "{0 'a, b', 2 4}\n{0 c, 1 2, 3 animal}\n", "t.arff")
    assert [column.cell(0) for column in table.columns] == ["a, b", "0", "4", "plant"]


def test_no_header_an_unnamed_index_and_repeated_names(tmp_path):
    table = read(tmp_path, joined(header=None))
    assert (table.size, table.names(table.features)) == (6, ["column2", "column3"])
    numbered = [[str(i), *row] for i, row in enumerate(ROWS)]
    for header in ["", *NAMES], NAMES:
        table = read(tmp_path, joined(header=header, rows=numbered))
        assert table.names(table.features) == ["body mass", "length"]
    table = read(tmp_path, joined(header=["name", "x", "x", "x_2"]))
    assert table.names(range(4)) == ["name", "x", "x_3", "x_2"]


def test_years_as_a_header_and_one_column(tmp_path):
    assert read(tmp_path, "2019,2020,2021\n5,3,4.5\n7,1,2\n").names([0]) == ["2019"]
    assert read(tmp_path, "x\n1,5\n2,25\n3\n").columns[0].values.tolist() == [1.5, 2.25, 3]


def test_stray_words_short_lines_and_codes_are_reported(tmp_path):
    table = read(tmp_path, CLEAN.replace("7.5", "lost").replace(",3,plant", ",-999"))
    assert table.size == 6
    assert table.columns[1].role == "feature"
    assert "'lost'" in table.columns[1].notes[0]
    assert "--na=-999" in table.columns[2].notes[0]
    assert "short line" in table.notes[-1]
    assert read(tmp_path, CLEAN.replace(",3,", ",-999.0,"), na="-999").columns[2].missing == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\nx,y\nz,w\n", "no numeric column"),
        ("a;b\n1,234;2,500\n3,100;4,750\n", "--decimal"),
        (CLEAN.replace("fox,", "fox,1,"), "line 5 has 5 cells"),
        (CLEAN.replace("fox", "föx").encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
    ],
)
def test_unusable_files_name_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_options_settle_what_is_ambiguous(tmp_path):
    text = "a;b\n1,234;2,500\n3,100;4,750\n"
    assert read(tmp_path, text, decimal=",").columns[0].values[0] == 1.234
    assert read(tmp_path, text, decimal=".").columns[0].values[0] == 1234
    assert_clean(read(tmp_path, CLEAN.encode("utf-16"), encoding="utf-16"))
    assert_clean(read(tmp_path, joined(":"), sep=":"))
    assert_clean(read(tmp_path, "a,b,c,d\n" + CLEAN, header=2))


def test_identifiers_and_class_codes_are_not_searched(tmp_path):
    rng = np.random.default_rng(0)
    columns = {
        "k": (rng.permutation(60), "id"),
        "patientID": (rng.integers(1000, 9999, 60), "id"),
        "part": ([f"{n:05}" for n in rng.permutation(900)[:60]], "id"),
        "Class": (rng.integers(3, size=60), "label"),
        "smoker": (rng.integers(2, size=60), "feature"),
        "grade": (rng.integers(1, 6, 60), "feature"),
        "lipid": (rng.integers(900, size=60), "feature"),
        "same": ([7] * 60, "ignored"),
        "none": ([""] * 60, "ignored"),
    }
    rows = [list(map(str, row)) for row in zip(*(v for v, _ in columns.values()), strict=True)]
    text = joined(header=list(columns), rows=rows)
    assert [c.role for c in read(tmp_path, text).columns] == [r for _, r in columns.values()]
    table = read(tmp_path, text, columns="class,l*,gr*", label="GRADE")
    assert table.names(table.features) == ["Class", "lipid"]


def test_the_samples():
    shapes = {"foods": (8789, 46), "glass": (214, 9), "vowel": (990, 10), "synthetic": (750, 12)}
    for name, shape in shapes.items():
        table = sample(name)
        assert (table.size, len(table.features)) == shape
    foods = sample("foods")
    assert len(foods.complete(foods.features, foods.rows)) == 3313
    assert (foods.row_name(0), foods.columns[0].cell(0)) == ("Butter, salted", "01001")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("mice_protein.csv", (1080, 77)),
        ("penguins-raw.csv", (344, 6)),
        ("winequality-red.csv", (1599, 12)),
        ("openngc.csv", (13969, 17)),
        ("stickfigures.csv.gz", (900, 400)),
    ],
)
def test_real_files(shared, name, shape):
    table = Request.of({}).start(shared / "data" / name).table
    assert (table.size, len(table.features)) == shape


def test_dates_written_as_numbers_are_not_searched(tmp_path):
    table = read(tmp_path, "Date Egg,mass\n39395,39400\n39397,39300\n39402,39500\n")
    assert table.names(table.features) == ["mass"]


def test_a_count_is_not_taken_for_a_date(tmp_path):
    text = "jobs_created,created_at\n39395,1700000000\n21000,1700050000\n45500,1690000000\n"
    assert read(tmp_path, text).features == (0,)


def test_padded_digits_are_codes_until_they_are_named_as_measurements(tmp_path):
    text = "minutes,x\n007,1.5\n120,2.5\n045,4\n"
    assert read(tmp_path, text).features == (1,)
    assert read(tmp_path, text, columns="minutes").columns[0].values.tolist() == [7, 120, 45]
