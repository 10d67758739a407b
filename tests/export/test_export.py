import csv
import html
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.tui.keymap import VIEWS
from tests.driver import Driver
from tests.tables import blobs

NAMES = ["<script>alert(1)</script>", "$\\frac{a$", "=1+1"]


@pytest.fixture
def hostile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values, labels = blobs(np.random.default_rng(0), [[0, 0, 0], [1, 1, 1]], 200)
    frame = pd.DataFrame(values, columns=NAMES).assign(kind=np.array(["<b>x", "@SUM(A1)"])[labels])
    frame.insert(0, "id", [f"=HYPERLINK({i})\x1b[2J" if i % 2 else f"00{i}" for i in range(200)])
    frame.to_csv("t.csv", index=False)
    return Path("t.csv")


def test_text_stays_text(hostile, run):
    status, out, err = run("discover", hostile, "-o", "labels.csv")
    assert status == 0 and "\x1b" not in out + err and NAMES[0] in out
    rows = list(csv.reader(Path("labels.csv").read_text().splitlines()))
    assert [row[0] for row in rows[:3]] == ["id", "000", "'=HYPERLINK(1)\ufffd[2J"]
    assert run("evaluate", hostile, "labels.csv", "--label", "kind")[0] == 0
    subtui.report(hostile, "r.html", cluster=["kmeans"], label="kind")
    page = Path("r.html").read_text()
    assert "<script" not in page and "<b>" not in page and html.escape(NAMES[0]) in page
    assert all(word in page for word in ("alternative_1", "Evaluation", "How the table was read"))
    assert "://" not in page
    assert str(Path.cwd()) not in page
    subtui.search(hostile).save("groups.svg")
    assert not ElementTree.parse("groups.svg").findall(".//{*}script")


def test_the_selected_rows_have_their_own_values_and_every_label(hostile):
    Driver(hostile, cluster=["clique:xi=2,tau=0.3"]).press(
        "1 v '<b> enter m enter v 'class enter e 'selected enter 'x.parquet enter"
    )
    found = pd.read_parquet("x.parquet")
    source = pd.read_csv(hostile, dtype={"id": str})
    wanted = source[source["kind"] == "<b>x"]
    assert found["id"].tolist() == wanted["id"].tolist()
    np.testing.assert_allclose(found[NAMES], wanted[NAMES], 1e-12, 1e-15)
    assert set(found["marks"]) == {"class 1"} and found["alternative_1"].nunique() == 1
    assert found["clique:xi=2,tau=0.3"][0].count("|") == 6


def test_no_export_replaces_the_input_or_another_file_unasked(hostile, run):
    before = hostile.read_bytes()
    Path("link.csv").symlink_to(hostile)
    Path("old.csv").write_text("old")
    for target in hostile, "link.csv":
        assert "is an input" in run("discover", hostile, "-o", target, "--force")[2]
    assert run("discover", hostile, "-o", "old.csv")[0] == 2
    driver = Driver(hostile, tab="data").press("e 'labels enter 't.csv enter")
    assert "is an input" in driver.text
    driver.press("escape e 'labels enter 'old.csv enter enter escape")
    assert (hostile.read_bytes(), Path("old.csv").read_text()) == (before, "old")
    driver.press("e 'labels enter 'old.csv enter down enter")
    assert len(pd.read_csv("old.csv")) == 200


def test_every_tab_of_plots_exports_a_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    driver = Driver(SAMPLES["glass"], cluster=["proclus"], groups=2, budget=40)
    assert "this plot" not in driver.press("data e").text
    driver.press("escape")
    for name in list(VIEWS)[:-1]:
        driver.press(f"{name} e 'plot enter '{name}.png enter")
        assert Path(f"{name}.png").read_bytes()[1:4] == b"PNG"


def test_copying_a_rule():
    driver = Driver()
    screen, copied = driver.text, driver.press("C").app.clipboard
    assert " > " in copied or " < " in copied
    assert copied in screen
