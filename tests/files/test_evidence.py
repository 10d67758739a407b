"""A guess about a text file needs evidence from its values, and no row vanishes."""

import numpy as np
import pytest

import subtui
from subtui import InputError
from tests.files.reading import cells, names, read

VALUES = np.random.default_rng(0).normal([20, 300, 5], [2, 40, 1], (30, 3)).round(2)
ROWS = [f"W{i:02}," + ",".join(map(str, row)) for i, row in enumerate(VALUES)]
HEADER = "well,a,b,c"


def text(*lines):
    return "".join(line + "\n" for line in lines)


def line(name, numbers):
    return ",".join([name, *(f"{each:.3f}" for each in numbers)])


SUMMARIES = [
    line("Mean", VALUES.mean(0)),
    line("SD", VALUES.std(0, ddof=1)),
    line("Max", VALUES.max(0)),
    "N,30,30,30",
]


@pytest.mark.parametrize(
    "footer",
    [
        SUMMARIES,
        [",,,", *SUMMARIES[:2], "Source: a survey,,,"],
        [line("合計", VALUES.sum(0))],
        [line("Gemiddelde", VALUES.mean(0))],
        [line("Total (30)", [VALUES[:, 0].sum(), 7, 7])],
    ],
)
def test_rows_that_sum_up_the_others_are_left_out(tmp_path, footer):
    table = read(tmp_path, text(HEADER, *ROWS, *footer))
    assert table.size == 30 and "left out" in table.notes[-1]


@pytest.mark.parametrize("name", ["SD", "Max", "Total", "Mean", "Count", "All"])
def test_a_row_with_such_a_name_and_ordinary_numbers_stays(tmp_path, name):
    table = read(tmp_path, text(HEADER, *ROWS, f"{name},21.5,280.25,{VALUES[:, 2].max()}"))
    assert cells(table, "well")[-1] == name


def test_the_centre_point_of_an_experiment_stays(tmp_path):
    corners = [f"{a},{b},{7.25 + a * b}" for a in (10.5, 20.5) for b in (1.25, 3.25)] * 2
    assert read(tmp_path, text("heat,dose,yield", *corners, "15.5,2.25,51")).size == 9


@pytest.mark.parametrize(
    "first", ["W99,<0.05,<0.05,4.5", "W99,ND,ND,ND", "W99,lost,lost,lost", "spare,n.d.,BDL,4.25"]
)
def test_a_first_row_with_few_measurements_is_no_line_of_units(tmp_path, first):
    table = read(tmp_path, text(HEADER, first, *ROWS))
    assert (table.size, names(table)) == (31, HEADER.split(","))


@pytest.mark.parametrize("units", [",kg,m,s", "Units,mg/L,mg/L,mg/L", "-,1,kg,m/s"])
def test_a_line_of_units_is_named(tmp_path, units):
    table = read(tmp_path, text(HEADER, units, *ROWS))
    assert table.size == 30 and "--header 1" in table.notes[-1]


@pytest.mark.parametrize(
    ("header", "joined"),
    [
        (["by,me,me,me", "part,nose,nose,tail", "at,x,y,x"], ["nose x", "nose y", "tail x"]),
        (
            [",Control,,Treated", "well,mean,sd,mean"],
            ["Control mean", "Control sd", "Treated mean"],
        ),
        ([",a,a,b", ",x,y,x", "well,,,"], ["a x", "a y", "b x"]),
        (["well,a,a,b", ",10,20,10"], ["a 10", "a 20", "b 10"]),
        (["Device,Foo,User,Bo", "", HEADER], ["a", "b", "c"]),
        (["Date:,today,User:,Bo", HEADER], ["a", "b", "c"]),
        (["gain,1,2,3", HEADER], ["a", "b", "c"]),
        (
            ["title,p,q,r", *(f"k{c},v,v,v" for c in "abcdef"), "n,30,30,30", HEADER],
            ["a", "b", "c"],
        ),
    ],
)
def test_the_names_are_found_among_several_lines(tmp_path, header, joined):
    table = read(tmp_path, text(*header, *ROWS))
    assert (table.size, table.names(table.features)) == (30, joined)


def test_a_second_header_among_the_rows_is_refused_with_its_line(tmp_path):
    content = text(HEADER, *ROWS[:10], "plot,d,e,f", *ROWS[10:])
    with pytest.raises(InputError, match="--header 12"):
        read(tmp_path, content)
    assert read(tmp_path, content, header=12).size == 20
    assert read(tmp_path, content, header=1).size == 31


@pytest.mark.parametrize(
    "comments", [["# written by hand"], ["# 1 MASS kg", "# 2 LENGTH m"], ["# run 5 again"]]
)
def test_a_comment_is_no_header(tmp_path, comments):
    rows = [" ".join(map(str, row)) for row in VALUES]
    assert names(read(tmp_path, text(*comments, *rows))) == ["column1", "column2", "column3"]


@pytest.mark.parametrize("sep", [",", "\t", ";"])
def test_a_file_has_one_decimal_mark(tmp_path, sep):
    answers = ['"2,4"', "3", '"1,5"', "2"] * 5
    rows = [sep.join([str(x), each, each]) for x, each in zip(VALUES[:, 0], answers, strict=False)]
    table = read(tmp_path, text(sep.join("xqr"), *rows))
    assert table.features == (0,) and cells(table, "q")[:2] == ["2,4", "3"]


def test_two_decimal_marks_are_asked_about(tmp_path):
    with pytest.raises(InputError, match="--decimal"):
        read(tmp_path, text("a;b", "1.5;7,25", "2.5;3,5", "4.25;9,5"))


def test_a_decimal_comma_after_the_first_lines_is_found(tmp_path):
    table = read(tmp_path, text("a;b", *(f"{i % 7};{i % 5}" for i in range(300)), "2,5;1"))
    assert table.columns[0].values[-1] == 2.5


@pytest.mark.parametrize("at", [0, 3, 250, 298])
@pytest.mark.parametrize("closing", [None, '12"', '"fine"', '5" nail'])
def test_a_stray_quote_is_refused_with_its_line(tmp_path, at, closing):
    rows = [f"{i * 0.37:.2f},{i % 11},ok" for i in range(300)]
    rows[at] = '1.5,2,"big one'
    if closing:
        rows[-1] = f"2.5,3,{closing}"
    with pytest.raises(InputError, match=f"line {at + 2} opens a quote"):
        read(tmp_path, text("a,b,note", *rows))


def test_line_breaks_in_a_cell_are_no_stray_quote(tmp_path):
    rows = [f'{i * 0.37:.2f},{i % 11},"1 Main St\nSpringfield, IL, 62701"' for i in range(300)]
    assert read(tmp_path, text("a,b,address", *rows)).size == 300


def test_limits_and_fortran_exponents_are_numbers(tmp_path):
    table = read(
        tmp_path,
        text("a,b,c,d", "<0.05,1.5D+03,1D5,<5", "> 200,2d-1,2D6,>5", "≤3,7,3D1,<5", "4,8,4D2,>5"),
    )
    assert table.columns[0].values.tolist() == [0.05, 200, 3, 4]
    assert table.columns[1].values.tolist() == [1500, 0.2, 7, 8]
    assert table.features == (0, 1)


def missing(values, **options):
    columns = {"x": np.array(values), "y": np.random.default_rng(0).random(len(values))}
    return subtui.describe(columns, **options)["columns"][0]["missing"]


@pytest.mark.parametrize("code", [99, 99.99, -999, -9, 9999, -99.9])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_repeated_far_code_of_nines_is_empty(code, kind):
    values = np.array([*VALUES[:, 0], code, code], kind)
    assert (missing(values), missing(values, keep_codes=True), missing(values[:-1])) == (2, 0, 0)


@pytest.mark.parametrize(
    "values",
    [
        [18, 45, 70, 88, 99, 99],
        [9.99, 19.99, 14.99, 99.99, 99.99],
        [0, 1, 0, 9, 9],
        [-9, -9, -4, 8],
    ],
)
def test_nines_among_their_like_are_numbers(values):
    assert missing(values) == 0


def test_a_model_remembers_the_codes_of_its_table(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.normal(20, 0.3, (200, 3)) + 3 * (np.arange(200) % 2)[:, None]
    values[:9, 0] = 99
    subtui.discover(values).save(path := tmp_path / "m.subtui", model_only=True)
    applied = subtui.apply(path, values[[0, 1]])
    assert applied.table.columns[0].missing == 2
    assert sorted(applied.labels["alternative_1"]) == [0, 1]


def test_booleans_are_features_that_keep_their_words(tmp_path):
    content = text("x,ok", *(f"{i * 1.5},{i % 3 == 0}" for i in range(9)))
    table = read(tmp_path, content, where="ok = true")
    assert table.features == (0, 1) and table.rows.tolist() == [0, 3, 6]
    assert table.columns[1].categories[1] == ["False", "True"]


@pytest.mark.parametrize(
    ("where", "rows"), [("id < 3", [0, 1]), ("id = A17", [2]), ("id = 2", [1])]
)
def test_identifiers_are_filtered_as_written_or_as_numbers(tmp_path, where, rows):
    content = text("id,x", "1.0,3.5", "2.0,1", "A17,2", "4.0,7", "5.0,8")
    assert read(tmp_path, content, where=where).rows.tolist() == rows
